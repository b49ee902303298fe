/** An index of the rooms' source text. Unlike a `World`, it is available even if the text has errors. */
import { COLUMNS, ROWS } from "../../../adventure/world/geometry.ts";
import { isWorldFile, type Side } from "../../../adventure/world/index.ts";
import {
  type ParsedRoom,
  type ParsedRoomFiles,
  parseRoomFiles,
  type RoomStatement,
} from "../../../adventure/world/rooms/parse.ts";
import { SIDE_OFFSETS } from "../../../adventure/world/rooms/resolve.ts";
import { type Line, splitBlocks, tokeniseLines } from "../../../assets/lines.ts";
import { DiagnosticCollector } from "../../../diagnostics/collector.ts";
import type { FileTexts } from "./text-edits.ts";

export interface IndexedRoom extends ParsedRoom {
  readonly column: number;
  readonly row: number;
  /** The lines of its tile map. For a room with a `like` clause, these belong to the room that the clause names. */
  readonly effectiveTileMapLines: readonly Line[];
  /** The tile map, always `ROWS` by `COLUMNS`. Markers are preserved, and cells missing from the text are `?`. */
  readonly cells: readonly string[];
  /** The lines of this room that have a syntax error. */
  readonly unparsedLines: readonly Line[];
}

export interface RoomIndex {
  /** Undefined if any line has a syntax error. */
  readonly parsedFiles?: ParsedRoomFiles;
  readonly areas: readonly string[];
  readonly rooms: readonly IndexedRoom[];
  readonly flags: readonly RoomStatement[];
  /** Returns the source line of `statement`. */
  getStatementLine(statement: RoomStatement): Line;
}

/** Returns the lines of each file in `directory` (`rooms`, `sprites` or `music`), in build order. */
export const tokeniseDirectory = (files: FileTexts, directory: string): Line[][] =>
  [...files.keys()]
    .filter((path) => isWorldFile(path) && path.toLowerCase().startsWith(directory))
    .sort()
    .map((path) => tokeniseLines(path, files.get(path) ?? ""));

export function createRoomIndex(files: FileTexts): RoomIndex {
  const lines = tokeniseDirectory(files, "rooms");
  const collector = new DiagnosticCollector();
  const parsedFiles = parseRoomFiles(lines, collector);
  const { areas, rooms, flags } = parsedFiles;
  const linesBySource = new Map(lines.flat().map((line) => [line.source, line]));
  const sections = [...areas.values(), ...rooms.values()];
  const parsedEntries = [
    ...flags,
    ...sections.flatMap(({ statements }) => statements),
    ...[...rooms.values()].flatMap(({ tileMapLines }) => tileMapLines),
  ];
  const parsedSources = new Set(parsedEntries.map(({ source }) => source));
  const blocks = new Map(
    lines.flatMap((file) => splitBlocks(file, ["area", "room"])).map((block) => [block.heading?.source, block.lines]),
  );
  const indexedRooms = [...rooms.values()].map((room): IndexedRoom => {
    const { at, like } = room.heading.clauses;
    const [column = 0, row = 0] = (at?.[0].text.split(",") ?? []).map((part) => Math.min(Number(part) >>> 0, 99));
    const { tileMapLines } = rooms.get(like?.[0].text ?? "") ?? room;
    const cells = Array.from({ length: ROWS }, (_, y) =>
      (tileMapLines[y]?.text ?? "").padEnd(COLUMNS, "?").slice(0, COLUMNS),
    );
    const unparsedLines = (blocks.get(room.source) ?? []).filter(({ source }) => !parsedSources.has(source));
    return { ...room, column, row, effectiveTileMapLines: tileMapLines, cells, unparsedLines };
  });
  return {
    parsedFiles: collector.hasErrors ? undefined : parsedFiles,
    areas: [...areas.keys()],
    rooms: indexedRooms,
    flags,
    getStatementLine: ({ source }) => linesBySource.get(source) as Line,
  };
}

export const findRoom = (roomIndex: RoomIndex, area: string, column: number, row: number): IndexedRoom | undefined =>
  roomIndex.rooms.find((room) => room.area.name === area && room.column === column && room.row === row);

export const findNeighbour = (
  roomIndex: RoomIndex,
  area: string,
  column: number,
  row: number,
  side: Side,
): IndexedRoom | undefined => findRoom(roomIndex, area, column + SIDE_OFFSETS[side][0], row + SIDE_OFFSETS[side][1]);

/** Returns the other rooms that use the tile map of `room`. */
export const listRoomsSharingTileMap = (roomIndex: RoomIndex, room: IndexedRoom): IndexedRoom[] =>
  roomIndex.rooms.filter(
    (otherRoom) => otherRoom !== room && otherRoom.effectiveTileMapLines === room.effectiveTileMapLines,
  );

/** Returns the room's tile map with each marker replaced by floor. */
export const getWallRows = ({ cells }: IndexedRoom): string[] => cells.map((row) => row.replace(/[^#]/g, "."));

/** Returns `baseName`, with the lowest suffix `-2`, `-3` and so on if that is necessary to avoid `usedNames`. */
export function createUniqueName(baseName: string, usedNames: readonly string[]): string {
  let name = baseName;
  for (let suffix = 2; usedNames.includes(name); suffix++) name = `${baseName}-${suffix}`;
  return name;
}
