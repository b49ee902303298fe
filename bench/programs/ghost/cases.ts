import { type BenchmarkCases, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3005, (random) => ({
    column: 1 + random(18),
    row: 1 + random(18),
    targetColumn: random(20),
    targetRow: random(20),
    exits: random(16) | random(16),
    direction: random(4),
  }));
