/** Pathfinding within one room. A tile is a cell-aligned position of the hero's bounding box. */
import { KEY_BITS } from "../display/index.ts";
import { CELL_HEIGHT, CELL_WIDTH, COLUMNS, createTile, ROWS, rectanglesOverlap } from "../world/geometry.ts";
import type { CellRectangle, Point } from "../world/index.ts";
import { containsCell, type StateReader } from "./state-reader.ts";

/** For each tile, the approximate number of frames to walk to the nearest target. */
export type DistanceField = Uint16Array;

export const UNREACHABLE = 0xffff;

export const TILES: readonly (Point & CellRectangle)[] = Array.from({ length: COLUMNS * ROWS }, (_, tile) => {
  const [column, row] = [tile % COLUMNS, Math.floor(tile / COLUMNS)];
  return { ...createTile(column, row), x: column * CELL_WIDTH, y: row * CELL_HEIGHT };
});

export type Tile = (typeof TILES)[number];

export const getTileIndex = (x: number, y: number): number => (y >> 3) * COLUMNS + (x >> 2);

/** The hero moves 1 pixel per frame on each axis. A diagonal step costs 1 more, which prevents zigzag paths. */
const NEIGHBOUR_STEPS = [-1, 0, 1].flatMap((stepY) =>
  [-1, 0, 1].flatMap((stepX) =>
    stepY === 0 && stepX === 0 ? [] : { stepX, stepY: stepY * COLUMNS, cost: stepY === 0 ? 4 : 8 + Math.abs(stepX) },
  ),
);

/** The cost of crossing each type of room object. Stairs and goals leave the room; a sign only shows text. */
const OBJECT_COSTS = { stairs: 2000, goal: 2000, sign: 40, item: 0, switch: 0 };

/** The cost of a tile that overlaps a hazard. It is not a wall, because knockback can move the hero onto one. */
const HAZARD_COST = 500;

export const getDirectionKeys = (stepX: number, stepY: number): number =>
  (stepX > 0 ? KEY_BITS.right : stepX < 0 ? KEY_BITS.left : 0) |
  (stepY > 0 ? KEY_BITS.down : stepY < 0 ? KEY_BITS.up : 0);

export class NavigationGrid {
  private readonly walkable: Uint8Array;
  private readonly objectCosts: Uint16Array;
  private readonly fields = new Map<unknown, DistanceField>();

  /** Walls within `openedCells` are ignored. */
  constructor(reader: StateReader, openedCells?: CellRectangle) {
    const isOpen = (column: number, row: number): boolean =>
      column < COLUMNS &&
      (!reader.isBlockingHero(column, row) || (!!openedCells && containsCell(openedCells, column, row)));
    this.walkable = Uint8Array.from(TILES, ({ column, row }) => Number(isOpen(column, row) && isOpen(column + 1, row)));
    const { hazards, room } = reader;
    const objects = [
      ...room.objects,
      ...room.customObjects.flatMap(({ x, y, to, solid }) => (to && !solid ? { x, y, kind: "stairs" as const } : [])),
    ];
    this.objectCosts = Uint16Array.from(TILES, (tile) =>
      objects.reduce(
        (sum, roomObject) => {
          const distance = Math.max(Math.abs(tile.x - roomObject.x), Math.abs(tile.y - roomObject.y));
          // A step between two tiles adjacent to the object can still touch it.
          return (
            sum +
            (distance < 8 ? OBJECT_COSTS[roomObject.kind] : distance === 8 ? OBJECT_COSTS[roomObject.kind] / 20 : 0)
          );
        },
        hazards.some((cells) => rectanglesOverlap(cells, tile)) ? HAZARD_COST : 0,
      ),
    );
  }

  isWalkable(tile: number): boolean {
    return this.walkable[tile] === 1;
  }

