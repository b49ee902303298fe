// A formation of five rows marches sideways, and descends when its outermost living column reaches an edge.
import { array, flag, int, ram, u8 } from "toady2600";

export const m = ram({ rows: array(5, u8), x: int(0, 159), y: int(0, 120), isMovingRight: flag, timer: int(0, 31) });

export function run(): void {
  if (m.timer > 0) {
    m.timer--;
    return;
  }
  let columns = 0;
  let rowCount = 0;
  for (let row = 0; row < 5; row++) {
    columns |= m.rows[row];
    if (m.rows[row] !== 0) rowCount++;
  }
  if (columns === 0) return;
  m.timer = rowCount * 4 + 2;
  let width = 0;
  for (; columns !== 0; columns >>= 1) width += 12;
  if (m.isMovingRight ? m.x + width >= 156 : m.x < 6) {
    m.isMovingRight = !m.isMovingRight;
    m.y = Math.min(m.y + 6, 120);
  } else m.x += m.isMovingRight ? 2 : -2;
}
