import { defineEnemy } from "toady2600";
import { greenToady } from "./green-toady.ts";

export const redToady = defineEnemy({ ...greenToady, sprite: "red-toady", health: 9, damage: 3, experience: 5 });
