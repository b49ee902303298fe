// A maze ghost takes the open direction, other than backwards, that ends nearest to its target cell.
import { int, ram } from "toady2600";

export const m = ram({
  column: int(1, 18),
  row: int(1, 18),
  targetColumn: int(0, 19),
  targetRow: int(0, 19),
  exits: int(0, 15),
  direction: int(0, 3),
});

const DX = [0, -1, 0, 1];
const DY = [-1, 0, 1, 0];

export function run(): void {
  const backwards = m.direction ^ 2;
  let best = 255;
  let choice = backwards;
  for (let direction = 0; direction < 4; direction++) {
    if (direction === backwards || !(m.exits & (1 << direction))) continue;
    const distance =
      Math.abs(m.column + DX[direction] - m.targetColumn) + Math.abs(m.row + DY[direction] - m.targetRow);
    if (distance < best) {
      best = distance;
      choice = direction;
    }
  }
  m.direction = choice;
}
