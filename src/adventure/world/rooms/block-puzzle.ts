/**
 * Searches the positions of a room's push blocks. A position is the index `row * COLUMNS + column` of a tile's left
 * cell, and a set of positions is a bit mask for each row.
 */
import { CELL_HEIGHT, CELL_WIDTH, COLUMNS, ROWS, TILE } from "../geometry.ts";
import type { Point } from "../model.ts";

/** A block cannot be pushed onto a tile at the room's edge, where the hero enters. */
export const BLOCK_BOUNDS = {
  minX: TILE.columns * CELL_WIDTH,
  maxX: (COLUMNS - 2 * TILE.columns) * CELL_WIDTH,
  minY: CELL_HEIGHT,
  maxY: (ROWS - 2) * CELL_HEIGHT,
} as const;

export const MAX_PUZZLE_STATES = 60_000;

export type PositionSet = Int32Array;

export interface BlockPuzzle {
  /** The positions that the hero, and those that a block, could occupy if there were no blocks. */
  readonly heroFloor: PositionSet;
  readonly blockFloor: PositionSet;
  readonly hero: number;
  readonly blocks: readonly number[];
}

export interface PuzzleGoal {
  /** A block must be on each of these positions. */
  readonly plates: readonly number[];
  /** The hero must be able to walk to every one of these. */
  readonly destinations: readonly number[];
}

/** `facing` is 0 for right, 1 for left, 2 for down and 3 for up. `stance` is the hero's position for the push. */
export interface Push {
  readonly block: number;
  readonly facing: number;
  readonly stance: number;
}

export type PuzzleResult = readonly Push[] | "unsolvable" | "too complex";

export const PUSH_OFFSETS = [1, -1, COLUMNS, -COLUMNS];
const STANCE_OFFSETS = [-TILE.columns, TILE.columns, -COLUMNS, COLUMNS];

export const getPosition = ({ x, y }: Point): number =>
  Math.floor(y / CELL_HEIGHT) * COLUMNS + Math.floor(x / CELL_WIDTH);

export const hasPosition = (set: PositionSet, position: number): boolean =>
  ((set[position >> 5] >>> (position & 31)) & 1) === 1;

export function createPositionSet(isMember: (column: number, row: number) => boolean): PositionSet {
  return Int32Array.from({ length: ROWS }, (_, row) => {
    let mask = 0;
    for (let column = 0; column <= COLUMNS - TILE.columns; column++) mask |= Number(isMember(column, row)) << column;
    return mask;
  });
}

/** Returns the positions of `floor` that overlap no block and that the hero can walk to. */
export function findWalkablePositions(floor: PositionSet, blocks: readonly number[], hero: number): PositionSet {
  const free = floor.slice();
  for (const block of blocks) {
    const bit = 1 << (block & 31);
    free[block >> 5] &= ~(bit | (bit << 1) | (bit >>> 1));
  }
  const reached = new Int32Array(ROWS);
  reached[hero >> 5] = 1 << (hero & 31);
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (let step = 0; step < 2 * ROWS; step++) {
      const row = step < ROWS ? step : 2 * ROWS - 1 - step;
      let mask =
        reached[row] | (((row > 0 ? reached[row - 1] : 0) | (row < ROWS - 1 ? reached[row + 1] : 0)) & free[row]);
      for (let previous = 0; mask !== previous; mask |= ((mask << 1) | (mask >>> 1)) & free[row]) previous = mask;
      hasChanged ||= mask !== reached[row];
      reached[row] = mask;
    }
  }
  return reached;
}

function isInBounds(position: number): boolean {
  const [x, y] = [(position & 31) * CELL_WIDTH, (position >> 5) * CELL_HEIGHT];
  return x >= BLOCK_BOUNDS.minX && x <= BLOCK_BOUNDS.maxX && y >= BLOCK_BOUNDS.minY && y <= BLOCK_BOUNDS.maxY;
}

