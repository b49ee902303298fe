import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3006, (random) => ({
    rows: createArray(5, () => (random(3) ? random(256) >> random(5) : 0)),
    x: random(100),
    y: random(121),
    isMovingRight: random(2),
    timer: random(4) ? 0 : random(32),
  }));
