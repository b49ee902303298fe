/** Wall collision tests. They read the same bitmap that the kernel draws. */
import { display, getWallMask, getWallOffset, ROOM_COLUMNS } from "../display/index.ts";
import { MAX_Y } from "../schema/state.ts";

const createColumnTable = (getEntry: (column: number) => number): number[] =>
  Array.from({ length: ROOM_COLUMNS }, (_, column) => getEntry(column));

/** Returns each column's bit, combined with that of the column at `columnDelta` if both are in the same byte. */
const createPairMasks = (columnDelta: number): number[] =>
  createColumnTable(
    (column) =>
      getWallMask(column) | ((column + columnDelta) >> 3 === column >> 3 ? getWallMask(column + columnDelta) : 0),
  );

const COLUMN_OFFSETS = createColumnTable(getWallOffset);
const COLUMN_MASKS = createColumnTable(getWallMask);
const RIGHT_PAIR_MASKS = createPairMasks(1);
const LEFT_PAIR_MASKS = createPairMasks(-1);

/** Inverts the two cells of the tile at `x`, `y`, which must be aligned with the cells. */
export function toggleTileCells(x: number, y: number): void {
  const [column, row] = [x >> 2, y >> 3];
  display.cells[COLUMN_OFFSETS[column] + row] ^= RIGHT_PAIR_MASKS[column];
  if ((column & 7) === 7) display.cells[COLUMN_OFFSETS[column + 1] + row] ^= LEFT_PAIR_MASKS[column + 1];
}

export const isWall = (column: number, row: number): boolean =>
  (display.cells[COLUMN_OFFSETS[column] + row] & COLUMN_MASKS[column]) !== 0;

/** Returns whether `column` has a wall in the one or two rows that a tile at `y` overlaps. */
export function hasWallInColumn(column: number, y: number): boolean {
  if (y >= MAX_Y || (y & 7) === 0)
    return (display.cells[COLUMN_OFFSETS[column] + (y >> 3)] & COLUMN_MASKS[column]) !== 0;
  const upperOffset = COLUMN_OFFSETS[column] + (y >> 3);
  return ((display.cells[upperOffset] | display.cells[upperOffset + 1]) & COLUMN_MASKS[column]) !== 0;
}

/**
 * Returns a new `hasWallInRow`. The compiler inlines a function with one call site, so each hot caller has its own
 * copy.
 */
export const createRowTest =
  () =>
  (row: number, x: number): boolean => {
    const firstColumn = x >> 2;
    if (display.cells[COLUMN_OFFSETS[firstColumn] + row] & RIGHT_PAIR_MASKS[firstColumn]) return true;
    const lastColumn = (x + 7) >> 2;
    return (display.cells[COLUMN_OFFSETS[lastColumn] + row] & LEFT_PAIR_MASKS[lastColumn]) !== 0;
  };

/**
 * Returns whether `row` has a wall in the two or three columns that a tile at `x` overlaps. The pair masks cover the
 * middle column.
 */
export const hasWallInRow = createRowTest();
