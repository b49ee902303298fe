/**
 * The walkable regions of a room. Walls and the hero's bounding box are multiples of a cell, so two positions are
 * connected if and only if they are connected by steps of one cell.
 */
import { COLUMNS, createTile, getFloorTileMasks, ROWS, rectanglesOverlap } from "../geometry.ts";
import type { CellRectangle } from "../model.ts";

/** A connected set of positions at which the hero's bounding box overlaps the same gates. */
export interface WalkableRegion {
  /** Bit `i` is set if the region overlaps gate `i`. */
  readonly gateMask: number;
  readonly size: number;
  readonly neighbours: ReadonlySet<number>;
}

export interface RegionMap {
  readonly regions: readonly WalkableRegion[];
  /** Returns the index of the region that contains `tile`, or -1 if `tile` overlaps a wall. */
  getRegionIndex(tile: CellRectangle): number;
}

const WALL = -1;
const NEIGHBOUR_OFFSETS = [-1, 1, -COLUMNS, COLUMNS];

export function computeRegionMap(tileMap: readonly string[], gates: readonly CellRectangle[]): RegionMap {
  const gateMasks = new Int32Array(COLUMNS * ROWS).fill(WALL);
  for (const [row, floorMask] of getFloorTileMasks(tileMap).entries()) {
    for (let column = 0; column < COLUMNS; column++) {
      if (((floorMask >> column) & 1) === 0) continue;
      let gateMask = 0;
      for (let i = 0; i < gates.length; i++)
        if (rectanglesOverlap(gates[i], createTile(column, row))) gateMask |= 1 << i;
      gateMasks[row * COLUMNS + column] = gateMask;
    }
  }
  const regionIndexes = new Int32Array(COLUMNS * ROWS).fill(WALL);
  const regions: { gateMask: number; size: number; neighbours: Set<number> }[] = [];
  gateMasks.forEach((gateMask, firstCell) => {
    if (gateMask === WALL || regionIndexes[firstCell] !== WALL) return;
    const [index, cellIndexes, neighbours] = [regions.length, [firstCell], new Set<number>()];
    regionIndexes[firstCell] = index;
    for (const cellIndex of cellIndexes) {
      // No tile starts in the last column, so a horizontal step cannot wrap into another row.
      for (const offset of NEIGHBOUR_OFFSETS) {
        const next = cellIndex + offset;
        if (next < 0 || next >= regionIndexes.length) continue;
        const neighbourRegion = regionIndexes[next];
        if (neighbourRegion === WALL && gateMasks[next] === gateMask) {
          regionIndexes[next] = index;
          cellIndexes.push(next);
        } else if (neighbourRegion !== WALL && neighbourRegion !== index) {
          neighbours.add(neighbourRegion);
          regions[neighbourRegion].neighbours.add(index);
        }
      }
    }
    regions.push({ gateMask, size: cellIndexes.length, neighbours });
  });
  return { regions, getRegionIndex: ({ column, row }) => regionIndexes[row * COLUMNS + column] ?? WALL };
}

/** Returns the regions that are reachable from `initialRegions` through regions that `isPassable` accepts. */
export function floodFillRegions(
  { regions }: RegionMap,
  initialRegions: Iterable<number>,
  isPassable: (region: WalkableRegion) => boolean,
): Set<number> {
  const reached = new Set(initialRegions);
  for (const region of reached) {
    for (const next of regions[region].neighbours) if (isPassable(regions[next])) reached.add(next);
  }
  return reached;
}
