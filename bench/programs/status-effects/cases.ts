import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3018, (random) => ({
    effects: random(256),
    timers: createArray(8, () => random(6)),
    immunities: random(256) & random(256),
    health: random(201),
    frame: random(256),
  }));
