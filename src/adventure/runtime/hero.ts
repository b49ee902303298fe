/** The hero's movement and damage. */

import { playOptionalSound } from "../../sound/player.ts";
import { CELL_WIDTH, input, KEY_BITS, ROOM_COLUMNS, ROOM_ROWS } from "../display/index.ts";
import { Facing, game, hero, MAX_X, MAX_Y, room, Screen } from "../schema/state.ts";
import { getGateTables } from "../schema/tables.ts";
import { getHook, isFeatureUsed } from "./features.ts";
import { hasWallInColumn, hasWallInRow, isWall } from "./walls.ts";

const INVULNERABLE_FRAMES = 60;
const KNOCKBACK_FRAMES = 6;
const DYING_FRAMES = 90;

export const KEY_BY_FACING = [KEY_BITS.right, KEY_BITS.left, KEY_BITS.down, KEY_BITS.up];
const FACING_BY_JOYSTICK = Array.from({ length: 16 }, (_, joystick) =>
  Math.max(
    KEY_BY_FACING.findIndex((key) => (joystick << 4) & key),
    0,
  ),
);
export const HORIZONTAL_KEYS = KEY_BITS.right | KEY_BITS.left;
export const VERTICAL_KEYS = KEY_BITS.down | KEY_BITS.up;
export const JOYSTICK_KEYS = HORIZONTAL_KEYS | VERTICAL_KEYS;

const hasPassableTerrain = (): boolean => isFeatureUsed("terrain-gates") && room.terrainIndex !== 0;

/** This and `isRowInsideTerrain` test whether the cells beside the hero are in the terrain that the hero can cross. */
function isColumnInsideTerrain(column: number): boolean {
  const bounds = getGateTables().terrainBounds[room.terrainIndex];
  return column >= bounds.left && column < bounds.right && hero.y >= bounds.minY && hero.y < bounds.endY;
}

function isRowInsideTerrain(row: number): boolean {
  const bounds = getGateTables().terrainBounds[room.terrainIndex];
  return row >= bounds.top && row < bounds.bottom && hero.x >= bounds.minX && hero.x < bounds.endX;
}

const isColumnBlocked = (column: number): boolean =>
  hasWallInColumn(column, hero.y) && !(hasPassableTerrain() && isColumnInsideTerrain(column));

const isRowBlocked = (row: number): boolean =>
  hasWallInRow(row, hero.x) && !(hasPassableTerrain() && isRowInsideTerrain(row));

/** This and `stepVertically` move 1 pixel in the direction of `keys`, and return false at a wall or the room's edge. */
export function stepHorizontally(keys: number): boolean {
  const x = (keys & KEY_BITS.right ? hero.x + 1 : hero.x - 1) & 0xff;
  if (x > MAX_X || isColumnBlocked((keys & KEY_BITS.right ? x + 7 : x) >> 2)) return false;
  hero.x = x;
  return true;
}

export function stepVertically(keys: number): boolean {
  const y = (keys & KEY_BITS.down ? hero.y + 1 : hero.y - 1) & 0xff;
  if (y > MAX_Y || isRowBlocked((keys & KEY_BITS.down ? y + 7 : y) >> 3)) return false;
  hero.y = y;
  return true;
}

/** Corner correction: if only one side of the hero is blocked, moves the hero towards the other side. */
function slideVertically(isMovingRight: boolean): void {
  const column = ((hero.x >> 2) + (isMovingRight ? 2 : -1)) & (ROOM_COLUMNS - 1);
  if (!isWall(column, hero.y >> 3)) hero.y = Math.max(hero.y - 1, hero.y & ~7);
  else if (!isWall(column, (hero.y + 7) >> 3)) hero.y = Math.min(hero.y + 1, MAX_Y);
}

function slideHorizontally(isMovingDown: boolean): void {
  const row = isMovingDown ? Math.min((hero.y >> 3) + 1, ROOM_ROWS - 1) : Math.max(hero.y - 1, 0) >> 3;
  const isLeftBlocked = isWall(hero.x >> 2, row);
  if (!isLeftBlocked || !isWall((hero.x + 7) >> 2, row))
    stepHorizontally(isLeftBlocked ? KEY_BITS.right : KEY_BITS.left);
}

/**
 * Starts a room transition and returns true if the hero is at an edge and `keys` point outwards. The build verifies
 * that the adjacent room exists.
 */
