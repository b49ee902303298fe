import {
  CELL_HEIGHT,
  CELL_WIDTH,
  COLUMNS,
  convertCellsToPoint,
  createTile,
  getEdgeTile,
  isFloor,
  listOpenings,
  ROWS,
  rectanglesOverlap,
  SIDES,
} from "../../adventure/world/geometry.ts";
import type { CellRectangle, Point, World } from "../../adventure/world/index.ts";
import { listEntryPoints, listObstacles } from "../../adventure/world/rooms/obstacles.ts";
import { listCells } from "./edit/rooms.ts";

/** Returns the cells that a tile-sized box at `x`, `y` overlaps. */
function getOverlappedCells({ x, y }: Point): CellRectangle {
  const [column, row] = [Math.floor(x / CELL_WIDTH), Math.floor(y / CELL_HEIGHT)];
  return { column, row, columns: Math.ceil(x / CELL_WIDTH) - column + 2, rows: Math.ceil(y / CELL_HEIGHT) - row + 1 };
}

/**
 * Returns the hero's start position in room `roomName`: `preferredPosition` if it is free floor, or else the free
 * tile nearest to an entry point. Enemies spawn away from those.
 */
export function findStartPosition(world: World, roomName: string, preferredPosition?: Point): Point | undefined {
  const roomIndex = world.rooms.findIndex((room) => room.name === roomName);
  if (roomIndex < 0) return undefined;
  const { layout, gates, objects } = world.rooms[roomIndex];
  const obstacles = [...gates, ...listObstacles(world.rooms[roomIndex])];
  const { rows } = world.layouts[layout];
  const doorways = SIDES.flatMap((side) => {
    const offsets = listOpenings(rows, side);
    return offsets.length > 0 ? [convertCellsToPoint(getEdgeTile(side, offsets[offsets.length >> 1]))] : [];
  });
  const entryPoints = [...listEntryPoints(world).filter(({ room }) => room === roomIndex), ...doorways];
  const isFree = (point: Point): boolean =>
    isFloor(rows, getOverlappedCells(point)) &&
    !obstacles.some(({ cells }) => rectanglesOverlap(cells, getOverlappedCells(point)));
  const entryPoint = [...(preferredPosition ? [preferredPosition] : []), ...entryPoints].find(isFree);
  if (entryPoint) return entryPoint;
  // Every doorway has a gate, so the hero starts just inside one.
  const getEntryDistance = (point: Point): number =>
    Math.min(...entryPoints.map(({ x, y }) => Math.hypot(x - point.x, y - point.y)));
  const [nearestPoint] = listCells({ column: 0, row: 0, columns: COLUMNS - 1, rows: ROWS })
    .map(({ column, row }) => convertCellsToPoint(createTile(column, row)))
    .filter(isFree)
    .filter(
      (point) => !objects.some((object) => rectanglesOverlap(getOverlappedCells(object), getOverlappedCells(point))),
    )
    .sort((a, b) => getEntryDistance(a) - getEntryDistance(b));
  return nearestPoint ?? entryPoints[0];
}
