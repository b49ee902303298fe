import { defineEnemy, hurtHero, playSound, wait, wear } from "toady2600";
import { isClose } from "./hero-queries.ts";

/** When the hero is close, shows the `swell` pose for 50 frames, and then damages the hero if still close. */
export const puffball = defineEnemy({
  sprite: "puffball",
  health: 10,
  damage: 2,
  experience: 3,
  *behave(self) {
    while (true) {
      while (!isClose(self)) yield;
      wear(self, "puffball", "swell");
      yield* wait(50);
      playSound("spores");
      if (isClose(self)) hurtHero(4, self.facing);
      wear(self, "puffball");
      yield* wait(70);
    }
  },
});
