import { defineEnemy, Facing, step, wait } from "toady2600";

/** Moves diagonally, reflects at walls and ignores the hero. */
export const wisp = defineEnemy({
  sprite: "wisp",
  health: 3,
  damage: 3,
  experience: 2,
  *behave(self) {
    yield* wait(40);
    // It moves on each axis on alternate frames.
    let nextDirection: Facing = self.facing ^ Facing.Down;
    while (true) {
      const direction = nextDirection;
      nextDirection = self.facing;
      self.facing = direction;
      if (!step(self, 1)) self.facing ^= 1;
      yield;
    }
  },
});
