import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2008);
  return createArray(2000, (n) => ({ restart: Number(n % 80 === 0), fire: Number(random(8) === 0) }));
}
