import { expect, test } from "vitest";
import { formatShrunkFailure, runFuzzCase, selectBuildsForSeed } from "../support/compiler/fuzz/campaign.ts";
import { generateProgram } from "../support/compiler/fuzz/program.ts";
import { shrinkFuzzCase } from "../support/compiler/fuzz/shrink.ts";
import { printProgram } from "../support/compiler/fuzz/syntax.ts";

const BATCH_SIZE = 20;

test.each([0, 20, 40])("random programs from seed %i match Node", (firstSeed) => {
  const calls = [];
  for (let seed = firstSeed; seed < firstSeed + BATCH_SIZE; seed++) {
    const { failure, fuzzCase, reference } = runFuzzCase(seed, ["ir", ...selectBuildsForSeed(seed)]);
    if (failure) expect.fail(formatShrunkFailure(seed, fuzzCase, failure));
    calls.push(...reference.calls);
  }
  expect(calls.filter(({ after }) => after).length / calls.length).toBeGreaterThan(0.8);
});

test("program generation is deterministic for a seed", () =>
  expect(printProgram(generateProgram(7))).toBe(printProgram(generateProgram(7))));

test("the shrinker reduces a failing example to a near-minimal one", () => {
  const isFailing = ({ program, steps }) =>
    /while \(--i\d+/.test(printProgram(program)) && steps.some(({ tick }) => tick === 5);
  const steps = Array.from({ length: 9 }, (_, tick) => ({ tick }));
  const examples = Array.from({ length: 1500 }, (_, seed) => ({ program: generateProgram(seed), steps })).filter(
    isFailing,
  );
  expect(examples.length).toBeGreaterThan(3);
  for (const example of examples.slice(0, 4)) {
    const minimised = shrinkFuzzCase(example, isFailing);
    expect(isFailing(minimised)).toBe(true);
    expect(printProgram(minimised.program).length).toBeLessThan(300);
    expect(minimised.steps).toEqual([{ tick: 5 }]);
  }
});
