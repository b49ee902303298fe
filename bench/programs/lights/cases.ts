import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3017, (random) => ({
    rows: createArray(5, () => random(32)),
    column: random(5),
    row: random(5),
  }));
