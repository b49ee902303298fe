import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3014, (random) => ({
    walls: createArray(8, () => random(256) & random(256) & random(256)),
    fromX: random(8),
    fromY: random(8),
    toX: random(8),
    toY: random(8),
  }));
