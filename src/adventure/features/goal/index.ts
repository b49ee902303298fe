/** The goal, which ends the game. */

import { playOptionalSound, startTune } from "../../../sound/player.ts";
import { showText } from "../../runtime/screens/text.ts";
import { game } from "../../schema/state.ts";
import { getMusicTables, getScreenTables } from "../../schema/tables.ts";
import { defineFeature, hasObjectOfKind } from "../../tables/feature.ts";

function winGame(): void {
  game.won = true;
  startTune(getMusicTables().victoryTune);
  playOptionalSound("win");
  showText(getScreenTables().endingText);
}

export const goal = defineFeature({
  name: "goal",
  isUsed: ({ world }) => hasObjectOfKind(world, "goal"),
  objectTypes: {
    goal: {
      createColumns: ({ sprite = "goal", source }, { animationRegistry }) => ({
        animation: animationRegistry.addStaticAnimation(sprite, source),
      }),
      activate: winGame,
    },
  },
});
