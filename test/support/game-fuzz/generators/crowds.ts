/** `maxEnemies`, and a room with that many enemies. */
import type { FeatureGenerator } from "../game-draft.ts";

export const crowds: FeatureGenerator = {
  name: "crowds",
  percentage: 25,
  permittedErrors: ["too-few-spawn-points"],
  addFeature(game) {
    const maxEnemies = game.pickInteger(5, 8);
    game.options.maxEnemies = `${maxEnemies}`;
    if (maxEnemies === 5 && game.rollPercentage(50)) game.options.alternateEnemyUpdates = "false";
    const enemies = game.rooms.findLast((room) => room.enemies.length > 0)?.enemies;
    while (enemies && enemies.length < maxEnemies) enemies.push(game.pickElement(enemies));
  },
};
