/** The bitmap of each area, and the assignment of a visited bit to each room. */
import { type ExploredMapBand, ROOM_COLUMNS, spellCharacter, TEXT_COLUMNS } from "../../display/index.ts";
import { countVisibleRows, EXPLORED_MAP } from "../../display/screen-layout.ts";
import { defineTables } from "../../tables/feature.ts";
import { COLOURS, createTextBand, formatLabel } from "../../tables/text-screens.ts";
import type { Area, Room, World } from "../../world/index.ts";

/** The distance between rooms in playfield cells: a room and the exit after it. */
const getPitch = ({ columns }: Area): number => (4 * columns <= ROOM_COLUMNS ? 4 : 2);
const getFirstCell = (area: Area): number => (ROOM_COLUMNS + 1 - getPitch(area) * area.columns) >> 1;

function createMapBand(area: Area, rooms: readonly Room[]): ExploredMapBand {
  const { pairsPerRow } = EXPLORED_MAP;
  const lines = Array.from({ length: pairsPerRow * area.rows }, () => new Array<string>(ROOM_COLUMNS).fill("."));
  const width = getPitch(area) - 1;
  for (const { column, row, exits } of rooms) {
    const left = getFirstCell(area) + getPitch(area) * column;
    const fillRectangle = (firstCell: number, cellCount: number, firstPair: number, pairCount: number): void => {
      for (const line of lines.slice(pairsPerRow * row + firstPair).slice(0, pairCount))
        line.fill("#", Math.max(firstCell, 0), firstCell + cellCount);
    };
    fillRectangle(left, width, 1, pairsPerRow - 2);
    if (exits.north !== undefined) fillRectangle(left + (width >> 1), 1, 0, 1);
    if (exits.south !== undefined) fillRectangle(left + (width >> 1), 1, pairsPerRow - 1, 1);
    if (exits.west !== undefined) fillRectangle(left - 1, 1, 3, 2);
    if (exits.east !== undefined) fillRectangle(left + width, 1, 3, 2);
  }
  return { kind: "exploredMap", lines: lines.map((line) => line.join("")), colour: 0xc6 };
}

/** A game of up to this many rooms has a bit for each. */
const MAX_UNSHARED_ROOMS = 32;

/**
 * In a larger game the start area has its own bytes, and the other areas share the bytes from `firstSharedByte`, unless
 * that would save no RAM.
 */
function allocateBits({ rooms, start }: World, roomCounts: readonly number[]) {
  const countBytes = (roomCount: number): number => Math.ceil(roomCount / 8);
  const startArea = rooms[start.room].area;
  const firstSharedByte = countBytes(roomCounts[startArea]);
  const sharedTotal = firstSharedByte + countBytes(Math.max(0, ...roomCounts.toSpliced(startArea, 1)));
  const isShared = rooms.length > MAX_UNSHARED_ROOMS && sharedTotal + 1 < countBytes(rooms.length);
  return { isShared, startArea, firstSharedByte, byteCount: isShared ? sharedTotal : countBytes(rooms.length) };
}

export const getExploredMapTables = defineTables("explored-map", ({ world, menus }) => {
  const roomsByArea = world.areas.map((_, area) => world.rooms.filter((room) => room.area === area));
  const allocation = allocateBits(
    world,
    roomsByArea.map(({ length }) => length),
  );
  const areas = world.areas.map((area, index) => {
    const band = createMapBand(area, roomsByArea[index]);
    // An area's name may have any letter, so one with no glyph is omitted instead of being an error.
    const name = [...area.name].filter((character) => spellCharacter(character, world.glyphs)).join("");
    const heading = createTextBand(formatLabel(name.replace(/[_-]/g, " "), TEXT_COLUMNS, world.glyphs), COLOURS.gold);
    const sharedFirstBit = index === allocation.startArea ? 0 : 8 * allocation.firstSharedByte;
    return {
      screen:
        menus.screens.push([heading, { kind: "gap", lineCount: 4 }, band, createTextBand("DOWN: BACK", COLOURS.dim)]) -
        1,
      firstBit: allocation.isShared ? sharedFirstBit : world.rooms.indexOf(roomsByArea[index][0]),
      firstCell: getFirstCell(area),
      pitch: getPitch(area),
      maxFirstRow: area.rows - countVisibleRows(band),
    };
  });
  return { ...allocation, areas };
});
