import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3003, (random) => ({
    bulletX: createArray(3, () => 40 + random(40)),
    bulletY: createArray(3, () => 60 + random(50)),
    isFlying: createArray(3, () => Number(random(4) > 0)),
    enemyX: createArray(5, () => 36 + random(40)),
    enemyY: createArray(5, () => 54 + random(50)),
    health: createArray(5, () => random(4)),
    killCount: random(256),
  }));
