/** The interval abstract domain: the transfer function of each operation on integer ranges. */
import { UNBOUNDED_RANGE } from "../ir/build.ts";
import { foldBinary, wrapInteger } from "../ir/fold.ts";
import type { BinaryOp, Range } from "../ir/types.ts";

export const EMPTY_RANGE: Range = { lo: Infinity, hi: -Infinity };
export const BIT_RANGE: Range = { lo: 0, hi: 1 };
export const BYTE_RANGE: Range = { lo: 0, hi: 255 };
export const INT32_RANGE: Range = { lo: -(2 ** 31), hi: 2 ** 31 - 1 };
export const UINT32_RANGE: Range = { lo: 0, hi: 2 ** 32 - 1 };

export const createSingleton = (value: number): Range => ({ lo: value, hi: value });
export const isEmpty = ({ lo, hi }: Range): boolean => lo > hi;
export const isBounded = ({ lo, hi }: Range): boolean => lo > -Infinity && hi < Infinity;
export const isSubrange = (inner: Range, outer: Range): boolean => inner.lo >= outer.lo && inner.hi <= outer.hi;
export const containsValue = ({ lo, hi }: Range, value: number): boolean => lo <= value && value <= hi;
export const offsetRange = ({ lo, hi }: Range, offset: number): Range => ({ lo: lo + offset, hi: hi + offset });
export const getMagnitude = ({ lo, hi }: Range): number => Math.max(-lo, hi);

export function joinRanges(a: Range, b: Range): Range {
  if (isSubrange(b, a)) return a;
  return isSubrange(a, b) ? b : { lo: Math.min(a.lo, b.lo), hi: Math.max(a.hi, b.hi) };
}

export function intersectRanges(a: Range, b: Range): Range {
  if (isSubrange(a, b)) return a;
  const lo = Math.max(a.lo, b.lo);
  const hi = Math.min(a.hi, b.hi);
  return lo > hi ? EMPTY_RANGE : { lo, hi };
}

export function getEnclosingRange(values: readonly number[]): Range {
  let { lo, hi } = EMPTY_RANGE;
  for (const value of values) {
    lo = Math.min(lo, value);
    hi = Math.max(hi, value);
  }
  return { lo, hi };
}

export function excludeValue(range: Range, value: number): Range {
  if (range.lo === value) return intersectRanges(range, { lo: value + 1, hi: Infinity });
  return range.hi === value ? { lo: range.lo, hi: value - 1 } : range;
}

/** The byte width that holds every safe integer. */
const MAX_WIDTH_BYTES = 7;

/** Returns the minimum byte width of the range: unsigned if `lo` is non-negative, otherwise in two's complement. */
export function getByteWidth({ lo, hi }: Range): number {
  let width = 1;
  while (width < MAX_WIDTH_BYTES && (lo < 0 ? Math.max(-lo, hi + 1) > 256 ** width / 2 : hi >= 256 ** width)) width++;
  return width;
}

/** Returns the smallest 2^n - 1 that is at least `value`. */
export function getCoveringMask(value: number): number {
  let mask = 0;
  while (mask < value) mask = mask * 2 + 1;
  return mask;
}

/** Returns `lo..hi`, unbounded at an end that exceeds 2^53 in magnitude, where JavaScript numbers are inexact. */
function createSafeRange(lo: number, hi: number): Range {
  const limit = Number.MAX_SAFE_INTEGER;
  return {
    lo: lo >= -limit ? Math.min(lo, limit) + 0 : -Infinity,
    hi: hi <= limit ? Math.max(hi, -limit) + 0 : Infinity,
  };
}

function evaluateCorners(a: Range, b: Range, applyOperation: (x: number, y: number) => number): Range {
  // NaN results from 0 × ∞ or ∞ ÷ ∞; the adjacent corners and 0 then bound the result.
  const results = [
    applyOperation(a.lo, b.lo),
    applyOperation(a.lo, b.hi),
    applyOperation(a.hi, b.lo),
    applyOperation(a.hi, b.hi),
  ].map((x) => x || 0);
  return createSafeRange(Math.min(...results), Math.max(...results));
}

export function wrapRange(range: Range, bounds: Range): Range {
  if (isSubrange(range, bounds)) return range;
  if (range.hi - range.lo > bounds.hi - bounds.lo || !isBounded(range)) return bounds;
  const [lo, hi] = [wrapInteger(range.lo, bounds), wrapInteger(range.hi, bounds)];
  return lo <= hi ? { lo, hi } : bounds;
}

export const getAbsoluteRange = ({ lo, hi }: Range): Range => ({ lo: Math.max(lo, -hi, 0), hi: Math.max(-lo, hi) + 0 });

export const getShiftCountRange = (range: Range): Range => wrapRange(range, { lo: 0, hi: 31 });

