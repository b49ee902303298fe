import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x300b, (random) => ({
    digits: createArray(6, (i) => (i < 2 && random(3) ? 0 : Math.min(9, random(13)))),
    award: random(4),
    lives: random(10),
  }));
