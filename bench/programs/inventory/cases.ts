import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3009, (random) => ({
    kinds: createArray(8, () => random(8)),
    counts: createArray(8, () => random(20)),
    kind: 1 + random(7),
    amount: 1 + random(20),
  }));
