/** Bosses, which keep moving and dealing damage after a hit. */

import { getEnemyTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

export const bosses = defineFeature({
  name: "bosses",
  isUsed: ({ game }) => Object.values(game.enemies).some(({ boss }) => boss),
  hooks: { isStunImmune: (enemy) => getEnemyTables().enemyTypes[enemy.kind].boss },
});
