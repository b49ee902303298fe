/** The six-digit score that every stock kernel draws below its picture. */
import { addBcd, ram, subtractBcd, u8 } from "../../lang/index.ts";

/** Each byte has two decimal digits. */
export const scoreCells = ram({ high: u8, middle: u8, low: u8, colour: u8 });
scoreCells.colour = 0x0e;

const readBcd = (): number => (scoreCells.high << 16) | (scoreCells.middle << 8) | scoreCells.low;

function writeBcd(bcd: number): void {
  scoreCells.high = bcd >> 16;
  scoreCells.middle = bcd >> 8;
  scoreCells.low = bcd;
}

const addToScore = (bcd: number): void => writeBcd(addBcd(readBcd(), bcd, 6));
const subtractFromScore = (bcd: number): void => writeBcd(subtractBcd(readBcd(), bcd, 6));
const decodeDigitPair = (byte: number): number => byte - 6 * (byte >> 4);

/** The result is inlined at each call, so that a constant `points` is converted to decimal digits at build time. */
const createConverter =
  (handleBcd: (bcd: number) => void) =>
  (points: number): void => {
    const encodeDigitPair = (value: number): number => value + 6 * Math.floor(value / 10);
    const hundreds = Math.floor(points / 100);
    handleBcd(
      (encodeDigitPair(Math.floor(hundreds / 100) % 100) << 16) |
        (encodeDigitPair(hundreds % 100) << 8) |
        encodeDigitPair(points % 100),
    );
  };

/** The score wraps at 1,000,000. */
export const score = {
  get add(): (points: number) => void {
    return createConverter(addToScore);
  },
  get subtract(): (points: number) => void {
    return createConverter(subtractFromScore);
  },
  get set(): (points: number) => void {
    return createConverter(writeBcd);
  },
  /** The score as a number, which is slow to compute on the console. */
  get value(): number {
    return (
      10_000 * decodeDigitPair(scoreCells.high) +
      100 * decodeDigitPair(scoreCells.middle) +
      decodeDigitPair(scoreCells.low)
    );
  },
  /** The six digits as a hexadecimal number: 1,250 points are 0x1250. It is fast to compare and to copy. */
  get bcd(): number {
    return readBcd();
  },
  set bcd(value: number) {
    writeBcd(value);
  },
  get colour(): number {
    return scoreCells.colour;
  },
  set colour(value: number) {
    scoreCells.colour = value;
  },
};
