import { listReversePostorder } from "../ir/graph.ts";
import { isFlagLive } from "./flags.ts";
import type { SelectedFunction } from "./function.ts";
import { createJumpBlock, type MachineBlock } from "./machine-blocks.ts";

const isStop = ({ terminator }: MachineBlock): boolean => terminator.kind === "stop";

/** Deletes the run-time checks from finished code. No path that passes them becomes slower. */
export function stripChecks(selected: SelectedFunction): SelectedFunction {
  for (const block of selected.blocks) {
    const { instructions, branch, successors, frequency } = block;
    if (isStop(block)) block.terminator = { ...block.terminator, fault: undefined };
    if (!branch || !successors.some(isStop)) continue;
    const next = successors[Number(isStop(successors[0]))];
    Object.assign(block, createJumpBlock(instructions, next, frequency));
    const isCompare = /^(cmp|cpx|cpy)$/.test(instructions.at(-1)?.mnemonic ?? "");
    if (isCompare && !isFlagLive(next, 0, "carry") && !isFlagLive(next, 0, "result")) instructions.pop();
  }
  const reachableBlocks = new Set(listReversePostorder(selected.blocks[0]));
  return { ...selected, blocks: selected.blocks.filter((block) => reachableBlocks.has(block)) };
}
