/** A primary action that is unavailable until the hero owns an item with `isSword`. */
import { ownsAnyItem } from "../../runtime/inventory.ts";
import { isSwordCollectable } from "../../schema/item-traits.ts";
import { getHeroTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

export const collectableSword = defineFeature({
  name: "collectable-sword",
  isUsed: ({ game }) => isSwordCollectable(game),
  hooks: { interceptPrimaryAction: () => !ownsAnyItem(getHeroTables().swordFlags) },
});
