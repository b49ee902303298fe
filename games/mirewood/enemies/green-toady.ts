import { defineEnemy, faceHero, hero, playSound, step, wait, wander } from "toady2600";

const near = (a: number, b: number): boolean => Math.abs(a - b) <= 5;

export const greenToady = defineEnemy({
  sprite: "toady",
  health: 4,
  damage: 2,
  experience: 3,
  *behave(self) {
    while (true) {
      while (!near(self.x, hero.x) && !near(self.y, hero.y)) yield* wander(self);
      faceHero(self); // when both axes line up, the one with the wider gap wins, and a tie is up or down
      playSound("charge");
      yield* wait(30); // the player's chance to dodge
      while (step(self, 2)) yield; // only a wall ends the charge
      yield;
    }
  },
});
