import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x2006);
  return createArray(1000, () => {
    const maxHealth = 1 + random(200);
    return { attack: 1 + random(30), weapon: random(4), armour: random(21), maxHealth, health: random(maxHealth + 1) };
  });
}
