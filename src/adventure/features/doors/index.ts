/** Doors, which are closed until a condition is true. */
import { defineFeature, hasGateOfKind } from "../../tables/feature.ts";
import { getConditionFlag } from "../../tables/gates.ts";

export const doors = defineFeature({
  name: "doors",
  isUsed: ({ world }) => hasGateOfKind(world, "door"),
  gateTypes: { door: { getOpenFlag: ({ until }) => getConditionFlag(until) } },
});
