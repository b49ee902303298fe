/** Equipment: permanent items, of which one is selected and shown in the HUD. */
import { setFlagBit } from "../../runtime/flags.ts";
import { showSelectedItem } from "../../runtime/inventory.ts";
import { listItems } from "../../schema/item-traits.ts";
import { hero } from "../../schema/state.ts";
import { getItemTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

function equipItem(item: number): void {
  if (item >= getItemTables().equipment.length) return;
  setFlagBit(getItemTables().equipment[item].ownershipFlag);
  if (hero.item === 0 || getItemTables().equipment[item].usable) hero.item = item;
}

export const equipment = defineFeature({
  name: "equipment",
  isUsed: ({ game }) => listItems(game).some(([, { kind }]) => kind === "equipment"),
  hooks: { onItemGrant: equipItem, onObjectsDraw: showSelectedItem },
});
