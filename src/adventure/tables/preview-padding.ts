/**
 * Pads each table that is generated from room files to a fixed size, so that a studio preview's compiled code does not
 * change when those files do. Every number in the padding rows is `sentinel`, which makes the build store only one such
 * row.
 */

import { createSpawner } from "../runtime/spawn.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import { DEFAULT_MAX_ENEMIES } from "../schema/state.ts";
import type { GameTables } from "../schema/tables.ts";
import { LIMITS, type World } from "../world/index.ts";
import type { Feature } from "./feature.ts";
import { createGameTables } from "./index.ts";
import { createLayoutUnpacker } from "./layouts.ts";
import { addSpareSlots } from "./spare-slots.ts";
import { createTablePadders, MAX_BYTE_INDEXED_ROWS, padOnlyPage } from "./table-padders.ts";

export function createPreviewTables(
  game: GameDefinition,
  world: World,
  features: readonly Feature[],
  sentinel: number,
): GameTables {
  // The studio attaches no SaveKey, and omitting its driver frees more ROM than the unspecialised code adds.
  const tables = createGameTables({ ...game, saves: game.saves && { ...game.saves, saveKey: false } }, world, features);
  const { rooms, objects, gates, screens, animations, scripts } = tables;
  // Padding assumes one-byte room indexes.
  if (rooms.rooms.length > MAX_BYTE_INDEXED_ROWS) return tables;
  const padders = createTablePadders(rooms.rooms.length, sentinel);
  const { padTable, padIndexedTable, padSearchedTable } = padders;
  const tablesByName = new Map(tables.usedFeatures.tablesByName);
  for (const { tables: accessor } of features) {
    const featureTables = accessor && tablesByName.get(accessor.featureName);
    if (featureTables && accessor.padTables)
      tablesByName.set(accessor.featureName, accessor.padTables(featureTables, padders));
  }
  const paddedRooms = padIndexedTable(rooms.rooms);
  const paddedTables: GameTables = {
    ...tables,
    usedFeatures: { ...tables.usedFeatures, tablesByName },
    rooms: {
      ...rooms,
      rooms: paddedRooms,
      rosters: padOnlyPage(rooms.rosters, (page) => ({
        rosterIndexes: padIndexedTable(page.rosterIndexes),
        rosters: padIndexedTable(page.rosters),
        slotRanges: padTable(page.slotRanges),
        enemyTypes: padIndexedTable(page.enemyTypes),
      })),
      areas: padSearchedTable(rooms.areas, 1),
      nonGridExits: padOnlyPage(rooms.nonGridExits, ({ entries }) => ({ entries: padSearchedTable(entries, 8) })),
      unpackLayout: createLayoutUnpacker(rooms.layouts, padTable),
      positionEnemies: createSpawner(padTable(world.areas.flatMap(({ spawnPoints }) => spawnPoints))),
    },
    objects: {
      ...objects,
      objects: padOnlyPage(objects.objects, (page) => ({
        entries: padIndexedTable(page.entries),
        roomOffsets: padTable(page.roomOffsets, paddedRooms.length + 1),
        archetypes: padIndexedTable(page.archetypes),
      })),
      checkpoints: padIndexedTable(objects.checkpoints),
    },
    gates: {
      ...gates,
      gates: padOnlyPage(gates.gates, (page) => ({
        entries: padIndexedTable(page.entries),
        roomOffsets: padTable(page.roomOffsets, paddedRooms.length + 1),
      })),
      shapes: padIndexedTable(gates.shapes),
      terrainBounds: padIndexedTable(gates.terrainBounds),
      terrain: padSearchedTable(gates.terrain, 8),
      maxTerrainCount: LIMITS.gatesInRoom,
      maxGateCount: LIMITS.gatesInRoom,
    },
    screens: { ...screens, texts: padIndexedTable(screens.texts) },
    animations: {
      ...animations,
      animations: padIndexedTable(animations.animations),
      hero: { ...animations.hero, firstFrames: padTable(animations.hero.firstFrames) },
      lastFrame: MAX_BYTE_INDEXED_ROWS - 1,
    },
    scripts: {
      ...scripts,
      scriptAssignments: padOnlyPage(scripts.scriptAssignments, ({ entries }) => ({
        entries: padSearchedTable(entries, 4),
      })),
    },
  };
  return addSpareSlots(game, paddedTables, DEFAULT_MAX_ENEMIES, (spans) => padTable(spans, MAX_BYTE_INDEXED_ROWS));
}
