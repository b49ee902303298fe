/** The functions with which scripts aim and fire projectiles. */

import { buildTime } from "../../../lang/public.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { getExtraHeight, getExtraWidth } from "../../runtime/movement.ts";
import { isOutsideRoom } from "../../runtime/projectile.ts";
import { acceptPublicEnemy } from "../../runtime/public-enemy.ts";
import { type Enemy, MAX_X, MAX_Y } from "../../schema/state.ts";
import type { Point } from "../../world/index.ts";
import { ANGLE_COUNT, getAngleFromPoint, TILE_EXITS } from "./angles.ts";
import { defineProjectile, MAX_PROJECTILES, type ProjectileDefinition, projectileTypes } from "./definition.ts";
import { launchProjectile, type ProjectileType } from "./flight.ts";

export interface FireOptions {
  /** In sixteenths of a turn, modulo 16: 0 is right, 4 down, 8 left and 12 up. The default is towards the hero. */
  readonly angle?: number;
  /** Is added to the angle. */
  readonly offset?: number;
}

const requestType = buildTime((projectile: ProjectileDefinition, isAimed: boolean): ProjectileType => {
  const { speed, damage, maxCount = MAX_PROJECTILES } = defineProjectile(projectile);
  return { index: projectileTypes.request({ speed, damage, maxCount }), maxCount, isAimed };
});

/** These return the position of the tile at the centre of `self`. */
const getCentreX = (self: Enemy): number => Math.min(self.x + (getExtraWidth(self) >> 1), MAX_X);
const getCentreY = (self: Enemy): number => Math.min(self.y + (getExtraHeight(self) >> 1), MAX_Y);

function fireFromPoint(
  x: number,
  y: number,
  projectile: ProjectileDefinition,
  { angle, offset = 0 }: FireOptions,
): boolean {
  const type = angle === undefined ? requestType(projectile, true) : requestType(projectile, false);
  // The tables exist only after the first lowering, which requests the types.
  return isFeatureUsed("projectiles") && launchProjectile(type, x, y, (angle ?? 0) + offset);
}

/** Returns the nearest of 16 angles from `self` to the hero. */
export const getAngleToHero = acceptPublicEnemy((self: Enemy): number =>
  getAngleFromPoint(getCentreX(self), getCentreY(self)),
);

/** Fires `projectile` from the centre of `self`. Returns false if too many are in flight, or the room is unlit. */
export const fireProjectile = acceptPublicEnemy(
  (self: Enemy, projectile: ProjectileDefinition, options: FireOptions = {}): boolean =>
    fireFromPoint(getCentreX(self), getCentreY(self), projectile, options),
);

/** Fires `projectile` from just outside the tile at `source`, which may therefore be a solid object or a wall. */
export function fireProjectileFrom(
  source: Point,
  projectile: ProjectileDefinition,
  { angle, offset = 0 }: FireOptions = {},
): boolean {
  const direction = ((angle ?? getAngleFromPoint(source.x & 0xff, source.y & 0xff)) + offset) & (ANGLE_COUNT - 1);
  const x = (source.x + TILE_EXITS[direction].x) & 0xff;
  const y = (source.y + TILE_EXITS[direction].y) & 0xff;
  return !isOutsideRoom(x, y) && fireFromPoint(x, y, projectile, { angle: direction });
}
