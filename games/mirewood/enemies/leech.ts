import { defineEnemy, faceHero, step } from "toady2600";

/** Pursues the hero continuously at 1 pixel per 3 frames, so the player cannot wait for other enemies' patterns. */
export const leech = defineEnemy({
  sprite: "leech",
  health: 3,
  damage: 3,
  experience: 2,
  *behave(self) {
    while (true) {
      faceHero(self);
      yield;
      yield;
      step(self, 1);
      yield;
    }
  },
});
