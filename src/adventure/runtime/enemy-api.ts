/** The API for enemy behaviour scripts. */

import { buildTime, type Script } from "../../lang/public.ts";
import { type Enemy, enemies, Facing, game, hero } from "../schema/state.ts";
import { getAnimationTables } from "../schema/tables.ts";
import { getHook } from "./features.ts";
import { step } from "./movement.ts";
import { random } from "./random.ts";
import { loadSpriteFrameBase } from "./sprite-banks.ts";

/** Rotates `self.facing` by 90 degrees in a random direction. */
export function turn(self: Enemy): void {
  self.facing = self.facing ^ 2 ^ (random() & 1);
}

/** Out of 256. */
const TURN_CHANCE = 12;
const CLOCKWISE = [Facing.Down, Facing.Up, Facing.Left, Facing.Right];

/**
 * Moves on alternate frames, and may turn on the others. Adjacent slots use opposite frame parity to spread the cycle
 * cost. An enemy that is updated on alternate frames moves in each update, so that its speed is the same.
 */
function stepRandomWalk(self: Enemy): void {
  if (getHook("isUpdatedAlternately")(self)) {
    if (random() < TURN_CHANCE) {
      turn(self);
      return;
    }
  } else if ((game.clock ^ enemies.indexOf(self)) & 1) {
    if (random() < TURN_CHANCE) turn(self);
    return;
  }
  if (!step(self, 1)) self.facing = CLOCKWISE[self.facing];
}

/** Runs one frame of a slow random walk. */
export function* wander(self: Enemy): Script {
  stepRandomWalk(self);
  yield;
}

/** Yields `frames` times. If `frames` exceeds 255, the counter needs a second byte of RAM per slot. */
export function* wait(frames: number): Script {
  for (let remaining = frames; remaining > 0; remaining--) yield;
}

/**
 * Returns the direction from `self` to the hero on the axis with the greater distance. A tie selects the vertical axis.
 */
export function towardsHero(self: Enemy): Facing {
  if (Math.abs(hero.x - self.x) > Math.abs(hero.y - self.y)) return hero.x < self.x ? Facing.Left : Facing.Right;
  return hero.y < self.y ? Facing.Up : Facing.Down;
}

export function faceHero(self: Enemy): void {
  self.facing = towardsHero(self);
}

const getPoseAnimation = buildTime((sprite: string, pose: string | undefined): number =>
  getAnimationTables().getPoseAnimation(sprite, pose),
);

/** Sets the animation of `self` to `pose` of `sprite`. If `pose` is omitted, restores the walking animation. */
export function wear(self: Enemy, sprite: string, pose?: string): void {
  self.animation = getPoseAnimation(sprite, pose);
  loadSpriteFrameBase(self, sprite);
}
