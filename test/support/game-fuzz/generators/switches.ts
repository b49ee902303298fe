/** Doors that a switch opens. */
import type { FeatureGenerator } from "../game-draft.ts";

export const switches: FeatureGenerator = {
  name: "switches",
  percentage: 25,
  addFeature(game) {
    game.addGate(({ room, position, lastRoomBefore }) => {
      const switchRoom = game.pickRoom(lastRoomBefore);
      if (!switchRoom) return undefined;
      const flag = game.addFlag();
      switchRoom.addObject(game.addSprite("switch"), `as ${flag}`);
      const isInterior = position.includes(",") && switchRoom === room;
      return ["door", `until ${isInterior && game.rollPercentage(50) ? "switch" : flag}`];
    });
  },
};
