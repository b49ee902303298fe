import { defineEnemy, Facing, step, wait } from "toady2600";

const RIGHT_TURN = [Facing.Down, Facing.Up, Facing.Left, Facing.Right];

/** Ignores the hero: moves until it reaches a wall, turns clockwise and pauses. */
export const beetle = defineEnemy({
  sprite: "beetle",
  health: 4,
  damage: 3,
  experience: 2,
  *behave(self) {
    while (true) {
      yield* wait(24);
      while (step(self, 1)) yield;
      self.facing = RIGHT_TURN[self.facing];
    }
  },
});
