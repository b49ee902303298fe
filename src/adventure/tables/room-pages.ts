/** Splits per-room lists into pages of consecutive rooms. */
import { createPageDispatcher } from "../runtime/room-pages.ts";
import type { PagedTable, RoomListPage, RoomPage, SparsePage } from "../schema/table-types/room-pages.ts";

const MAX_INDEX_BITS = 8;
const MAX_PAGE_ENTRIES = 255;

export const createPagedTable = <Page>(pages: readonly Page[], indexBits = MAX_INDEX_BITS): PagedTable<Page> => ({
  pages,
  visitPage: createPageDispatcher(pages, indexBits),
});

/**
 * Uses the largest page size at which no page has more than `maxEntries` entries. With several pages, the last is
 * filled with empty lists, so that a masked index needs no range check.
 */
export function splitIntoPages<Entry, Page>(
  listsByRoom: readonly (readonly Entry[])[],
  createPage: (lists: readonly (readonly Entry[])[]) => Page,
  maxEntries = MAX_PAGE_ENTRIES,
): PagedTable<Page & RoomPage> {
  for (let indexBits = MAX_INDEX_BITS; ; indexBits--) {
    const size = 1 << indexBits;
    const pageLists = Array.from({ length: Math.ceil(listsByRoom.length / size) }, (_, page) =>
      Array.from({ length: size }, (_, index) => listsByRoom[page * size + index] ?? []),
    );
    if (pageLists.some((lists) => lists.flat().length > maxEntries)) continue;
    const pages: (Page & RoomPage)[] =
      pageLists.length === 1
        ? [{ ...createPage(listsByRoom), indexMask: undefined }]
        : pageLists.map((lists) => ({ ...createPage(lists), indexMask: size - 1 }));
    return createPagedTable(pages, indexBits);
  }
}

export function createRoomListPage<Entry>(lists: readonly (readonly Entry[])[]): RoomListPage<Entry> {
  const entries: Entry[] = [];
  return { entries, roomOffsets: [0, ...lists.map((list) => entries.push(...list))] };
}

/** `maxEntries` bounds the cycles of the search in one page. */
export const createSparseTable = <Entry>(
  listsByRoom: readonly (readonly Entry[])[],
  maxEntries: number,
): PagedTable<SparsePage<Entry>> =>
  splitIntoPages(
    listsByRoom,
    (lists) => ({ entries: lists.flatMap((list, room) => list.map((entry) => ({ ...entry, room }))) }),
    maxEntries,
  );

/** Returns `true` for each column that is truthy in one of `rows`, so that the code for the others can be omitted. */
export function listUsedColumns<Row extends object>(rows: readonly Row[]): Partial<Record<keyof Row, boolean>> {
  const columns: Partial<Record<keyof Row, boolean>> = {};
  for (const row of rows) for (const key in row) if (row[key]) columns[key] = true;
  return columns;
}
