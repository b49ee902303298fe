/** The dimensions of the stock kernels' pictures. */

export const SCREEN_WIDTH = 160;

/** The height in units. One unit is two scanlines. */
export const SCREEN_HEIGHT = 88;

/** The most scanlines that an author's kernel can have. */
export const MAX_KERNEL_LINES = 192;

export const TEXT_LINE_COUNT = 6;

/** Returns the index of the row that is `y` units below the top of row 0. The first row follows the last. */
export function findRowIndex(rowHeights: readonly number[], y: number): number {
  let remainder = y % rowHeights.reduce((sum, height) => sum + height);
  return rowHeights.findIndex((height) => {
    remainder -= height;
    return remainder < 0;
  });
}
