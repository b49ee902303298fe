/** A page of the pause screen that shows the visited rooms of the current area, and their exits. */
import { makeResizable, setStateLength } from "../../../lang/index.ts";
import { array, ram, u8 } from "../../../lang/public.ts";
import { display, getWallMask, getWallOffset, ROOM_COLUMNS, showMap, TEXT_CELLS } from "../../display/index.ts";
import { EXPLORED_MAP } from "../../display/screen-layout.ts";
import { showScreen } from "../../runtime/screens/text.ts";
import { getPauseOptions } from "../../schema/screen-options.ts";
import { room } from "../../schema/state.ts";
import { getRoomTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";
import { getExploredMapTables } from "./tables.ts";

/** `sharedArea` is the area that the shared bytes of `visited` describe. */
const exploration = ram({ visited: makeResizable(array(1, u8)), sharedArea: u8 });

/** These elements of `display.cells` are not part of the mask. The first holds the next room's index in its area. */
const NEXT_ROOM_CELL = EXPLORED_MAP.maxRows;
const IS_COMPLETE_CELL = NEXT_ROOM_CELL + 1;

/** The map is revealed over several frames, so that its cost in each does not depend on the size of the area. */
const ROOMS_PER_FRAME = 4;
const MAX_PITCH = 4;

const WALL_OFFSETS = Array.from({ length: ROOM_COLUMNS }, (_, cell) => getWallOffset(cell));
const WALL_MASKS = Array.from({ length: ROOM_COLUMNS }, (_, cell) => getWallMask(cell));

const getBitIndex = (indexInArea: number): number => getExploredMapTables().areas[room.area].firstBit + indexInArea;
const getByteIndex = (bitIndex: number): number => Math.min(bitIndex >> 3, getExploredMapTables().byteCount - 1);
/** The first 8 wall masks are the 8 bits of a byte. */
const getBitMask = (bitIndex: number): number => WALL_MASKS[bitIndex & 7];

function clearVisitedRooms(firstByte: number): void {
  for (let index = firstByte; index < getExploredMapTables().byteCount; index++) exploration.visited[index] = 0;
}

function markRoomVisited(): void {
  const { isShared, startArea, firstSharedByte } = getExploredMapTables();
  if (isShared && room.area !== startArea && room.area !== exploration.sharedArea) {
    exploration.sharedArea = room.area;
    clearVisitedRooms(firstSharedByte);
  }
  const bitIndex = getBitIndex((room.index - getRoomTables().areas[room.area].first) & 0xff);
  exploration.visited[getByteIndex(bitIndex)] |= getBitMask(bitIndex);
}

function getFirstCell(gridPosition: number): number {
  const { firstCell, pitch } = getExploredMapTables().areas[room.area];
  const twiceColumn = 2 * (gridPosition & 15);
  return firstCell + (pitch === MAX_PITCH ? 2 * twiceColumn : twiceColumn);
}

/** Runs in a blank frame. A tall area shows the rows around the hero's. */
export function openExploredMap(): void {
  const { screen, pitch, maxFirstRow } = getExploredMapTables().areas[room.area];
  const { gridPosition } = getRoomTables().rooms[room.index];
  const row = gridPosition >> 4;
  for (let cell = 0; cell < TEXT_CELLS; cell++) display.cells[cell] = 0;
  const firstRow = Math.min(Math.max(row - EXPLORED_MAP.maxRows / 2, 0), maxFirstRow);
  showMap(firstRow, (getFirstCell(gridPosition) + (pitch >> 2)) & 0xff, row);
  showScreen(screen);
}

/** Sets the mask's cells of a room, and of the exits on either side of it. */
function revealRoom(gridPosition: number): void {
  const maskRow = ((gridPosition >> 4) - display.cells[TEXT_CELLS]) & 0xff;
  if (maskRow >= EXPLORED_MAP.maxRows) return;
  const firstCell = getFirstCell(gridPosition) & 0xff;
  for (let offset = 0; offset <= MAX_PITCH; offset++) {
    const cell = (firstCell + offset - 1) & 0xff;
    if (cell < ROOM_COLUMNS) display.cells[WALL_OFFSETS[cell] + maskRow] |= WALL_MASKS[cell];
    if (offset === getExploredMapTables().areas[room.area].pitch) return;
  }
}

/** Runs in each vertical blank of the map's page. */
export function revealNextRooms(): void {
  const { rooms, areas } = getRoomTables();
  for (let count = 0; count < ROOMS_PER_FRAME && display.cells[IS_COMPLETE_CELL] === 0; count++) {
    const indexInArea = display.cells[NEXT_ROOM_CELL];
    const roomIndex = Math.min(areas[room.area].first + indexInArea, rooms.length - 1);
    const bitIndex = getBitIndex(indexInArea);
    if (exploration.visited[getByteIndex(bitIndex)] & getBitMask(bitIndex)) revealRoom(rooms[roomIndex].gridPosition);
    display.cells[NEXT_ROOM_CELL] = (indexInArea + 1) & 0xff;
    if (roomIndex === areas[room.area].last) display.cells[IS_COMPLETE_CELL] = 1;
  }
}

export const exploredMap = defineFeature({
  name: "explored-map",
  isUsed: ({ game }) => getPauseOptions(game).map === "explored",
  state: { exploration },
  tables: getExploredMapTables,
  resizeState: () => setStateLength(exploration.visited, getExploredMapTables().byteCount),
  hooks: { onRestoreBegin: () => clearVisitedRooms(0), onRoomEnter: markRoomVisited },
});
