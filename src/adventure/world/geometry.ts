/** Room geometry. `x` is in pixels and `y` in pairs of scanlines, both relative to the room's top-left corner. */
import type { CellRectangle, Point, Side } from "./model.ts";
import { hasWallInBox } from "./walls.ts";

export const COLUMNS = 32;
export const ROWS = 11;
export const CELL_WIDTH = 4;
export const CELL_HEIGHT = 8;

/** The size in cells of one tile: the bounding box of the hero, a room object or a standard enemy. */
export const TILE = { columns: 2, rows: 1 } as const;

export const SIDES: readonly Side[] = ["north", "east", "south", "west"];
export const OPPOSITE_SIDE: Readonly<Record<Side, Side>> = {
  north: "south",
  east: "west",
  south: "north",
  west: "east",
};

export const createTile = (column: number, row: number): CellRectangle => ({
  column,
  row,
  columns: TILE.columns,
  rows: TILE.rows,
});
export const convertCellsToPoint = ({ column, row }: CellRectangle): Point => ({
  x: column * CELL_WIDTH,
  y: row * CELL_HEIGHT,
});
export const convertPointToTile = ({ x, y }: Point): CellRectangle => createTile(x / CELL_WIDTH, y / CELL_HEIGHT);

/** Returns true if `a` and `b` overlap, or are separated by fewer than `marginTiles` tiles. */
export const rectanglesOverlap = (a: CellRectangle, b: CellRectangle, marginTiles = 0): boolean =>
  a.column < b.column + b.columns + marginTiles * TILE.columns &&
  b.column < a.column + a.columns + marginTiles * TILE.columns &&
  a.row < b.row + b.rows + marginTiles * TILE.rows &&
  b.row < a.row + a.rows + marginTiles * TILE.rows;

/** Returns true if the rectangle is inside `tileMap` and contains no wall cell. */
export function isFloor(tileMap: readonly string[], { column, row, columns, rows }: CellRectangle): boolean {
  const isWall = (c: number, r: number): boolean => tileMap[r]?.[c] !== ".";
  return !hasWallInBox(isWall, column * CELL_WIDTH, row * CELL_HEIGHT, columns * CELL_WIDTH, rows * CELL_HEIGHT);
}

const tileMaskCache = new WeakMap<readonly string[], readonly number[]>();

/** Returns one mask per row, in which bit `i` is set if the tile at column `i` is floor. Memoised per `tileMap`. */
export function getFloorTileMasks(tileMap: readonly string[]): readonly number[] {
  let rows = tileMaskCache.get(tileMap);
  if (!rows) {
    rows = tileMap.map((line) => {
      let floorMask = 0;
      for (let column = 0; column < COLUMNS; column++) if (line[column] === ".") floorMask |= 1 << column;
      return floorMask & (floorMask >>> (TILE.columns - 1));
    });
    tileMaskCache.set(tileMap, rows);
  }
  return rows;
}

/** Returns the tile on `side` at `offset`, which is a column for north and south, and a row for east and west. */
export function getEdgeTile(side: Side, offset: number): CellRectangle {
  if (side === "north" || side === "south") return createTile(offset, side === "north" ? 0 : ROWS - 1);
  return createTile(side === "west" ? 0 : COLUMNS - TILE.columns, offset);
}

const OFFSETS: readonly number[] = Array.from({ length: COLUMNS }, (_, offset) => offset);

/** Returns the offsets along `side` at which the edge tile is floor. */
export function listOpenings(tileMap: readonly string[], side: Side): number[] {
  const [rows, { column, row }] = [getFloorTileMasks(tileMap), getEdgeTile(side, 0)];
  if (side === "north" || side === "south") return OFFSETS.filter((offset) => (rows[row] >> offset) & 1);
  return OFFSETS.slice(0, ROWS).filter((offset) => (rows[offset] >> column) & 1);
}

/** Returns rectangles that cover exactly `parts`: the runs of each row, merged vertically where they are equal. */
export function mergeRectangles(parts: readonly CellRectangle[]): CellRectangle[] {
  const result: CellRectangle[] = [];
  for (let row = 0; row < ROWS; row++) {
    const rowParts = parts.filter((part) => part.row <= row && row < part.row + part.rows);
    if (rowParts.length === 0) continue;
    const line = OFFSETS.map(() => 0);
    for (const { column, columns } of rowParts) line.fill(1, column, column + columns);
    for (const run of line.join("").matchAll(/1+/g)) {
      const [column, columns] = [run.index, run[0].length];
      const aboveIndex = result.findIndex(
        (r) => r.column === column && r.columns === columns && r.row + r.rows === row,
      );
      if (aboveIndex < 0) result.push({ column, row, columns, rows: 1 });
      else result[aboveIndex] = { ...result[aboveIndex], rows: result[aboveIndex].rows + 1 };
    }
  }
  return result;
}

/** Formats `tileMap` for a diagnostic, with column and row numbers, and with `markers` drawn over it. */
export function formatRoomDiagram(
  tileMap: readonly string[],
  markers: readonly (readonly [CellRectangle, string])[],
): string[] {
  const findMarker = (column: number, row: number): string | undefined =>
    markers.findLast(([cells]) => rectanglesOverlap(cells, { column, row, columns: 1, rows: 1 }))?.[1];
  return [
    "   0         10        20        30",
    ...tileMap.map(
      (line, row) =>
        `${`${row}`.padStart(2)} ${[...line].map((cell, column) => findMarker(column, row) ?? cell).join("")}`,
    ),
  ];
}
