/** Counts the enemy and actor slots that a game can fill. It has no RAM and no code for any others. */
import { DEFAULT_ACTOR_SLOTS, type SlotGroups } from "../display/index.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import { listRoomSpawns } from "../schema/script-spawns.ts";
import { DEFAULT_MAX_ENEMIES } from "../schema/state.ts";
import type { Room } from "../world/index.ts";
import type { GameSource } from "./feature.ts";

export const getMaxEnemies = ({ maxEnemies = DEFAULT_MAX_ENEMIES }: GameDefinition): number => maxEnemies;

/** Returns whether the enemy `name`, or one that it leaves, spawns an enemy in a second slot. */
function canMultiply({ enemies }: GameDefinition, name: string): boolean {
  const names = new Set([name]);
  for (const member of names) {
    const { summons, leaves = [] } = enemies[member] ?? {};
    if (summons || leaves.length > 1) return true;
    if (leaves.length > 0) names.add(leaves[0]);
  }
  return false;
}

/** Returns the number of slots, from slot 0, that the enemies of `room` can occupy. */
export const countRoomEnemySlots = (game: GameDefinition, { name: roomName, roster: { enemyTypes } }: Room): number =>
  enemyTypes.some((name) => canMultiply(game, name)) || listRoomSpawns(roomName).length > 0
    ? getMaxEnemies(game)
    : enemyTypes.length;

export const countEnemySlots = ({ game, world }: GameSource): number =>
  Math.max(1, ...world.rooms.map((room) => countRoomEnemySlots(game, room)));

/**
 * Enemies use the actor slots from the first, and room objects from the last. `objectCounts` is indexed by room. A
 * weapon's sprite uses the slot before the last, which must be no enemy's.
 */
export function countActorSlots(
  source: GameSource,
  objectCounts: readonly number[],
  hasWeaponSprites: boolean,
): number {
  const { game, world } = source;
  return Math.max(
    countEnemySlots(source) + (hasWeaponSprites ? 2 : 0),
    ...world.rooms.map((room, index) => countRoomEnemySlots(game, room) + objectCounts[index]),
  );
}

/**
 * Sorting more than the default number of actors would overrun vertical blank. Beyond that number, the two enemies that
 * share an update therefore share a group too, starting from the last pair.
 */
export function groupActorSlots(game: GameDefinition, enemySlotCount: number, actorSlotCount: number): SlotGroups {
  const availablePairCount = game.alternateEnemyUpdates === false ? 0 : enemySlotCount - DEFAULT_MAX_ENEMIES;
  const pairCount = Math.min(availablePairCount, actorSlotCount - DEFAULT_ACTOR_SLOTS);
  const isUpperSlot = (slot: number): boolean => slot < enemySlotCount && slot >= enemySlotCount - pairCount;
  return Array.from({ length: actorSlotCount }, (_, slot) => slot)
    .filter((slot) => !isUpperSlot(slot))
    .map((slot) => (isUpperSlot(slot + DEFAULT_MAX_ENEMIES) ? [slot, slot + DEFAULT_MAX_ENEMIES] : [slot]));
}
