/** For the studio and for tests, which add enemies and objects without compiling the game again. */

import { createSpriteMultiplexer, DEFAULT_ACTOR_SLOTS } from "../display/index.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import type { GameTables } from "../schema/tables.ts";
import { groupActorSlots } from "./actor-slots.ts";

/** Returns `tables` with at least `enemySlotCount` enemy slots, and with the actor slots for them. */
export function addSpareSlots(
  game: GameDefinition,
  tables: GameTables,
  enemySlotCount: number,
  padSpans?: (spans: number[]) => number[],
): GameTables {
  const { enemies, animations, artwork } = tables;
  const slotCount = Math.max(enemies.slotCount, Math.min(enemySlotCount, enemies.maxEnemies));
  const actorSlotCount = Math.max(
    artwork.actorSlotCount,
    DEFAULT_ACTOR_SLOTS,
    slotCount > enemies.slotCount ? slotCount + 2 : 0,
  );
  const slotGroups = groupActorSlots(game, slotCount, actorSlotCount);
  return {
    ...tables,
    enemies: { ...enemies, slotCount },
    animations: {
      ...animations,
      slotGroups,
      arrangeActors: createSpriteMultiplexer(artwork.actors, slotGroups, padSpans),
    },
    artwork: { ...artwork, actorSlotCount },
  };
}
