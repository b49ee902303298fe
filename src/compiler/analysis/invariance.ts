import type { Value } from "../ir/types.ts";
import { isPure } from "../ir/values.ts";
import { collectEffects, type EffectsLookup } from "./calls.ts";
import type { Loop } from "./loops.ts";

const CHEAP_OPS: ReadonlySet<string> = new Set(["add", "sub", "mul", "shl", "shr", "and", "or", "xor"]);

/** Returns a predicate for the values that are the same in every iteration of `loop`, and safe to compute before it. */
export function createInvarianceTest({ blocks }: Loop, getEffects: EffectsLookup): (value: Value) => boolean {
  const code = [...blocks].flatMap((block) => block.code);
  const { writes } = collectEffects(code, getEffects);
  const invariants = new Set<Value>();
  const isInvariant = (value: Value): boolean => !value.block || !blocks.has(value.block) || invariants.has(value);
  for (const value of code) {
    const isMovable =
      value.op === "load"
        ? value.args[0].op === "const" && !writes.has(value.region)
        : isPure(value) && CHEAP_OPS.has(value.op);
    if (isMovable && value.args.every(isInvariant)) invariants.add(value);
  }
  return isInvariant;
}
