/** The glyphs and the diacritics that the text bands of one bank use. */

import type { Statement } from "../../../m6502/statement.ts";
import { emitTable } from "../../../vcs/kernel-macros.ts";
import { CHARACTERS, FONT_ROWS, getGlyph } from "../font.ts";
import type { Font, TextBand } from "../graphics.ts";
import { CELL_FLAG, type Column, layOutText, listAccentLines } from "../screen-layout.ts";

export interface BankFont {
  /** Returns the byte of each column: a glyph index, or a cell index with `CELL_FLAG`. */
  encodeColumns(band: TextBand): number[];
  /** Returns the index in the `text_marks` tables of the band's accents. */
  getMarkIndex(band: TextBand): number;
  /** Whether any band has an accent or a descender. */
  readonly hasMarks: boolean;
  readonly markRowCount: number;
  /** The bands whose mark index is at least this value have a descender. Undefined if there are none. */
  readonly firstDescenderIndex?: number;
  /** The ratio of the fullest table's length to the number of entries that its index can address. */
  readonly load: number;
  readonly tables: Statement[][];
}

const SPRITE_INDEXES = [0, 1, 2, 3, 4, 5];

/**
 * Returns a row of six sprite bytes for each scanline of the accents, from the bottom up, then one for the descenders
 * if there are any.
 */
function listMarkRows(columns: readonly Column[]): number[][] {
  const marks = columns.map((column) =>
    typeof column === "number" ? [] : [...listAccentLines(column).reverse(), column.descender],
  );
  const rows = [0, 1, 2, 3].map((row) =>
    SPRITE_INDEXES.map((sprite) => ((marks[2 * sprite][row] ?? 0) << 4) | (marks[2 * sprite + 1][row] ?? 0)),
  );
  return rows[3].some((bits) => bits !== 0) ? rows : rows.slice(0, 3);
}

/** Glyphs with the same body, such as E and É, share an index. A cell can select any of `CHARACTERS`. */
export function createBankFont(bands: readonly TextBand[], font?: Font): BankFont {
  const layouts = new Map(bands.map((band) => [band, layOutText(band, font)]));
  const columns = [...layouts.values()].flat();
  const readsCells = columns.some((column) => typeof column === "number");
  const bodies = readsCells ? [...CHARACTERS].map((character) => getGlyph(character, font).body) : [];
  const indexByBody = new Map(bodies.map((body, index) => [String(body), index]));
  const encodeColumn = (column: Column): number =>
    typeof column === "number"
      ? CELL_FLAG | column
      : indexByBody.getOrInsertComputed(String(column.body), () => bodies.push(column.body) - 1);
  const codesByBand = new Map([...layouts].map(([band, layout]) => [band, layout.map(encodeColumn)]));

  const marksByBand = new Map([...layouts].map(([band, layout]) => [band, listMarkRows(layout)]));
  const markRows: number[][] = [];
  const indexByMarks = new Map<string, number>();
  let firstDescenderIndex: number | undefined;
  for (const rows of [...marksByBand.values()].sort((a, b) => a.length - b.length)) {
    const index = indexByMarks.getOrInsertComputed(String(rows), () => markRows.push(...rows) - rows.length);
    if (rows.length > 3) firstDescenderIndex ??= index;
  }
  const hasMarks = markRows.flat().some((bits) => bits !== 0);

  const fontTables = Array.from({ length: FONT_ROWS }, (_, row) => [
    emitTable(
      `text_leftFont${row}`,
      bodies.map((body) => body[row] << 4),
    ),
    emitTable(
      `text_rightFont${row}`,
      bodies.map((body) => body[row]),
    ),
  ]);
  const markTables = SPRITE_INDEXES.map((sprite) =>
    emitTable(
      `text_marks${sprite}`,
      markRows.map((row) => row[sprite]),
    ),
  );
  return {
    encodeColumns: (band) => codesByBand.get(band) ?? [],
    getMarkIndex: (band) => indexByMarks.get(String(marksByBand.get(band))) ?? 0,
    hasMarks,
    markRowCount: markRows.length,
    firstDescenderIndex,
    load: Math.max(bodies.length / CELL_FLAG, markRows.length / 256),
    tables: [...fontTables.flat(), ...(hasMarks ? markTables : [])],
  };
}
