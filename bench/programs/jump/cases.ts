import { type BenchmarkCases, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3001, (random) => ({
    input: random(8),
    x: random(153),
    y: random(4) ? random(40961) : 40900,
    dx: random(65) - 32,
    dy: random(2049) - 1024,
    fraction: random(16),
    isGrounded: random(2),
  }));
