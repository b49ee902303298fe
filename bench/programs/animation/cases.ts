import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2005);
  return [
    { timer: [1, 2, 3, 4] },
    ...createArray(1999, () => ({ request: createArray(4, () => (random(12) ? 0 : random(6))) })),
  ];
}
