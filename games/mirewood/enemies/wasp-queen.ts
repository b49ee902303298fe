import { defineEnemy, type Enemy, faceHero, hero, playSound, restock, shoot, step, turn, wait, wear } from "toady2600";
import { waitWhileVulnerable } from "./vulnerability.ts";

const HEALTH = 40;

/** Returns whether an arrow from the hero's position could hit `self`, which is 8 wider and taller than the hero. */
const isAlignedWithHero = (self: Enemy): boolean =>
  Math.abs(hero.x - self.x - 4) < 12 || Math.abs(hero.y - self.y - 4) < 12;

/**
 * The Hive's boss. It is vulnerable after firing, if it is not aligned with the hero. Each attack adds 1 to the hero's
 * ammunition.
 */
export const waspQueen = defineEnemy({
  sprite: "wasp-queen",
  health: HEALTH,
  damage: 4,
  experience: 50,
  boss: true,
  shot: 5,
  needs: "bow",
  *behave(self) {
    self.invulnerable = true;
    while (true) {
      wear(self, "wasp-queen");
      turn(self);
      for (let frames = 60; frames > 0 && step(self, 1); frames--) yield;
      wear(self, "wasp-queen", "sting");
      playSound("buzz");
      yield* wait(36);
      shoot(self);
      restock(1);
      // At half health or less, it also charges after firing.
      if (self.health <= HEALTH / 2) {
        faceHero(self);
        yield* wait(24);
        while (step(self, 2)) yield;
      }
      yield;
      if (!isAlignedWithHero(self)) yield* waitWhileVulnerable(self, 130);
    }
  },
});
