import { type BenchmarkCases, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x301a, (random) => ({
    state: random(4),
    floor: random(8),
    offset: 4 * random(4),
    requests: random(256) & random(256),
    buttons: random(4) ? 0 : 1 << random(8),
    door: random(9),
  }));
