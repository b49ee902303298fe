import { defineEnemy, step, wait } from "toady2600";

/** Moves only horizontally, between walls, so it can be attacked safely from above or below. */
export const crab = defineEnemy({
  sprite: "crab",
  health: 3,
  damage: 3,
  experience: 2,
  *behave(self) {
    while (true) {
      self.facing = (self.facing ^ 1) & 1;
      yield* wait(40);
      while (step(self, 1)) yield;
    }
  },
});
