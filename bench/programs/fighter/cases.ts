import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3019, (random) => ({
    state: createArray(2, () => random(5)),
    timer: createArray(2, () => random(5)),
    input: createArray(2, () => random(16) & random(16)),
    x: createArray(2, () => 60 + random(30)),
    health: createArray(2, () => random(100)),
  }));
