/** The enemies that the `leaves` option spawns on defeat. */

import { spawnChildEnemy } from "../../runtime/child-enemies.ts";
import { initialiseEnemySlot } from "../../runtime/enemies.ts";
import type { Enemy } from "../../schema/state.ts";
import { getEnemyTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

function spawnSuccessors(enemy: Enemy): boolean {
  const enemyType = getEnemyTables().enemyTypes[enemy.kind];
  if (enemyType.successorType === 0) return false;
  spawnChildEnemy(enemy, enemyType.secondSuccessorType);
  initialiseEnemySlot(enemy, enemyType.successorType);
  return true;
}

export const successors = defineFeature({
  name: "successors",
  isUsed: ({ game }) => Object.values(game.enemies).some(({ leaves }) => leaves?.length),
  hooks: { interceptEnemyDefeat: spawnSuccessors },
});
