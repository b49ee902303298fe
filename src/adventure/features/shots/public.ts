import { acceptPublicEnemy } from "../../runtime/public-enemy.ts";
import * as shot from "./shot.ts";

/** Fires the enemy's `shot` at the hero, unless one is already active. */
export const shoot = acceptPublicEnemy(shot.shoot);
