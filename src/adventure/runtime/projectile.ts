/** What every kind of enemy projectile has in common. Its position is the top left of the tile in which it is centred. */
import { display, PROJECTILE_SHAPE, showProjectile } from "../display/index.ts";
import { hero, MAX_X, MAX_Y } from "../schema/state.ts";
import { getRoomTables } from "../schema/tables.ts";
import { isFeatureUsed } from "./features.ts";
import { isWall } from "./walls.ts";

const INSET = (8 - PROJECTILE_SHAPE.width) / 2;
export const HIT_RADIUS = 4;

export const isTouchingHero = (x: number, y: number): boolean =>
  ((x + HIT_RADIUS - hero.x) & 0xff) <= 2 * HIT_RADIUS && ((y + HIT_RADIUS - hero.y) & 0xff) <= 2 * HIT_RADIUS;

export const isOutsideRoom = (x: number, y: number): boolean => x > MAX_X || y > MAX_Y;

/** Tests only the centre of the tile at `x`, `y`, which must be inside the room. */
export const isCentreInWall = (x: number, y: number): boolean => isWall((x + 4) >> 2, (y + 4) >> 3);

export const drawProjectile = (x: number, y: number): void => showProjectile(x + INSET, y + INSET);

/** A projectile has the playfield colour, so it would be invisible in an unlit room. */
export const isRoomUnlit = (): boolean =>
  isFeatureUsed("dark-rooms") && display.colourScheme === getRoomTables().unlitScheme;
