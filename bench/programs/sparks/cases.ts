import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3011, (random) => ({
    x: createArray(6, () => random(256)),
    y: createArray(6, () => random(256)),
    dx: createArray(6, () => random(8) - 4),
    dy: createArray(6, () => random(32) - 16),
    life: createArray(6, () => (random(4) ? random(32) : 0)),
    emitterX: random(160),
    emitterY: random(192),
    noise: random(256),
  }));
