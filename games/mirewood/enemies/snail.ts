import { defineEnemy, wait, wander, wear } from "toady2600";

/** Becomes invulnerable for 90 frames after each hit. */
export const snail = defineEnemy({
  sprite: "snail",
  health: 3,
  damage: 1,
  experience: 2,
  *behave(self) {
    while (true) {
      const health = self.health;
      while (self.health === health) yield* wander(self);
      wear(self, "snail", "shell");
      self.invulnerable = true;
      yield* wait(90);
      self.invulnerable = false;
      wear(self, "snail");
      yield;
    }
  },
});
