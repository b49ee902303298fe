/** Terrain that the hero can walk on. */
import type { FeatureGenerator } from "../game-draft.ts";

const EFFECTS = [
  "damage: 1",
  "speed: 0.25",
  "speed: 0.75",
  "ice: true",
  'current: "north"',
  'current: "east"',
  "pit: true",
];

export const terrain: FeatureGenerator = {
  name: "terrain",
  percentage: 35,
  permittedErrors: ["obstacle-overlap"],
  addFeature(game) {
    for (let count = game.pickInteger(1, 3); count > 0; count--) {
      const room = game.pickRoom();
      if (!room) return;
      const name = game.addEntry(
        "terrain",
        game.createName("ground"),
        `defineTerrain({ ${game.pickElement(EFFECTS)} })`,
      );
      room.addObject(`terrain ${name}`);
    }
  },
};
