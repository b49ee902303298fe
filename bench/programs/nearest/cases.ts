import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2009);
  return createArray(1500, (n) => ({
    heroX: random(160),
    heroY: random(176),
    x: createArray(6, () => random(160)),
    y: createArray(6, () => random(176)),
    health: createArray(6, () => (n % 25 && random(4) ? 1 + random(9) : 0)),
  }));
}
