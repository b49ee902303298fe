/** The playfield of the stock kernels: 32 columns of 4 pixels, from x = 16 to 143. */
import { createInvalidOptionError } from "../../diagnostics/definition-error.ts";
import { array, buildTime, flag, int, makeResizable, ram, u8 } from "../../lang/index.ts";
import { tia } from "../../vcs/registers.ts";
import { findRowIndex, SCREEN_HEIGHT } from "../geometry.ts";
import { ball, getWidthBits } from "./objects.ts";
import { screen, toTvColour } from "./screen.ts";
import { getSettings, isUsed } from "./settings.ts";

export const MAX_ROW_COUNT = 44;
const COLUMN_COUNT = 32;
const LEFT_EDGE = 16;

/** Each half has two bytes per row, in the order in which they are drawn. */
export interface PlayfieldBitmap {
  readonly left: readonly number[];
  readonly right: readonly number[];
}

/** The build shortens the arrays to the game's rows. `scrollOffset` is the height of row 0 that is above the screen. */
export const playfieldCells = ram({
  left: makeResizable(array(2 * MAX_ROW_COUNT, u8)),
  right: makeResizable(array(2 * MAX_ROW_COUNT, u8)),
  scrollOffset: int(0, SCREEN_HEIGHT - 1),
});
const style = ram({ colour: u8, isInFront: flag });
style.colour = 0x0e;

/** The TIA draws the first byte of a half from bit 7, and the second from bit 0. */
const COLUMN_MASKS = Array.from({ length: 16 }, (_, column) => (column < 8 ? 0x80 >> column : 1 << (column - 8)));

