/** Cracked walls, with the kit's bombs or the author's own blast. */
import type { FeatureGenerator } from "../game-draft.ts";

export const crackedWalls: FeatureGenerator = {
  name: "cracked walls",
  percentage: 20,
  addFeature(game) {
    game.addGate(({ lastRoomBefore }) => {
      const name = game.addSprite(game.pickElement(["bombs", "hammer"]));
      const hammer = `defineItem({ sprite: "hammer", *use() { aim(${game.pickInteger(0, 8)}); arm(1, 16); yield* wait(18); } })`;
      if (name === "bombs") game.addSprite("blast");
      game.placeItem(game.addEntry("items", name, name === "bombs" ? name : hammer), lastRoomBefore);
      return ["cracked", `as ${game.addFlag()}`];
    });
  },
};
