import type { Func, Value } from "../ir/types.ts";
import { hasEffect } from "../ir/values.ts";

/** Removes operations that no side effect and no terminator depends on. Returns whether `func` changed. */
export function removeDeadCode(func: Func): boolean {
  const liveValues = new Set<Value>();
  for (const block of func.blocks) {
    for (const value of block.code) if (hasEffect(value)) liveValues.add(value);
    for (const arg of block.terminator.args) liveValues.add(arg);
  }
  for (const value of liveValues) for (const arg of value.args) liveValues.add(arg);
  let changed = false;
  for (const block of func.blocks) {
    if (block.code.every((value) => liveValues.has(value))) continue;
    block.code = block.code.filter((value) => liveValues.has(value));
    changed = true;
  }
  return changed;
}