function tryExitRoom(keys: number): boolean {
  if (keys & KEY_BITS.right ? hero.x === MAX_X : keys & KEY_BITS.left && hero.x === 0) {
    hero.facing = hero.x === 0 ? Facing.Left : Facing.Right;
  } else if (keys & KEY_BITS.down ? hero.y === MAX_Y : keys & KEY_BITS.up && hero.y === 0) {
    hero.facing = hero.y === 0 ? Facing.Up : Facing.Down;
  } else return false;
  game.screen = Screen.Leave;
  return true;
}

const isAtEdge = (): boolean => ((hero.x - 1) & 0xff) >= MAX_X - 1 || ((hero.y - 1) & 0xff) >= MAX_Y - 1;

function applyJoystickMovement(): void {
  if (isAtEdge() && tryExitRoom(input.keys)) return;
  // Diagonal movement keeps the current facing.
  if ((input.keys & KEY_BY_FACING[hero.facing]) === 0) hero.facing = FACING_BY_JOYSTICK[input.keys >> 4];
  if (getHook("interceptHeroWalk")()) return;
  if ((input.keys & VERTICAL_KEYS) === 0) {
    if (!stepHorizontally(input.keys)) slideVertically((input.keys & KEY_BITS.right) !== 0);
  } else if (input.keys & HORIZONTAL_KEYS) {
    stepVertically(input.keys);
    stepHorizontally(input.keys);
  } else if (!stepVertically(input.keys)) slideHorizontally((input.keys & KEY_BITS.down) !== 0);
  getHook("onHeroWalk")();
}

/**
 * Moves the hero by `speed`, from 0 to 4, towards `direction`, without turning. At a wall or the room's edge, aligns the
 * hero with it and returns false.
 */
export function pushHero(direction: Facing, speed: number): boolean {
  const distance = Math.min(Math.max(speed, 0), CELL_WIDTH);
  const isForward = (direction & 1) === 0;
  if (direction < Facing.Down) {
    const x = (isForward ? hero.x + distance : hero.x - distance) & 0xff;
    if (x <= MAX_X && !isColumnBlocked((isForward ? x + 7 : x) >> 2)) {
      hero.x = x;
      return true;
    }
    hero.x = ((isForward ? hero.x + 3 : hero.x) >> 2) << 2;
  } else {
    const y = (isForward ? hero.y + distance : hero.y - distance) & 0xff;
    if (y <= MAX_Y && !isRowBlocked((isForward ? y + 7 : y) >> 3)) {
      hero.y = y;
      return true;
    }
    hero.y = ((isForward ? hero.y + 7 : hero.y) >> 3) << 3;
  }
  return false;
}

function applyKnockback(): void {
  for (let pixels = 0; pixels < 2; pixels++) {
    if (hero.knockbackDirection < Facing.Down) stepHorizontally(KEY_BY_FACING[hero.knockbackDirection]);
    else stepVertically(KEY_BY_FACING[hero.knockbackDirection]);
  }
}

export const isInKnockback = (): boolean => hero.invulnerableFrames >= INVULNERABLE_FRAMES - KNOCKBACK_FRAMES;

export function moveHero(): void {
  if (hero.invulnerableFrames !== 0) hero.invulnerableFrames--;
  if (isInKnockback()) applyKnockback();
  else if (input.keys & JOYSTICK_KEYS && !hero.rooted) applyJoystickMovement();
}

export function startDeathAnimation(): void {
  hero.health = 0;
  game.screen = Screen.Dying;
  game.screenCounter = DYING_FRAMES;
  playOptionalSound("death");
  getHook("onHeroDeath")();
}

/**
 * Subtracts `damage` less `hero.defence`, at least 1, from the hero's health. Does nothing while the hero is
 * invulnerable.
 */
export function hurtHero(damage: number, knockbackDirection: Facing): void {
  if (hero.invulnerableFrames !== 0 || damage <= 0) return;
  hero.health = Math.max(hero.health - Math.max(damage - hero.defence, 1), 0);
  hero.invulnerableFrames = INVULNERABLE_FRAMES;
  hero.knockbackDirection = knockbackDirection;
  playOptionalSound("hurt");
}

/** Returns whether the hero's shield faces an attack that travels towards `direction`. */
export const isShieldedFrom = (direction: Facing): boolean => hero.shielded && (direction ^ 1) === hero.facing;

/** Equivalent to `hurtHero`, unless the shield blocks the attack. */
export function strikeHero(damage: number, direction: Facing): void {
  if (isShieldedFrom(direction)) playOptionalSound("clink");
  else hurtHero(damage, direction);
}
