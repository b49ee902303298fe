/** Converts the values of `text.lines` and `text.picture` to bitmaps for the text kernel. */
import { findColour } from "../assets/colours.ts";
import { createNameResolver } from "../assets/intern-table.ts";
import type { Picture } from "../assets/model.ts";
import { WHITE } from "../vcs/colours.ts";
import { CHARACTERS, FONT_ROWS, GLYPHS } from "../vcs/font.ts";
import { createUndrawableError } from "./diagnostics.ts";

export type Bitmap = Pick<Picture, "rows" | "colours">;

/** A taller picture would leave too few scanlines for the text. */
export const MAX_PICTURE_ROWS = 38;

const MAX_CHARACTERS = 12;
const GLYPH_WIDTH = 4;
const ROW_BYTES = 6;

/** Returns `value`, such as "{red4}GAME OVER", centred. */
export function renderLine(value: unknown): Bitmap {
  const line = String(value ?? "");
  const [, colourName, characters] = /^(?:\{(.*?)\})?(.*)$/s.exec(line) ?? [];
  const colour = colourName === undefined ? WHITE : findColour(colourName.toLowerCase());
  if (colour === undefined)
    throw createUndrawableError(
      line,
      `has the unknown colour ${colourName}`,
      "Write a hue and a brightness from 0 to 7, as in {red4}.",
    );
  const glyphs = Array.from(characters.toUpperCase(), (character) => {
    if (CHARACTERS.includes(character)) return GLYPHS[CHARACTERS.indexOf(character)];
    throw createUndrawableError(
      line,
      `contains ${JSON.stringify(character)}, which the font lacks`,
      `Use letters, digits and ${CHARACTERS.slice(37)}`,
    );
  });
  if (glyphs.length > MAX_CHARACTERS)
    throw createUndrawableError(
      line,
      `has ${glyphs.length} characters; a line has ${MAX_CHARACTERS}`,
      "Split it into several lines.",
    );
  const margin = BigInt(((MAX_CHARACTERS - glyphs.length) * GLYPH_WIDTH) / 2);
  const rows = Array.from({ length: FONT_ROWS }, (_, row) => {
    const pixels = glyphs.reduce((bits, glyph) => (bits << BigInt(GLYPH_WIDTH)) | BigInt(glyph[row]), 0n) << margin;
    return Array.from({ length: ROW_BYTES }, (_, column) =>
      Number((pixels >> BigInt(8 * (ROW_BYTES - 1 - column))) & 255n),
    );
  });
  return { rows, colours: rows.map(() => colour) };
}

export function resolvePicture(pictures: readonly Picture[], name: unknown): Bitmap {
  if (name === undefined) return { rows: [new Array<number>(ROW_BYTES).fill(0)], colours: [0] };
  const picture = createNameResolver(
    "picture in sprites/",
    pictures.map((entry) => [entry.name, entry] as const),
  )(String(name));
  if (picture.rows.length <= MAX_PICTURE_ROWS) return picture;
  throw createUndrawableError(
    picture.name,
    `has ${picture.rows.length} rows; textKernel draws ${MAX_PICTURE_ROWS}`,
    "Remove rows.",
    picture.source,
  );
}
