/** The projectiles in flight. */
import { array, int, pool, ram, u8 } from "../../../lang/public.ts";
import { playOptionalSound } from "../../../sound/player.ts";
import { hideProjectile } from "../../display/index.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { strikeHero } from "../../runtime/hero.ts";
import {
  drawProjectile,
  isCentreInWall,
  isOutsideRoom,
  isRoomUnlit,
  isTouchingHero,
} from "../../runtime/projectile.ts";
import { game, MAX_X, MAX_Y, projectile as shot } from "../../schema/state.ts";
import { ANGLE_COUNT, getAngleFromPoint } from "./angles.ts";
import { MAX_PROJECTILES } from "./definition.ts";
import { FACING_BY_ANGLE, getProjectileTables, MAX_TYPES } from "./tables.ts";

/** `resizeState` narrows this. */
export const HEADING = int(0, 255);

export const projectiles = pool(MAX_PROJECTILES, { x: int(0, MAX_X), y: int(0, MAX_Y), heading: HEADING });

export const projectileSlots = ram({
  /** Bit `slot` is set while that projectile is in flight, and bit `slot + 4` until it has been aimed. */
  mask: u8,
  /** The slot that is drawn, or `SHOT_SLOT`. */
  shown: int(0, MAX_PROJECTILES),
  countByType: array(MAX_TYPES, int(0, MAX_PROJECTILES)),
});

/** Stands for the projectile of `shoot`. */
const SHOT_SLOT = MAX_PROJECTILES;

const SLOT_BITS = Array.from({ length: SHOT_SLOT + 1 }, (_, slot) => 1 << slot);
const ACTIVE_BITS = SLOT_BITS[SHOT_SLOT] - 1;
const UNAIMED_BITS = SLOT_BITS.slice(0, SHOT_SLOT).map((bit) => bit << MAX_PROJECTILES);
const LAUNCH_BITS = UNAIMED_BITS.map((bit, slot) => bit | SLOT_BITS[slot]);
const HIGHER_SLOT_MASKS = SLOT_BITS.map((bit) => 2 * SLOT_BITS[SHOT_SLOT] - 2 * bit);

/** Indexed by a mask of slots. The entry for 0 is `SHOT_SLOT`. */
const LOWEST_SLOTS = Array.from({ length: 2 * SLOT_BITS[SHOT_SLOT] }, (_, mask) =>
  mask === 0 ? SHOT_SLOT : Math.log2(mask & -mask),
);

/**
 * Positions store no fraction. Each step instead takes one of these, so the carries average to the velocity's fraction.
 * The bit-reversed order spreads the carries evenly.
 */
const DITHER_FRACTIONS = Array.from({ length: 16 }, (_, step) =>
  Number.parseInt(`${[...step.toString(2).padStart(4, "0")].reverse().join("")}1000`, 2),
);

/** A build-time constant, so each type has its own copy of `launchProjectile`. */
export interface ProjectileType {
  readonly index: number;
  readonly maxCount: number;
  /** Whether the angle is relative to the hero's direction. That is added in the first step, which has the time for it. */
  readonly isAimed: boolean;
}

/** Returns false, and launches nothing, if no slot is free or `maxCount` of `type` are in flight. */
export function launchProjectile(type: ProjectileType, x: number, y: number, angle: number): boolean {
  const { slotCount, countsTypes } = getProjectileTables();
  const slot = LOWEST_SLOTS[~projectileSlots.mask & ACTIVE_BITS];
  if (slot >= slotCount || isRoomUnlit()) return false;
  if (countsTypes) {
    if (projectileSlots.countByType[type.index] >= type.maxCount) return false;
    projectileSlots.countByType[type.index]++;
  }
  projectiles[slot].x = x;
  projectiles[slot].y = y;
  projectiles[slot].heading = ANGLE_COUNT * type.index + (angle & (ANGLE_COUNT - 1));
  projectileSlots.mask |= type.isAimed ? LAUNCH_BITS[slot] : SLOT_BITS[slot];
  playOptionalSound("shoot");
  return true;
}

function removeProjectile(slot: number): void {
  projectileSlots.mask ^= SLOT_BITS[slot];
  if (!getProjectileTables().countsTypes) return;
  const type = projectiles[slot].heading >> 4;
  if (projectileSlots.countByType[type] !== 0) projectileSlots.countByType[type]--;
}

function aimProjectile(self: (typeof projectiles)[number]): void {
  const angle = (getAngleFromPoint(self.x, self.y) + self.heading) % ANGLE_COUNT;
  self.heading = Math.min((self.heading & -ANGLE_COUNT) | angle, getProjectileTables().velocities.length - 1);
}

/** Returns whether the projectile in `slot` has reached the hero. */
function moveProjectile(slot: number, fraction: number): boolean {
  if ((projectileSlots.mask & SLOT_BITS[slot]) === 0) return false;
  const self = projectiles[slot];
  if (projectileSlots.mask & UNAIMED_BITS[slot]) {
    projectileSlots.mask ^= UNAIMED_BITS[slot];
    aimProjectile(self);
    return false;
  }
  const velocity = getProjectileTables().velocities[self.heading];
  const x = ((((self.x << 8) | fraction) + velocity.x) >> 8) & 0xff;
  const y = ((((self.y << 8) | fraction) + velocity.y) >> 8) & 0xff;
  if (isOutsideRoom(x, y) || isCentreInWall(x, y)) {
    removeProjectile(slot);
    return false;
  }
  self.x = x;
  self.y = y;
  return isTouchingHero(x, y);
}

/** The projectiles take turns on the one TIA object. That of `shoot` has already been drawn on it in this frame. */
function drawNextProjectile(): void {
  const isShotActive = isFeatureUsed("shots") && shot.damage !== 0;
  const mask = (projectileSlots.mask & ACTIVE_BITS) | (isShotActive ? SLOT_BITS[SHOT_SLOT] : 0);
  const slot = LOWEST_SLOTS[mask & HIGHER_SLOT_MASKS[projectileSlots.shown] || mask];
  projectileSlots.shown = slot;
  if (slot < getProjectileTables().slotCount) drawProjectile(projectiles[slot].x, projectiles[slot].y);
  else if (!isShotActive) hideProjectile();
}

/** To bound the cycle count, at most one projectile hits the hero in a frame, and that replaces the drawing. */
export function updateProjectiles(): void {
  if (projectileSlots.mask === 0) return;
  const { slotCount, stepFrames, damages } = getProjectileTables();
  const fraction = DITHER_FRACTIONS[Math.floor(game.clock / stepFrames) % DITHER_FRACTIONS.length];
  let hitSlot = slotCount;
  for (let firstSlot = 0; firstSlot < slotCount; firstSlot += stepFrames) {
    const slot = firstSlot | (game.clock % stepFrames);
    if (slot < slotCount && moveProjectile(slot, fraction)) hitSlot = slot;
  }
  if (hitSlot >= slotCount) {
    drawNextProjectile();
    return;
  }
  const { heading } = projectiles[hitSlot];
  removeProjectile(hitSlot);
  hideProjectile();
  strikeHero(damages[heading >> 4], FACING_BY_ANGLE[heading % ANGLE_COUNT]);
}

export function resetProjectiles(): void {
  const { countsTypes, damages } = getProjectileTables();
  projectileSlots.mask = 0;
  if (countsTypes) for (let type = 0; type < damages.length; type++) projectileSlots.countByType[type] = 0;
}
