/** Parses the `font` blocks of sprites/*.txt. */

import { throwParseError } from "../diagnostics/collector.ts";
import { createGlyphSizeDiagnostic, createInvalidCellDiagnostic } from "./diagnostics.ts";
import { ACCENT_ROWS, BODY_ROWS, createGlyph, MAX_WIDTH, parseGlyphRow } from "./glyphs.ts";
import { addUniqueEntry, type Line, parseString, type Token } from "./lines.ts";
import type { FontGlyph } from "./model.ts";

const MAX_ROWS = ACCENT_ROWS + BODY_ROWS + 1;
const MIN_WIDTH = 3;

function parseRowToken({ text, source }: Token): number {
  const invalidCharacter = /[^#.]/u.exec(text);
  if (invalidCharacter)
    throwParseError(
      createInvalidCellDiagnostic({ ...source, column: source.column + invalidCharacter.index }, invalidCharacter[0]),
    );
  if (text.length < MIN_WIDTH || text.length > MAX_WIDTH)
    throwParseError(
      createGlyphSizeDiagnostic(
        source,
        `this glyph is ${text.length} pixels wide; expected ${MIN_WIDTH} or ${MAX_WIDTH}`,
      ),
    );
  return parseGlyphRow(text);
}

/** Adds to `glyphs` one entry for each character of the string `charactersToken`. `lines` has them side by side. */
export function readFontBlock(charactersToken: Token, lines: readonly Line[], glyphs: Map<string, FontGlyph>): void {
  const { source } = charactersToken;
  const characters = [...parseString(charactersToken).normalize().replace(/\s/g, "")];
  if (lines.length < BODY_ROWS || lines.length > MAX_ROWS)
    throwParseError(
      createGlyphSizeDiagnostic(
        source,
        `this font block has ${lines.length} rows; expected ${BODY_ROWS} to ${MAX_ROWS}`,
      ),
    );
  const rows = lines.map(({ tokens, source: lineSource }) => {
    if (tokens.length === characters.length) return tokens.map(parseRowToken);
    const cause = `this row has ${tokens.length} glyphs; expected ${characters.length}, one for each character in the heading`;
    return throwParseError(createGlyphSizeDiagnostic(lineSource, cause));
  });
  for (const [index, character] of characters.entries()) {
    const glyph = { character, source, ...createGlyph(rows.map((row) => row[index])) };
    addUniqueEntry(glyphs, character, glyph, `the glyph of "${character}"`);
  }
}
