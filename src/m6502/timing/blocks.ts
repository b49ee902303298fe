/** A subroutine as basic blocks, nested in loops and sorted topologically. */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { ControlFlowGraph } from "../flow.ts";
import { getBaseCycles } from "../opcodes.ts";
import type { Instruction, Label } from "../statement.ts";

export interface BasicBlock {
  /** The block's index in `Subroutine.blocks`. */
  readonly id: number;
  /** The index of the block's first line. */
  readonly lineIndex: number;
  /** The line indexes of the block's instructions, including the terminator. */
  readonly instructionIndexes: readonly number[];
  /** The cycle count when no page is crossed and no branch is taken. */
  readonly cycles: number;
  /** `tail` marks an empty block at another routine's entry, and `stop` an empty block at the non-returning label. */
  readonly terminator: "next" | "branch" | "table" | "call" | "return" | "tail" | "stop";
  /** For a branch, the taken target is first. */
  readonly successors: BasicBlock[];
}

export interface Loop {
  /** The loop header. It is on every cycle of the loop that is not contained in an inner loop. */
  readonly header: BasicBlock;
  readonly body: readonly (BasicBlock | Loop)[];
  /** A block that executes in every iteration, and its maximum execution count. */
  readonly bound?: { readonly block: BasicBlock; readonly maxIterations: number };
  readonly source?: SourceLocation;
}

export interface Subroutine {
  /** The entry block is first. */
  readonly blocks: readonly BasicBlock[];
  readonly order: readonly (BasicBlock | Loop)[];
}

function getTerminatorKind({ mnemonic, mode, targets }: Instruction): BasicBlock["terminator"] | undefined {
  if (mode === "relative") return "branch";
  if (targets) return "table";
  return ({ jmp: "next", jsr: "call", rts: "return" } as const)[mnemonic];
}

export function buildSubroutine(flow: ControlFlowGraph, entryIndex: number, stopIndex: number | undefined): Subroutine {
  const blocks = new Map<number, BasicBlock>();
  const successorIndexes = new Map<BasicBlock, number[]>();
  const leaderIndexes = new Set([entryIndex]);
  for (const lineIndex of leaderIndexes) {
    const instructionIndexes: number[] = [];
    let terminator: BasicBlock["terminator"] | undefined =
      lineIndex === stopIndex
        ? "stop"
        : lineIndex !== entryIndex && flow.routineStarts.has(lineIndex)
          ? "tail"
          : undefined;
    let next: number[] = [];
    for (let instructionIndex = lineIndex; !terminator; [instructionIndex] = next) {
      const { statement } = flow.getLine(instructionIndex);
      next = flow.getSuccessors(instructionIndex);
      if (statement.kind === "instruction") {
        instructionIndexes.push(instructionIndex);
        terminator = getTerminatorKind(statement);
      }
      if (!terminator && flow.getLine(next[0]).statement.kind === "label") terminator = "next";
    }
    const cycles = instructionIndexes.reduce(
      (sum, instructionIndex) => sum + getBaseCycles(flow.getLine(instructionIndex).statement as Instruction),
      0,
    );
    const block = { id: blocks.size, lineIndex, instructionIndexes, cycles, terminator, successors: [] };
    blocks.set(lineIndex, block);
    successorIndexes.set(block, next);
    for (const target of next) leaderIndexes.add(target);
  }
  for (const [block, next] of successorIndexes)
    block.successors.push(...next.flatMap((lineIndex) => blocks.get(lineIndex) ?? []));
  const allBlocks = [...blocks.values()];
  return { blocks: allBlocks, order: buildLoopNest(flow, allBlocks, allBlocks) };
}

/**
 * Returns the strongly connected components of `blocks`. A cyclic one becomes a loop: its header is removed and the
 * remaining blocks are nested recursively.
 */
function buildLoopNest(
  flow: ControlFlowGraph,
  blocks: readonly BasicBlock[],
  allBlocks: readonly BasicBlock[],
): (BasicBlock | Loop)[] {
  return findStronglyConnectedComponents(blocks).map((members) => {
    if (members.length === 1 && !members[0].successors.includes(members[0])) return members[0];
    const loopBlocks = new Set(members);
    const externalTargets = new Set([
      allBlocks[0],
      ...allBlocks.flatMap((block) => (loopBlocks.has(block) ? [] : block.successors)),
    ]);
    const entryBlocks = members.filter((block) => externalTargets.has(block));
    const getMaxIterations = ({ lineIndex }: BasicBlock): number | undefined => {
      const { statement } = flow.getLine(lineIndex);
      return statement.kind === "label" ? statement.maxIterations : undefined;
    };
    // An iteration bound applies to the loop headed by its label; a second entry could misattribute it to an outer
    // loop.
    const header =
      entryBlocks.length === 1
        ? entryBlocks[0]
        : (members.find((block) => getMaxIterations(block) === undefined) ?? members[0]);
    const body = buildLoopNest(
      flow,
      members.filter((block) => block !== header),
      allBlocks,
    );
    const directBlocks = [header, ...body.filter((element): element is BasicBlock => !("header" in element))];
    const boundedBlock = directBlocks.find(
      (block) =>
        getMaxIterations(block) !== undefined && entryBlocks.length === 1 && isOnEveryCycle(block, header, loopBlocks),
    );
    // If no label has a source location, use that of the back-edge jump, which is usually the loop condition.
    const backEdgeIndexes = members
      .filter(({ successors }) => successors.includes(header))
      .flatMap(({ instructionIndexes }) => instructionIndexes.slice(-1));
    const labelIndexes = directBlocks
      .map(({ lineIndex }) => lineIndex)
      .filter((lineIndex) => flow.getLine(lineIndex).statement.kind === "label");
    const [source] = [...labelIndexes, ...backEdgeIndexes].flatMap(
      (lineIndex) => (flow.getLine(lineIndex).statement as Label | Instruction).source ?? [],
    );
    return {
      header,
      body,
      source,
      bound: boundedBlock && { block: boundedBlock, maxIterations: getMaxIterations(boundedBlock) ?? 0 },
    };
  });
}

function isOnEveryCycle(block: BasicBlock, header: BasicBlock, loopBlocks: ReadonlySet<BasicBlock>): boolean {
  const reached = new Set(header.successors);
  for (const from of reached)
    if (from !== block && loopBlocks.has(from)) for (const next of from.successors) reached.add(next);
  return block === header || !reached.has(header);
}

/** Kosaraju's algorithm, without recursion. Returns the components in topological order. */
function findStronglyConnectedComponents(blocks: readonly BasicBlock[]): BasicBlock[][] {
  const predecessors = new Map(blocks.map((block): [BasicBlock, BasicBlock[]] => [block, []]));
  for (const block of blocks) for (const next of block.successors) predecessors.get(next)?.push(block);
  const unvisited = new Set(blocks);
  const postorder: BasicBlock[] = [];
  for (const root of unvisited) {
    unvisited.delete(root);
    for (const path = [root]; path.length > 0;) {
      const next = path[path.length - 1].successors.find((block) => unvisited.delete(block));
      if (next) path.push(next);
      else postorder.push(...path.splice(-1));
    }
  }
  const unassigned = new Set(postorder.reverse());
  const components: BasicBlock[][] = [];
  for (const root of unassigned) {
    const members = [root];
    unassigned.delete(root);
    for (const member of members)
      members.push(...(predecessors.get(member) ?? []).filter((block) => unassigned.delete(block)));
    components.push(members);
  }
  return components;
}
