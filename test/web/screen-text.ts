/** Reads the text on the player's screen, by matching pixels with the console's font. */
import type { Page } from "playwright-core";
import { CHARACTERS, FONT_ROWS, GLYPHS } from "../../src/vcs/font.ts";
import { readCanvasPixels } from "../support/browser.ts";

const [WIDTH, GLYPH_WIDTH] = [160, 4];

const CHARACTERS_BY_BITMAP = new Map(
  GLYPHS.map((rows, index) => [rows.reduce((bitmap, row) => bitmap * 16 + row, 0), CHARACTERS[index]]),
);

/** Returns the characters from pixel `start` rightwards, up to the first cell that is not a glyph. */
function readText(pixels: number[], start: number, rowHeight: number): string {
  let text = "";
  for (let left = start; (left % WIDTH) + GLYPH_WIDTH < WIDTH; left += GLYPH_WIDTH) {
    let bitmap = 0;
    for (let offset = 0; offset < FONT_ROWS * rowHeight * WIDTH; offset += rowHeight * WIDTH) {
      for (let x = 0; x < GLYPH_WIDTH; x++)
        bitmap = bitmap * 2 + Number(pixels[left + offset + x] !== pixels[start + offset - 1]);
    }
    if (!CHARACTERS_BY_BITMAP.has(bitmap) || (bitmap === 0 && text === "")) break;
    text += CHARACTERS_BY_BITMAP.get(bitmap);
  }
  return text.trimEnd();
}

/** Returns every run of text, at single or double height. The suffixes of a line are included. */
export async function readScreenTexts(page: Page): Promise<string[]> {
  const pixels = await readCanvasPixels(page);
  return [1, 2].flatMap((rowHeight) => pixels.map((_, start) => readText(pixels, start, rowHeight)).filter(Boolean));
}

/** Returns those of `texts` that are on the screen. */
export async function findScreenTexts(page: Page, ...texts: string[]): Promise<string[]> {
  const screenTexts = await readScreenTexts(page);
  return texts.filter((text) => screenTexts.includes(text));
}
