/** Stairs, which move the hero to another room and set the checkpoint. */

import { playOptionalSound } from "../../../sound/player.ts";
import { game, Screen } from "../../schema/state.ts";
import { getObjectTables } from "../../schema/tables.ts";
import { defineFeature, hasObjectOfKind } from "../../tables/feature.ts";

function takeStairs(checkpoint: number): void {
  game.checkpoint = Math.min(checkpoint, getObjectTables().checkpoints.length - 1);
  game.screen = Screen.MoveToCheckpoint;
  playOptionalSound("stairs");
}

export const stairs = defineFeature({
  name: "stairs",
  isUsed: ({ world }) => hasObjectOfKind(world, "stairs"),
  objectTypes: {
    stairs: {
      createColumns: ({ to, source }, { animationRegistry, addCheckpoint }) => ({
        animation: animationRegistry.addStaticAnimation("stairs", source),
        parameter: addCheckpoint(to),
      }),
      activate: takeStairs,
    },
  },
});
