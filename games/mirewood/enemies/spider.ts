import { defineEnemy, Facing, hero, playSound, step, wait } from "toady2600";

/**
 * Moves to the top of the room, then horizontally until it is above the hero, and charges down after a warning sound.
 */
export const spider = defineEnemy({
  sprite: "spider",
  health: 7,
  damage: 3,
  experience: 3,
  *behave(self) {
    while (true) {
      yield* wait(36);
      self.facing = Facing.Up;
      while (step(self, 1)) yield;
      while (self.x !== hero.x) {
        self.facing = hero.x < self.x ? Facing.Left : Facing.Right;
        yield;
        step(self, 1);
      }
      playSound("hiss");
      yield* wait(36);
      self.facing = Facing.Down;
      while (step(self, 3)) yield;
    }
  },
});
