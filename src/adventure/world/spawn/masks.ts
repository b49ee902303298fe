/** Assigns each area's `spawnPoints` and each room's `spawnMask`. */

import type { DiagnosticCollector } from "../../../diagnostics/collector.ts";
import { createTooFewSpawnPointsDiagnostic } from "../diagnostics.ts";
import { convertCellsToPoint, convertPointToTile, formatRoomDiagram } from "../geometry.ts";
import type { CellRectangle, GameSymbols, Room, World } from "../model.ts";
import { chooseSpawnPoints } from "./choose.ts";
import { analyseRooms, type RoomAnalysis, SPAWN_STATUS_DESCRIPTIONS, type SpawnPointStatus } from "./safety.ts";

const listPointStatuses = (world: World, room: Room, analysis: RoomAnalysis): SpawnPointStatus[] =>
  world.areas[room.area].spawnPoints
    .map(convertPointToTile)
    .map(({ column, row }) => analysis.classifyPoint(column, row));

/** Returns, for each room, the status of each spawn point of its area. `SPAWN_STATUS_DESCRIPTIONS` has their texts. */
export const computeSpawnPointStatuses = (world: World, symbols?: GameSymbols): SpawnPointStatus[][] =>
  analyseRooms(world, symbols).map((analysis, index) => listPointStatuses(world, world.rooms[index], analysis));

/** The areas of `pinnedWorld` contain only the spawn points that the author pinned. */
export function assignSpawnMasks(
  pinnedWorld: World,
  analyses: readonly RoomAnalysis[],
  collector: DiagnosticCollector,
): World {
  const areas = pinnedWorld.areas.map((area, index) => {
    const requirements = pinnedWorld.rooms.flatMap(({ area: areaIndex, roster: { enemyTypes } }, room) =>
      areaIndex === index && enemyTypes.length > 0 ? [{ enemyCount: enemyTypes.length, analysis: analyses[room] }] : [],
    );
    return {
      ...area,
      spawnPoints: chooseSpawnPoints(area.spawnPoints.map(convertPointToTile), requirements).map(convertCellsToPoint),
    };
  });
  const world = { ...pinnedWorld, areas };
  const rooms = world.rooms.map((room, index) => {
    const statuses = listPointStatuses(world, room, analyses[index]);
    const safeIndexes = statuses.flatMap((status, pointIndex) => (status === "safe" ? [pointIndex] : []));
    const { enemyTypes, source } = room.roster;
    if (safeIndexes.length < enemyTypes.length) {
      collector.addError(
        createTooFewSpawnPointsDiagnostic(
          source,
          room.name,
          enemyTypes.length,
          safeIndexes.length,
          formatSpawnDiagram(world, room, statuses),
        ),
      );
    }
    return { ...room, spawnMask: safeIndexes.reduce((mask, pointIndex) => mask | (1 << pointIndex), 0) };
  });
  return { ...world, rooms };
}

function formatSpawnDiagram({ areas, layouts }: World, room: Room, statuses: readonly SpawnPointStatus[]): string[] {
  const tiles = areas[room.area].spawnPoints.map(convertPointToTile);
  const markers = [
    ...room.gates.map((gate): [CellRectangle, string] => [gate.cells, "="]),
    ...tiles.map((tile, pointIndex): [CellRectangle, string] => [tile, `${pointIndex + 1}`]),
  ];
  const annotations = tiles.map(
    ({ column, row }, pointIndex) =>
      `${pointIndex + 1} at ${`${column},${row}:`.padEnd(6)} ${SPAWN_STATUS_DESCRIPTIONS[statuses[pointIndex]]}`,
  );
  return formatRoomDiagram(layouts[room.layout].rows, markers).map((line, i) =>
    annotations[i - 1] ? `${line}   ${annotations[i - 1]}` : line,
  );
}
