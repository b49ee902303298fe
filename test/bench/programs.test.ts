import { describe, expect, test } from "vitest";
import { measureCc65 } from "../../bench/cc65.ts";
import { computeGeometricMean } from "../../bench/code-quality.ts";
import { compileBenchmark } from "../../bench/compile-benchmark.ts";
import { BENCHMARK_NAMES, loadBenchmark } from "../../bench/suite.ts";
import { OPTIMISATION_LEVELS } from "../support/compiler/builds.ts";
import { testWith } from "../support/tools.ts";

const SAMPLE_CALL_COUNT = 100;

const benchmarks = await Promise.all(BENCHMARK_NAMES.map(loadBenchmark));

/** Several tests use the same measurements. A measurement throws at the first case that differs from Node. */
const measurements = new Map();

/**
 * Iterative compilation takes ten times as long as one pass, so only `ITERATIVE_NAMES` use it here. `npm run bench`
 * applies the same checks to every program.
 */
const ITERATIVE_NAMES = ["formation", "gravity", "music"];

const measureToady = (benchmark, level, checked, isIterative = false) =>
  measurements.getOrInsertComputed(`${benchmark.name} ${level} ${checked} ${isIterative}`, () => {
    const reference = { ...benchmark.reference, calls: benchmark.reference.calls.slice(0, SAMPLE_CALL_COUNT) };
    return compileBenchmark({ ...benchmark, reference }, level, checked, isIterative).measureCode();
  });

const measureC = (benchmark) =>
  measurements.getOrInsertComputed(`${benchmark.name} cc65`, () => measureCc65(benchmark));

describe.each(benchmarks)("$name", (benchmark) => {
  test("matches Node at every optimisation level", () => {
    for (const level of OPTIMISATION_LEVELS) measureToady(benchmark, level, false);
  });

  test("the size build is no larger than the balanced build", () => {
    const [size, balanced] = ["size", "balanced"].map((level) => measureToady(benchmark, level, false).bytes);
    expect(size).toBeLessThanOrEqual(balanced);
  });

  testWith("cc65", "its C equivalent matches Node", () => measureC(benchmark));
});

test.each(benchmarks.filter(({ name }) => ITERATIVE_NAMES.includes(name)))(
  "$name is no slower without range checks than with them",
  (benchmark) => {
    const [unchecked, checked] = [false, true].map((isChecked) => measureToady(benchmark, "balanced", isChecked, true));
    expect(unchecked.bytes).not.toBe(checked.bytes);
    expect(unchecked.mean).toBeLessThanOrEqual(checked.mean);
  },
);

testWith("cc65", "balanced code takes at most 0.75x the cycles of cc65's, and 0.8x the bytes", () => {
  const pairs = benchmarks.map((benchmark) => [measureToady(benchmark, "balanced", false), measureC(benchmark)]);
  const computeRatio = (key) => computeGeometricMean(pairs.map(([toady, cc65]) => toady[key] / cc65[key]));
  expect(computeRatio("mean")).toBeLessThanOrEqual(0.75);
  expect(computeRatio("bytes")).toBeLessThanOrEqual(0.8);
});
