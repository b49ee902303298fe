/** A font of 3 x 5 pixels. */

/** A character's glyph index is its index in this string, so a digit's glyph index equals its value. */
export const CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ .,!?'-:/>^*";

export const FONT_ROWS = 5;

const GLYPH_SHEETS = [
  `
  .## .#. ### ### #.# ### .## ### ### ### .#. ##. .## ##. ### ###
  #.# ##. ..# ..# #.# #.. #.. ..# #.# #.# #.# #.# #.. #.# #.. #..
  #.# .#. ### .## ### ##. ### ..# ### ### ### ##. #.. #.# ##. ##.
  #.# .#. #.. ..# ..# ..# #.# .#. #.# ..# #.# #.# #.. #.# #.. #..
  ##. ### ### ### ..# ##. ### .#. ### ##. #.# ##. .## ##. ### #..`,
  `
  .## #.# ### ..# #.# #.. #.# ##. .#. ##. .#. ##. .## ### #.# #.#
  #.. #.# .#. ..# ##. #.. ### #.# #.# #.# #.# #.# #.. .#. #.# #.#
  #.# ### .#. ..# #.. #.. ### #.# #.# ##. #.# ##. .#. .#. #.# #.#
  #.# #.# .#. #.# ##. #.. #.# #.# #.# #.. ##. #.# ..# .#. #.# #.#
  .## #.# ### .#. #.# ### #.# #.# .#. #.. .## #.# ##. .#. ### .#.`,
  `
  #.# #.# #.# ### ... ... ... .#. ##. .#. ... ... ..# #.. .#. ...
  #.# #.# #.# ..# ... ... ... .#. ..# .#. ... .#. ..# ##. ### #.#
  ### .#. .#. .#. ... ... ... .#. .#. ... ### ... .#. ### ... ###
  ### #.# .#. #.. ... ... .#. ... ... ... ... .#. #.. ##. ... .#.
  #.# #.# .#. ### ... .#. #.. .#. .#. ... ... ... #.. #.. ... ...`,
];

/** The rows of each glyph from top to bottom, with the pixels in bits 3 to 1. */
export const GLYPHS: readonly (readonly number[])[] = GLYPH_SHEETS.flatMap((sheet) => {
  const rows = sheet
    .trim()
    .split("\n")
    .map((row) => row.trim().split(" "));
  const parseRow = (pixels: string): number => [...pixels].reduce((sum, pixel) => 2 * sum + (pixel === "#" ? 2 : 0), 0);
  return rows[0].map((_, column) => rows.map((row) => parseRow(row[column])));
});
