/** Builds a glyph from rows of pixels. */
import type { Glyph } from "./model.ts";

export const BODY_ROWS = 5;
export const ACCENT_ROWS = 2;
export const MAX_WIDTH = 4;

/** Returns the pixels of a row such as `#.#` in bits 3 to 0. */
export const parseGlyphRow = (pixels: string): number =>
  Number.parseInt(pixels.padEnd(MAX_WIDTH, ".").replaceAll("#", "1").replaceAll(".", "0"), 2);

/** Of 7 or 8 `rows`, the first two are the accent. Of 6 or 8, the last is the descender. */
export function createGlyph(rows: readonly number[]): Glyph {
  const [top, bottom, ...remaining] = rows.length >= ACCENT_ROWS + BODY_ROWS ? rows : [0, 0, ...rows];
  return { accent: [top, bottom], body: remaining.slice(0, BODY_ROWS), descender: remaining[BODY_ROWS] ?? 0 };
}