/** Returns, for each position, the fewest pushes that take a lone block from there to `plate`. */
function computePushDistances({ heroFloor, blockFloor }: BlockPuzzle, plate: number): Float64Array {
  const distances = new Float64Array(ROWS * COLUMNS).fill(Infinity);
  const queue = hasPosition(blockFloor, plate) ? [plate] : [];
  distances[plate] = 0;
  for (const position of queue) {
    for (const [facing, offset] of PUSH_OFFSETS.entries()) {
      const from = position - offset;
      const canPush =
        isInBounds(position) && hasPosition(blockFloor, from) && hasPosition(heroFloor, from + STANCE_OFFSETS[facing]);
      if (!canPush || distances[from] !== Infinity) continue;
      distances[from] = distances[position] + 1;
      queue.push(from);
    }
  }
  return distances;
}

/** Returns the least total of `distances` over the assignments of a different block to each plate. */
function estimatePushCount(
  distances: readonly Float64Array[],
  blocks: readonly number[],
  plate = 0,
  usedMask = 0,
): number {
  if (plate === distances.length) return 0;
  let minimum = Infinity;
  for (let index = 0; index < blocks.length; index++) {
    const distance = distances[plate][blocks[index]];
    if (!(usedMask & (1 << index)) && distance < minimum)
      minimum = Math.min(minimum, distance + estimatePushCount(distances, blocks, plate + 1, usedMask | (1 << index)));
  }
  return minimum;
}

/** Returns the legal pushes of `blocks`. `walkable` has the positions that the hero can reach. */
export function listPushes({ blockFloor }: BlockPuzzle, blocks: readonly number[], walkable: PositionSet): Push[] {
  const pushes: Push[] = [];
  for (const block of blocks) {
    for (let facing = 0; facing < PUSH_OFFSETS.length; facing++) {
      const [stance, target] = [block + STANCE_OFFSETS[facing], block + PUSH_OFFSETS[facing]];
      const isFree =
        isInBounds(target) &&
        hasPosition(blockFloor, target) &&
        blocks.every((other) => other === block || Math.abs(other - target) > 1);
      if (isFree && hasPosition(walkable, stance)) pushes.push({ block, facing, stance });
    }
  }
  return pushes;
}

export const applyPush = (blocks: readonly number[], { block, facing }: Push): number[] =>
  blocks.map((other) => (other === block ? block + PUSH_OFFSETS[facing] : other)).sort((a, b) => a - b);

interface SearchNode {
  readonly blocks: readonly number[];
  readonly pushCount: number;
  readonly push?: Push;
  readonly parent?: SearchNode;
}

/** A higher weight on the estimate visits fewer states, and finds longer solutions. */
const ESTIMATE_WEIGHT = 3;

/** A weighted A* search. It visits every state before it reports that there is no solution. */
export function solveBlockPuzzle(puzzle: BlockPuzzle, { plates, destinations }: PuzzleGoal): PuzzleResult {
  const distances = plates.map((plate) => computePushDistances(puzzle, plate));
  const buckets: SearchNode[][] = [[{ blocks: puzzle.blocks.toSorted((a, b) => a - b), pushCount: 0 }]];
  const visitedKeys = new Set<string>();
  for (let cost = 0; cost < buckets.length;) {
    const node = buckets[cost]?.pop();
    if (!node) {
      cost++;
      continue;
    }
    const { blocks, pushCount } = node;
    const walkable = findWalkablePositions(puzzle.heroFloor, blocks, node.push?.stance ?? puzzle.hero);
    const firstRow = walkable.findIndex((mask) => mask !== 0);
    const key = String.fromCharCode(...blocks, firstRow, Math.clz32(walkable[firstRow]));
    if (visitedKeys.has(key)) continue;
    if (visitedKeys.add(key).size > MAX_PUZZLE_STATES) return "too complex";
    if (
      plates.every((plate) => blocks.includes(plate)) &&
      destinations.every((position) => hasPosition(walkable, position))
    ) {
      const pushes: Push[] = [];
      for (let step: SearchNode | undefined = node; step?.push; step = step.parent) pushes.unshift(step.push);
      return pushes;
    }
    for (const push of listPushes(puzzle, blocks, walkable)) {
      const nextBlocks = applyPush(blocks, push);
      const nextCost = pushCount + 1 + ESTIMATE_WEIGHT * estimatePushCount(distances, nextBlocks);
      if (nextCost === Infinity) continue;
      buckets[nextCost] ??= [];
      buckets[nextCost].push({ blocks: nextBlocks, pushCount: pushCount + 1, push, parent: node });
      cost = Math.min(cost, nextCost);
    }
  }
  return "unsolvable";
}
