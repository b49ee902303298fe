/** Converts run-time checks to assumptions, so that an unchecked build keeps every range that a checked one has. */
import { intersectRanges, isEmpty, offsetRange } from "../analysis/interval.ts";
import { listValues, normaliseGraph } from "../ir/graph.ts";
import type { Block, Func, Range, Value } from "../ir/types.ts";
import { splitBaseAndOffset } from "../ir/values.ts";

/** The number of blocks that one search may pass through. */
const MAX_BLOCK_COUNT = 16;

const isCall = ({ op }: Value): boolean => op === "call";

/** Returns whether every path from the definition of `value` reaches `check`, with no loop or call before it. */
function isAlwaysChecked(value: Value, check: Value): boolean {
  const [start, end] = [value.block, check.block as Block];
  if (!start) return false;
  const blocks = new Set([start]);
  for (const block of blocks) {
    const { code, successors, terminator } = block;
    const first = block === start ? code.indexOf(value) + 1 : 0;
    if (code.slice(first, block === end ? code.indexOf(check) : undefined).some(isCall)) return false;
    if (block === end) continue;
    if (terminator.kind === "return" || blocks.size > MAX_BLOCK_COUNT) return false;
    if (successors.some(({ id }) => id <= block.id || id > end.id)) return false;
    for (const next of successors) blocks.add(next);
  }
  return true;
}

/** Narrows `value` at its definition, where that also narrows the operation that computes it. */
function narrowDefinition(value: Value, bounds: Range, check: Value): void {
  const range = intersectRanges(value.range, bounds);
  if (isEmpty(range) || !isAlwaysChecked(value, check)) return;
  value.range = range;
  const { base, offset } = splitBaseAndOffset(value);
  if (base && base !== value) narrowDefinition(base, offsetRange(range, -offset), check);
}

export function convertChecksToAssumptions(func: Func): void {
  for (const value of listValues(func)) {
    if (value.op === "nonzero") value.replacement = value.args[0];
    if (value.op !== "check") continue;
    value.fault = undefined;
    narrowDefinition(value.args[0], value.bounds, value);
  }
  for (const { terminator } of func.blocks) if (terminator.kind === "stop") terminator.fault = undefined;
  normaliseGraph(func);
}

/** Removes the assumptions of `func`, which hide equal values from later passes. Derived ranges remain. */
export function removeAssumptions(func: Func): void {
  for (const value of listValues(func)) if (isAssumption(value)) value.replacement = value.args[0];
  normaliseGraph(func);
}

export const isAssumption = (value: Value): boolean => value.op === "check" && !value.fault;
