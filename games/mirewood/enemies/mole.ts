import { defineEnemy, faceHero, step, wait, wear } from "toady2600";

/** Pursues the hero while invulnerable in the `mound` pose, and then is stationary and vulnerable for 80 frames. */
export const mole = defineEnemy({
  sprite: "mole",
  health: 3,
  damage: 2,
  experience: 2,
  *behave(self) {
    while (true) {
      yield* wait(80);
      wear(self, "mole", "mound");
      self.invulnerable = true;
      for (let frames = 120; frames > 0; frames--) {
        if (frames & 1) step(self, 1);
        else faceHero(self);
        yield;
      }
      wear(self, "mole");
      self.invulnerable = false;
    }
  },
});
