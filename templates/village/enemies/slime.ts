import { defineEnemy, wander } from "toady2600";

export const slime = defineEnemy({
  sprite: "slime",
  health: 1,
  damage: 1,
  *behave(self) {
    while (true) yield* wander(self);
  },
});
