// Adds an award to a score of six decimal digits, and computes each digit's font offset with leading zeros blank.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({ digits: array(6, int(0, 9)), offsets: array(6, u8), award: int(0, 3), lives: int(0, 9) });

const AWARD_DIGITS = [5, 1, 3, 2];
const AWARD_POSITIONS = [5, 4, 3, 2];
const BLANK = 80;

export function run(): void {
  const previous = m.digits[1];
  let carry = AWARD_DIGITS[m.award];
  for (let i = AWARD_POSITIONS[m.award]; i >= 0 && carry > 0; i--) {
    let digit = m.digits[i] + carry;
    carry = 0;
    if (digit >= 10) {
      digit -= 10;
      carry = 1;
    }
    m.digits[i] = digit;
  }
  if (m.digits[1] !== previous && m.lives < 9) m.lives++;
  let isLeading = true;
  for (let i = 0; i < 6; i++) {
    if (m.digits[i] !== 0 || i === 5) isLeading = false;
    m.offsets[i] = isLeading ? BLANK : m.digits[i] * 8;
  }
}
