import { defineEnemy } from "toady2600";
import { leech } from "./leech.ts";

export const honeySlime = defineEnemy({ ...leech, sprite: "honey-slime", health: 13, damage: 4, experience: 4 });
