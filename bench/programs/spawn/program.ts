// Place 3 enemies on distinct spawn points. Bit p of `safe` allows point p, and at least
// 3 bits are set. Start at a random point and take the next 3 allowed ones, wrapping 7 -> 0.
import { array, ram, u8 } from "toady2600";

export const m = ram({ safe: u8, rnd: u8, enemyX: array(3, u8), enemyY: array(3, u8) });

const SPAWN_X = [20, 76, 132, 36, 116, 24, 80, 128];
const SPAWN_Y = [16, 12, 18, 44, 48, 76, 80, 74];

export function run(): void {
  let point = m.rnd & 7;
  for (let enemy = 0; enemy < 3; enemy++) {
    while ((m.safe & (1 << point)) === 0) point = (point + 1) & 7;
    m.enemyX[enemy] = SPAWN_X[point];
    m.enemyY[enemy] = SPAWN_Y[point];
    point = (point + 1) & 7;
  }
}
