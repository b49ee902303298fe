import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

/** 1,000 consecutive ticks of the song, then 1,000 random positions with frequent note and pattern changes. */
export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x1008);
  return [
    { songPos: [0, 4], notePos: [0, 12], wait: [1, 1], audc: [0, 0], audf: [0, 0], audv: [0, 0] },
    ...createArray(999, () => ({})),
    ...createArray(1000, () => ({
      songPos: [random(4), 4 + random(4)],
      notePos: createArray(2, () => random(22)),
      wait: createArray(2, () => (random(2) ? 1 : 1 + random(32))),
      audc: createArray(2, () => random(16)),
      audf: createArray(2, () => random(32)),
      audv: createArray(2, () => random(16)),
    })),
  ];
}
