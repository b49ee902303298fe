import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

const listPermutations = (items: number[]): number[][] =>
  items.length === 0
    ? [[]]
    : items.flatMap((first) =>
        listPermutations(items.filter((item) => item !== first)).map((rest) => [first, ...rest]),
      );

/** All 120 starting orders, each against 16 sets of heights. */
export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x1006);
  return listPermutations([0, 1, 2, 3, 4]).flatMap((order) =>
    [
      [0, 1, 127, 128, 255],
      [40, 40, 40, 40, 40],
      createArray(5, () => random(3)),
      ...createArray(13, () => createArray(5, () => random(192))),
    ].map((spriteY) => ({ spriteY, order })),
  );
}
