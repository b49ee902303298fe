import { defineEnemy, faceHero, step, wait } from "toady2600";

/** Alternates between a 30-frame pause and a 12-frame move towards the hero. */
export const tadpole = defineEnemy({
  sprite: "tadpole",
  health: 1,
  damage: 1,
  experience: 0,
  *behave(self) {
    while (true) {
      yield* wait(30);
      faceHero(self);
      yield;
      for (let frames = 12; frames > 0 && step(self, 1); frames--) yield;
    }
  },
});
