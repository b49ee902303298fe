import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x300a, (random) => ({
    stock: createArray(3, () => random(20)),
    products: createArray(5, () => random(10)),
    selected: random(5),
  }));
