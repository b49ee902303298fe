import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x200a);
  return createArray(300, () => ({ save: createArray(6, () => random(256)), key: 1 + random(65535) }));
}
