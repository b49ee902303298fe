/** Up to four projectiles at once, at fractional speeds and 16 angles. */
import { FIRE_EFFECT } from "../../schema/feature.ts";
import { defineFeature } from "../../tables/feature.ts";
import { assumeField } from "../../tables/scenarios.ts";
import { projectileTypes } from "./definition.ts";
import {
  HEADING,
  launchProjectile,
  projectileSlots,
  projectiles,
  resetProjectiles,
  updateProjectiles,
} from "./flight.ts";
import { getProjectileTables } from "./tables.ts";

export const multipleProjectiles = defineFeature({
  name: "projectiles",
  isUsed: () => projectileTypes.resources.length > 0,
  state: { projectiles, projectileSlots },
  tables: getProjectileTables,
  resizeState: () => void Object.assign(HEADING, { hi: getProjectileTables().velocities.length - 1 }),
  hooks: { onRoomEnter: resetProjectiles, onRoomUpdate: updateProjectiles },
  proof: { callModels: new Map([[launchProjectile, (_, context) => void context.recordEffect(FIRE_EFFECT)]]) },
  timing: {
    listAssumptions: ({ canHaveEffect }) =>
      canHaveEffect(FIRE_EFFECT) ? [] : [assumeField(projectileSlots, "mask", 0)],
  },
});
