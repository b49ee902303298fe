import { defineEnemy, faceHero, playSound, step, wait, wear } from "toady2600";
import { isClose } from "./hero-queries.ts";
import { waitWhileVulnerable } from "./vulnerability.ts";

const HEALTH = 8;

/**
 * The Burrow's boss. It is vulnerable only while it crouches, which it does only if the hero is not close after an
 * attack.
 */
export const toadKing = defineEnemy({
  sprite: "toad-king",
  health: HEALTH,
  damage: 3,
  experience: 20,
  boss: true,
  *behave(self) {
    self.invulnerable = true;
    while (true) {
      if (self.health > HEALTH / 2) {
        // Phase 1: four hops towards the hero, with a pause before each.
        wear(self, "toad-king");
        for (let frames = 255; frames > 0; frames--) {
          if ((frames & 63) === 50) faceHero(self);
          else if ((frames & 63) < 20) step(self, 1);
          yield;
        }
      } else {
        // Phase 2: a charge that ends at a wall.
        wear(self, "toad-king", "angry");
        faceHero(self);
        playSound("charge");
        yield* wait(40);
        while (step(self, 2)) yield;
      }
      yield;
      if (isClose(self)) continue;
      wear(self, "toad-king", "crouch");
      yield* waitWhileVulnerable(self, 110);
    }
  },
});
