import { type BenchmarkCases, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x1001);
  const caseList: BenchmarkCases = [];
  const addCase = (a: number, b: number): number =>
    caseList.push({ enemyX: a & 255, heroX: b & 255, linedUp: random(256) });
  const boundaryValues = [0, 1, 4, 5, 6, 7, 122, 123, 127, 128, 132, 133, 249, 250, 251, 254, 255];
  for (const a of boundaryValues) for (const b of boundaryValues) addCase(a, b);
  for (let a = 0; a < 256; a++) for (const gap of [-6, -5, 5, 6]) addCase(a, a + gap);
  while (caseList.length < 2000) addCase(random(256), random(256));
  return caseList;
}
