/** The engine's state and enemy functions, with types that omit the internal fields. */

import type { Pool } from "../../lang/public.ts";
import type { Enemy, Hero, Mover, Weapon } from "../schema/script-access.ts";
import * as state from "../schema/state.ts";
import * as enemyLifeCycle from "./enemies.ts";
import * as enemyApi from "./enemy-api.ts";
import * as movement from "./movement.ts";
import { acceptPublicEnemy } from "./public-enemy.ts";

/** An object's state has the fields of an enemy slot that `action` reads. */
const acceptMover = <Args extends unknown[], Result>(
  action: (self: state.Enemy, ...args: Args) => Result,
): ((self: Mover, ...args: Args) => Result) => action as (self: Mover, ...args: Args) => Result;

export const hero: Hero = state.hero;
/** The tile that `aim` positions and `fly` moves. */
export const weapon: Weapon = state.weapon;
/** The room's enemy slots. In a script, its length is the game's `maxEnemies`. */
export const enemies: Pool<Enemy> = state.enemies;

/** Returns whether the slot holds an enemy, as opposed to a drop or nothing. */
export const isEnemy = acceptPublicEnemy(enemyLifeCycle.isEnemy);
/** Returns an enemy that the weapon has damaged since the previous frame. */
export const findHitEnemy: () => Enemy | undefined = enemyLifeCycle.findHitEnemy;
/** Moves forward by `speed`, from 0 to 4. At a wall or the room's edge, aligns with it and returns false. */
export const step = acceptMover(movement.step);
/** Equivalent to `step`, but moves in `direction` without turning. */
export const move = acceptMover(movement.move);
/** Runs one frame of a slow random walk. */
export const wander = acceptMover(enemyApi.wander);
/** Turns left or right at random. */
export const turn = acceptMover(enemyApi.turn);
/** Returns the direction to the hero on the axis with the greater distance. */
export const towardsHero = acceptMover(enemyApi.towardsHero);
/** Turns to `towardsHero(self)`. */
export const faceHero = acceptMover(enemyApi.faceHero);
/** Shows `pose` of `sprite`, or the walking animation if `pose` is omitted. */
export const wear = acceptPublicEnemy(enemyApi.wear);
