/** Packed binary-coded decimal (BCD) arithmetic, as the 6502 computes it in decimal mode. 0x1250 represents 1,250. */

export type DigitCount = 2 | 4 | 6;

/** `sign` is 1 to add and -1 to subtract. The digits A to F give the same results as on an NMOS 6502. */
function computeDecimal(a: number, b: number, digitCount: DigitCount, sign: 1 | -1): number {
  let [result, carry] = [0, 0];
  for (let shift = 0; shift < 4 * digitCount; shift += 4) {
    const digit = ((a >> shift) & 15) + sign * (((b >> shift) & 15) + carry);
    carry = Number(sign > 0 ? digit > 9 : digit < 0);
    result |= ((digit + 6 * sign * carry) & 15) << shift;
  }
  return result;
}

/** Returns `a + b` in BCD, wrapped to `digitCount` digits. */
export const addBcd = (a: number, b: number, digitCount: DigitCount = 2): number => computeDecimal(a, b, digitCount, 1);

/** Returns `a - b` in BCD, wrapped to `digitCount` digits. */
export const subtractBcd = (a: number, b: number, digitCount: DigitCount = 2): number =>
  computeDecimal(a, b, digitCount, -1);
