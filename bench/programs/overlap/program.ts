// Test the hero's box against 4 enemy boxes. Bit i of `hits` is set if enemy i overlaps.
// Positions are top-left corners, x 0..159 and y 0..191. Boxes that only touch do not overlap.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  heroX: int(0, 159),
  heroY: int(0, 191),
  enemyX: array(4, int(0, 159)),
  enemyY: array(4, int(0, 191)),
  kind: array(4, int(0, 3)),
  hits: u8,
});

const HERO_W = 8,
  HERO_H = 12;
const WIDTH = [8, 8, 16, 4];
const HEIGHT = [8, 14, 20, 4];

export function run(): void {
  let hits = 0;
  for (let i = 0; i < 4; i++) {
    const x = m.enemyX[i],
      y = m.enemyY[i],
      kind = m.kind[i];
    if (x < m.heroX + HERO_W && m.heroX < x + WIDTH[kind] && y < m.heroY + HERO_H && m.heroY < y + HEIGHT[kind]) {
      hits |= 1 << i;
    }
  }
  m.hits = hits;
}
