import { defineEnemy, shoot, step, towardsHero, wait, wear } from "toady2600";

/**
 * Alternates between retreating from the hero and firing. It can be hit when a wall blocks its retreat, or with the
 * bow.
 */
export const imp = defineEnemy({
  sprite: "imp",
  health: 7,
  damage: 4,
  experience: 4,
  shot: 4,
  *behave(self) {
    while (true) {
      self.facing = towardsHero(self) ^ 1;
      for (let frames = 90; frames > 0; frames--) {
        yield;
        if (frames > 60) step(self, 1);
      }
      wear(self, "imp", "lift");
      yield* wait(36);
      shoot(self);
      wear(self, "imp");
    }
  },
});
