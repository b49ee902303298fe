import { defineEnemy, faceHero, playSound, shoot, step, wait, wear } from "toady2600";
import { isClose } from "./hero-queries.ts";
import { waitWhileVulnerable } from "./vulnerability.ts";

const FINAL_PHASE_HEALTH = 6;

/**
 * The Barrow's boss. It pursues the hero in the `eyes` pose, and becomes vulnerable to the lantern only if the hero is
 * not close afterwards.
 */
export const wight = defineEnemy({
  sprite: "wight",
  health: 16,
  damage: 3,
  experience: 40,
  boss: true,
  shot: 3,
  needs: "lantern",
  *behave(self) {
    self.invulnerable = true;
    while (true) {
      wear(self, "wight", "eyes");
      playSound("wail");
      yield* wait(40);
      for (let frames = 100; frames > 0; frames--) {
        // In the final phase, its speed is 1.5 times as high.
        if ((frames & (self.health > FINAL_PHASE_HEALTH ? 1 : 3)) === 0) faceHero(self);
        else step(self, 1);
        yield;
      }
      if (isClose(self)) continue;
      wear(self, "wight");
      yield* wait(40);
      shoot(self);
      yield* waitWhileVulnerable(self, 130);
    }
  },
});
