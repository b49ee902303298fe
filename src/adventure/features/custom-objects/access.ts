/** Access to the rows and positions of the current room's custom objects. */

import { getActorSlotCount } from "../../display/index.ts";
import { getIndexInPage } from "../../runtime/room-pages.ts";
import { createEntryVisitor } from "../../runtime/rooms.ts";
import { room } from "../../schema/state.ts";
import { type MoverSlot, movers } from "./state.ts";
import { type CustomObjectPage, getCustomObjectTables, type RoomRoutines } from "./table-types.ts";

/** `entry` indexes `page.entries`, and `index` is the object's index in the room. */
export type ObjectVisitor = (page: CustomObjectPage, entry: number, index: number) => void;

/** Returns a function that calls `visitor` for the object at an index, or returns false if the room has none there. */
export function createObjectFunction(visitor: ObjectVisitor): (index: number) => boolean {
  const visitEntry = createEntryVisitor(visitor);
  return (index) => getCustomObjectTables().objects.visitPage(visitEntry, index);
}

/** Returns a function that calls `visitor` for each of the room's objects. */
export function createObjectLoop(visitor: ObjectVisitor): () => void {
  function visitEntries(page: CustomObjectPage): void {
    if (page.entries.length === 0) return;
    let entry = page.roomOffsets[getIndexInPage(page)];
    for (let index = 0; index < getCustomObjectTables().maxCounts.objects; index++) {
      if (entry >= page.roomOffsets[getIndexInPage(page) + 1]) return;
      visitor(page, entry, index);
      entry++;
    }
  }
  return () => getCustomObjectTables().objects.visitPage(visitEntries, 0);
}

/** The clamps let the compiler allocate RAM only for the slots that the game fills. */
export const getMover = (index: number): MoverSlot =>
  movers[Math.min(index, getCustomObjectTables().maxCounts.movers - 1)];
export const getScriptedMover = (index: number): MoverSlot =>
  movers[Math.min(index, getCustomObjectTables().maxCounts.behaviours - 1)];

const isMover = (page: CustomObjectPage, entry: number): boolean =>
  !!getCustomObjectTables().uses.isMover && page.entries[entry].isMover;

export const getObjectX = (page: CustomObjectPage, entry: number, index: number): number =>
  isMover(page, entry) ? getMover(index).x : page.entries[entry].x;

export const getObjectY = (page: CustomObjectPage, entry: number, index: number): number =>
  isMover(page, entry) ? getMover(index).y : page.entries[entry].y;

/** Returns whether `a` and `b` differ by at most `radius`. */
export const isWithin = (a: number, b: number, radius: number): boolean => ((a - b + radius) & 0xff) <= 2 * radius;

export const getRoomRoutines = (): RoomRoutines => {
  const { routines, routinesByRoom } = getCustomObjectTables();
  return routines[routinesByRoom[room.index]];
};

export const getObjectSlot = (slotOffset: number): number => getActorSlotCount() - 1 - slotOffset;
