/** Edits to the statements that follow a room's tile map. */
import {
  COLUMNS,
  convertPointToTile,
  createTile,
  getEdgeTile,
  isFloor,
  listOpenings,
  ROWS,
  rectanglesOverlap,
  SIDES,
} from "../../../adventure/world/geometry.ts";
import { type CellRectangle, LIMITS, type Room } from "../../../adventure/world/index.ts";
import { findReturnStairs, findStatement, type RoomStatement } from "../../../adventure/world/rooms/parse.ts";
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import {
  createUniqueName,
  getWallRows,
  type IndexedRoom,
  listRoomsSharingTileMap,
  type RoomIndex,
} from "./room-index.ts";
import { type Cell, getLastRoomLine, listCells, listReferencedMarkers } from "./rooms.ts";
import { EditError, type TextEditor } from "./text-edits.ts";

export type Placement =
  | { readonly kind: "item"; readonly item: string; readonly isPersistent: boolean }
  | { readonly kind: "stairs"; readonly to: IndexedRoom }
  | { readonly kind: "door"; readonly until: "cleared" | "switch" }
  | { readonly kind: "locked" | "cracked" | "sign" | "switch" | "start" | "goal" };

const FLAG_CLAUSES = ["as", "after", "until", "sets"];

const getFlagName = ({ values }: RoomStatement): string => values[values.length - 1].text;

const formatCell = ({ column, row }: Cell): string => `${column},${row}`;

export const addStatement = (editor: TextEditor, room: IndexedRoom, text: string): void =>
  editor.insertLinesAfter(getLastRoomLine(room), [text]);