  /** Returns the distance field, cached by `cacheKey`. `getExtraCost` adds to the cost of crossing a tile. */
  getField(
    cacheKey: unknown,
    isTarget: (tile: Tile, index: number) => boolean,
    getExtraCost?: (tile: Tile) => number,
  ): DistanceField {
    const cachedField = this.fields.get(cacheKey);
    if (cachedField) return cachedField;
    const field = new Uint16Array(TILES.length).fill(UNREACHABLE);
    const queue: number[] = [];
    for (let tile = 0; tile < TILES.length; tile++) {
      if (!this.walkable[tile] || !isTarget(TILES[tile], tile)) continue;
      field[tile] = 0;
      queue.push(tile);
    }
    for (const tile of queue) {
      const baseCost =
        field[tile] + (field[tile] === 0 ? 0 : this.objectCosts[tile] + (getExtraCost?.(TILES[tile]) ?? 0));
      for (const { stepX, stepY, cost } of NEIGHBOUR_STEPS) {
        const nextTile = tile + stepX + stepY;
        if (!this.canStep(tile, stepX, stepY) || field[nextTile] <= baseCost + cost) continue;
        field[nextTile] = baseCost + cost;
        queue.push(nextTile);
      }
    }
    this.fields.set(cacheKey, field);
    return field;
  }

  /** The last column is never walkable, so a horizontal step cannot wrap to another row. */
  private canStep(tile: number, stepX: number, stepY: number): boolean {
    const { walkable } = this;
    const nextTile = tile + stepX + stepY;
    return (
      nextTile >= 0 &&
      nextTile < walkable.length &&
      (walkable[nextTile] & walkable[tile + stepX] & walkable[tile + stepY]) === 1
    );
  }

  /** Returns the tile with the lowest `field` value among the one to four tiles around position `x`, `y`. */
  findNearestTile(field: DistanceField, x: number, y: number): number {
    const topLeftTile = getTileIndex(x, y);
    const [stepX, stepY] = [x & 3 ? 1 : 0, y & 7 ? COLUMNS : 0];
    let bestTile = topLeftTile;
    for (const tile of [topLeftTile + stepX, topLeftTile + stepY, topLeftTile + stepX + stepY])
      if (field[tile] < field[bestTile]) bestTile = tile;
    return bestTile;
  }

  getDistance(field: DistanceField, x: number, y: number): number {
    const tile = this.findNearestTile(field, x, y);
    const distanceToTile = Math.max(Math.abs(TILES[tile].x - x), Math.abs(TILES[tile].y - y));
    return Math.min(field[tile] + distanceToTile, UNREACHABLE);
  }

  /** Returns the key bits that descend `field` from `x`, `y`, or 0 if the hero is on a target or none is reachable. */
  getDescentKeys(field: DistanceField, x: number, y: number): number {
    const tile = this.findNearestTile(field, x, y);
    if (field[tile] === UNREACHABLE) return 0;
    if (TILES[tile].x !== x || TILES[tile].y !== y) return getDirectionKeys(TILES[tile].x - x, TILES[tile].y - y);
    let [keys, minCost] = [0, Infinity];
    for (const { stepX, stepY, cost } of NEIGHBOUR_STEPS) {
      const nextTile = tile + stepX + stepY;
      if (!this.canStep(tile, stepX, stepY) || field[nextTile] >= field[tile]) continue;
      const totalCost = field[nextTile] + cost + (field[nextTile] === 0 ? 0 : this.objectCosts[nextTile]);
      if (totalCost < minCost) [keys, minCost] = [getDirectionKeys(stepX, stepY), totalCost];
    }
    return keys;
  }
}

/** Caches a `NavigationGrid` for each recent wall configuration. */
export class NavigationGridCache {
  private readonly gridsByHash = new Map<number, NavigationGrid>();

  getGrid(reader: StateReader): NavigationGrid {
    const hash = reader.wallHash;
    const grid = this.gridsByHash.get(hash) ?? new NavigationGrid(reader);
    if (!this.gridsByHash.has(hash)) {
      if (this.gridsByHash.size > 8) this.gridsByHash.clear();
      this.gridsByHash.set(hash, grid);
    }
    return grid;
  }
}
