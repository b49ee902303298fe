/** Control of the hero by a script. While input is locked, the script supplies the joystick's state. */
import { buildTime, flag, ram, type Script, u8 } from "../../../lang/public.ts";
import { CELL_HEIGHT, CELL_WIDTH, input, KEY_BITS } from "../../display/index.ts";
import { step } from "../../runtime/movement.ts";
import type { Enemy } from "../../schema/script-access.ts";
import { createResourceList } from "../../schema/script-resources.ts";
import { type Enemy as EnemySlot, Facing, game, hero, Screen } from "../../schema/state.ts";
import { defineFeature } from "../../tables/feature.ts";
import { isContinuingAfterWarp } from "../game-scripts/state.ts";

/** Has an entry once some script locks input. */
const lockUses = createResourceList<true>("lockUses");
const requestLock = buildTime((): void => void lockUses.request(true));

export const cutscene = ram({
  isLocked: flag,
  /** The value of `input.keys` in the next frame. */
  keys: u8,
  /** The frames after which a blocked walk along one axis is abandoned. */
  walkFrames: u8,
});

/** The hero is invulnerable for this many frames after the last locked one. It is too few to flash. */
const PROTECTED_FRAMES = 3;
const MAX_WALK_FRAMES = 255;

export function setInputLock(isLocked: boolean): void {
  requestLock();
  cutscene.isLocked = isLocked;
}

/** Ignores the joystick and the console's switches, and protects the hero from damage, until `unlockInput`. */
export const lockInput = (): void => setInputLock(true);
export const unlockInput = (): void => setInputLock(false);
export const isInputLocked = (): boolean => cutscene.isLocked;

/** Holds `key` for the next frame, and returns true, unless `distance` is not positive or the walk has timed out. */
export function steerHero(key: number, distance: number): boolean {
  if (distance <= 0 || cutscene.walkFrames === 0) {
    cutscene.walkFrames = MAX_WALK_FRAMES;
    return false;
  }
  cutscene.walkFrames--;
  cutscene.keys = key;
  return true;
}

/**
 * Walks the hero horizontally and then vertically to a cell of the tile map. Input must be locked. At a wall, that part
 * of the walk ends after about four seconds.
 */
export function* walkHeroTo(column: number, row: number): Script {
  steerHero(0, 0);
  if (hero.x < column * CELL_WIDTH) while (steerHero(KEY_BITS.right, column * CELL_WIDTH - hero.x)) yield;
  else while (steerHero(KEY_BITS.left, hero.x - column * CELL_WIDTH)) yield;
  if (hero.y < row * CELL_HEIGHT) while (steerHero(KEY_BITS.down, row * CELL_HEIGHT - hero.y)) yield;
  else while (steerHero(KEY_BITS.up, hero.y - row * CELL_HEIGHT)) yield;
}

/** Moves `enemy` by 1 towards `x`, `y`. Returns false if it has arrived, or is blocked. */
export function stepTowards(enemy: EnemySlot, x: number, y: number): boolean {
  if (enemy.x !== x) enemy.facing = enemy.x < x ? Facing.Right : Facing.Left;
  else if (enemy.y !== y) enemy.facing = enemy.y < y ? Facing.Down : Facing.Up;
  else return false;
  return step(enemy, 1);
}

/** Walks `enemy` horizontally and then vertically to a cell of the tile map, or until a wall blocks it. */
export function* walkTo(enemy: Enemy, column: number, row: number): Script {
  while (stepTowards(enemy as EnemySlot, column * CELL_WIDTH, row * CELL_HEIGHT)) yield;
}

function overrideInput(): void {
  if (!cutscene.isLocked || game.screen !== Screen.Play) return;
  input.keys = cutscene.keys;
  cutscene.keys = 0;
  hero.invulnerableFrames = PROTECTED_FRAMES;
}

function releaseAbandonedLock(): void {
  if (!isContinuingAfterWarp()) cutscene.isLocked = false;
}

/** Must precede `gameScripts`. */
export const cutscenes = defineFeature({
  name: "cutscenes",
  isUsed: ({ game }) => !!(game.onNewGame ?? game.onDeath) || lockUses.resources.length > 0,
  state: { cutscene },
  hooks: { onInputRead: overrideInput, onRoomEnter: releaseAbandonedLock },
});