/** Converts rows of 32 `#` or `.` characters to a bitmap for `playfield.load`. A row of 16 is mirrored. */
export const definePlayfield = buildTime((text: string): PlayfieldBitmap => {
  const rows = (String(text).match(/\S+/g) ?? []).map((row) => {
    if (!/^([#.x]{16}){1,2}$/i.test(row))
      throw createInvalidOptionError(
        "definePlayfield",
        `the row \`${row}\``,
        row.length,
        "16 or 32 characters, each # or .",
      );
    return row.length === COLUMN_COUNT ? row : row + [...row].reverse().join("");
  });
  const packByte = (row: string, firstColumn: number): number =>
    [0, 1, 2, 3, 4, 5, 6, 7].reduce(
      (bits, offset) => bits | (row[firstColumn + offset] === "." ? 0 : COLUMN_MASKS[(firstColumn + offset) & 15]),
      0,
    );
  const packHalf = (firstColumn: number): number[] =>
    rows.flatMap((row) => [packByte(row, firstColumn), packByte(row, firstColumn + 8)]);
  return { left: packHalf(0), right: packHalf(16) };
});

const getRowCount = buildTime((): number => getSettings().rowHeights.length);
const isMirrored = buildTime((): boolean => getSettings().isMirrored);

const listRowIndexes = buildTime((): number[] =>
  Array.from({ length: SCREEN_HEIGHT }, (_, y) => findRowIndex(getSettings().rowHeights, y)),
);
const findUniformHeight = buildTime((): number =>
  new Set(getSettings().rowHeights).size === 1 ? getSettings().rowHeights[0] : 0,
);

const getScrollHeight = buildTime((): number => {
  if (findUniformHeight() > 0) return findUniformHeight();
  throw createInvalidOptionError(
    "defineCartridge",
    "`rowHeights`",
    getSettings().rowHeights,
    "equal heights, to scroll vertically",
  );
});

const isInside = (column: number, row: number): boolean =>
  column >= 0 && column < COLUMN_COUNT && row >= 0 && row < getRowCount();
const foldColumn = (column: number): number => (isMirrored() && column >= 16 ? (column & 31) ^ 31 : column & 31);

function readCell(column: number, row: number): boolean {
  if (!isInside(column, row)) return false;
  const foldedColumn = foldColumn(column);
  const index = 2 * row + ((foldedColumn >> 3) & 1);
  const bits = isMirrored() || foldedColumn < 16 ? playfieldCells.left[index] : playfieldCells.right[index];
  return (bits & COLUMN_MASKS[foldedColumn & 15]) !== 0;
}

function flipCell(column: number, row: number): void {
  if (!isInside(column, row)) return;
  const foldedColumn = foldColumn(column);
  const index = 2 * row + ((foldedColumn >> 3) & 1);
  if (isMirrored() || foldedColumn < 16) playfieldCells.left[index] ^= COLUMN_MASKS[foldedColumn & 15];
  else playfieldCells.right[index] ^= COLUMN_MASKS[foldedColumn & 15];
}

/** Moves every byte of one half by one row, in a cycle. */
function rotateRows(cells: typeof playfieldCells.left, isUpwards: boolean): void {
  const lastIndex = 2 * getRowCount() - 2;
  const [sourceIndex, targetIndex] = isUpwards ? [0, lastIndex] : [lastIndex, 0];
  const [first, second] = [cells[sourceIndex], cells[sourceIndex + 1]];
  if (isUpwards) for (let index = 0; index < lastIndex; index++) cells[index] = cells[index + 2];
  else for (let index = lastIndex - 1; index >= 0; index--) cells[index + 2] = cells[index];
  cells[targetIndex] = first;
  cells[targetIndex + 1] = second;
}

/** Each function ignores a cell outside the playfield, and reads it as empty. */
export const playfield = {
  columnCount: COLUMN_COUNT,
  get rowCount(): number {
    return getRowCount();
  },
  /** The NTSC colour of the playfield and the ball. */
  get colour(): number {
    return style.colour;
  },
  set colour(value: number) {
    style.colour = value;
  },
  /** Whether the playfield and the ball are drawn in front of the players and missiles. */
  get isInFront(): boolean {
    return style.isInFront;
  },
  set isInFront(value: boolean) {
    style.isInFront = value;
  },

  get: readCell,
  flip: flipCell,
  set(column: number, row: number, isFilled = true): void {
    if (readCell(column, row) !== isFilled) flipCell(column, row);
  },

  /** Returns the column at pixel `x`. It is outside 0 to 31 if `x` is beside the playfield. */
  getColumn: (x: number): number => (x - LEFT_EDGE) >> 2,
  /** Returns the row at `y`, or -1 if `y` is outside the screen. */
  getRow(y: number): number {
    if (y < 0 || y >= SCREEN_HEIGHT) return -1;
    if (findUniformHeight() === 0) return listRowIndexes()[y];
    const row = Math.floor(
      (y + (isUsed(playfieldCells, "scrollOffset") ? playfieldCells.scrollOffset : 0)) / findUniformHeight(),
    );
    return row >= getRowCount() ? 0 : row;
  },
  /** Whether the cell at pixel `x` and unit `y` is filled. */
  isFilledAt: (x: number, y: number): boolean => readCell(playfield.getColumn(x), playfield.getRow(y)),

  /** Replaces the rows from `firstRow` on with those of `bitmap`. */
  load(bitmap: PlayfieldBitmap, firstRow = 0): void {
    for (let index = 0; index < bitmap.left.length; index++) {
      const cellIndex = 2 * firstRow + index;
      if (cellIndex < 0 || cellIndex >= 2 * getRowCount()) return;
      playfieldCells.left[cellIndex] = bitmap.left[index];
      if (!isMirrored()) playfieldCells.right[cellIndex] = bitmap.right[index];
    }
  },
  clear(): void {
    for (let index = 0; index < 2 * getRowCount(); index++) {
      playfieldCells.left[index] = 0;
      if (!isMirrored()) playfieldCells.right[index] = 0;
    }
  },

  /** Scrolls by one column. The column that leaves one side enters at the other. */
  scrollLeft(): void {
    const { left, right } = playfieldCells;
    for (let index = 0; index < 2 * getRowCount(); index += 2) {
      const first = left[index];
      left[index] = (first << 1) | (left[index + 1] & 1);
      left[index + 1] = (left[index + 1] >> 1) | ((isMirrored() ? first : right[index]) & 0x80);
      if (isMirrored()) continue;
      right[index] = (right[index] << 1) | (right[index + 1] & 1);
      right[index + 1] = (right[index + 1] >> 1) | (first & 0x80);
    }
  },
  scrollRight(): void {
    const { left, right } = playfieldCells;
    for (let index = 0; index < 2 * getRowCount(); index += 2) {
      const enteringBit = (isMirrored() ? left[index + 1] : right[index + 1]) & 0x80;
      if (!isMirrored()) {
        right[index + 1] = (right[index + 1] << 1) | (right[index] & 1);
        right[index] = (right[index] >> 1) | (left[index + 1] & 0x80);
      }
      left[index + 1] = (left[index + 1] << 1) | (left[index] & 1);
      left[index] = (left[index] >> 1) | enteringBit;
    }
  },

  /** Scrolls by one unit. Returns true if row 0 has left the screen and become the last row. */
  scrollUp(): boolean {
    if (playfieldCells.scrollOffset < getScrollHeight() - 1) {
      playfieldCells.scrollOffset++;
      return false;
    }
    playfieldCells.scrollOffset = 0;
    rotateRows(playfieldCells.left, true);
    if (!isMirrored()) rotateRows(playfieldCells.right, true);
    return true;
  },
  /** Scrolls by one unit. Returns true if the last row has become row 0, and starts to enter the screen. */
  scrollDown(): boolean {
    if (playfieldCells.scrollOffset > 0) {
      playfieldCells.scrollOffset--;
      return false;
    }
    playfieldCells.scrollOffset = getScrollHeight() - 1;
    rotateRows(playfieldCells.left, false);
    if (!isMirrored()) rotateRows(playfieldCells.right, false);
    return true;
  },
};

const REFLECT_BIT = 1;
const PRIORITY_BIT = 4;

export function preparePlayfield(): void {
  tia.COLUBK = toTvColour(screen.background);
  if (!isUsed(playfieldCells) && !isUsed(ball)) return;
  tia.COLUPF = toTvColour(style.colour);
  tia.CTRLPF = REFLECT_BIT | (style.isInFront ? PRIORITY_BIT : 0) | getWidthBits(ball.width);
}
