/** The adventure engine's interface to the toolchain, the native runner and the testing API. */

import { setStateLength } from "../lang/index.ts";
import { type GraphicsData, SPRITE_BANK_INDEX, setActorSlotCount } from "./display/index.ts";
import { FEATURES } from "./features/index.ts";
import type { WorldStatistics } from "./report.ts";
import { isFeatureUsed } from "./runtime/features.ts";
import { frameBases } from "./runtime/sprite-banks.ts";
import { defineGame, type GameDefinition } from "./schema/definitions.ts";
import { isSwordCollectable, listItems, listItemsWithTrait } from "./schema/item-traits.ts";
import { getObjectTraits } from "./schema/object-definition.ts";
import { enemies, FIRST_SAVED_CELL, flags, INDEX_TYPES, RoomEvent } from "./schema/state.ts";
import { bindTables, type GameTables, getEnemyTables, getWorld } from "./schema/tables.ts";
import { getSpawnClosure } from "./tables/enemy-types.ts";
import type { FrameGroups, SpriteBankAssignment } from "./tables/frame-groups.ts";
import { createGameTables } from "./tables/index.ts";
import { createPreviewTables } from "./tables/preview-padding.ts";
import type { GameSymbols, World } from "./world/index.ts";

export { bindTvStandard } from "../sound/tempo.ts";
export { arenas, listFeatureCallModels, listScriptStarters, scriptApi, storyApi } from "./effects/script-roots.ts";
export { state } from "./features/index.ts";
export { onBlankFrame, onOverscan, onVerticalBlank } from "./runtime/frame.ts";
export { copyScriptResources, resetScriptResources } from "./schema/script-resources.ts";
export { Facing, Screen } from "./schema/state.ts";
export { applySpriteBanks, createFrameGroups } from "./tables/frame-groups.ts";
export { createPoseProbes } from "./tables/pose-probes.ts";
export { listScenarios, listScenarioWriters } from "./tables/scenarios.ts";

export interface BoundGame {
  readonly tables: GameTables;
  readonly artwork: GraphicsData;
  /** Whether the cartridge needs the SaveKey driver. */
  readonly saveKey: boolean;
  /** The arguments of `applySpriteBanks`, if the sprites need several banks. */
  readonly spriteLayout?: readonly [FrameGroups, SpriteBankAssignment];
}

/** Returns the names that the room files of `game` may use, with the properties that the winnability proof needs. */
export function getGameSymbols(game: GameDefinition): GameSymbols {
  const { enemies, scripts = {}, startsWith = [] } = defineGame(game);
  const listRequiredItems = (name: string): string[] => {
    const spawnClosure = new Set([name]);
    for (const member of spawnClosure) {
      const { leaves = [], summons = member } = enemies[member] ?? {};
      for (const childName of [...leaves, summons]) spawnClosure.add(childName);
    }
    return [
      ...new Set(
        [...spawnClosure].flatMap(
          (member) =>
            enemies[member]?.needs ?? (isSwordCollectable(game) ? listItemsWithTrait(game, "isSword")[0] : []),
        ),
      ),
    ];
  };
  return {
    enemies: Object.fromEntries(
      Object.entries(enemies).map(([name, { sprite }]) => [name, { sprite, needs: listRequiredItems(name) }]),
    ),
    items: Object.fromEntries(
      listItems(game).map(([name, { kind, opensLocks }]) => [name, { isPersistent: kind !== "supply", opensLocks }]),
    ),
    scripts: Object.keys(scripts),
    objects: getObjectTraits(game.objects),
    terrain: game.terrain ?? {},
    initialItems: startsWith,
    hasCode: true,
  };
}

/**
 * Generates and binds the tables of `game`. Must be called before anything is compiled or run. `paddingSentinel`
 * selects the padded tables of a preview.
 */
export function bindGameTables(game: GameDefinition, world: World, paddingSentinel?: number): BoundGame {
  const tables =
    paddingSentinel === undefined
      ? createGameTables(game, world, FEATURES)
      : createPreviewTables(game, world, FEATURES, paddingSentinel);
  return bindGame(tables);
}

/** Replaces the bound tables, and narrows the index types to their lengths. */
export function bindGame(tables: GameTables): BoundGame {
  bindTables(tables);
  Object.assign(SPRITE_BANK_INDEX, { hi: (tables.animations.banks?.bankCount ?? 1) - 1 });
  const rowCounts: Record<keyof typeof INDEX_TYPES, number> = {
    room: tables.rooms.rooms.length,
    area: tables.rooms.areas.length,
    checkpoint: tables.objects.checkpoints.length,
    text: tables.screens.texts.length,
    kind: tables.enemies.enemyTypes.length,
    animation: tables.animations.animations.length,
    event: RoomEvent.Contact + tables.enemies.maxEnemies,
    item: tables.items.equipment.length,
    terrainIndex: tables.gates.terrainBounds.length,
  };
  for (const [name, rowCount] of Object.entries(rowCounts)) {
    Object.assign(INDEX_TYPES[name as keyof typeof INDEX_TYPES], { hi: rowCount - 1 });
  }
  for (const entries of [enemies, frameBases.slots]) setStateLength(entries, tables.enemies.maxEnemies);
  setActorSlotCount(tables.artwork.actorSlotCount);
  setStateLength(flags.cells, FIRST_SAVED_CELL + Math.ceil(((tables.world.flags.at(-1)?.id ?? -1) + 1) / 8));
  for (const feature of FEATURES) if (isFeatureUsed(feature.name)) feature.resizeState?.();
  return { tables, artwork: tables.artwork, saveKey: isFeatureUsed("save-key") };
}

/** Counts only the enemy types that can spawn. Every area except the start area counts as a dungeon. */
export function computeWorldStatistics(): WorldStatistics {
  // Reads the world instead of the room tables, which have padding rows in a preview.
  const { rooms, layouts, areas } = getWorld();
  const { enemyTypes, getTypeIndex } = getEnemyTables();
  const rosterTypes = new Set(rooms.flatMap(({ roster }) => roster.enemyTypes.map((name) => getTypeIndex(name))));
  const reachableTypes = getSpawnClosure(enemyTypes, [...rosterTypes]).map((typeIndex) => enemyTypes[typeIndex]);
  return {
    rooms: rooms.length,
    layouts: layouts.length,
    dungeons: areas.length - 1,
    enemyKinds: reachableTypes.length,
    behaviours: new Set(reachableTypes.map(({ behave }) => behave)).size,
    bosses: [...rosterTypes].filter((typeIndex) => enemyTypes[typeIndex].boss).length,
  };
}
