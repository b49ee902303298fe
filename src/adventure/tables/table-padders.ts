/** Functions that extend a table to a size that does not change with small edits to the room files. */
import type { PagedTable } from "../schema/table-types/room-pages.ts";
import { createPagedTable } from "./room-pages.ts";

export interface TablePadders {
  /** Extends `rows` to `size`. The default adds one row, which makes only the table's contents patchable. */
  readonly padTable: <Row>(rows: readonly Row[], size?: number) => Row[];
  readonly padIndexedTable: <Row>(rows: readonly Row[]) => Row[];
  /** For a table that is searched by room index. Its length becomes a multiple of `step`. */
  readonly padSearchedTable: <Row>(rows: readonly Row[], step: number) => readonly Row[];
}

export const MAX_BYTE_INDEXED_ROWS = 256;
/** A larger step would require recompilation less often, but make every preview slower. */
const ROW_COUNT_STEP = 64;
/** A linearly searched table is padded with rows of this value, which matches no room index. */
const NO_ROOM = 255;

/** Returns a row with the structure of `row`, in which every leaf is `fillValue`. */
function createFilledRow<Row>(row: Row, fillValue: number): Row {
  if (typeof row !== "object" || row === null) return fillValue as Row;
  const entries = Object.entries(row).map(([key, field]) => [key, createFilledRow(field, fillValue)]);
  return Object.assign(Array.isArray(row) ? [] : {}, Object.fromEntries(entries));
}

const extendRows = <Row>(rows: readonly Row[], size: number, fillValue: number): Row[] =>
  Array.from(
    { length: rows.length && Math.max(size, rows.length) },
    (_, index) => rows[index] ?? createFilledRow(rows[0], fillValue),
  );

const roundUpLength = ({ length }: readonly unknown[], step: number): number => Math.ceil(length / step) * step;

/** A table of several pages is not padded, so a change to its size requires a full build. */
export const padOnlyPage = <Page>(table: PagedTable<Page>, padPage: (page: Page) => Partial<Page>): PagedTable<Page> =>
  table.pages.length > 1 ? table : createPagedTable(table.pages.map((page) => ({ ...page, ...padPage(page) })));

export function createTablePadders(roomCount: number, sentinel: number): TablePadders {
  const padTable = <Row>(rows: readonly Row[], size = rows.length + 1): Row[] => extendRows(rows, size, sentinel);
  const padIndexedTable = <Row>(rows: readonly Row[]): Row[] =>
    padTable(rows, Math.min(roundUpLength([...rows, 0], ROW_COUNT_STEP), roundUpLength(rows, MAX_BYTE_INDEXED_ROWS)));
  const padSearchedTable = <Row>(rows: readonly Row[], step: number): readonly Row[] =>
    roomCount > NO_ROOM ? rows : padTable(extendRows(rows, roundUpLength([...rows, 0], step), NO_ROOM));
  return { padTable, padIndexedTable, padSearchedTable };
}
