/** The rooms in which the runtime must bring back an enemy that has left the region where the hero fights it. */
import type { Arena } from "../features/enemy-recall/index.ts";
import { COLUMNS, convertPointToTile, createTile, ROWS } from "../world/geometry.ts";
import type { Point } from "../world/index.ts";
import { hasDoorCondition } from "../world/rooms/exits.ts";
import { floodFillRegions } from "../world/rooms/walkable-regions.ts";
import type { GameContext } from "./room-context.ts";

export interface RoomArena {
  readonly room: number;
  readonly arena: Arena;
}

/** Returns the points at which the roster and the scripts of room `index` can spawn an enemy, each with its region. */
export function listSpawnPoints(
  { world, analyses, story }: GameContext,
  index: number,
): (Point & { region: number })[] {
  const { area, spawnMask, roster } = world.rooms[index];
  const scriptPoints = story.spawnsByRoom.get(index) ?? [];
  const hasRoster = roster.enemyTypes.length > 0 || scriptPoints.length === 0;
  const rosterPoints = world.areas[area].spawnPoints.filter((_, point) => hasRoster && spawnMask & (1 << point));
  const { getRegionIndex } = analyses[index].regionMap;
  return [...rosterPoints, ...scriptPoints].map(({ x, y }) => ({
    x,
    y,
    region: getRegionIndex(convertPointToTile({ x, y })),
  }));
}

/**
 * A `door ... until cleared` stays open while the hero enters through it, so an enemy can walk through it and be shut
 * out of `region`. Every other gate that is open stays open, and the hero can follow.
 */
export function canEnemyBeShutOut({ world, analyses }: GameContext, index: number, region: number): boolean {
  const { regionMap, entryRegions } = analyses[index];
  const { regions } = regionMap;
  const enteredMask = entryRegions.reduce((mask, entry) => mask | regions[entry].gateMask, 0);
  const closingMask = world.rooms[index].gates.reduce(
    (mask, gate, bit) => mask | (Number(hasDoorCondition(gate, "cleared")) << bit),
    0,
  );
  return floodFillRegions(regionMap, [region], ({ gateMask }) => (gateMask & ~(enteredMask & closingMask)) === 0)
    .values()
    .some((other) => other !== region && regions[other].gateMask === 0);
}

export function createRoomArena(context: GameContext, index: number, region: number): RoomArena {
  const { regionMap } = context.analyses[index];
  const [{ x, y }] = listSpawnPoints(context, index).filter((point) => point.region === region);
  const tileBits = new Array<number>((COLUMNS * ROWS) / 8).fill(0);
  for (let tile = 0; tile < COLUMNS * ROWS; tile++) {
    const tileRegion = regionMap.getRegionIndex(createTile(tile % COLUMNS, Math.floor(tile / COLUMNS)));
    tileBits[tile >> 3] |= Number(tileRegion === region) << (tile & 7);
  }
  return { room: index, arena: { x, y, tileBits } };
}