function getBitwiseRange(op: "and" | "or" | "xor", a: Range, b: Range): Range {
  if (op === "and" && (a.lo >= 0 || b.lo >= 0)) {
    return { lo: 0, hi: Math.min(a.lo >= 0 ? a.hi : Infinity, b.lo >= 0 ? b.hi : Infinity) };
  }
  const mask = getCoveringMask(Math.max(a.hi, b.hi, -a.lo - 1, -b.lo - 1));
  if (a.lo < 0 || b.lo < 0) return { lo: -mask - 1, hi: op === "and" ? Math.max(a.hi, b.hi) : mask };
  // The smaller operand affects only the bits within its own width.
  const hi = Math.min(a.hi + b.hi, Math.max(a.hi, b.hi) | getCoveringMask(Math.min(a.hi, b.hi)));
  return { lo: op === "or" ? Math.max(a.lo, b.lo) : 0, hi };
}

function getQuotientRange(op: "floorDiv" | "truncDiv", a: Range, b: Range): Range {
  const divisorRanges = [
    intersectRanges(b, { lo: 1, hi: Infinity }),
    intersectRanges(b, { lo: -Infinity, hi: -1 }),
  ].filter((divisorRange) => !isEmpty(divisorRange));
  const quotients = divisorRanges
    .map((divisorRange) => evaluateCorners(a, divisorRange, (x, y) => foldBinary(op, x, y)))
    .reduce(joinRanges, EMPTY_RANGE);
  return isBounded(b) ? quotients : joinRanges(quotients, { lo: -1, hi: 0 });
}

const getBooleanRange = (isAlwaysTrue: boolean, isAlwaysFalse: boolean): Range =>
  isAlwaysTrue ? createSingleton(1) : isAlwaysFalse ? createSingleton(0) : BIT_RANGE;

const shiftLeft = (x: number, count: number): number => x * 2 ** count;
const shiftRight = (x: number, count: number): number => Math.floor(x / 2 ** count);

export function getBinaryRange(op: BinaryOp, a: Range, b: Range): Range {
  if (isEmpty(a) || isEmpty(b)) return EMPTY_RANGE;
  if (a.lo === a.hi && b.lo === b.hi) {
    const value = foldBinary(op, a.lo, b.lo);
    return Number.isFinite(value) ? createSafeRange(value, value) : EMPTY_RANGE;
  }

  switch (op) {
    case "add":
      return createSafeRange(a.lo + b.lo, a.hi + b.hi);
    case "sub":
      return createSafeRange(a.lo - b.hi, a.hi - b.lo);
    case "mul":
      return evaluateCorners(a, b, (x, y) => x * y);
    case "floorDiv":
    case "truncDiv":
      return getQuotientRange(op, a, b);
    case "rem": {
      const maxRemainder = getMagnitude(b) - 1;
      return maxRemainder < 0
        ? EMPTY_RANGE
        : { lo: Math.min(0, Math.max(a.lo, -maxRemainder)) + 0, hi: Math.max(0, Math.min(a.hi, maxRemainder)) };
    }
    case "shl":
      return wrapRange(evaluateCorners(wrapRange(a, INT32_RANGE), getShiftCountRange(b), shiftLeft), INT32_RANGE);
    case "shr":
      return evaluateCorners(wrapRange(a, INT32_RANGE), getShiftCountRange(b), shiftRight);
    case "ushr":
      return evaluateCorners(wrapRange(a, UINT32_RANGE), getShiftCountRange(b), shiftRight);
    case "and":
    case "or":
    case "xor":
      return getBitwiseRange(op, wrapRange(a, INT32_RANGE), wrapRange(b, INT32_RANGE));
    case "min":
      return { lo: Math.min(a.lo, b.lo), hi: Math.min(a.hi, b.hi) };
    case "max":
      return { lo: Math.max(a.lo, b.lo), hi: Math.max(a.hi, b.hi) };
    case "eq":
      return getBooleanRange(false, isEmpty(intersectRanges(a, b)));
    case "ne":
      return getBooleanRange(isEmpty(intersectRanges(a, b)), false);
    case "lt":
      return getBooleanRange(a.hi < b.lo, a.lo >= b.hi);
    case "le":
      return getBooleanRange(a.hi <= b.lo, a.lo > b.hi);
  }
}

export type Relation = "eq" | "ne" | "lt" | "le" | "gt" | "ge";

/** Returns the subrange of `range` that can satisfy `relation` with a value in `operandRange`. */
export function constrainRange(range: Range, relation: Relation, operandRange: Range): Range {
  if (isEmpty(operandRange)) return EMPTY_RANGE;
  if (relation === "eq") return intersectRanges(range, operandRange);
  if (relation === "ne") return operandRange.lo === operandRange.hi ? excludeValue(range, operandRange.lo) : range;
  const strictOffset = relation === "lt" || relation === "gt" ? 1 : 0;
  const isUpperBound = relation === "lt" || relation === "le";
  return intersectRanges(
    range,
    isUpperBound
      ? { lo: UNBOUNDED_RANGE.lo, hi: operandRange.hi - strictOffset }
      : { lo: operandRange.lo + strictOffset, hi: UNBOUNDED_RANGE.hi },
  );
}

export const getBitWidth = (value: number): number => Math.max(1, Math.round(Math.log2(getCoveringMask(value) + 1)));
