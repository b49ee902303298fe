/** Switches, which make the room's `switch` condition true. */

import { playOptionalSound } from "../../../sound/player.ts";
import { getSavedFlagIndex, SWITCH_FLAG, setFlagBit } from "../../runtime/flags.ts";
import { defineFeature, hasObjectOfKind } from "../../tables/feature.ts";

function activateSwitch(_parameter: number, consumedFlag: number): void {
  setFlagBit(consumedFlag);
  setFlagBit(SWITCH_FLAG);
  playOptionalSound("switch");
}

export const switches = defineFeature({
  name: "switches",
  isUsed: ({ world }) => hasObjectOfKind(world, "switch"),
  objectTypes: {
    switch: {
      createColumns: ({ flag, source }, { animationRegistry }) => ({
        animation: animationRegistry.addStaticAnimation("switch", source),
        consumedFlag: flag === undefined ? SWITCH_FLAG : getSavedFlagIndex(flag),
      }),
      activate: activateSwitch,
      remainsWhenConsumed: true,
    },
  },
});
