import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x300d, (random) => ({ text: createArray(4, () => random(8)) }));
