/** Computes the wall bitmap columns of a closed gate. A door is drawn as bars, with gaps narrower than the hero. */

import { ROOM_COLUMNS } from "../display/index.ts";
import { createGateOverlapError } from "../schema/diagnostics.ts";
import { convertPointToTile, rectanglesOverlap, TILE } from "../world/geometry.ts";
import type { CellRectangle, Gate, Room, World } from "../world/index.ts";
import { listEntryPoints } from "../world/rooms/obstacles.ts";

/** The widths in cells of a group of three bars and of two bars. */
const BAR_GROUP_WIDTHS = [5, 3];

const listColumns = ({ column, columns }: CellRectangle): number[] =>
  Array.from({ length: columns }, (_, offset) => column + offset);

/** Returns the tiles of the entry points and room objects of `room`. */
function listReservedTiles(room: Room, world: World): CellRectangle[] {
  const entryPoints = listEntryPoints(world).filter((entryPoint) => world.rooms[entryPoint.room] === room);
  return [...entryPoints, ...room.objects, ...room.customObjects].map(convertPointToTile);
}

/**
 * A side wall has space for only one bar, so a door in it extends into the room, over cells where no enemy spawns. The
 * winnability proof models only the doorway, so the bars must overlap nothing and leave a path in front of them.
 * Returns undefined if no width satisfies that.
 */
function findBarGroupColumns(door: Gate, room: Room, world: World): number[] | undefined {
  const { column, row, rows } = door.cells;
  const isWest = column === 0;
  if (!isWest && column + TILE.columns !== ROOM_COLUMNS) return undefined;
  const lines = world.layouts[room.layout].rows.map((line) => (isWest ? line : [...line].reverse().join("")));
  const obstacles = [
    ...[...room.gates, ...room.terrainPatches].filter((gate) => gate !== door).map(({ cells }) => cells),
    ...listReservedTiles(room, world),
  ];
  const groupWidth = BAR_GROUP_WIDTHS.find((width) => {
    const columns = width + TILE.columns;
    const clearance = { column: isWest ? 0 : ROOM_COLUMNS - columns, row: row - 1, columns, rows: rows + 2 };
    const isClear = (rowIndex: number, pattern: RegExp): boolean =>
      pattern.test(lines[rowIndex]?.slice(0, columns) ?? "");
    return (
      [row - 1, row + rows].every((rowIndex) => isClear(rowIndex, /^#+\.*$/)) &&
      Array.from({ length: rows }, (_, rowIndex) => row + rowIndex).every((rowIndex) => isClear(rowIndex, /^\.+$/)) &&
      !obstacles.some((cells) => rectanglesOverlap(cells, clearance))
    );
  });
  if (!groupWidth) return undefined;
  const groupColumns = listColumns({ column: isWest ? 0 : ROOM_COLUMNS - groupWidth, row, columns: groupWidth, rows });
  return groupColumns.filter((_, offset) => offset % 2 === 0);
}

/** Returns the column that the hero occupies on entering the room next to the gate. */
function getSingleBarColumn({ column, columns }: CellRectangle): number {
  const isInEastHalf = column >= ROOM_COLUMNS / 2 && column + columns < ROOM_COLUMNS;
  return column === 0 || isInEastHalf ? column + 1 : column;
}

/** Returns whether the columns immediately to the left and to the right of the gate are wall. */
function findAdjacentWalls(
  { column, row, columns, rows }: CellRectangle,
  room: Room,
  world: World,
): Record<"left" | "right", boolean> {
  const gateRows = world.layouts[room.layout].rows.slice(row, row + rows);
  const isWallColumn = (columnIndex: number): boolean => gateRows.every((line) => line[columnIndex] === "#");
  return { left: isWallColumn(column - 1), right: isWallColumn(column + columns) };
}

/**
 * Drawing a cell twice erases it, so two gates on the same cells use alternate columns, and each alone blocks the hero.
 */
function getInterleavedColumns(gate: Gate, overlappingGates: readonly Gate[], room: Room, world: World): number[] {
  const { cells } = gate;
  const hasSameCells = (otherGate: Gate): boolean =>
    otherGate.kind !== "terrain" &&
    (["column", "row", "columns", "rows"] as const).every((key) => otherGate.cells[key] === cells[key]);
  const { left, right } = findAdjacentWalls(cells, room, world);
  const isEnclosed = cells.columns === TILE.columns || (cells.columns > 1 && left && right);
  if (overlappingGates.length > 2 || !overlappingGates.every(hasSameCells) || !isEnclosed)
    throw createGateOverlapError(room.name, gate.source);
  const primaryGate =
    overlappingGates.find((candidate) => candidate.kind !== "door" || candidate.until.kind === "flag") ??
    overlappingGates[0];
  return listColumns(cells).filter(
    (columnIndex) => ((columnIndex - getSingleBarColumn(cells)) % 2 === 0) === (gate === primaryGate),
  );
}

/** Returns the columns that `gate` fills, in ascending order. */
export function getGateColumns(gate: Gate, room: Room, world: World): number[] {
  const { cells, kind } = gate;
  const overlappingGates = room.gates.filter((otherGate) => rectanglesOverlap(otherGate.cells, cells));
  if (overlappingGates.length > 1) return getInterleavedColumns(gate, overlappingGates, room, world);
  if (kind === "cracked" || kind === "terrain") return listColumns(cells);
  // A locked door has a single bar, because the lock sprite identifies it.
  if (cells.columns === TILE.columns)
    return (kind === "door" && findBarGroupColumns(gate, room, world)) || [getSingleBarColumn(cells)];
  const { left, right } = findAdjacentWalls(cells, room, world);
  const lastOffset = cells.columns - 1;
  const isBar = (offset: number): boolean =>
    Math.floor(Math.abs(offset - lastOffset / 2)) % 2 === 0 ||
    (offset === 0 && !left) ||
    (offset === lastOffset && !right);
  return listColumns(cells).filter((_, offset) => isBar(offset));
}
