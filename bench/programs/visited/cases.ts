import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2004);
  return createArray(1280, (n) => ({
    seen: createArray(8, () => (random(5) ? random(256) : 255)),
    room: n % 64,
    fullRows: random(256),
  }));
}
