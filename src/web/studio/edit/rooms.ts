/** Edits to the area grid and to a room's tile map. */
import {
  COLUMNS,
  getEdgeTile,
  listOpenings,
  OPPOSITE_SIDE,
  ROWS,
  SIDES,
  TILE,
} from "../../../adventure/world/geometry.ts";
import type { CellRectangle, Side } from "../../../adventure/world/index.ts";
import { isReservedRoomName } from "../../../adventure/world/rooms/parse.ts";
import { SIDE_OFFSETS } from "../../../adventure/world/rooms/resolve.ts";
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import {
  createUniqueName,
  findNeighbour,
  findRoom,
  getWallRows,
  type IndexedRoom,
  listRoomsSharingTileMap,
  type RoomIndex,
} from "./room-index.ts";
import { EditError, type TextEditor } from "./text-edits.ts";

export type Cell = Pick<CellRectangle, "column" | "row">;

export const listCells = ({ column, row, columns, rows }: CellRectangle): Cell[] =>
  Array.from({ length: columns * rows }, (_, index) => ({
    column: column + (index % columns),
    row: row + Math.floor(index / columns),
  }));

/** Returns `tileMap` with `cells` set to `character`. Markers are preserved, because statements reference them. */
export const replaceCells = (tileMap: readonly string[], cells: readonly Cell[], character: "#" | "."): string[] =>
  tileMap.map((text, row) =>
    text.replace(/[#.]/g, (oldCharacter, column) =>
      cells.some((cell) => cell.row === row && cell.column === column) ? character : oldCharacter,
    ),
  );

export function paintCells(editor: TextEditor, room: IndexedRoom, cells: readonly Cell[], character: "#" | "."): void {
  const texts = room.effectiveTileMapLines.map(({ text }) => text);
  for (const [row, text] of replaceCells(texts, cells, character).entries()) {
    for (const [index, cell] of text.split("").entries())
      if (cell !== texts[row][index]) editor.replaceSpan(room.effectiveTileMapLines[row], cell, index, 1);
  }
}

const listRoomSources = ({ heading, tileMapLines, statements, unparsedLines }: IndexedRoom): SourceLocation[] =>
  [heading, ...tileMapLines, ...statements, ...unparsedLines].map(({ source }) => source);

export const getLastRoomLine = (room: IndexedRoom): SourceLocation =>
  listRoomSources(room).reduce((a, b) => (b.line > a.line ? b : a));

const EMPTY_ROOM_ROWS: readonly string[] = Array.from({ length: ROWS }, (_, row) =>
  row === 0 || row === ROWS - 1 ? "#".repeat(COLUMNS) : `##${".".repeat(COLUMNS - 4)}##`,
);

const CENTRE_DOORWAY_OFFSETS: Readonly<Record<Side, readonly number[]>> = {
  north: [13, 15, 17],
  south: [13, 15, 17],
  east: [4, 5, 6],
  west: [4, 5, 6],
};

/** Returns the wall cells to clear, from the centre of `side` inwards, to connect that edge to the floor. */
function listDoorwayWallCells(walls: readonly string[], side: Side): Cell[] {
  const [columnStep, rowStep] = SIDE_OFFSETS[OPPOSITE_SIDE[side]];
  return CENTRE_DOORWAY_OFFSETS[side].flatMap((offset) => {
    const wallCells: Cell[] = [];
    for (
      let tile = getEdgeTile(side, offset);
      listCells(tile).some(({ column, row }) => walls[row]?.[column] === "#");
    ) {
      wallCells.push(...listCells(tile));
      tile = { ...tile, column: tile.column + columnStep * TILE.columns, row: tile.row + rowStep };
    }
    return wallCells;
  });
}

/**
 * Adds an empty room whose doorways match its neighbours' openings, and returns its name. If no neighbour has an
 * opening, a doorway is added to the first one whose tile map is not shared.
 */
export function addRoom(editor: TextEditor, roomIndex: RoomIndex, area: string, column: number, row: number): string {
  const neighbours = SIDES.flatMap((side) => {
    const room = findNeighbour(roomIndex, area, column, row, side);
    return room ? [{ side, room, offsets: listOpenings(getWallRows(room), OPPOSITE_SIDE[side]) }] : [];
  });
  const doorwayNeighbour = neighbours.every(({ offsets }) => offsets.length === 0)
    ? neighbours.find(({ room }) => listRoomsSharingTileMap(roomIndex, room).length === 0)
    : undefined;
  if (doorwayNeighbour) {
    paintCells(
      editor,
      doorwayNeighbour.room,
      listDoorwayWallCells(getWallRows(doorwayNeighbour.room), OPPOSITE_SIDE[doorwayNeighbour.side]),
      ".",
    );
    doorwayNeighbour.offsets.push(...CENTRE_DOORWAY_OFFSETS[doorwayNeighbour.side]);
  }
  const doorways = neighbours.flatMap(({ side, offsets }) =>
    offsets.flatMap((offset) => listCells(getEdgeTile(side, offset))),
  );
  const name = createUniqueName(
    `${area}-${column}-${row}`,
    roomIndex.rooms.map((room) => room.name),
  );
  const lines = [`room ${name} at ${column},${row}`, ...replaceCells(EMPTY_ROOM_ROWS, doorways, ".")];

  const lastRoom = roomIndex.rooms.findLast((room) => room.area.name === area);
  if (lastRoom) editor.insertLinesAfter(getLastRoomLine(lastRoom), ["", ...lines]);
  else editor.appendLines(`rooms/${area}.txt`, [`area ${area}`, "", ...lines]);
  return name;
}

/** Moves `room` to `column`, `row` on its area's grid. If another room is at that position, the two are swapped. */
export function moveRoom(
  editor: TextEditor,
  roomIndex: RoomIndex,
  room: IndexedRoom,
  column: number,
  row: number,
): void {
  const setPosition = ({ heading }: IndexedRoom, cell: Cell): void => {
    const [token] = heading.clauses.at ?? [];
    const positionMatch = /^\S*,\s*\d*|^\S+/.exec(
      roomIndex.getStatementLine(heading).text.slice(token.source.column - heading.source.column),
    );
    editor.replaceSpan({ source: token.source, text: positionMatch?.[0] ?? "" }, `${cell.column},${cell.row}`);
  };
  const otherRoom = findRoom(roomIndex, room.area.name, column, row);
  if (otherRoom === room) return;
  setPosition(room, { column, row });
  if (otherRoom) setPosition(otherRoom, room);
}

/** Renames `room`, and updates the `to` and `like` clauses that reference it. */
export function renameRoom(editor: TextEditor, roomIndex: RoomIndex, room: IndexedRoom, name: string): void {
  if (roomIndex.rooms.some((otherRoom) => otherRoom.name === name))
    throw new EditError(`A room named ${name} already exists.`);
  if (isReservedRoomName(name))
    throw new EditError(`A room cannot be named ${name}, which is a keyword in rooms files.`);
  const references = roomIndex.rooms
    .flatMap(({ heading, statements }) => [heading, ...statements])
    .flatMap(({ clauses }) => clauses.to ?? clauses.like ?? []);
  for (const token of [room.heading.values[0], ...references])
    if (token.text === room.name) editor.replaceSpan(token, name);
}

export function deleteRoom(editor: TextEditor, roomIndex: RoomIndex, room: IndexedRoom): void {
  const [sharingRoom] = listRoomsSharingTileMap(roomIndex, room);
  if (sharingRoom && room.tileMapLines.length > 0) {
    throw new EditError(`${sharingRoom.name} shares the tile map of ${room.name}. Unshare that tile map first.`);
  }
  for (const source of listRoomSources(room)) editor.removeLine(source);
  const previousLine = { ...room.source, line: room.source.line - 1 };
  if (previousLine.line > 0 && editor.isBlankLine(previousLine)) editor.removeLine(previousLine);
}

/** Replaces the `like` clause of `room` with a copy of the shared tile map. */
export function unshareTileMap(editor: TextEditor, roomIndex: RoomIndex, room: IndexedRoom): void {
  const heading = roomIndex.getStatementLine(room.heading);
  const referencedMarkers = listReferencedMarkers(room.statements);
  editor.replaceSpan(heading, heading.text.replace(/\s+like\s+\S+/i, ""));
  const tileMapCopy = room.cells.map((row) =>
    row.replace(/[^#.]/g, (marker) => (referencedMarkers.includes(marker.toLowerCase()) ? marker : ".")),
  );
  editor.insertLinesAfter(heading.source, tileMapCopy);
}

export const listReferencedMarkers = (statements: IndexedRoom["statements"]): string[] =>
  statements.flatMap(({ clauses }) => clauses.at ?? []).flatMap(({ text }) => (text.length === 1 ? [text] : []));
