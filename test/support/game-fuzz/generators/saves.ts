/** Saves, or else no pause screen at all. */
import type { FeatureGenerator } from "../game-draft.ts";

export const saves: FeatureGenerator = {
  name: "saves",
  percentage: 45,
  addFeature(game) {
    if (game.rollPercentage(40) && !game.listEntryNames("hero").includes("secondaryAction"))
      game.options.pause = "false";
    else game.options.saves = `{ name: "fuzz", saveKey: ${game.rollPercentage(25) ? "undefined" : "false"} }`;
  },
};
