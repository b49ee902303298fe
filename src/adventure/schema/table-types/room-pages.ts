/** The types of tables that are split into pages of consecutive rooms, so that each page has one-byte indexes. */

export interface RoomPage {
  /** The bits of `room.index` that select a room in this page. Undefined if this page has every room. */
  readonly indexMask?: number;
}

/** The entries of room `index` in the page start at `roomOffsets[index]`, and end before `roomOffsets[index + 1]`. */
export interface RoomListPage<Entry> extends RoomPage {
  readonly entries: readonly Entry[];
  readonly roomOffsets: readonly number[];
}

/** A list for a rare property, which is searched linearly. `room` is an index within the page. */
export interface SparsePage<Entry> extends RoomPage {
  readonly entries: readonly (Entry & { readonly room: number })[];
}

export type PageVisitor<Page, Result> = (page: Page, argument: number) => Result;

export interface PagedTable<Page> {
  readonly pages: readonly Page[];
  /** Calls `visitor` with the page of the current room. */
  readonly visitPage: <Result>(visitor: PageVisitor<Page, Result>, argument: number) => Result;
}
