import { defineEnemy } from "toady2600";
import { slime } from "./slime.ts";
import { tadpole } from "./tadpole.ts";

/** Walks randomly, and spawns a skull on defeat. */
export const skeleton = defineEnemy({ ...slime, sprite: "skeleton", health: 6, damage: 3, leaves: ["skull"] });

export const skull = defineEnemy({ ...tadpole, sprite: "skull", health: 3, damage: 3, experience: 4 });
