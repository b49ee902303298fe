/** Room transitions, and the polling and drawing of room objects and gates. */

import { startTune } from "../../sound/player.ts";
import { getActorSlotCount, hideActor, hideProjectile, showRoom } from "../display/index.ts";
import { Facing, game, hero, MAX_X, MAX_Y, RoomEvent, room, Screen } from "../schema/state.ts";
import type { ObjectPage } from "../schema/table-types/room-objects.ts";
import type { RoomListPage, SparsePage } from "../schema/table-types/room-pages.ts";
import type { NonGridExit } from "../schema/table-types/rooms.ts";
import { getGateTables, getObjectTables, getRoomTables } from "../schema/tables.ts";
import { LIMITS } from "../world/index.ts";
import { spawnRoomEnemies } from "./enemies.ts";
import { getHook } from "./features.ts";
import { resetRoomFlags } from "./flags.ts";
import { type GatePage, redrawGate, shouldToggleGate, toggleGate } from "./gates.ts";
import { activateObject, animateObject, detectObjectContact, drawObject } from "./room-objects.ts";
import { getIndexInPage } from "./room-pages.ts";
import { selectSpriteBank } from "./sprite-banks.ts";
import { endAction } from "./weapon.ts";

/** Indexed by facing. A room's grid position within its area is 16 times its row, plus its column. */
export const GRID_DELTAS = [1, -1, 16, -16];

/** Returns the destination of the current room's non-grid exit on `side`, or else the adjacent room on the grid. */
function findDestination(page: SparsePage<NonGridExit>, side: Facing): number {
  for (const exit of page.entries) if (exit.room === getIndexInPage(page) && exit.side === side) return exit.to;
  return findGridNeighbour(side);
}

/** Rooms are sorted by area, row and column, so a neighbour's index differs by at most `LIMITS.gridSide`. */
function findGridNeighbour(side: Facing): number {
  const { rooms, areas } = getRoomTables();
  const gridPosition = (rooms[room.index].gridPosition + GRID_DELTAS[side]) & 0xff;
  if (rooms.length <= 256) {
    // A search of the whole area is smaller, and fits in the frame while indexes have one byte.
    const { first, last } = areas[room.area];
    for (let index = last; index > first; index--) if (rooms[index].gridPosition === gridPosition) return index;
    return first;
  }
  let index = room.index;
  for (let distance = 0; distance < LIMITS.gridSide; distance++) {
    index = side & 1 ? Math.max(index - 1, 0) : Math.min(index + 1, rooms.length - 1);
    if (rooms[index].gridPosition === gridPosition) break;
  }
  return index;
}

export function leaveRoom(): void {
  if (getHook("interceptRoomExit")()) return;
  room.index = getRoomTables().nonGridExits.visitPage(findDestination, hero.facing);
  if (hero.facing < Facing.Down) hero.x = MAX_X - hero.x;
  else hero.y = MAX_Y - hero.y;
  game.screen = Screen.Enter;
}

export function moveToCheckpoint(): void {
  const checkpoint = getObjectTables().checkpoints[game.checkpoint];
  room.index = checkpoint.room;
  hero.x = checkpoint.x;
  hero.y = checkpoint.y;
  hero.facing = Facing.Down;
  game.screen = Screen.Enter;
}

export function loadWalls(): void {
  getRoomTables().unpackLayout(getRoomTables().sharesLayouts ? getRoomTables().rooms[room.index].layout : room.index);
  game.screen = Screen.InitialiseObjects;
}

export function enterRoom(): void {
  for (let area = 0; area < getRoomTables().areas.length; area++)
    if (room.index >= getRoomTables().areas[area].first) room.area = area;
  startTune(getRoomTables().areas[room.area].tune);
  selectSpriteBank();
  resetRoomFlags();
  room.closedGates = 0;
  // Stairs at the entry position must not activate until the hero has stepped off them.
  room.touchedObjects = 0xff;
  for (let slot = 0; slot < getActorSlotCount(); slot++) hideActor(slot);
  endAction();
  room.event = RoomEvent.None;
  hideProjectile();
  getHook("onRoomEnter")();
  loadWalls();
  game.screen = Screen.SpawnEnemies;
}

