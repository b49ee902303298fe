import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3012, (random) => ({
    x: createArray(8, () => (random(8) ? random(10240) : random(100))),
    speed: random(32),
    seed: 1 + random(255),
  }));
