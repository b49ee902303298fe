import { defineEnemy, summon, wait } from "toady2600";

/** Stationary. Spawns a tadpole every 150 frames until it is defeated. */
export const toadspawn = defineEnemy({
  sprite: "toadspawn",
  health: 4,
  damage: 1,
  experience: 2,
  summons: "tadpole",
  *behave(self) {
    while (true) {
      yield* wait(150);
      summon(self);
    }
  },
});
