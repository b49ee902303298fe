/** A room's tile map, and the positions in it that statements refer to. */

import type { Line, Token } from "../../../assets/lines.ts";
import { throwParseError } from "../../../diagnostics/collector.ts";
import {
  createInvalidPositionDiagnostic,
  createMissingOpeningDiagnostic,
  createWallOverlapDiagnostic,
} from "../diagnostics.ts";
import {
  COLUMNS,
  convertCellsToPoint,
  createTile,
  formatRoomDiagram,
  getEdgeTile,
  isFloor,
  listOpenings,
  mergeRectangles,
  ROWS,
  rectanglesOverlap,
  SIDES,
  TILE,
} from "../geometry.ts";
import type { CellRectangle, Point } from "../model.ts";

export interface TileMap {
  readonly lines: readonly Line[];
  /** The rows, with each marker replaced by floor. */
  readonly rows: readonly string[];
  /** The cells of each marker, which is any character other than `#` and `.`. */
  readonly markers: ReadonlyMap<string, readonly CellRectangle[]>;
  /** The markers that a statement has referred to. */
  readonly usedMarkers: Set<string>;
}

export function parseTileMap(lines: readonly Line[]): TileMap {
  const markers = new Map<string, CellRectangle[]>();
  const rows = lines.map(({ text }, row) =>
    text.toLowerCase().replace(/[^#.]/g, (marker: string, column: number) => {
      markers.set(marker, [...(markers.get(marker) ?? []), { column, row, columns: 1, rows: 1 }]);
      return ".";
    }),
  );
  return { lines, rows, markers, usedMarkers: new Set() };
}

/** Parses a `token` of the form `column,row`. */
export function parseTileCoordinates(token: Token): CellRectangle {
  const [, column, row] = (
    /^(\d+),(\d+)$/.exec(token.text) ??
    throwParseError(createInvalidPositionDiagnostic(token, "is not of the form COLUMN,ROW"))
  ).map(Number);
  if (column > COLUMNS - TILE.columns || row >= ROWS)
    throwParseError(createInvalidPositionDiagnostic(token, "is outside the room"));
  return createTile(column, row);
}

function resolveMarker(tileMap: TileMap, token: Token): readonly CellRectangle[] {
  tileMap.usedMarkers.add(token.text);
  return (
    tileMap.markers.get(token.text) ??
    throwParseError(createInvalidPositionDiagnostic(token, "is not a marker in this room's tile map"))
  );
}

function requireFloor(tileMap: TileMap, cells: CellRectangle, token: Token): CellRectangle {
  if (isFloor(tileMap.rows, cells)) return cells;
  return throwParseError(
    createWallOverlapDiagnostic(
      token.source,
      `position \`${token.text}\``,
      formatRoomDiagram(tileMap.rows, [[cells, "!"]]),
    ),
  );
}

/** Resolves the position of a room object. A marker covers the object's left cell, or both of its cells. */
export function resolvePoint(tileMap: TileMap, token: Token): Point {
  if (token.text.length > 1) return convertCellsToPoint(requireFloor(tileMap, parseTileCoordinates(token), token));
  const [first, ...otherRectangles] = mergeRectangles(resolveMarker(tileMap, token));
  if (otherRectangles.length > 0 || first.columns > TILE.columns || first.rows > TILE.rows) {
    throwParseError(createInvalidPositionDiagnostic(token, "marks more than one tile in the tile map"));
  }
  return convertCellsToPoint(requireFloor(tileMap, createTile(first.column, first.row), token));
}

/** Resolves a position that may mark several tiles. Two adjacent cells of the marker are one tile. */
export function resolvePoints(tileMap: TileMap, token: Token): Point[] {
  if (token.text.length > 1) return [resolvePoint(tileMap, token)];
  const tiles: CellRectangle[] = [];
  for (const cell of resolveMarker(tileMap, token))
    if (!tiles.some((tile) => rectanglesOverlap(tile, cell))) tiles.push(createTile(cell.column, cell.row));
  return tiles.map((tile) => convertCellsToPoint(requireFloor(tileMap, tile, token)));
}

/** Resolves a gate's cells. `token` is a side, `all`, a marker, a tile, or two opposite corners such as `4,2-9,3`. */
export function resolveCells(tileMap: TileMap, token: Token): readonly CellRectangle[] {
  const sides = SIDES.filter((side) => token.text === side || token.text === "all");
  if (sides.length > 0) {
    const tiles = sides.flatMap((side) => listOpenings(tileMap.rows, side).map((offset) => getEdgeTile(side, offset)));
    return tiles.length > 0 ? tiles : throwParseError(createMissingOpeningDiagnostic(token));
  }
  if (token.text.length === 1) return resolveMarker(tileMap, token);
  const corners = /^(\d+),(\d+)-(\d+),(\d+)$/.exec(token.text);
  if (!corners) return [requireFloor(tileMap, parseTileCoordinates(token), token)];
  const [, column, row, right, bottom] = corners.map(Number);
  if (right >= COLUMNS || bottom >= ROWS)
    throwParseError(createInvalidPositionDiagnostic(token, "is outside the room"));
  if (right < column || bottom < row)
    throwParseError(
      createInvalidPositionDiagnostic(token, "has reversed corners; expected top left, then bottom right"),
    );
  return [requireFloor(tileMap, { column, row, columns: right - column + 1, rows: bottom - row + 1 }, token)];
}
