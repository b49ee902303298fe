/** Removes redundant blocks and edges. */
import { isCycleHeader } from "../analysis/loops.ts";
import {
  findUses,
  getEdgeArgs,
  getPhis,
  moveTail,
  normaliseGraph,
  redirectEdge,
  replaceTerminator,
  resolveValue,
} from "../ir/graph.ts";
import type { Block, Func, Value } from "../ir/types.ts";
import { isSameValue } from "../ir/values.ts";
import { filterSuccessors } from "./simplify.ts";

const isUnreachable = ({ code, terminator }: Block): boolean =>
  terminator.kind === "stop" && !terminator.fault && code.length === 0;

export function mergeBlocks(func: Func): boolean {
  let changed = false;
  for (const block of func.blocks.toReversed()) {
    if (block.successors.length > 1) changed = filterSuccessors(block, (next) => !isUnreachable(next)) || changed;
  }
  if (changed) normaliseGraph(func);

  const isForwardingBlock = ({ code, terminator }: Block): boolean =>
    terminator.kind === "jump" && code.every(({ op }) => op === "phi");
  const forwardingBlocks = func.blocks.filter((block) => block.id > 0 && isForwardingBlock(block));
  const uses = forwardingBlocks.some(({ code }) => code.length > 0) ? findUses(func) : undefined;
  const modifiedBlocks = new Set<Block>();
  const headers = new Set(func.blocks.filter(isCycleHeader));
  for (const block of forwardingBlocks) {
    const [next] = block.successors;
    // Nested loops keep separate headers, so that each has its own trip count.
    if (
      next === block ||
      (block.code.length > 0 && modifiedBlocks.has(block)) ||
      (headers.has(block) && headers.has(next))
    )
      continue;
    const isUsedOnlyBySuccessor = (phi: Value): boolean =>
      uses?.get(phi)?.every(({ user, block: from }) => from === block && "op" in user && user.op === "phi") ?? true;
    if (!block.code.every(isUsedOnlyBySuccessor) || !bypassBlock(block, next)) continue;
    modifiedBlocks.add(next);
    if (headers.has(block)) headers.add(next);
    changed = true;
  }
  if (changed) normaliseGraph(func);

  for (const block of func.blocks) {
    while (
      block.terminator.kind === "jump" &&
      block.successors[0].predecessors.length === 1 &&
      block.successors[0] !== block
    ) {
      const [next] = block.successors;
      for (const phi of getPhis(next)) phi.replacement = phi.args[0];
      next.predecessors = [];
      block.loop ??= next.loop;
      moveTail(next, getPhis(next).length, block);
      changed = true;
    }
  }
  if (changed) normaliseGraph(func);
  return changed;
}

/** Redirects the predecessors of `block`, which contains only phis and a jump, to its successor `next`. */
function bypassBlock(block: Block, next: Block): boolean {
  let changed = false;
  for (const from of [...block.predecessors]) {
    const index = block.predecessors.indexOf(from);
    const args = getEdgeArgs(block, next).map((arg) => (arg.block === block ? arg.args[index] : arg));
    if (!from.successors.includes(next)) redirectEdge(from, block, next, args);
    else if (getEdgeArgs(from, next).every((arg, i) => isSameValue(resolveValue(arg), resolveValue(args[i]))))
      mergeEdges(from, block, next);
    else continue;
    next.loop ??= block.loop;
    changed = true;
  }
  return changed;
}

function mergeEdges(from: Block, removedTarget: Block, retainedTarget: Block): void {
  const { terminator, successors } = from;
  if (terminator.kind !== "switch" || successors.length === 2) {
    replaceTerminator(from, { kind: "jump", args: [], source: terminator.source }, [retainedTarget]);
    return;
  }
  const arms = successors.map((next, i) => ({
    next: next === removedTarget ? retainedTarget : next,
    caseValues: terminator.cases[i] ?? [],
  }));
  const defaultTarget = arms[arms.length - 1].next;
  const caseTargets = [...new Set(arms.map(({ next }) => next))].filter((next) => next !== defaultTarget);
  const cases = caseTargets.map((target) =>
    arms.flatMap(({ next, caseValues }) => (next === target ? caseValues : [])),
  );
  replaceTerminator(from, { ...terminator, cases }, [...caseTargets, defaultTarget]);
}
