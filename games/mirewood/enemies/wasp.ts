import { defineEnemy, faceHero, playSound, step, wait, wander } from "toady2600";
import { isClose } from "./hero-queries.ts";

/** When the hero is close, pauses with a warning sound, then charges for 14 frames and reverses for 14. */
export const wasp = defineEnemy({
  sprite: "wasp",
  health: 10,
  damage: 4,
  experience: 3,
  *behave(self) {
    while (true) {
      while (!isClose(self)) yield* wander(self);
      yield;
      faceHero(self);
      playSound("buzz");
      yield* wait(28);
      for (let frames = 28; frames > 0; frames--) {
        if (frames === 14) self.facing ^= 1;
        step(self, 2);
        yield;
      }
    }
  },
});
