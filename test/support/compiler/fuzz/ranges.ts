/**
 * The minimal interval arithmetic that keeps random programs within the language. It shares no code with the
 * compiler's.
 */
import type { Range } from "../../../../src/compiler/ir/types.ts";
import { pickEdgeCaseValue, pickElement, pickInteger } from "../random.ts";
import { getFeatureWeight, pickWeighted, type Scope } from "./scope.ts";
import { createLiteral, createNumberTag, type NumericTerm } from "./syntax.ts";

export const createRange = (lo: number, hi: number): Range => ({ lo, hi });
export const BYTE = createRange(0, 255);
export const SIGNED_BYTE = createRange(-128, 127);
export const WORD = createRange(0, 65535);
export const SIGNED_WORD = createRange(-32768, 32767);

export const isSubrange = (inner: Range, outer: Range): boolean => inner.lo >= outer.lo && inner.hi <= outer.hi;
export const computeHull = (...ranges: Range[]): Range =>
  createRange(Math.min(...ranges.map(({ lo }) => lo)), Math.max(...ranges.map(({ hi }) => hi)));
export const getMagnitude = ({ lo, hi }: Range): number => Math.max(-lo, hi);

/** Returns the result range of `operation`, which must be monotonic in each operand. */
export function computeCornerRange(a: Range, b: Range, operation: (a: number, b: number) => number): Range {
  const values = [a.lo, a.hi].flatMap((x) => [operation(x, b.lo), operation(x, b.hi)]);
  return createRange(Math.min(...values), Math.max(...values));
}

export function computeBitwiseRange(operator: string, a: Range, b: Range): Range {
  const positive = [a, b].filter(({ lo }) => lo >= 0);
  if (operator === "&" && positive.length) return createRange(0, Math.min(...positive.map(({ hi }) => hi)));
  const top = 2 ** Math.ceil(Math.log2(getMagnitude(computeHull(a, b)) + 1));
  return createRange(positive.length === 2 ? 0 : -top, top - 1);
}

/** Generates a range that is typical of a field declaration. */
export function generateRange(scope: Scope): Range {
  const { random } = scope;
  return pickWeighted<Range>(random, [
    [4, () => BYTE],
    [3, () => createRange(0, pickElement(random, [1, 2, 3, 4, 7, 15, 24, 31, 99, 127, 128, 159, 191, 254]))],
    [1, () => createRange(pickInteger(random, 1, 100), pickInteger(random, 100, 255))],
    [getFeatureWeight(scope, "signed", 3), () => SIGNED_BYTE],
    [
      getFeatureWeight(scope, "signed", 2),
      () => createRange(-pickElement(random, [1, 3, 8, 100, 128]), pickElement(random, [-1, 0, 1, 3, 8, 127])),
    ],
    [getFeatureWeight(scope, "wide", 3), () => (scope.features.has("signed") && random(2) ? SIGNED_WORD : WORD)],
    [
      getFeatureWeight(scope, "wide", 2),
      () => createRange(pickElement(random, [0, 0, 200, 256]), pickElement(random, [256, 300, 511, 9999, 40000])),
    ],
    [
      getFeatureWeight(scope, "wide", getFeatureWeight(scope, "signed", 2)),
      () => createRange(-pickElement(random, [1, 129, 1000]), pickElement(random, [128, 255, 1000])),
    ],
  ]);
}

export function generateConstant(scope: Scope): NumericTerm {
  const { random } = scope;
  const { lo, hi } = generateRange(scope);
  return createLiteral(
    random(2) ? pickElement(random, [0, 1, 1, 2, 3, 4, 5, 7, 8, 15, 16]) : pickEdgeCaseValue(random, lo, hi),
  );
}

/**
 * Restricts `value` to `range` by a mask, min, max or remainder. With `mayFault`, it sometimes returns `value`
 * unchanged.
 */
export function generateClamp(scope: Scope, value: NumericTerm, range: Range, mayFault = false): NumericTerm {
  const { random } = scope;
  if (
    isSubrange(value, range) ||
    (mayFault && value.hi >= range.lo && value.lo <= range.hi && scope.features.has("faults") && random(6) === 0)
  )
    return value;
  const { lo, hi } = range;
  const size = hi - lo + 1;
  const offset = lo === 0 ? "" : lo < 0 ? ` - ${-lo}` : ` + ${lo}`;
  const createTerm = createNumberTag(range);
  return pickWeighted(random, [
    [4, () => createTerm`((${value} & ${2 ** Math.floor(Math.log2(size)) - 1})${offset})`],
    [
      2,
      () =>
        value.lo >= lo
          ? createTerm`Math.min(${value}, ${hi})`
          : value.hi <= hi
            ? createTerm`Math.max(${lo}, ${value})`
            : undefined,
    ],
    [1, () => createTerm`Math.max(${lo}, Math.min(${hi}, ${value}))`],
    [
      getFeatureWeight(scope, "divide", 1),
      () => (value.lo >= 0 && size < 256 ? createTerm`(${value} % ${size}${offset})` : undefined),
    ],
  ]);
}
