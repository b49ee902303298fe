import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x1005);
  const pickNearbyValue = (centre: number, spread: number, max: number): number =>
    spread ? Math.max(0, Math.min(max, centre - spread + random(2 * spread + 1))) : random(max + 1);
  return createArray(2000, (n) => {
    const heroX = n % 10 ? random(160) : [0, 127, 128, 159][random(4)];
    const heroY = n % 10 ? random(192) : [0, 127, 128, 191][random(4)];
    // Most cases are uniformly distributed, a third are near the hero, and 1 in 50 has all enemies overlapping the
    // hero.
    const spread = n % 50 === 0 ? 3 : n % 3 === 0 ? 21 : 0;
    return {
      heroX,
      heroY,
      enemyX: createArray(4, () => pickNearbyValue(heroX, spread, 159)),
      enemyY: createArray(4, () => pickNearbyValue(heroY, spread, 191)),
      kind: createArray(4, () => random(4)),
      hits: random(256),
    };
  });
}
