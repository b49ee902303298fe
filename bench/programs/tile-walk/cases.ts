import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3007, (random) => ({
    tiles: createArray(48, () => random(4)),
    x: 1 + random(119),
    y: 1 + random(87),
    dx: random(3) - 1,
    dy: random(3) - 1,
  }));
