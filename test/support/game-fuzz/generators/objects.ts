/** NPCs, chests, pots, traps and block puzzles. */
import type { FeatureGenerator, GameDraft } from "../game-draft.ts";

function addKitObject(game: GameDraft, sprite: string, exportName = sprite): string {
  return `object ${game.addEntry("objects", game.addSprite(sprite), exportName)}`;
}

export const objects: FeatureGenerator = {
  name: "objects",
  percentage: 40,
  permittedErrors: ["obstacle-overlap", "unsolvable-puzzle"],
  addFeature(game) {
    if (game.rollPercentage(50)) game.pickRoom()?.addObject(addKitObject(game, "npc"), 'says "Hello."');
    if (game.rollPercentage(40)) {
      const side = game.pickElement(["north", "east", "south", "west"]);
      game.pickRoom()?.addObject(addKitObject(game, "trap", "patrollingTrap"), `facing ${side}`);
    }
    game.addGate(({ lastRoomBefore }) => {
      const room = game.pickRoom(lastRoomBefore);
      if (!room) return undefined;
      const [kind, flag] = [game.pickElement(["chest", "pot", "plate"]), game.addFlag()];
      if (kind === "plate") room.addObject(addKitObject(game, "block", "pushBlock"));
      room.addObject(addKitObject(game, kind, kind === "plate" ? "pressurePlate" : kind), `as ${flag}`);
      return ["door", `until ${flag}`];
    });
  },
};
