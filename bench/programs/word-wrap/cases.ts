import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x300e, (random) => ({
    message: createArray(32, () => (random(5) ? 1 + random(26) : 0)),
    start: random(20),
  }));
