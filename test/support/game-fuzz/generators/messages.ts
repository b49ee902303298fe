/** Signs, and `say` in scripts. */
import type { FeatureGenerator } from "../game-draft.ts";

export const messages: FeatureGenerator = {
  name: "messages",
  percentage: 30,
  permittedErrors: ["endless-message"],
  addFeature(game) {
    game.pickRoom()?.addObject(game.addSprite("sign"), 'says "Keep to the path"');
    game.roomActions.push(() => `say("${game.addEntry("texts", game.createName("text"), '"A noise"')}"); yield;`);
  },
};
