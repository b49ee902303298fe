import { defineEnemy, shoot, wait, wander, wear } from "toady2600";

export const spitter = defineEnemy({
  sprite: "spitter",
  health: 2,
  damage: 1,
  experience: 2,
  shot: 1,
  *behave(self) {
    while (true) {
      for (let frames = 100; frames > 0; frames--) yield* wander(self);
      wear(self, "spitter", "swell");
      yield* wait(30);
      shoot(self);
      wear(self, "spitter");
      yield;
    }
  },
});
