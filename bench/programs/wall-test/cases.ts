import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

/** Every x in every row, including each row's first and last line. */
export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x1003);
  const rows = (): number[] => createArray(12, () => random(256));
  return createArray(12, (row) =>
    createArray(160, (px) => ({
      px,
      py: row * 8 + [0, 7, random(8)][px % 3],
      pf0: rows(),
      pf1: rows(),
      pf2: rows(),
      solid: random(256),
    })),
  ).flat();
}
