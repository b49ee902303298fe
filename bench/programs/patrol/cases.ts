import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2007);
  return createArray(2000, (n) =>
    n % 400 ? { restart: 0, pauseTicks: random(20) } : { restart: 1, x: createArray(3, () => random(80)) },
  );
}
