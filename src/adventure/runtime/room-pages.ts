/**
 * Access to per-room tables that are split into pages of consecutive rooms. Code must share a bank with the tables that
 * it reads, so a visitor is compiled once for each page. A game with one page has no dispatch code.
 */
import { room } from "../schema/state.ts";
import type { PagedTable, PageVisitor, RoomPage } from "../schema/table-types/room-pages.ts";

/** Returns the index of the current room within `page`. */
export const getIndexInPage = ({ indexMask }: RoomPage): number =>
  indexMask === undefined ? room.index : room.index & indexMask;

/** Returns a function that calls a visitor with the current room's page, of `2 ** indexBits` rooms. */
export function createPageDispatcher<Page>(pages: readonly Page[], indexBits: number): PagedTable<Page>["visitPage"] {
  const callers = pages.map(
    (page) =>
      function visitRoomPage<Result>(visitor: PageVisitor<Page, Result>, argument: number): Result {
        return visitor(page, argument);
      },
  );
  return pages.length === 1 ? callers[0] : (visitor, argument) => callers[room.index >> indexBits](visitor, argument);
}
