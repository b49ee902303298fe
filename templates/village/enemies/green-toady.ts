import { defineEnemy, faceHero, hero, playSound, step, wait, wander } from "toady2600";

const isAligned = (a: number, b: number): boolean => Math.abs(a - b) <= 5;

export const greenToady = defineEnemy({
  sprite: "toady",
  health: 4,
  damage: 2,
  experience: 3,
  *behave(self) {
    while (true) {
      while (!isAligned(self.x, hero.x) && !isAligned(self.y, hero.y)) yield* wander(self);
      faceHero(self); // along the axis with the greater distance; a tie is vertical
      playSound("charge");
      yield* wait(30); // the player's chance to dodge
      while (step(self, 2)) yield; // only a wall ends the charge
      yield;
    }
  },
});
