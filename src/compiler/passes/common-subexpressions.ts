import { isDominator, normaliseGraph, resolveArgs } from "../ir/graph.ts";
import type { Block, Func, Value } from "../ir/types.ts";
import { isPure, isSameValue } from "../ir/values.ts";

/** Replaces each operation that is dominated by an equivalent one. Returns whether `func` changed. */
export function eliminateCommonSubexpressions(func: Func): boolean {
  const valuesByOperand = new Map<Value | Block, Value[]>();
  let changed = false;
  for (const block of func.blocks) {
    for (const value of block.code) {
      resolveArgs(value);
      const isEligible = isPure(value) || value.op === "check" || value.op === "nonzero";
      const key = value.op === "phi" ? block : isEligible && value.args.find(({ op }) => op !== "const");
      if (!key) continue;
      const candidates = valuesByOperand.get(key) ?? [];
      value.replacement = candidates.find(
        (candidate) => areEquivalentOperations(candidate, value) && isDominator(candidate.block as Block, block),
      );
      if (value.replacement) changed = true;
      else valuesByOperand.set(key, [...candidates, value]);
    }
  }
  if (changed) normaliseGraph(func);
  return changed;
}

export function areEquivalentOperations(a: Value, b: Value): boolean {
  if (a.op !== b.op || !a.args.every((arg, i) => isSameValue(arg, b.args[i]))) return false;
  if (a.op === "load" && b.op === "load") return a.region === b.region;
  if ((a.op === "check" || a.op === "wrap") && (b.op === "check" || b.op === "wrap")) {
    return a.bounds.lo === b.bounds.lo && a.bounds.hi === b.bounds.hi;
  }
  return true;
}
