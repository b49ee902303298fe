import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3002, (random) => ({
    x: createArray(2, () => random(160)),
    y: createArray(2, () => (random(4) ? 2 + random(190) : 180)),
    dx: createArray(2, () => random(7) - 3),
    dy: createArray(2, () => random(5) - 2),
    paddleX: random(128),
    missCount: random(256),
  }));
