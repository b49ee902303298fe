/** The `needs` option of an enemy, which only one item can then damage. */
import { playOptionalSound } from "../../../sound/player.ts";
import { type Enemy, weapon } from "../../schema/state.ts";
import { getEnemyTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

function setWeaponItem(item: number): void {
  weapon.item = item;
}

function deflectOtherWeapons(self: Enemy): boolean {
  const { requiredItem } = getEnemyTables().enemyTypes[self.kind];
  if (requiredItem === 0 || requiredItem === weapon.item) return false;
  playOptionalSound("clink");
  return true;
}

export const requiredItems = defineFeature({
  name: "required-items",
  isUsed: ({ game }) => Object.values(game.enemies).some(({ needs }) => needs),
  hooks: { onActionStart: setWeaponItem, interceptWeaponHit: deflectOtherWeapons },
});
