// Toggles a cell and its four neighbours on a board of 5 by 5 lights, and counts the lights that are on.
import { array, int, ram } from "toady2600";

export const m = ram({ rows: array(5, int(0, 31)), column: int(0, 4), row: int(0, 4), litCount: int(0, 25) });

export function run(): void {
  const bit = 1 << m.column;
  m.rows[m.row] ^= (bit | (bit << 1) | (bit >> 1)) & 31;
  if (m.row > 0) m.rows[m.row - 1] ^= bit;
  if (m.row < 4) m.rows[m.row + 1] ^= bit;
  let litCount = 0;
  for (let row = 0; row < 5; row++) for (let bits = m.rows[row]; bits !== 0; bits >>= 1) litCount += bits & 1;
  m.litCount = litCount;
}
