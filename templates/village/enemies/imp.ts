import { defineEnemy, defineProjectile, fireProjectile, playSound, wait, wander } from "toady2600";

const fireball = defineProjectile({ speed: 1.25, damage: 1, maxCount: 2 });

export const imp = defineEnemy({
  sprite: "imp",
  health: 8,
  damage: 2,
  boss: true,
  *behave(self) {
    while (true) {
      for (let frames = 70; frames > 0; frames--) yield* wander(self);
      playSound("charge");
      yield* wait(20);
      fireProjectile(self, fireball);
      yield* wait(15);
      fireProjectile(self, fireball);
      yield;
    }
  },
});
