import { defineEnemy, shoot, wait, wear } from "toady2600";

/** Stationary. It is vulnerable only in the `awake` pose, during which it fires. */
export const gargoyle = defineEnemy({
  sprite: "gargoyle",
  health: 10,
  damage: 4,
  experience: 5,
  shot: 5,
  *behave(self) {
    while (true) {
      self.invulnerable = true;
      wear(self, "gargoyle");
      yield* wait(90);
      self.invulnerable = false;
      wear(self, "gargoyle", "awake");
      for (let frames = 80; frames > 0; frames--) {
        if (frames === 40) shoot(self);
        yield;
      }
    }
  },
});
