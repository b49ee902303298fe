import { type BenchmarkCases, createArray, createRandomCases } from "../cases.ts";

export const createCases = (): BenchmarkCases =>
  createRandomCases(0x3015, (random) => ({
    heroX: 1000 + random(300),
    cameraX: 950 + random(200),
    objectX: createArray(4, () => 900 + random(400)),
  }));
