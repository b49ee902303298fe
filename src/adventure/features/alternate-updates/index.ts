/**
 * Keeps the update of more than four enemies within the time of four. Slots `n` and `n + 4` share one update per frame:
 * they alternate while both hold an enemy.
 */

import { int, ram } from "../../../lang/public.ts";
import { isEnemy } from "../../runtime/enemies.ts";
import { getEnemySlotCount } from "../../runtime/enemy-slots.ts";
import { DEFAULT_MAX_ENEMIES, enemies } from "../../schema/state.ts";
import { countEnemySlots } from "../../tables/actor-slots.ts";
import { defineFeature } from "../../tables/feature.ts";

/** The bit in which the two slots of a pair differ. */
const PAIR_BIT = DEFAULT_MAX_ENEMIES;

/** `game.clock` also advances in frames without an update, so its parity could starve one slot of a pair. */
const alternation = ram({ preferredBit: int(0, PAIR_BIT) });

const holdsEnemy = (slot: number): boolean => slot < getEnemySlotCount() && isEnemy(enemies[slot]);
const isOccupied = (slot: number): boolean => slot < getEnemySlotCount() && enemies[slot].kind !== 0;

/** Returns the preferred slot of the pair `index` if `isEligible` accepts it, and otherwise the other slot. */
function selectSlot(index: number, preferredBit: number, isEligible: (slot: number) => boolean): number {
  const preferredSlot = index | (preferredBit & PAIR_BIT);
  const slot = isEligible(preferredSlot) ? preferredSlot : preferredSlot ^ PAIR_BIT;
  return slot < getEnemySlotCount() ? slot : index;
}

export const alternateUpdates = defineFeature({
  name: "alternate-updates",
  isUsed: (source) => source.game.alternateEnemyUpdates !== false && countEnemySlots(source) > DEFAULT_MAX_ENEMIES,
  state: { alternation },
  hooks: {
    filterUpdateCount: () => DEFAULT_MAX_ENEMIES,
    filterUpdatedSlot: (index) => selectSlot(index, alternation.preferredBit, holdsEnemy),
    filterPolledSlot: (index, phase) => selectSlot(index, phase, isOccupied),
    isUpdatedAlternately: (enemy) => holdsEnemy(enemies.indexOf(enemy) ^ PAIR_BIT),
    onRoomUpdate() {
      alternation.preferredBit = ~alternation.preferredBit & PAIR_BIT;
    },
  },
});
