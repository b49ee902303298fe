/** Spawn safety: an enemy's bounding box must be entirely on reachable floor, and distant from every room entry. */

import {
  CELL_HEIGHT,
  convertPointToTile,
  getEdgeTile,
  isFloor,
  listOpenings,
  rectanglesOverlap,
  SIDES,
  TILE,
} from "../geometry.ts";
import type { CellRectangle, GameSymbols, Room, World } from "../model.ts";
import { hasDoorCondition } from "../rooms/exits.ts";
import { listEntryPoints, listObstacles } from "../rooms/obstacles.ts";
import { computeRegionMap, floodFillRegions, type RegionMap } from "../rooms/walkable-regions.ts";

/** The minimum number of tiles between an enemy and any position at which the hero can enter the room. */
const CLEARANCE_TILES = 2;

export type SpawnPointStatus = "safe" | "wall" | "gate" | "unreachable" | "apart" | "entry";

export const SPAWN_STATUS_DESCRIPTIONS: Readonly<Record<SpawnPointStatus, string>> = {
  safe: "safe",
  wall: "overlaps a wall",
  gate: "overlaps a door, terrain or a solid object",
  unreachable: "in an unreachable region",
  apart: "outside the largest region of a room that must be cleared",
  entry: `within ${CLEARANCE_TILES} tiles of a room entry`,
};

/** The properties of a room that both spawn point selection and the winnability proof use. */
export interface RoomAnalysis {
  /** The bits of its `gateMask`s are the room's gates, followed by its obstacles. */
  readonly regionMap: RegionMap;
  /** The regions in which the hero can enter the room. */
  readonly entryRegions: readonly number[];
  /** If the room must be cleared, the index of the region in which all its enemies spawn: the largest reachable one. */
  readonly combatRegion?: number;
  /** The size in cells of the room's largest enemy. */
  readonly enemyBox: Pick<CellRectangle, "columns" | "rows">;
  classifyPoint(column: number, row: number): SpawnPointStatus;
}

const mustBeCleared = ({ roster, gates, objects, customObjects }: Room): boolean =>
  roster.flag !== undefined ||
  gates.some((gate) => hasDoorCondition(gate, "cleared")) ||
  [...objects, ...customObjects].some(({ after }) => after?.kind === "cleared") ||
  customObjects.some(({ until }) => until?.kind === "cleared");

export function analyseRooms(world: World, symbols?: GameSymbols): RoomAnalysis[] {
  const entryPoints = listEntryPoints(world);
  // Rooms with the same layout and the same `analysisInputs` share one analysis.
  const cache = new Map<string, RoomAnalysis>();
  return world.rooms.map((room, index) => {
    const entryTiles = entryPoints.filter((entryPoint) => entryPoint.room === index).map(convertPointToTile);
    const analysisInputs = [
      [...room.gates, ...listObstacles(room)].map(({ cells }) => cells),
      entryTiles,
      getEnemyBoxSize(world, room, symbols),
      mustBeCleared(room),
    ] as const;
    const key = JSON.stringify([room.layout, analysisInputs]);
    const result = cache.get(key) ?? analyseRoom(world.layouts[room.layout].rows, ...analysisInputs);
    cache.set(key, result);
    return result;
  });
}

function getEnemyBoxSize({ sprites }: World, { roster }: Room, symbols?: GameSymbols): RoomAnalysis["enemyBox"] {
  const enemySprites = sprites.filter(({ name }) =>
    roster.enemyTypes.some((kind) => symbols?.enemies[kind].sprite.toLowerCase() === name),
  );
  return {
    columns: enemySprites.some(({ wide }) => wide) ? 2 * TILE.columns : TILE.columns,
    rows: Math.max(TILE.rows, ...enemySprites.map(({ height }) => Math.ceil(height / CELL_HEIGHT))),
  };
}

function analyseRoom(
  tileMap: readonly string[],
  gates: readonly CellRectangle[],
  entryTiles: readonly CellRectangle[],
  enemyBox: RoomAnalysis["enemyBox"],
  needsCombatRegion: boolean,
): RoomAnalysis {
  const regionMap = computeRegionMap(tileMap, gates);
  const entries = [
    ...entryTiles,
    ...SIDES.flatMap((side) => listOpenings(tileMap, side).map((offset) => getEdgeTile(side, offset))),
  ];
  // While a room is being edited, an entry position may overlap a wall.
  const validEntries = entries.filter((entry) => isFloor(tileMap, entry));
  const entryRegions = validEntries.map(regionMap.getRegionIndex);
  const reached = floodFillRegions(regionMap, entryRegions, () => true);
  const [largest] = [...reached]
    .filter((region) => regionMap.regions[region].gateMask === 0)
    .sort((a, b) => regionMap.regions[b].size - regionMap.regions[a].size || a - b);
  const combatRegion = needsCombatRegion ? largest : undefined;
  const classifyPoint = (column: number, row: number): SpawnPointStatus => {
    const cells = { column, row, columns: enemyBox.columns, rows: enemyBox.rows };
    if (!isFloor(tileMap, cells)) return "wall";
    if (gates.some((gate) => rectanglesOverlap(gate, cells))) return "gate";
    const region = regionMap.getRegionIndex(cells);
    if (!reached.has(region)) return "unreachable";
    if (needsCombatRegion && region !== combatRegion) return "apart";
    return entries.some((entry) => rectanglesOverlap(entry, cells, CLEARANCE_TILES)) ? "entry" : "safe";
  };
  return { regionMap, entryRegions, combatRegion, enemyBox, classifyPoint };
}
