import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

/** Every legal mask with every starting point. */
export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x1002);
  const generateBytes = (): number[] => createArray(3, () => random(256));
  return createArray(256, (safe) => safe)
    .filter((safe) => safe.toString(2).replaceAll("0", "").length >= 3)
    .flatMap((safe) =>
      createArray(8, (start) => ({
        safe,
        rnd: random(32) * 8 + start,
        enemyX: generateBytes(),
        enemyY: generateBytes(),
      })),
    );
}
