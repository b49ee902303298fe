/**
 * Chooses an area's spawn points. They start from a fixed, evenly spaced pattern, and a point is moved only for a room
 * with too few safe points. A room that the pattern satisfies therefore does not affect the result, and editing it
 * moves no point.
 */
import { COLUMNS, createTile, ROWS, rectanglesOverlap, TILE } from "../geometry.ts";
import { SPAWN_POINT_COUNT } from "../limits.ts";
import type { CellRectangle } from "../model.ts";
import type { RoomAnalysis } from "./safety.ts";

export interface SpawnRequirement {
  readonly enemyCount: number;
  readonly analysis: RoomAnalysis;
}

/** These avoid the middle of each side, where openings are most common, and use distinct rows where possible. */
const DEFAULT_POINTS: readonly CellRectangle[] = [
  createTile(7, 3),
  createTile(23, 7),
  createTile(15, 4),
  createTile(8, 8),
  createTile(22, 2),
  createTile(11, 6),
  createTile(19, 5),
  createTile(15, 7),
];

const ALL_TILES: readonly CellRectangle[] = Array.from({ length: COLUMNS * ROWS }, (_, i) =>
  createTile(i % COLUMNS, Math.floor(i / COLUMNS)),
);

/** The iteration limit of the local search. Rooms that are still unsatisfied afterwards are reported. */
const MAX_MOVE_COUNT = 48;

const getCellIndex = ({ column, row }: CellRectangle): number => row * COLUMNS + column;
const getTileDistance = (a: CellRectangle, b: CellRectangle): number =>
  Math.hypot((a.column - b.column) / TILE.columns, a.row - b.row);
const getMinDistance = (tile: CellRectangle, otherPoints: readonly CellRectangle[]): number =>
  Math.min(...otherPoints.map((otherPoint) => getTileDistance(tile, otherPoint)));

export function chooseSpawnPoints(
  pinnedPoints: readonly CellRectangle[],
  requirements: readonly SpawnRequirement[],
): CellRectangle[] {
  const points = createInitialPoints(pinnedPoints);
  const isSatisfied = ({ enemyCount, analysis }: SpawnRequirement): boolean =>
    points.filter(({ column, row }) => analysis.classifyPoint(column, row) === "safe").length >= enemyCount;
  if (requirements.every(isSatisfied)) return points;

  const rooms = requirements.map(({ enemyCount, analysis }): RoomConstraint => {
    const safeMask = Uint8Array.from(ALL_TILES, ({ column, row }) =>
      Number(analysis.classifyPoint(column, row) === "safe"),
    );
    return { enemyCount, safeMask, weight: 1 };
  });
  // Unsatisfiable rooms are excluded, so that they do not move the points away from the other rooms.
  const satisfiableRooms = rooms.filter((room) => computeCapacity(room) >= room.enemyCount);
  const listUnsatisfiedRooms = (): RoomConstraint[] =>
    satisfiableRooms.filter((room) => countSafePoints(room, points) < room.enemyCount);
  let best = { points: [...points], unsatisfiedCount: listUnsatisfiedRooms().length };
  for (let moveCount = 0; moveCount < MAX_MOVE_COUNT && best.unsatisfiedCount > 0; moveCount++) {
    const move = findBestMove(points, pinnedPoints.length, satisfiableRooms);
    if (move) points[move.index] = move.to;
    // At a local optimum, double the weights of the unsatisfied rooms until a move has a net gain.
    else for (const room of listUnsatisfiedRooms()) room.weight *= 2;
    if (listUnsatisfiedRooms().length < best.unsatisfiedCount)
      best = { points: [...points], unsatisfiedCount: listUnsatisfiedRooms().length };
  }
  return best.points;
}

/** Each of `pinnedPoints` replaces the nearest of `DEFAULT_POINTS`. */
function createInitialPoints(pinnedPoints: readonly CellRectangle[]): CellRectangle[] {
  let remainingPoints = [...DEFAULT_POINTS];
  for (const pinnedPoint of pinnedPoints)
    remainingPoints = remainingPoints
      .sort((a, b) => getTileDistance(a, pinnedPoint) - getTileDistance(b, pinnedPoint))
      .slice(1);
  const points = [
    ...pinnedPoints,
    ...DEFAULT_POINTS.filter(
      (tile) =>
        remainingPoints.includes(tile) && !pinnedPoints.some((pinnedPoint) => rectanglesOverlap(pinnedPoint, tile)),
    ),
  ];
  while (points.length < SPAWN_POINT_COUNT) {
    const innerTiles = ALL_TILES.filter(({ column, row }) => column >= 6 && column <= 24 && row >= 2 && row <= 8);
    points.push(innerTiles.reduce((a, b) => (getMinDistance(b, points) > getMinDistance(a, points) ? b : a)));
  }
  return points;
}

interface RoomConstraint {
  readonly enemyCount: number;
  /** Indexed by cell; 1 where a spawn is safe in this room. */
  readonly safeMask: Uint8Array;
  weight: number;
}

const countSafePoints = ({ safeMask }: RoomConstraint, points: readonly CellRectangle[]): number =>
  points.reduce((sum, point) => sum + safeMask[getCellIndex(point)], 0);

/** Returns the number of non-overlapping enemies that fit on the room's safe cells. */
function computeCapacity({ safeMask }: RoomConstraint): number {
  let count = 0;
  for (let cellIndex = 0; cellIndex < safeMask.length; cellIndex += safeMask[cellIndex] ? TILE.columns : 1)
    count += safeMask[cellIndex];
  return count;
}

/** Returns the single-point move with the largest weighted gain. Ties prefer wider spacing, then the shorter move. */
function findBestMove(
  points: readonly CellRectangle[],
  pinnedCount: number,
  rooms: readonly RoomConstraint[],
): { index: number; to: CellRectangle } | undefined {
  let best: { index: number; to: CellRectangle; gain: number; tieBreakScore: number } | undefined;
  for (let index = pinnedCount; index < points.length; index++) {
    const otherPoints = points.toSpliced(index, 1);
    const benefits = new Float64Array(ALL_TILES.length);
    for (const room of rooms) {
      if (countSafePoints(room, otherPoints) >= room.enemyCount) continue;
      for (let cellIndex = 0; cellIndex < benefits.length; cellIndex++)
        benefits[cellIndex] += room.safeMask[cellIndex] * room.weight;
    }
    for (const [cellIndex, to] of ALL_TILES.entries()) {
      const gain = benefits[cellIndex] - benefits[getCellIndex(points[index])];
      if (gain <= 0 || gain < (best?.gain ?? 0) || otherPoints.some((otherPoint) => rectanglesOverlap(otherPoint, to)))
        continue;
      const tieBreakScore = Math.min(getMinDistance(to, otherPoints), 3) * 100 - getTileDistance(to, points[index]);
      if (!best || gain > best.gain || tieBreakScore > best.tieBreakScore) best = { index, to, gain, tieBreakScore };
    }
  }
  return best;
}
