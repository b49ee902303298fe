/** The positions that scripts give as a column and a row of a tile map. */
import { createInvalidOptionError } from "../../schema/diagnostics.ts";
import { COLUMNS, convertCellsToPoint, createTile, isFloor, ROWS, rectanglesOverlap } from "../../world/geometry.ts";
import type { CellRectangle, Point, World } from "../../world/index.ts";

/** Throws unless a tile fits in a room at that cell. */
export function resolveCell(column: number, row: number): Point {
  if ([column, row].every(Number.isInteger) && column >= 0 && column < COLUMNS - 1 && row >= 0 && row < ROWS)
    return convertCellsToPoint(createTile(column, row));
  const expected = `a column from 0 to ${COLUMNS - 2} and a row from 0 to ${ROWS - 1}`;
  throw createInvalidOptionError("this call", "the position", [column, row], expected);
}

/** Returns whether `cells` of room `index` are floor, and outside every gate. */
export const isOpenFloor = ({ rooms, layouts }: World, index: number, cells: CellRectangle): boolean =>
  cells.column + cells.columns <= COLUMNS &&
  cells.row + cells.rows <= ROWS &&
  isFloor(layouts[rooms[index].layout].rows, cells) &&
  !rooms[index].gates.some((gate) => rectanglesOverlap(gate.cells, cells));

/** Returns the position of the tile at a cell of room `index`. Throws if a wall or a gate overlaps that tile. */
export function resolveFloorPoint(world: World, index: number, column: number, row: number): Point {
  const point = resolveCell(column, row);
  if (isOpenFloor(world, index, createTile(column, row))) return point;
  const expected = `a cell of room ${world.rooms[index].name} that is floor, like the one to its right, and in no gate`;
  throw createInvalidOptionError("this call", "the position", [column, row], expected);
}
