/** Enemy movement. It can run for four enemies per frame, so it dominates the worst-case execution time. */

import { type Enemy, Facing, MAX_X, MAX_Y } from "../schema/state.ts";
import { getHook } from "./features.ts";
import { createRowTest, hasWallInColumn } from "./walls.ts";

/** The width of a cell. A higher speed could tunnel through a wall. */
const MAX_SPEED = 4;

/** These return the enemy's width and height in excess of one tile: 0 or 8. */
export const getExtraWidth = (self: Enemy): number => getHook("filterExtraWidth")(0, self);
export const getExtraHeight = (self: Enemy): number => getHook("filterExtraHeight")(0, self);

const hasWallAbove = createRowTest();
const hasWallBelow = createRowTest();

/**
 * Moves `self` forward by `speed`. At a wall or the room's edge, aligns `self` with it and returns false. The build
 * rejects a `speed` outside 0..4, so the clamp only bounds `distance` for the range analysis.
 */
export function step(self: Enemy, speed: number): boolean {
  const distance = Math.min(Math.max(speed, 0), MAX_SPEED);
  if (getHook("isLargeEnemy")(self)) return getHook("interceptLargeEnemyStep")(self, distance);
  if (self.facing === Facing.Down) {
    const y = self.y + distance;
    if (y <= MAX_Y && !hasWallBelow((y + 7) >> 3, self.x)) {
      self.y = y;
      return true;
    }
    self.y = ((self.y + 7) >> 3) << 3;
  } else if (self.facing > Facing.Down) {
    const y = self.y - distance;
    if (y >= 0 && !hasWallAbove(y >> 3, self.x)) {
      self.y = y;
      return true;
    }
    self.y &= ~7;
  } else if (self.facing === Facing.Right) {
    const x = self.x + distance;
    if (x <= MAX_X && !hasWallInColumn((x + 7) >> 2, self.y)) {
      self.x = x;
      return true;
    }
    self.x = ((self.x + 3) >> 2) << 2;
  } else {
    const x = self.x - distance;
    if (x >= 0 && !hasWallInColumn(x >> 2, self.y)) {
      self.x = x;
      return true;
    }
    self.x &= ~3;
  }
  return false;
}

/** Equivalent to `step`, but moves in `direction` and preserves `self.facing`. */
export function move(self: Enemy, direction: Facing, speed: number): boolean {
  const facing = self.facing;
  self.facing = direction;
  const isUnblocked = step(self, speed);
  self.facing = facing;
  return isUnblocked;
}
