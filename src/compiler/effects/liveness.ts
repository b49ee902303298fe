/** Liveness in lowered IR, which has both variables and values that are used outside their block. */
import type { Block, Func, Value, Variable } from "../ir/types.ts";

export type Local = Value | Variable;

/** Updates `live` from the point after `value` to the point before it. */
function transferLiveness(live: Set<Local>, value: Value): void {
  live.delete(value.op === "set" ? value.variable : value);
  if (value.op === "get") live.add(value.variable);
  for (const arg of value.args) if (arg.op !== "const") live.add(arg);
}

/** Returns the locals of `func` that are live at the start of each block, and after each `yield` and call. */
export function computeLiveLocals(func: Func): Map<Block | Value, Local[]> {
  const liveLocals = new Map<Block | Value, Local[]>();
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const block of func.blocks.toReversed()) {
      const live = new Set<Local>(block.successors.flatMap((successor) => liveLocals.get(successor) ?? []));
      for (const arg of block.terminator.args) if (arg.op !== "const") live.add(arg);
      for (const value of block.code.toReversed()) {
        if (value.op === "yield" || value.op === "call") liveLocals.set(value, [...live]);
        transferLiveness(live, value);
      }
      hasChanged ||= live.size !== liveLocals.get(block)?.length;
      liveLocals.set(block, [...live]);
    }
  }
  return liveLocals;
}
