/** The enemies of the final area. They reuse the behaviour scripts of earlier enemies, with much higher health. */
import { defineEnemy } from "toady2600";
import { ghost } from "./ghost.ts";
import { greenToady } from "./green-toady.ts";
import { wisp } from "./wisp.ts";

export const bramble = defineEnemy({ ...wisp, sprite: "bramble", health: 16, damage: 5, experience: 5 });

export const blueToady = defineEnemy({ ...greenToady, sprite: "blue-toady", health: 19, damage: 5, experience: 6 });

export const pumpkin = defineEnemy({ sprite: "pumpkin", health: 19, damage: 5, experience: 6, behave: ghost.behave });
