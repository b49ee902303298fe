import { defineEnemy, summon, wait, wander } from "toady2600";
import { slime } from "./slime.ts";

/** Spawns one slime after 290 frames, and two on defeat. */
export const bigSlime = defineEnemy({
  ...slime,
  sprite: "big-slime",
  health: 2,
  summons: "slime",
  leaves: ["slime", "slime"],
  *behave(self) {
    for (let frames = 250; frames > 0; frames--) yield* wander(self);
    yield* wait(40);
    summon(self);
    while (true) yield* wander(self);
  },
});
