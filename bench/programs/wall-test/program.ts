// Is pixel (px, py) solid in a mirrored playfield? px is 0..159 and py is 0..95.
// A cell is 4 pixels wide and 8 high. The left 20 columns come from three registers,
// and the right 20 are their mirror image:
//   columns 0..3    PF0 bits 4..7
//   columns 4..11   PF1 bits 7..0
//   columns 12..19  PF2 bits 0..7
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  px: int(0, 159),
  py: int(0, 95),
  pf0: array(12, u8),
  pf1: array(12, u8),
  pf2: array(12, u8),
  solid: u8,
});

const COLUMN_BIT = [
  0x10, 0x20, 0x40, 0x80, 0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01, 0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40,
  0x80,
];

export function run(): void {
  const row = m.py >> 3;
  let column = m.px >> 2;
  if (column >= 20) column = 39 - column;
  const bits = column < 4 ? m.pf0[row] : column < 12 ? m.pf1[row] : m.pf2[row];
  m.solid = bits & COLUMN_BIT[column] ? 1 : 0;
}
