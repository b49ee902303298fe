// A bit set of 64 rooms. Adds `room`, reports whether it is new, and counts the visited rooms in its row of 8.
import { array, flag, int, ram, u8 } from "toady2600";

export const m = ram({ seen: array(8, u8), room: int(0, 63), isNew: flag, inRow: u8, fullRows: u8 });

const isVisited = (room: number): boolean => (m.seen[room >> 3] & (1 << (room & 7))) !== 0;

export function run(): void {
  const row = m.room >> 3;
  m.isNew = !isVisited(m.room);
  m.seen[row] |= 1 << (m.room & 7);
  let count = 0;
  let bits = m.seen[row];
  for (let i = 0; i < 8; i++) {
    count += bits & 1;
    bits >>= 1;
  }
  m.inRow = count;
  if (count === 8) m.fullRows |= 1 << row;
  else m.fullRows &= ~(1 << row);
}
