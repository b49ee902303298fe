import { defineEnemy, faceHero, playSound, step, wait, wear } from "toady2600";
import { isClose } from "./hero-queries.ts";

/**
 * Resembles a heart pickup, without the animation. Once the hero is close, it shows the `bite` pose and pursues the
 * hero.
 */
export const mimic = defineEnemy({
  sprite: "mimic",
  health: 7,
  damage: 3,
  experience: 4,
  *behave(self) {
    while (!isClose(self)) yield;
    wear(self, "mimic", "bite");
    playSound("squeak");
    while (true) {
      yield* wait(30);
      faceHero(self);
      for (let frames = 30; frames > 0; frames--) {
        yield;
        step(self, 1);
      }
    }
  },
});
