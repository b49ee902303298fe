/** Drops, supplies, upgrades and levels. */
import type { FeatureGenerator } from "../game-draft.ts";

export const supplies: FeatureGenerator = {
  name: "supplies",
  percentage: 35,
  addFeature(game) {
    game.addEntry("items", game.addSprite("heart"), "heart");
    for (let count = game.pickInteger(0, 8); count > 0; count--) game.addElement("drops", "heart");
    if (game.rollPercentage(30)) game.pickRoom()?.addObject("item heart");
    if (game.rollPercentage(40)) game.options.levels = "[1, 2, 5]";
    if (!game.rollPercentage(40)) return;
    const [source, sprite] = game.pickElement([
      ["heartUpgrade", "great-heart"],
      ["attackUpgrade", "whetstone"],
      ["defenceUpgrade", "shield"],
    ]);
    game.placeItem(game.addEntry("items", game.addSprite(sprite), source));
  },
};
