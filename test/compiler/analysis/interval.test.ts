import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  constrainRange,
  containsValue,
  getBinaryRange,
  getByteWidth,
  wrapRange,
} from "../../../src/compiler/analysis/interval.ts";
import { foldBinary, wrapInteger } from "../../../src/compiler/ir/fold.ts";

const arbitraryInteger = fc.oneof(
  fc.integer({ min: -9, max: 40 }),
  fc.integer({ min: -300, max: 300 }),
  fc.integer({ min: -(2 ** 33), max: 2 ** 33 }),
);
/** A range and an integer that it contains. */
const arbitraryRangeMember = fc.tuple(arbitraryInteger, arbitraryInteger, arbitraryInteger).map((integers) => {
  const [lo, value, hi] = integers.toSorted((a, b) => a - b);
  return { range: { lo, hi }, value };
});
const SEEDED_OPTIONS = { seed: 1, numRuns: 1500 };

test.each("add sub mul floorDiv truncDiv rem shl shr ushr and or xor min max eq ne lt le".split(" "))(
  "the range of %s contains every result",
  (op) =>
    fc.assert(
      fc.property(arbitraryRangeMember, arbitraryRangeMember, (a, b) => {
        fc.pre(b.value !== 0 || !/Div|rem/.test(op));
        return containsValue(getBinaryRange(op, a.range, b.range), foldBinary(op, a.value, b.value));
      }),
      SEEDED_OPTIONS,
    ),
);

test("wrapRange and constrainRange over-approximate their concrete operations", () =>
  fc.assert(
    fc.property(arbitraryRangeMember, arbitraryRangeMember, (a, b) => {
      const bounds = { lo: -128, hi: 127 };
      const relations = Object.entries({
        eq: a.value === b.value,
        ne: a.value !== b.value,
        lt: a.value < b.value,
        le: a.value <= b.value,
        gt: a.value > b.value,
        ge: a.value >= b.value,
      });
      return (
        containsValue(wrapRange(a.range, bounds), wrapInteger(a.value, bounds)) &&
        relations.every(
          ([relation, isSatisfied]) =>
            !isSatisfied || containsValue(constrainRange(a.range, relation, b.range), a.value),
        )
      );
    }),
    SEEDED_OPTIONS,
  ));

test("ranges and byte widths are exact for typical game operands", () => {
  expect(getBinaryRange("sub", { lo: 0, hi: 159 }, { lo: 0, hi: 159 })).toEqual({ lo: -159, hi: 159 });
  expect(getBinaryRange("and", { lo: -500, hi: 500 }, { lo: 7, hi: 7 })).toEqual({ lo: 0, hi: 7 });
  expect(getBinaryRange("or", { lo: 0, hi: 32 }, { lo: 0, hi: 7 })).toEqual({ lo: 0, hi: 39 });
  expect(
    [
      { lo: 0, hi: 255 },
      { lo: -128, hi: 127 },
      { lo: -1, hi: 128 },
      { lo: 0, hi: 65536 },
    ].map(getByteWidth),
  ).toEqual([1, 1, 2, 3]);
});
