/** Predicates and accessors for single IR values. */
import { isBinary } from "./fold.ts";
import type { CompareOp, Value } from "./types.ts";

export const getConstant = (value: Value | undefined): number | undefined =>
  value?.op === "const" ? value.value : undefined;

export const isSameValue = (a: Value, b: Value): boolean =>
  a === b || (a.op === "const" && b.op === "const" && a.value === b.value);

export const isCompare = (op: string): op is CompareOp => op === "eq" || op === "ne" || op === "lt" || op === "le";

/** Returns whether the result of `value` depends only on its arguments. */
export const isPure = (value: Value): boolean =>
  isBinary(value.op) ||
  value.op === "abs" ||
  value.op === "wrap" ||
  (value.op === "load" && value.region.space === "rom");

/** Returns whether `value` must execute even if its result is unused. */
export function hasEffect(value: Value): boolean {
  const { op } = value;
  return op === "store" || op === "call" || op === "set" || op === "yield" || mayFault(value);
}

export const mayFault = (value: Value): boolean =>
  value.op === "nonzero" || (value.op === "check" && value.fault !== undefined);

/** Splits `value` into `base + offset`. A constant has no `base`. */
export function splitBaseAndOffset(value: Value): { base?: Value; offset: number } {
  if (value.op === "const") return { offset: value.value };
  const offset = value.op === "add" ? getConstant(value.args[1]) : undefined;
  return offset === undefined ? { base: value, offset: 0 } : { base: value.args[0], offset };
}

/** Returns the base-2 logarithm of `operand`, or undefined if it is not a power of two. */
export function getExactLog2(operand: number | undefined): number | undefined {
  const exponent = Math.log2(operand ?? 0);
  return Number.isInteger(exponent) && 2 ** exponent === operand ? exponent : undefined;
}
