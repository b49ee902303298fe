import { type BenchmarkCases, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases => createRandomCases(0x3010, (random) => ({ seed: random(256) }));
