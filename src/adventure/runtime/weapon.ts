/** The hero's action, which the fire button starts, and the API for its script. */
import { buildTime, type Script } from "../../lang/public.ts";
import { playOptionalSound } from "../../sound/player.ts";
import { getActorSlotCount, hideSword, KEY_BITS, showHorizontalSword, showVerticalSword } from "../display/index.ts";
import { ActionState, Facing, game, hero, MAX_X, MAX_Y, Screen, weapon } from "../schema/state.ts";
import { getHeroTables, getItemTables } from "../schema/tables.ts";
import { showAnimation } from "./animation.ts";
import { wait } from "./enemy-api.ts";
import { getHook, isFeatureUsed } from "./features.ts";
import { isInKnockback } from "./hero.ts";
import { isCentreInWall, isOutsideRoom } from "./projectile.ts";

const SWING_FRAMES = 10;
const RECOVERY_FRAMES = 4;
export const HOLD_FRAMES = 20;

/** The actor slot of `showProp`. It is shared with the room's second object, which is hidden meanwhile. */
export const getWeaponSpriteSlot = (): number => getActorSlotCount() - 2;

/** Unit vectors, indexed by facing. */
export const STEP_X = [1, -1, 0, 0];
export const STEP_Y = [0, 0, 1, -1];

/** Moves the weapon by `distance` in `weapon.facing`. Returns false, without moving it, if it would exit the room. */
function advanceWeapon(distance: number): boolean {
  if (weapon.facing < Facing.Down) {
    const x = (weapon.facing === Facing.Right ? weapon.x + distance : weapon.x - distance) & 0xff;
    if (x > MAX_X) return false;
    weapon.x = x;
  } else {
    const y = (weapon.facing === Facing.Down ? weapon.y + distance : weapon.y - distance) & 0xff;
    if (y > MAX_Y) return false;
    weapon.y = y;
  }
  return true;
}

/**
 * Positions the weapon `distance` in front of the hero, or at the hero if that is outside the room. It tests no wall, so
 * it suits only a weapon that overlaps the next tile and does not fly.
 */
export function placeWeapon(distance: number): void {
  weapon.x = hero.x;
  weapon.y = hero.y;
  weapon.facing = hero.facing;
  advanceWeapon(distance);
}

/** Activates the weapon: it deals `power` damage to enemies within `reach`. A `reach` of 7 covers its own tile. */
export function arm(power: number, reach: number): void {
  weapon.power = power;
  weapon.hitRadius = reach;
}

/** Moves the weapon forward by `speed`, from 0 to 4. At a wall or the room's edge, returns false without moving it. */
export function flyForward(speed: number): boolean {
  let x = weapon.x;
  let y = weapon.y;
  if (weapon.facing < Facing.Down) x = (weapon.facing === Facing.Right ? x + speed : x - speed) & 0xff;
  else y = (weapon.facing === Facing.Down ? y + speed : y - speed) & 0xff;
  if (isOutsideRoom(x, y) || isCentreInWall(x, y)) return false;
  weapon.x = x;
  weapon.y = y;
  return true;
}

const approachValue = (value: number, target: number, step: number): number =>
  value < target ? Math.min(value + step, target) : Math.max(value - step, target);

/** `flyTowards`, with coordinates. */
export function flyToPoint(targetX: number, targetY: number, speed: number): boolean {
  const x = approachValue(weapon.x, targetX, speed) & 0xff;
  const y = approachValue(weapon.y, targetY, speed) & 0xff;
  if (isOutsideRoom(x, y) || isCentreInWall(x, y)) return false;
  weapon.x = x;
  weapon.y = y;
  return x !== targetX || y !== targetY;
}

/** Equivalent to `flyTowards(hero, speed)`, but crosses walls. */
export function flyToHero(speed: number): boolean {
  weapon.x = Math.min(approachValue(weapon.x, hero.x, speed) & 0xff, MAX_X);
  weapon.y = Math.min(approachValue(weapon.y, hero.y, speed) & 0xff, MAX_Y);
  return weapon.x !== hero.x || weapon.y !== hero.y;
}

/** Draws the weapon as a line, like the sword. */
export function showBlade(): void {
  if (weapon.facing < Facing.Down) showHorizontalSword(weapon.x, weapon.y + 4);
  else showVerticalSword(weapon.x + 4, weapon.facing === Facing.Up ? weapon.y + 2 : weapon.y);
}

const getWeaponSprite = buildTime((sprite: string) => getItemTables().getWeaponSprite(sprite));

/** Draws the weapon for this frame as `sprite`, which is the item's own sprite or one of its `props`. */
export function showProp(sprite: string): void {
  const { animation, offsetX, offsetY } = getWeaponSprite(sprite);
  hero.actionState = ActionState.ActiveWithSprite;
  showAnimation(
    getWeaponSpriteSlot(),
    animation,
    Math.max(weapon.x - offsetX, 0),
    Math.max(weapon.y - offsetY, 0),
    false,
  );
}

/** Stops the weapon's damage, and hides its blade. */
export function disarm(): void {
  arm(0, 0);
  hideSword();
}

function deactivateWeapon(): void {
  weapon.power = 0;
  hero.rooted = false;
  hideSword();
}

/** The default primary action. */
export function* swingSword(): Script {
  playOptionalSound("sword");
  hero.rooted = true;
  placeWeapon(8);
  arm(1, 7);
  showBlade();
  for (let remaining = SWING_FRAMES; remaining > 0 && !isInKnockback(); remaining--) yield;
  deactivateWeapon();
  yield* wait(RECOVERY_FRAMES);
}

export function endAction(): void {
  getHook("onActionEnd")();
  hero.actionState = ActionState.Idle;
  hero.shielded = false;
  hero.airborne = false;
  deactivateWeapon();
}

export function handleFireButton(pressedKeys: number): void {
  const { primaryAction, swordItem } = getHeroTables();
  getHook("onButtonsRead")(pressedKeys);
  if (hero.actionState !== ActionState.Idle) {
    // A script other than the sword's could change `hero.facing`, which selects the next room once the hero is leaving.
    const isSword = !primaryAction && !isFeatureUsed("secondary-action");
    if ((isSword || game.screen === Screen.Play) && hero.action.next().done) endAction();
  } else if (pressedKeys & KEY_BITS.fire && !getHook("interceptPrimaryAction")()) {
    getHook("onActionStart")(swordItem);
    hero.action = primaryAction ? primaryAction() : swingSword();
    hero.actionState = ActionState.Active;
  } else getHook("onHeroIdle")(pressedKeys);
}
