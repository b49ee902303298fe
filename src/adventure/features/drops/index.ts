/** Supplies that defeated enemies leave in their slots. */

import { playOptionalSound } from "../../../sound/player.ts";
import { initialiseEnemySlot, isEnemy } from "../../runtime/enemies.ts";
import { grantItem } from "../../runtime/inventory.ts";
import { random } from "../../runtime/random.ts";
import type { Enemy } from "../../schema/state.ts";
import { getEnemyTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

function collectDrop(slot: Enemy): boolean {
  if (isEnemy(slot)) return false;
  grantItem(getEnemyTables().supplies[slot.kind]);
  initialiseEnemySlot(slot, 0);
  playOptionalSound("pickup");
  return true;
}

export const drops = defineFeature({
  name: "drops",
  isUsed: ({ game }) => !!game.drops?.length,
  hooks: { filterDropType: () => getEnemyTables().drops[random() & 7], interceptEnemyContact: collectDrop },
});
