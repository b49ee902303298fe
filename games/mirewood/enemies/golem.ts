import { defineEnemy, faceHero, hurtHero, playSound, shoot, step, wait, wear } from "toady2600";
import { isClose } from "./hero-queries.ts";
import { waitWhileVulnerable } from "./vulnerability.ts";

const HEALTH = 32;

/** The Belfry's boss. Its jump damages the hero if close on landing; otherwise it becomes vulnerable to the horn. */
export const golem = defineEnemy({
  sprite: "golem",
  health: HEALTH,
  damage: 5,
  experience: 60,
  boss: true,
  shot: 4,
  needs: "horn",
  *behave(self) {
    self.invulnerable = true;
    while (true) {
      for (let frames = 100; frames > 0; frames--) {
        if (frames & 1) step(self, 1);
        else faceHero(self);
        yield;
      }
      wear(self, "golem", "leap");
      yield* wait(60);
      wear(self, "golem");
      playSound("toll");
      if (isClose(self)) {
        hurtHero(5, self.facing);
        continue;
      }
      // At half health or less, it also fires a projectile.
      if (self.health <= HEALTH / 2) shoot(self);
      yield* waitWhileVulnerable(self, 130);
    }
  },
});
