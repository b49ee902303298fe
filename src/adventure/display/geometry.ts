/**
 * Sizes and coordinates. A position is the top-left corner of a box relative to the room: x in pixels, y in pairs of
 * scanlines.
 */

export const ROOM_COLUMNS = 32;
export const ROOM_ROWS = 11;
export const CELL_WIDTH = 4;
export const CELL_HEIGHT = 8;
export const ROOM_WIDTH = ROOM_COLUMNS * CELL_WIDTH;
export const ROOM_HEIGHT = ROOM_ROWS * CELL_HEIGHT;

/** A wide sprite also has 8 bits per row, each drawn 2 pixels wide. */
export const SPRITE_WIDTH = 8;
export const HERO_HEIGHT = 8;
export const ICON_HEIGHT = 8;
export const MAX_ACTOR_HEIGHT = 32;
export const MAX_SPRITE_X = ROOM_WIDTH - SPRITE_WIDTH;
export const MAX_HERO_Y = ROOM_HEIGHT - HERO_HEIGHT;

/** The number of line pairs that the kernel needs to reposition P1, between two actors and above the first. */
export const ACTOR_GAP = 4;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The size of the sword or the projectile, and the range of y in which the kernel can draw it. */
export interface MissileShape extends Size {
  readonly minY: number;
  readonly maxY: number;
}

export const HORIZONTAL_SWORD: MissileShape = { width: 8, height: 1, minY: 4, maxY: 84 };
export const VERTICAL_SWORD: MissileShape = { width: 1, height: 6, minY: 1, maxY: 82 };
export const PROJECTILE_SHAPE: MissileShape = { width: 4, height: 3, minY: 0, maxY: 85 };

/**
 * The wall bitmap has four vertical strips, each 8 cells wide with one byte per row, in the bit order of PF1 and PF2.
 */
export const WALL_BYTES = 4 * ROOM_ROWS;

/** A cell is a wall if `display.cells[getWallOffset(column) + row] & getWallMask(column)` is non-zero. */
export const getWallOffset = (column: number): number => (column >> 3) * ROOM_ROWS;
export const getWallMask = (column: number): number => (column & 8 ? 1 << (column & 7) : 0x80 >> (column & 7));

/** Returns the wall bitmap of the tile map `rows`, in which `#` is a wall. */
export function encodeWallBitmap(rows: readonly string[]): number[] {
  const bytes = new Array<number>(WALL_BYTES).fill(0);
  for (const [row, text] of rows.entries()) {
    for (const [column, cell] of [...text].entries()) {
      if (cell === "#") bytes[getWallOffset(column) + row] |= getWallMask(column);
    }
  }
  return bytes;
}

/** The number of characters in a line of text. */
export const TEXT_COLUMNS = 12;
