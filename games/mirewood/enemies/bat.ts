import { defineEnemy, faceHero, playSound, random, step, wait, wear } from "toady2600";
import { isClose } from "./hero-queries.ts";

/** Idles until the hero is close, plays a warning sound, and then moves erratically. */
export const bat = defineEnemy({
  sprite: "bat",
  health: 1,
  damage: 1,
  *behave(self) {
    while (true) {
      wear(self, "bat", "asleep");
      yield* wait(40);
      while (!isClose(self)) yield;
      wear(self, "bat");
      playSound("squeak");
      yield* wait(30);
      for (let frames = 160; frames > 0; frames--) {
        if ((frames & 31) === 0) faceHero(self);
        else if ((frames & 15) === 0) self.facing = random() & 3;
        else step(self, 1);
        yield;
      }
    }
  },
});
