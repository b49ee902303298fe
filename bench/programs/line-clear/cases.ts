import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3008, (random) => ({
    rows: createArray(12, () => (random(6) ? random(1023) : 1023)),
    level: random(10),
  }));
