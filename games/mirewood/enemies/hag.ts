import { defineEnemy, type Enemy, faceHero, playSound, type Script, shoot, step, wait, wander, wear } from "toady2600";
import { waitWhileVulnerable } from "./vulnerability.ts";

const HEALTH = 72;

function* performRangedAttack(self: Enemy): Script {
  for (let frames = 70; frames > 0; frames--) yield* wander(self);
  wear(self, "hag", "cast");
  yield* wait(36);
  shoot(self);
}

function* performCharge(self: Enemy): Script {
  faceHero(self);
  playSound("cackle");
  yield* wait(36);
  while (step(self, 3)) yield;
}

/**
 * The final boss. Its three phases use the ranged attack, the charge, and both. It is vulnerable only after an attack.
 */
export const hag = defineEnemy({
  sprite: "hag",
  health: HEALTH,
  damage: 5,
  experience: 0,
  boss: true,
  shot: 5,
  *behave(self) {
    self.invulnerable = true;
    while (true) {
      wear(self, "hag");
      if (self.health > (2 * HEALTH) / 3 || self.health <= HEALTH / 3) yield* performRangedAttack(self);
      if (self.health <= (2 * HEALTH) / 3) yield* performCharge(self);
      wear(self, "hag", "spent");
      yield* waitWhileVulnerable(self, 100);
    }
  },
});