export function populateRoom(): void {
  spawnRoomEnemies();
  getHook("onRoomPopulate")();
  // The first gameplay frame then has clock 0, on which an enemy in slot 0 that calls `wander` moves.
  game.clock = 0xfe;
  game.screen = Screen.InitialiseObjects;
}

/** Returns a page visitor that calls `visitEntry` for the room's entry at `indexInRoom`, or returns false if it has none. */
export const createEntryVisitor =
  <Page extends RoomListPage<unknown>>(visitEntry: (page: Page, entry: number, indexInRoom: number) => void) =>
  (page: Page, indexInRoom: number): boolean => {
    if (page.entries.length === 0) return false;
    const entry = page.roomOffsets[getIndexInPage(page)] + indexInRoom;
    if (entry >= page.roomOffsets[getIndexInPage(page) + 1]) return false;
    visitEntry(page, entry, indexInRoom);
    return true;
  };

function pollObject(page: ObjectPage, object: number, indexInRoom: number): void {
  animateObject(page, object, indexInRoom);
  if (detectObjectContact(page, object, indexInRoom)) room.event = RoomEvent.Polled;
}

function pollGate(page: GatePage, gate: number, indexInRoom: number): void {
  if (shouldToggleGate(page, gate, indexInRoom)) room.event = RoomEvent.Polled;
}

const pollObjectAt = createEntryVisitor(pollObject);
const activateObjectAt = createEntryVisitor(activateObject);
const drawObjectAt = createEntryVisitor(drawObject);
const pollGateAt = createEntryVisitor(pollGate);
const toggleGateAt = createEntryVisitor(toggleGate);
const redrawGateAt = createEntryVisitor(redrawGate);

/** In `room.pollIndex`, room objects start at 0 and gates at this value. */
export const FIRST_GATE_POLL_INDEX = 8;

/**
 * Polls one room object or gate per frame, round-robin by `room.pollIndex`, so the cycle cost does not depend on the
 * object count.
 */
export function pollNextObject(): void {
  const pollIndex = (room.pollIndex + 1) & 15;
  room.pollIndex = pollIndex;
  if (pollIndex < FIRST_GATE_POLL_INDEX) {
    if (getObjectTables().objects.visitPage(pollObjectAt, pollIndex)) return;
    room.pollIndex = FIRST_GATE_POLL_INDEX - 1;
  } else {
    if (getGateTables().gates.visitPage(pollGateAt, pollIndex & 7)) return;
    room.pollIndex = 15;
  }
  getHook("onPollIdle")();
}

export function activatePolledObject(): void {
  const pollIndex = room.pollIndex;
  if (pollIndex < FIRST_GATE_POLL_INDEX) getObjectTables().objects.visitPage(activateObjectAt, pollIndex);
  else getGateTables().gates.visitPage(toggleGateAt, pollIndex & 7);
}

export function redrawRoomObjects(): void {
  getHook("onObjectsErase")();
  for (let indexInRoom = 0; indexInRoom < LIMITS.objectsInRoom; indexInRoom++)
    getObjectTables().objects.visitPage(drawObjectAt, indexInRoom);
  getHook("onObjectsDraw")();
}

/** Draws the terrain, gates and room objects, which the room's layout does not contain, and starts play. */
export function initialiseRoomObjects(): void {
  game.screen = Screen.Play;
  game.screenCounter = 0xff;
  // Any other event stays pending across a text or the pause screen.
  if (room.event === RoomEvent.Changed) room.event = RoomEvent.None;
  getHook("onRoomDraw")();
  for (let indexInRoom = 0; indexInRoom < getGateTables().maxGateCount; indexInRoom++)
    getGateTables().gates.visitPage(redrawGateAt, indexInRoom);
  redrawRoomObjects();
  getHook("onPlayfieldToggle")();
  showRoom(getHook("filterColourScheme")(getRoomTables().rooms[room.index].scheme));
}
