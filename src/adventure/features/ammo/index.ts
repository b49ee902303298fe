/** Ammunition. It is refilled when the hero revives, so that exhausting it cannot cause a softlock. */
import { restock } from "../../runtime/inventory.ts";
import { MAX_AMMO } from "../../schema/state.ts";
import { defineFeature } from "../../tables/feature.ts";

export const ammunition = defineFeature({
  name: "ammo",
  isUsed: ({ game: { items = {} } }) => Object.values(items).some(({ ammo }) => ammo),
  hooks: { onHeroRevive: () => restock(MAX_AMMO) },
});
