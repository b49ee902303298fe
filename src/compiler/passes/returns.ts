import { appendValue, createBlock, setTerminator } from "../ir/build.ts";
import { ensureEdgeBlock, normaliseGraph, replaceTerminator, terminateWithJumpArgs } from "../ir/graph.ts";
import type { Func } from "../ir/types.ts";

/** Merges the returns of `func`, so that `if (c) return 1; return 0` has the same IR as `return c ? 1 : 0`. */
export function mergeReturns(func: Func): void {
  const returnBlocks = func.blocks.filter(({ terminator }) => terminator.kind === "return");
  if (returnBlocks.length < 2 || !func.returnsValue) return;
  const returnBlock = createBlock(func);
  const { source } = returnBlocks[returnBlocks.length - 1].terminator;
  setTerminator(returnBlock, { kind: "return", args: [appendValue(returnBlock, { op: "phi" }, [], source)], source });
  for (const block of returnBlocks) terminateWithJumpArgs(block, returnBlock, block.terminator.args);
  normaliseGraph(func);
}

/**
 * Copies a shared return into its predecessors: RTS is shorter than a jump to one, and each path can then put its
 * result directly in the return location.
 */
export function duplicateReturns(func: Func): void {
  for (const block of func.blocks.toReversed()) {
    const { terminator, code } = block;
    if (terminator.kind !== "return" || code.some(({ op }) => op !== "phi")) continue;
    if (block.predecessors.length < 2) continue;
    for (const from of [...block.predecessors].map((predecessor) => ensureEdgeBlock(func, predecessor, block))) {
      const args = terminator.args.map((arg) =>
        arg.block === block ? arg.args[block.predecessors.indexOf(from)] : arg,
      );
      replaceTerminator(from, { ...terminator, args });
    }
  }
  normaliseGraph(func);
}
