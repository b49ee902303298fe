/** More sprite frames than one bank holds. */
import type { FeatureGenerator } from "../game-draft.ts";

export const spriteBanks: FeatureGenerator = {
  name: "sprite banks",
  percentage: 4,
  addFeature(game) {
    for (const room of game.rooms) {
      while (room.canAddObject) {
        const sprite = game.addSprite(game.createName("statue"), { rowCount: 32, frameCount: 4 });
        room.addObject("sign", `says "Stone" sprite ${sprite}`);
      }
    }
  },
};
