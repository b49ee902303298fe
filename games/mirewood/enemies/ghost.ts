import { defineEnemy, faceHero, step } from "toady2600";
import { isFacingOppositeHero } from "./hero-queries.ts";

/** Pursues the hero only while the hero does not face it. Only the lantern damages it. */
export const ghost = defineEnemy({
  sprite: "ghost",
  health: 7,
  damage: 4,
  experience: 4,
  needs: "lantern",
  *behave(self) {
    while (true) {
      faceHero(self);
      yield;
      if (!isFacingOppositeHero(self)) step(self, 1);
      yield;
    }
  },
});
