/** Locked doors, and keys under any name. */
import type { FeatureGenerator } from "../game-draft.ts";

export const locks: FeatureGenerator = {
  name: "locks",
  percentage: 35,
  addFeature(game) {
    const name = game.addSprite(game.pickElement(["key", "token"]));
    game.addEntry("items", name, name === "key" ? "key" : `defineItem({ sprite: "${name}", opensLocks: true })`);
    for (let count = game.pickInteger(1, 2); count > 0; count--) {
      game.addGate(({ lastRoomBefore }) => {
        game.placeItem(name, lastRoomBefore);
        return ["locked", `as ${game.addFlag()}`];
      });
    }
  },
};
