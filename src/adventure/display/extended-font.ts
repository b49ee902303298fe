/** The built-in glyphs that vcs/font.ts lacks. A cartridge contains only those that its texts use. */
import { createGlyph, parseGlyphRow } from "../../assets/glyphs.ts";
import type { Glyph } from "../../assets/model.ts";

/** Stands for an underscore in a text band, where `_` itself shows a cell of RAM. */
export const LITERAL_UNDERSCORE = "\uff3f";

/** A ligature is two columns wide. These private-use characters stand for the halves. */
const [AE_LEFT, OE_LEFT, LIGATURE_RIGHT] = "\ue000\ue001\ue002";

/** Returns the entries of a sheet in the layout of a `font` block. */
function parseSheet(characters: string, sheet: string): [string, Glyph][] {
  const rows = sheet
    .trim()
    .split("\n")
    .map((row) => row.trim().split(" ").map(parseGlyphRow));
  return [...characters].map((character, index) => [character, createGlyph(rows.map((row) => row[index]))]);
}

export const EXTENDED_GLYPHS: ReadonlyMap<string, Glyph> = new Map([
  ...parseSheet(
    '"#%&()+;<=@[\\]`{|}~',
    `
    #.# #.# #.# .#. ..# #.. ... ... ..# ... .#. .## #.. ##. #.. .## .#. ##. ...
    #.# ### ..# #.# .#. .#. .#. .#. .## ### #.# .#. #.. .#. .#. .#. .#. .#. ##.
    ... #.# .#. .#. .#. .#. ### ... ### ... ### .#. .#. .#. ... #.. .#. ..# .##
    ... ### #.. #.# .#. .#. .#. .#. .## ### #.. .#. ..# .#. ... .#. .#. .#. ...
    ... #.# #.# .## ..# #.. ... #.. ..# ... .## .## ..# ##. ... .## .#. ##. ...`,
  ),
  ...parseSheet(
    `$${LITERAL_UNDERSCORE}Ø¡¿Ŋ`,
    `
    .#. .... .## ... ... ##.
    .## .... #.# .#. .#. #.#
    ##. .... ### ... ... #.#
    .## .... #.# .#. .#. #.#
    ##. .... ##. .#. #.. ..#
    .#. #### ... .#. .## .#.`,
  ),
  ...parseSheet(
    `ÐÞŁĦŦĿ€£°×·«»${AE_LEFT}${OE_LEFT}${LIGATURE_RIGHT}`,
    `
    .##. #.. .#. #.#. ### #.. .## .## .#. ... ... ... ... .### .### ###
    .#.# ##. .## #### .#. #.. #.. .#. #.# #.# ... .## ##. #..# #..# ...
    ##.# #.# ##. #.#. ### #.# ### ### .#. .#. .#. ##. .## #### #..# ##.
    .#.# ##. .#. ###. .#. #.. #.. .#. ... #.# ... .## ##. #..# #..# ...
    .##. #.. .## #.#. .#. ### .## ### ... ... ... ... ... #..# .### ###`,
  ),
]);

/** Keyed by Unicode combining character. Each has a blank body. */
export const DIACRITICS: ReadonlyMap<string, Glyph> = new Map(
  Object.entries({
    "\u0300": "#.. .#. ...", // grave
    "\u0301": "..# .#. ...", // acute
    "\u0302": ".#. #.# ...", // circumflex
    "\u0303": ".#.# #.#. ...", // tilde
    "\u0304": "### ... ...", // macron
    "\u0306": "#.# ### ...", // breve
    "\u0307": ".#. ... ...", // dot above
    "\u0308": "#.# ... ...", // diaeresis
    "\u0309": "##. .#. ...", // hook above
    "\u030a": ".#. .#. ...", // ring
    "\u030b": "#.# #.# ...", // double acute
    "\u030c": "#.# .#. ...", // caron
    "\u031b": "...# ..#. ...", // horn
    "\u0323": "... ... .#.", // dot below
    "\u0326": "... ... #..", // comma below
    "\u0327": "... ... ##.", // cedilla
    "\u0328": "... ... .##", // ogonek
  }).map(([character, pixels]) => {
    const [top, bottom, descender] = pixels.split(" ").map(parseGlyphRow);
    return [character, createGlyph([top, bottom, 0, 0, 0, 0, 0, descender])];
  }),
);

/** The characters that a text band stores in another form. */
export const ENCODED_CHARACTERS: ReadonlyMap<string, string> = new Map([
  ["_", LITERAL_UNDERSCORE],
  ["Æ", AE_LEFT + LIGATURE_RIGHT],
  ["Œ", OE_LEFT + LIGATURE_RIGHT],
]);

/** The text that is shown for each character that has no glyph of its own. */
export const SUBSTITUTIONS: ReadonlyMap<string, string> = new Map([
  ...ENCODED_CHARACTERS,
  ...Object.entries({
    "'": "‘’´ʼ",
    '"': "“”„",
    "-": "‐‑–—−",
    "...": "…",
    "*": "♥",
    Ð: "Đ",
    IJ: "Ĳ",
    K: "ĸ",
    SS: "ẞ",
  }).flatMap(([text, characters]) => [...characters].map((character) => [character, text] as const)),
]);
