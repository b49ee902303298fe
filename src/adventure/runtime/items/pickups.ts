/** The built-in keys, supplies and upgrades. */

import { defineItem } from "../../schema/definitions.ts";
import { hero, MAX_STAT } from "../../schema/state.ts";
import { heal, raiseMaxHealth, restock } from "../inventory.ts";

export const key = defineItem({ sprite: "key", kind: "upgrade", opensLocks: true });

export const heart = defineItem({ sprite: "heart", kind: "supply", take: () => heal(2) });

export const ammo = defineItem({ sprite: "ammo", kind: "supply", take: () => restock(4) });

export const heartUpgrade = defineItem({
  sprite: "great-heart",
  kind: "upgrade",
  text: "Your heart grows.",
  take: () => raiseMaxHealth(2),
});

export const attackUpgrade = defineItem({
  sprite: "whetstone",
  kind: "upgrade",
  text: "Your blows bite deeper.",
  take() {
    hero.attack = Math.min(hero.attack + 1, MAX_STAT);
  },
});

export const defenceUpgrade = defineItem({
  sprite: "shield",
  kind: "upgrade",
  text: "Blows hurt you less.",
  take() {
    hero.defence = Math.min(hero.defence + 1, MAX_STAT);
  },
});
