import type { BinaryOp, Range } from "./types.ts";

const BINARY_EVALUATORS: Record<BinaryOp, (a: number, b: number) => number | boolean> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  floorDiv: (a, b) => Math.floor(a / b),
  truncDiv: (a, b) => Math.trunc(a / b),
  rem: (a, b) => a % b,
  shl: (a, b) => a << b,
  shr: (a, b) => a >> b,
  ushr: (a, b) => a >>> b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  min: Math.min,
  max: Math.max,
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
};

const BINARY_OPS: ReadonlySet<string> = new Set(Object.keys(BINARY_EVALUATORS));

export const isBinary = (op: string): op is BinaryOp => BINARY_OPS.has(op);

/** Returns the result of `op` on `a` and `b`. Adding 0 converts -0 to 0. */
export const foldBinary = (op: BinaryOp, a: number, b: number): number => Number(BINARY_EVALUATORS[op](a, b)) + 0;

export function wrapInteger(value: number, { lo, hi }: Range): number {
  const span = hi - lo + 1;
  return (((((value % span) - lo) % span) + span) % span) + lo;
}
