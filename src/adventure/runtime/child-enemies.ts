/** Enemies that spawn during play. */
import { DEFAULT_MAX_ENEMIES, type Enemy, enemies } from "../schema/state.ts";
import { initialiseEnemySlot, isEnemy } from "./enemies.ts";
import { getEnemySlotCount } from "./enemy-slots.ts";

/**
 * Returns the last free slot among the first four, which update in every frame, or else the first free one after them.
 * A slot that holds a drop counts as free. Returns the slot count if none is free.
 */
export function findFreeSlot(): number {
  let freeSlot = getEnemySlotCount();
  for (let slot = getEnemySlotCount() - 1; slot >= DEFAULT_MAX_ENEMIES; slot--)
    if (!isEnemy(enemies[slot])) freeSlot = slot;
  for (let slot = 0; slot < Math.min(getEnemySlotCount(), DEFAULT_MAX_ENEMIES); slot++)
    if (!isEnemy(enemies[slot])) freeSlot = slot;
  return freeSlot;
}

/** Spawns an enemy of `typeIndex` at the position of `self`, if a slot is free. */
export function spawnChildEnemy(self: Enemy, typeIndex: number): void {
  const freeSlot = findFreeSlot();
  if (freeSlot >= getEnemySlotCount() || typeIndex === 0) return;
  enemies[freeSlot].x = self.x;
  enemies[freeSlot].y = self.y;
  enemies[freeSlot].facing = self.facing ^ 1;
  initialiseEnemySlot(enemies[freeSlot], typeIndex);
}
