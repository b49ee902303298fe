// Moves a box through a map of 8 by 6 tiles, one axis at a time, unless a leading corner enters a wall.
import { array, int, ram } from "toady2600";

export const m = ram({
  tiles: array(48, int(0, 3)),
  x: int(1, 119),
  y: int(1, 87),
  dx: int(-1, 1),
  dy: int(-1, 1),
  tileBelow: int(0, 3),
});

const WALL = 3;

const getTile = (x: number, y: number): number => m.tiles[(y >> 4) * 8 + (x >> 4)];

export function run(): void {
  if (m.dx !== 0) {
    const x = m.x + m.dx;
    const edge = m.dx > 0 ? x + 7 : x;
    if (x >= 1 && x <= 119 && getTile(edge, m.y) !== WALL && getTile(edge, m.y + 7) !== WALL) m.x = x;
  }
  if (m.dy !== 0) {
    const y = m.y + m.dy;
    const edge = m.dy > 0 ? y + 7 : y;
    if (y >= 1 && y <= 87 && getTile(m.x, edge) !== WALL && getTile(m.x + 7, edge) !== WALL) m.y = y;
  }
  m.tileBelow = getTile(m.x + 4, m.y + 4);
}
