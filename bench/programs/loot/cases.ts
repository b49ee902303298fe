import { type BenchmarkCases, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x300f, (random) => ({ seed: 1 + random(65535), luck: random(32) }));
