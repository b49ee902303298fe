/** The `shot` option of an enemy: one projectile that all enemies share, aimed in 8 directions. */
import { projectile, room } from "../../schema/state.ts";
import { getEnemyTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";
import { assumeField } from "../../tables/scenarios.ts";
import { resetShot, shoot, updateShot } from "./shot.ts";

export const shots = defineFeature({
  name: "shots",
  isUsed: ({ game }) => Object.values(game.enemies).some(({ shot }) => shot),
  hooks: { onRoomEnter: resetShot, onRoomUpdate: updateShot },
  timing: {
    // `shoot` tests the same column of the enemy's type.
    writers: [shoot],
    listAssumptions: ({ slotTypes }) =>
      slotTypes.flat().some((typeIndex) => getEnemyTables().enemyTypes[typeIndex].projectileDamage !== 0)
        ? []
        : [assumeField(projectile, "damage", 0), assumeField(room, "shooter", 0)],
  },
});
