/** Equipment with no `use`: for terrain, for dark rooms, and for the conditions of scripts. */
import type { FeatureGenerator } from "../game-draft.ts";

export const equipment: FeatureGenerator = {
  name: "equipment",
  percentage: 30,
  addFeature(game) {
    const name = game.addSprite(game.createName("charm"));
    const lightsRooms = game.rollPercentage(40);
    game.addEntry("items", name, `defineItem({ sprite: "${name}", lightsRooms: ${lightsRooms} })`);
    game.placeItem(name, 0);
    game.conditions.push(() => `has("${name}")`);
    if (lightsRooms) game.pickElement(game.rooms).lines.push("dark");
    if (game.rollPercentage(60)) game.addGate(() => ["terrain", `needs ${name}`]);
  },
};
