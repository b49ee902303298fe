import { expect, test } from "vitest";
import { findLoops } from "../../../src/compiler/analysis/loops.ts";
import { RangeAnalysis } from "../../../src/compiler/analysis/ranges.ts";
import { computeTripCount } from "../../../src/compiler/analysis/trip-counts.ts";
import { lowerSnippet, prepareFunction } from "../../support/compiler/pass.ts";

test.each([
  ["for (let i = 0; i < 4; i++) m.a++;", [5]],
  ["for (let i = 12; i !== 0; i--) m.a++;", [13]],
  ["for (let i = 0; i < m.small; i += 2) m.a++;", [5]],
  ["for (let bits = m.a; bits !== 0; bits >>= 1) m.b++;", [9]],
  ["for (let i = 0; i < 3; i++) for (let j = 0; j < 5; j++) m.a++;", [4, 6]],
  ["let i = m.small; while (m.a & (1 << i)) i = (i + 1) & 7; m.b = i;", [Infinity]],
  ["let i = 0; while (i < 9) { if (m.a & 1) i++; m.a >>= 1; }", [Infinity]],
])("the loop headers of `%s` execute at most %j times", (body, expectedTripCounts) => {
  const [func] = lowerSnippet(body).entries;
  prepareFunction(func);
  const ranges = new RangeAnalysis(func);
  expect(findLoops(func).map((loop) => computeTripCount(loop, ranges))).toEqual(expectedTripCounts);
});
