/** Cracked walls, which a blast opens. */

import { getSavedFlagIndex } from "../../runtime/flags.ts";
import { BLAST_RADIUS, overlapsShape } from "../../runtime/gates.ts";
import { weapon } from "../../schema/state.ts";
import { defineFeature, hasGateOfKind } from "../../tables/feature.ts";

const isInBlast = (shape: number): boolean =>
  weapon.power !== 0 &&
  weapon.hitRadius >= BLAST_RADIUS &&
  overlapsShape(shape, (weapon.x - 8) & 0xff, (weapon.y - 8) & 0xff, 23, 23);

export const crackedWalls = defineFeature({
  name: "cracked-walls",
  isUsed: ({ world }) => hasGateOfKind(world, "cracked"),
  gateTypes: { cracked: { getOpenFlag: ({ flag }) => getSavedFlagIndex(flag), shouldOpen: isInBlast } },
});
