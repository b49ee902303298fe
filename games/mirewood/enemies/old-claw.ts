import { defineEnemy, Facing, hero, hurtHero, playSound, step, wait, wear } from "toady2600";
import { waitWhileVulnerable } from "./vulnerability.ts";

const HEALTH = 18;

/** Returns whether the hero overlaps the water terrain in rows 7 and 8 of the boss room, which requires the boots. */
const isHeroInChannel = (): boolean => hero.y > 48 && hero.y < 72;

/**
 * The Sluice's boss. Its floor attack damages the hero outside the water terrain. If the attack misses, it becomes
 * vulnerable.
 */
export const oldClaw = defineEnemy({
  sprite: "old-claw",
  health: HEALTH,
  damage: 4,
  experience: 30,
  boss: true,
  *behave(self) {
    self.invulnerable = true;
    while (true) {
      wear(self, "old-claw");
      playSound("snap");
      yield* wait(36);
      // At half health or less, it moves down to the hero's row before its horizontal charge.
      self.facing = Facing.Down;
      while (self.health <= HEALTH / 2 && self.y < hero.y && step(self, 1)) yield;
      self.facing = self.x < 56 ? Facing.Right : Facing.Left;
      while (step(self, 2)) yield;
      self.facing = Facing.Up;
      while (step(self, 1)) yield;
      wear(self, "old-claw", "raised");
      yield* wait(70);
      playSound("quake");
      if (isHeroInChannel()) {
        wear(self, "old-claw", "stuck");
        yield* waitWhileVulnerable(self, 150);
      } else hurtHero(3, Facing.Down);
    }
  },
});
