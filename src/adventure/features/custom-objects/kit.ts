/** The built-in objects. They use only the public API, and only those that a game lists in `objects` use ROM. */
// biome-ignore-all lint/correctness/useYield: a script that ends in its first frame has no `yield`.

import type { Script } from "../../../lang/public.ts";
import { has, step } from "../../runtime/public.ts";
import { defineObject } from "../../schema/object-definition.ts";
import { activateObject, isObjectActive } from "./script-api.ts";

function* activateAtOnce(): Script {
  activateObject();
}

/** `object npc at n says "Hello." sprite miller` */
export const npc = defineObject({ sprite: "npc", solid: true, onTouch: activateAtOnce });

/** `object chest at c holds key as cellar-key` */
export const chest = defineObject({
  sprite: "chest",
  solid: true,
  *onTouch() {
    if (!isObjectActive()) activateObject();
  },
});

/** `object block at b` */
export const pushBlock = defineObject({ sprite: "block", pushable: true });

/** `object plate at t as bridge` */
export const pressurePlate = defineObject({ sprite: "plate", activatedByBlock: true });

/** `object torch at 4,2 24,2 as lit`. The game must have an item named `lantern`. */
export const torch = defineObject({
  sprite: "torch",
  solid: true,
  *onTouch() {
    if (has("lantern")) activateObject();
  },
});

/** `object pot at p holds heart` */
export const pot = defineObject({ sprite: "pot", solid: true, vanishes: true, onHit: activateAtOnce });

/** `object teleporter at t to cellar arrive 4,5` */
export const teleporter = defineObject({ sprite: "teleporter", onTouch: activateAtOnce });

/** `object trap at t facing south`. It moves in a line, and reverses at each wall. */
export const patrollingTrap = defineObject({
  sprite: "trap",
  damage: 1,
  *behave(self) {
    while (true) {
      if (!step(self, 1)) self.facing ^= 1;
      yield;
    }
  },
});
