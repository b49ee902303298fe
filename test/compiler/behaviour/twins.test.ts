import { expect, test } from "vitest";
import { measureProgram, TWINS } from "../../support/compiler/twins.ts";

/** The twins that miss the ratio of 1.05, with the ratio that they must not exceed. docs/language.md lists them. */
const KNOWN_RATIOS = {
  "a local array": 1.07,
  "objects that are all constant": 1.1,
  "Infinity with byte values": 1.35,
};

test.each(TWINS)("%s costs the cycles of plain loops and scalars", (name, everyday, plain) => {
  const [actual, expected] = [everyday, plain].map(measureProgram);
  expect(actual.states).toEqual(expected.states);
  expect(actual.cycles / expected.cycles).toBeLessThanOrEqual(KNOWN_RATIOS[name] ?? 1.05);
});
