/** The hero's initial attack and defence. A restored save adds its upgrades to them. */
import { hero } from "../../schema/state.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";

const getInitialStats = defineTables("hero-stats", ({ game }) => ({
  attack: game.hero?.attack ?? 0,
  defence: game.hero?.defence ?? 0,
}));

function setInitialStats(): void {
  hero.attack = getInitialStats().attack;
  hero.defence = getInitialStats().defence;
}

export const heroStats = defineFeature({
  name: "hero-stats",
  isUsed: ({ game }) => !!(game.hero?.attack || game.hero?.defence),
  tables: getInitialStats,
  hooks: { onRestoreBegin: setInitialStats },
});
