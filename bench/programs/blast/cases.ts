import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3004, (random) => ({
    blastX: 60 + random(40),
    blastY: 60 + random(40),
    x: createArray(6, () => 40 + random(80)),
    y: createArray(6, () => 40 + random(80)),
    health: createArray(6, () => random(100)),
  }));
