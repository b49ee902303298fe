import { type BenchmarkCases, createArray, createSeededRandom } from "../cases.ts";

const [WANDER, PAUSE, CHARGE] = [0, 1, 2];
const DOWN = 3;

export function createCases(): BenchmarkCases {
  const random = createSeededRandom(0x1004);
  // One position in four is at, or within a step of, a wall.
  const pickPosition = (min: number, max: number): number =>
    random(4) ? min + random(max - min + 1) : random(2) ? min + random(4) : max - random(4);
  const caseList = createArray(2000, (n) => ({
    heroX: pickPosition(8, 144),
    heroY: pickPosition(8, 88),
    seed: 1 + (n % 255),
    state: createArray(4, () => [WANDER, WANDER, PAUSE, CHARGE][random(4)]),
    timer: createArray(4, () => (random(8) ? 1 + random(31) : 1)),
    dir: createArray(4, () => random(4)),
    enemyX: createArray(4, () => pickPosition(8, 144)),
    enemyY: createArray(4, () => pickPosition(8, 88)),
  }));
  // The worst-case path: all four enemies walk into the bottom wall.
  const repeatForEnemies = (value: number): number[] => createArray(4, () => value);
  for (let n = 0; n < 8; n++) {
    Object.assign(caseList[n], {
      heroX: n & 1 ? 8 : 144,
      heroY: 8,
      state: repeatForEnemies(WANDER),
      timer: repeatForEnemies(9),
      dir: repeatForEnemies(DOWN),
      enemyX: repeatForEnemies(70),
      enemyY: repeatForEnemies(88),
    });
  }
  return caseList;
}
