/** Glyph lookup and word wrapping for text screens. */
import type { Glyph } from "../../assets/model.ts";
import { buildTime } from "../../lang/public.ts";
import { CHARACTERS, FONT_ROWS, GLYPHS } from "../../vcs/font.ts";
import { DIACRITICS, ENCODED_CHARACTERS, EXTENDED_GLYPHS, LITERAL_UNDERSCORE, SUBSTITUTIONS } from "./extended-font.ts";
import { TEXT_COLUMNS } from "./geometry.ts";
import { type Font, GraphicsError, type TextBand } from "./graphics.ts";

export { CHARACTERS, FONT_ROWS, GLYPHS };

/** Returns the value that makes a cell of `display.cells` show `character`, ignoring case. The glyph of `*` is a heart. */
export const getGlyphIndex = buildTime((character: string): number => {
  const glyphIndex = character.length === 1 ? CHARACTERS.indexOf(character.toUpperCase()) : -1;
  if (glyphIndex >= 0) return glyphIndex;
  throw new GraphicsError(`a cell has no glyph for "${character}"; expected a character of "${CHARACTERS}"`);
});

const BUILT_IN_GLYPHS: ReadonlyMap<string, Glyph> = new Map([
  ...GLYPHS.map((body, index): [string, Glyph] => [CHARACTERS[index], { accent: [0, 0], body, descender: 0 }]),
  ...EXTENDED_GLYPHS,
]);

export const hasAccent = ({ accent }: Glyph): boolean => accent.some((bits) => bits !== 0);

/** Composes an accented letter without a glyph of its own from its base letter, one accent and one descender. */
function findGlyph(character: string, font: Font = []): Glyph | undefined {
  const key = character === LITERAL_UNDERSCORE ? "_" : character;
  const ownGlyph = font.find((glyph) => glyph.character === key) ?? BUILT_IN_GLYPHS.get(character);
  const [baseLetter, ...marks] = character.normalize("NFD");
  if (ownGlyph || marks.length === 0) return ownGlyph;
  let glyph = findGlyph(baseLetter, font);
  for (const mark of marks) {
    const diacritic = DIACRITICS.get(mark);
    if (!glyph || !diacritic || (hasAccent(glyph) && hasAccent(diacritic))) return undefined;
    glyph = {
      accent: hasAccent(diacritic) ? diacritic.accent : glyph.accent,
      body: glyph.body,
      descender: glyph.descender | diacritic.descender,
    };
  }
  return glyph;
}

/** Returns the glyph of `character`, or else of its capital. `font` takes priority over the built-in glyphs. */
export function getGlyph(character: string, font?: Font): Glyph {
  const glyph = findGlyph(character, font) ?? findGlyph(character.toUpperCase(), font);
  if (!glyph) throw new GraphicsError(`the font has no glyph for "${character}"`);
  return glyph;
}

/** Returns the characters, one for each column, with which a text band shows `character`, or undefined if it cannot. */
export function spellCharacter(character: string, font?: Font): string | undefined {
  if (character === "_") return LITERAL_UNDERSCORE;
  if (/\s/.test(character) || findGlyph(character, font)) return character;
  const replacement = SUBSTITUTIONS.get(character) ?? character.toUpperCase();
  if (replacement === character) return undefined;
  const spellings = [...replacement].map((part) => spellCharacter(part, font));
  return spellings.includes(undefined) ? undefined : spellings.join("");
}

/** Returns the text that a band shows, given the glyph indexes in its cells. */
export function decodeText({ text, firstCell = 0 }: TextBand, cells: ArrayLike<number>): string {
  let cell = firstCell;
  return [...ENCODED_CHARACTERS].reduce(
    (decodedText, [character, encoding]) => decodedText.replaceAll(encoding, character),
    text.replaceAll("_", () => CHARACTERS[cells[cell++]]),
  );
}

export const countColumns = (text: string): number => [...text].length;

/** Wraps `text` to `TEXT_COLUMNS` at spaces, and splits any word that is longer than a line. */
export function wrapText(text: string): string[] {
  const lines: string[] = [];
  for (const word of text.match(new RegExp(`\\S{1,${TEXT_COLUMNS}}`, "gu")) ?? []) {
    const lastLine = lines.at(-1);
    if (lastLine !== undefined && countColumns(`${lastLine} ${word}`) <= TEXT_COLUMNS)
      lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
