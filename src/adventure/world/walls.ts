/** Returns true if the cell at `column`, `row` is a wall. */
export type WallPredicate = (column: number, row: number) => boolean;

/**
 * Returns true if the box overlaps a wall. The runtime tests only the leading edge of a moving box against the bitmap
 * in RAM. A test compares it with this function at every position, so the build and the game agree on collisions.
 */
export function hasWallInBox(isWall: WallPredicate, x: number, y: number, width: number, height: number): boolean {
  for (let row = y >> 3; row <= (y + height - 1) >> 3; row++) {
    for (let column = x >> 2; column <= (x + width - 1) >> 2; column++) if (isWall(column, row)) return true;
  }
  return false;
}
