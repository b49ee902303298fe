/** The functions with which a game's own scripts position the weapon. None takes it through a wall. */
import { buildTime } from "../../lang/public.ts";
import { ROOM_ROWS } from "../display/index.ts";
import { createResourceList } from "../schema/script-resources.ts";
import { Facing, hero, weapon } from "../schema/state.ts";
import { CELL_HEIGHT, CELL_WIDTH } from "../world/geometry.ts";
import type { Point } from "../world/index.ts";
import { isWall } from "./walls.ts";
import { flyForward, flyToPoint, placeWeapon } from "./weapon.ts";

/**
 * A weapon that stays this close to the hero reaches over a thin wall, as the sword does. Released replays depend on
 * that, and the wall test takes about 250 cycles of vertical blank.
 */
const MAX_MELEE_DISTANCE = 12;

const flightUses = createResourceList<true>("flightUses");
const recordFlight = buildTime((): void => void flightUses.request(true));
const canWeaponsFly = buildTime((): boolean => flightUses.resources.length > 0);

/** Tests the cells that the weapon's centre has crossed on its way from the hero, which is `distance` away. */
function hasWallTowardsHero(distance: number): boolean {
  let column = (weapon.x + 4) >> 2;
  let row = (weapon.y + 4) >> 3;
  if (weapon.facing < Facing.Down) {
    const columnStep = weapon.x > hero.x ? -1 : 1;
    for (let remaining = distance; remaining > 0; remaining -= CELL_WIDTH) {
      if (isWall(column, row)) return true;
      column = (column + columnStep) & 31;
    }
  } else {
    const rowStep = weapon.y > hero.y ? -1 : 1;
    for (let remaining = distance; remaining > 0; remaining -= CELL_HEIGHT) {
      if (isWall(column, row)) return true;
      row = Math.min((row + rowStep) & 15, ROOM_ROWS - 1);
    }
  }
  return false;
}

/** Positions the weapon `distance` in front of the hero (a tile is 8), or at the hero if a wall is in the way. */
export function aim(distance: number): void {
  placeWeapon(distance);
  if (Math.abs(distance) <= MAX_MELEE_DISTANCE && !canWeaponsFly()) return;
  if (!hasWallTowardsHero(Math.abs(distance))) return;
  weapon.x = hero.x;
  weapon.y = hero.y;
}

/** Moves the weapon forward by `speed`, from 0 to 4. At a wall or the room's edge, returns false without moving it. */
export function fly(speed: number): boolean {
  recordFlight();
  return flyForward(speed);
}

/** Moves the weapon towards `target` by up to `speed`, from 0 to 4, on each axis. Returns false there, or at a wall. */
export function flyTowards(target: Point, speed: number): boolean {
  recordFlight();
  return flyToPoint(target.x, target.y, speed);
}
