import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2002);
  return createArray(1000, (n) => ({
    score: n % 20 ? random(10000) : 9999 - random(200),
    best: random(10000),
    points: random(256),
  }));
}
