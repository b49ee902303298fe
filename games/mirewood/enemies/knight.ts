import { defineEnemy, faceHero, step } from "toady2600";
import { isFacingOppositeHero } from "./hero-queries.ts";

/** Invulnerable from the front, but turns only once per 110 frames. */
export const knight = defineEnemy({
  sprite: "knight",
  health: 13,
  damage: 5,
  experience: 6,
  *behave(self) {
    while (true) {
      faceHero(self);
      for (let frames = 110; frames > 0; frames--) {
        yield;
        if (frames & 1) self.invulnerable = isFacingOppositeHero(self);
        else if (frames > 40) step(self, 1);
      }
    }
  },
});
