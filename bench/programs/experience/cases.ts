import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3016, (random) => ({
    reward: random(2001),
    experience: createArray(3, () => random(3000)),
    level: createArray(3, () => 3 + random(5)),
    health: createArray(3, () => random(1000)),
    isAlive: createArray(3, () => Number(random(4) > 0)),
  }));
