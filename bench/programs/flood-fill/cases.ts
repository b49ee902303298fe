import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3013, (random) => ({ exits: createArray(16, () => random(16)), start: random(16) }));