/** Removes `statement`, and the tile map markers that no other statement references. */
export function removeStatementAndMarkers(
  editor: TextEditor,
  roomIndex: RoomIndex,
  room: IndexedRoom,
  statement: RoomStatement,
): void {
  editor.removeLine(statement.source);
  const otherStatements = [room, ...listRoomsSharingTileMap(roomIndex, room)].flatMap(({ statements }) =>
    statements.filter((candidate) => candidate !== statement),
  );
  const unusedMarkers = listReferencedMarkers([statement]).filter(
    (marker) => !listReferencedMarkers(otherStatements).includes(marker),
  );
  for (const line of room.effectiveTileMapLines) {
    for (const { 0: marker, index } of line.text.matchAll(/[^#.]/g)) {
      if (unusedMarkers.includes(marker.toLowerCase())) editor.replaceSpan(line, ".", index, 1);
    }
  }
}

/** Removes the declaration of each flag that `removedStatements` record, unless another statement references it. */
export function removeUnusedFlags(
  editor: TextEditor,
  roomIndex: RoomIndex,
  removedStatements: readonly RoomStatement[],
): void {
  const recordedNames = removedStatements.flatMap(({ clauses }) => clauses.as ?? []).map(({ text }) => text);
  const referencedNames = roomIndex.rooms
    .flatMap(({ statements, unparsedLines }) => [
      ...statements
        .filter((statement) => !removedStatements.includes(statement))
        .flatMap(({ clauses }) => FLAG_CLAUSES.flatMap((clause) => clauses[clause] ?? [])),
      ...unparsedLines.flatMap(({ tokens }) => tokens),
    ])
    .map(({ text }) => text);
  for (const flag of roomIndex.flags) {
    if (recordedNames.includes(getFlagName(flag)) && !referencedNames.includes(getFlagName(flag)))
      editor.removeLine(flag.source);
  }
}

/** Removes `statement`, its markers and its flag. For stairs, also removes the return stairs that they arrive on. */
export function removeStatement(
  editor: TextEditor,
  roomIndex: RoomIndex,
  room: IndexedRoom,
  statement: RoomStatement,
): void {
  removeStatementAndMarkers(editor, roomIndex, room, statement);
  removeUnusedFlags(editor, roomIndex, [statement]);
  const destination = roomIndex.rooms.find(({ name }) => name === statement.clauses.to?.[0].text);
  const returnStairs = destination && findReturnStairs(statement, room, destination);
  if (returnStairs && returnStairs !== statement)
    removeStatementAndMarkers(editor, roomIndex, destination, returnStairs);
}

/**
 * Returns the source location of the object, or else the gate, that overlaps `region`. A gate in a doorway may be
 * declared in the adjacent room.
 */
export function findOccupantSource(
  { objects, customObjects, gates, terrainPatches }: Room,
  region: CellRectangle,
): SourceLocation | undefined {
  return (
    [...objects, ...customObjects].find((roomObject) => rectanglesOverlap(convertPointToTile(roomObject), region)) ??
    [...gates, ...terrainPatches].find(({ cells }) => rectanglesOverlap(cells, region))
  )?.source;
}

export function removeStatementByLocation(
  editor: TextEditor,
  roomIndex: RoomIndex,
  { file, line }: SourceLocation,
): void {
  for (const room of roomIndex.rooms) {
    const statement = room.statements.find(({ source }) => source.file === file && source.line === line);
    if (statement) removeStatement(editor, roomIndex, room, statement);
  }
}

export function addEnemy(editor: TextEditor, room: IndexedRoom, enemyType: string): void {
  const roster = findStatement(room, "enemies")?.values;
  if (roster && roster.length >= LIMITS.enemiesInRoom) {
    throw new EditError(`Cannot add ${enemyType}: room ${room.name} may have at most ${LIMITS.enemiesInRoom} enemies.`);
  }
  const lastToken = roster?.at(-1);
  if (lastToken) editor.replaceSpan(lastToken, ` ${enemyType}`, lastToken.text.length, 0);
  else addStatement(editor, room, `enemies ${enemyType}`);
}

export function removeEnemy(editor: TextEditor, roomIndex: RoomIndex, room: IndexedRoom, index: number): void {
  const roster = findStatement(room, "enemies");
  const token = roster?.values[index];
  if (!roster || !token) return;
  if (roster.values.length === 1) removeStatement(editor, roomIndex, room, roster);
  else editor.replaceSpan(token, "", -1, token.text.length + 1);
}

/** Declares a flag, and returns its name. The build assigns its number. */
function declareFlag(editor: TextEditor, roomIndex: RoomIndex, room: IndexedRoom, purpose: string): string {
  const name = createUniqueName(`${room.name.slice(0, 24)}-${purpose.slice(0, 12)}`, roomIndex.flags.map(getFlagName));
  editor.insertLinesAfter(roomIndex.flags.at(-1)?.source ?? room.area.source, [`flag ${name}`]);
  return name;
}

/**
 * Returns the floor tile nearest to the centre of `room` that has no marker and is at least one tile from every object
 * with numeric coordinates.
 */
function findStairsCell(room: IndexedRoom): Cell {
  const occupiedTiles = room.statements
    .flatMap(({ clauses }) => clauses.at ?? [])
    .map(({ text }) => text.split(",").map(Number))
    .map(([column, row]) => createTile(column, row));
  const getDistanceToCentre = ({ column, row }: Cell): number => Math.hypot(column / 2 - 7.5, row - 5);
  const [nearestCell] = listCells({ column: 0, row: 0, columns: COLUMNS, rows: ROWS })
    .filter(({ column, row }) => isFloor(room.cells, createTile(column, row)))
    .filter(({ column, row }) => !occupiedTiles.some((tile) => rectanglesOverlap(tile, createTile(column, row), 1)))
    .sort((a, b) => getDistanceToCentre(a) - getDistanceToCentre(b));
  if (!nearestCell) throw new EditError(`${room.name} has no free floor tile for the return stairs.`);
  return nearestCell;
}

/** Adds `placement` on the tile whose left cell is `cell`. A gate in a doorway covers all doorways on that side. */
export function addPlacement(
  editor: TextEditor,
  roomIndex: RoomIndex,
  room: IndexedRoom,
  cell: Cell,
  placement: Placement,
): void {
  const [walls, tile, position] = [getWallRows(room), createTile(cell.column, cell.row), formatCell(cell)];
  if (!isFloor(walls, tile))
    throw new EditError(`Position ${position} overlaps a wall; expected two horizontally adjacent floor cells.`);
  const side = SIDES.find((name) =>
    listOpenings(walls, name).some((offset) => rectanglesOverlap(getEdgeTile(name, offset), tile)),
  );
  const createFlagClause = (purpose: string): string => ` as ${declareFlag(editor, roomIndex, room, purpose)}`;
  const addLine = (text: string): void => addStatement(editor, room, text);

  switch (placement.kind) {
    case "item":
      addLine(`item ${placement.item} at ${position}${placement.isPersistent ? createFlagClause(placement.item) : ""}`);
      break;
    case "locked":
    case "cracked":
      addLine(`${placement.kind} at ${side ?? position}${createFlagClause(placement.kind)}`);
      break;
    case "door":
      addLine(`door at ${side ?? position} until ${placement.until}`);
      break;
    case "stairs":
      addLine(`stairs at ${position} to ${placement.to.name}`);
      addStatement(editor, placement.to, `stairs at ${formatCell(findStairsCell(placement.to))} to ${room.name}`);
      break;
    case "sign":
      addLine(`sign at ${position} says "Hello."`);
      break;
    case "start":
      addLine(`start at ${position}`);
      for (const otherRoom of roomIndex.rooms) {
        const oldStart = findStatement(otherRoom, "start");
        if (oldStart) removeStatement(editor, roomIndex, otherRoom, oldStart);
      }
      break;
    default:
      addLine(`${placement.kind} at ${position}`);
  }
}
