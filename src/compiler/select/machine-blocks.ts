/** Basic blocks of selected instructions, and the optimisations that operate on them. */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { getInstructionSize } from "../../m6502/opcodes.ts";
import type { AddressingMode } from "../../m6502/statement.ts";
import { listReversePostorder } from "../ir/graph.ts";
import type { ByteBlock, ByteFunction, ByteTerminator, Operand, Register, Signature } from "./byte-ir.ts";
import { estimateEdgeFrequency } from "./edges.ts";
import { getAddressingMode, type RegisterState } from "./register-state.ts";
import type { BlockSelection } from "./search.ts";

export interface MachineInstruction {
  readonly mnemonic: string;
  readonly operand?: Operand;
  readonly indexRegister: Register;
  readonly callee?: Signature;
  readonly source?: SourceLocation;
}

export interface MachineBlock {
  instructions: MachineInstruction[];
  terminator: Pick<ByteTerminator, "kind" | "fault" | "table" | "source">;
  /** For a conditional terminator: the mnemonic of the branch to the first successor. */
  branch?: string;
  successors: MachineBlock[];
  /** The estimated frequency of the edge to each successor. */
  edgeFrequencies: number[];
  frequency: number;
  /** The carry at the end of the block, if known. */
  carry?: 0 | 1;
  readonly loop?: ByteBlock["loop"];
}

function collectInstructions(exitState: RegisterState): MachineInstruction[] {
  const instructions: MachineInstruction[] = [];
  for (let state: RegisterState | undefined = exitState; state; state = state.previous) {
    const { mnemonic, operand, indexRegister, callee, source } = state;
    if (mnemonic) instructions.push({ mnemonic, operand, indexRegister, callee, source });
  }
  return instructions.reverse();
}

export const createJumpBlock = (
  instructions: MachineInstruction[],
  to: MachineBlock,
  frequency: number,
  carry?: 0 | 1,
): MachineBlock => ({
  instructions,
  terminator: { kind: "jump" },
  branch: undefined,
  successors: [to],
  edgeFrequencies: [frequency],
  frequency,
  carry,
});

export function createMachineBlocks(code: ByteFunction, choices: readonly BlockSelection[]): MachineBlock[] {
  const blocks = code.blocks.map(({ id, terminator, successors, frequency, loop }): MachineBlock => {
    const instructions = collectInstructions(choices[id].end);
    const branch = successors.length === 2 && terminator.kind !== "table" ? instructions.pop()?.mnemonic : undefined;
    return {
      instructions,
      terminator,
      branch,
      successors: [],
      edgeFrequencies: [],
      frequency,
      carry: choices[id].end.carry,
      loop,
    };
  });
  for (const byteBlock of code.blocks) {
    const block = blocks[byteBlock.id];
    block.edgeFrequencies = byteBlock.successors.map((next) => estimateEdgeFrequency(byteBlock, next));
    block.successors = byteBlock.successors.map((next, i) => {
      const edge = choices[byteBlock.id].edges[i];
      return createJumpBlock(collectInstructions(edge), blocks[next.id], block.edgeFrequencies[i], edge.carry);
    });
  }
  return mergeLinearBlocks(blocks[0]);
}

export function computePredecessors(blocks: readonly MachineBlock[]): Map<MachineBlock, MachineBlock[]> {
  const predecessors = new Map(blocks.map((block): [MachineBlock, MachineBlock[]] => [block, []]));
  for (const block of blocks) for (const next of block.successors) predecessors.get(next)?.push(block);
  return predecessors;
}

export const isReturnOnly = ({ terminator, instructions }: MachineBlock): boolean =>
  terminator.kind === "return" && instructions.length === 0;

/** Threads jumps through empty blocks and merges linear block sequences. Returns the blocks in reverse postorder. */
export function mergeLinearBlocks(entry: MachineBlock): MachineBlock[] {
  const skipEmptyBlocks = (block: MachineBlock): MachineBlock =>
    block.instructions.length === 0 && block.terminator.kind === "jump" && !block.loop
      ? skipEmptyBlocks(block.successors[0])
      : block;
  for (const block of listReversePostorder(entry)) block.successors = block.successors.map(skipEmptyBlocks);
  const blocks = listReversePostorder(entry);
  const predecessors = computePredecessors(blocks);
  const absorbed = new Set<MachineBlock>();
  for (const block of blocks) {
    while (!absorbed.has(block) && block.terminator.kind === "jump") {
      const [next] = block.successors;

      if (predecessors.get(next)?.length === 1) absorbed.add(next);
      else if (!isReturnOnly(next)) break;
      else next.frequency = Math.max(0, next.frequency - block.frequency);
      const { terminator, branch, successors, edgeFrequencies, carry } = next;
      Object.assign(block, {
        instructions: [...block.instructions, ...next.instructions],
        terminator,
        branch,
        successors: [...successors],
        edgeFrequencies: [...edgeFrequencies],
        carry,
      });
    }
  }
  return listReversePostorder(entry);
}

export const computeCodeSize = (instructions: readonly MachineInstruction[]): number =>
  instructions.reduce(
    (sum, { mnemonic, operand, indexRegister, callee }) =>
      callee?.inlineInstructions?.reduce((size, instruction) => size + getInstructionSize(instruction), sum) ??
      sum +
        getInstructionSize({ mnemonic, mode: getAddressingMode(mnemonic, operand, indexRegister) as AddressingMode }),
    0,
  );

/** Removes a block's leading compare if it repeats the last compare of the block's only predecessor. */
export function removeRedundantCompares(
  blocks: readonly MachineBlock[],
  isSameInstruction: (a: MachineInstruction, b: MachineInstruction) => boolean,
): void {
  const lastCompare = new Map<MachineBlock, MachineInstruction | undefined>();
  for (const [block, [from, ...otherPredecessors]] of computePredecessors(blocks)) {
    const inherited = otherPredecessors.length === 0 ? lastCompare.get(from) : undefined;
    if (inherited && block.instructions.length > 0 && isSameInstruction(inherited, block.instructions[0]))
      block.instructions.shift();
    const last = block.instructions.at(-1) ?? inherited;
    if (last && /^(cmp|cpx|cpy)$/.test(last.mnemonic) && !block.terminator.table) lastCompare.set(block, last);
  }
}
