import { createSeededRandom, type Random } from "../../test/support/compiler/random.ts";
import type { StepInputs } from "../../test/support/compiler/test-program.ts";

export { createSeededRandom, type Random };

/** The inputs of each call of `run`. A field that a case omits keeps its value from the previous call. */
export type BenchmarkCases = StepInputs[];

export const createArray = <T>(length: number, createElement: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => createElement(index));

const RANDOM_CASE_COUNT = 200;

/** Returns independent cases, each made by `createCase` from the sequence that `seed` starts. */
export function createRandomCases(seed: number, createCase: (random: Random) => StepInputs): BenchmarkCases {
  const random = createSeededRandom(seed);
  return createArray(RANDOM_CASE_COUNT, () => createCase(random));
}
