// Removes the full rows of a well of ten columns, moves the other rows down, and scores the removed ones.
import { array, int, ram } from "toady2600";

export const m = ram({ rows: array(12, int(0, 1023)), level: int(0, 9), points: int(0, 4000) });

const FULL_ROW = 1023;
const POINTS = [0, 4, 10, 30, 120];

export function run(): void {
  let target = 0;
  for (let source = 0; source < 12; source++) {
    const row = m.rows[source];
    if (row !== FULL_ROW) m.rows[target++] = row;
  }
  m.points = POINTS[Math.min(12 - target, 4)] * (m.level + 1);
  while (target < 12) m.rows[target++] = 0;
}
