/**
 * Selects the sprite frame of the hero and of each actor. An animation is one pose of a sprite, with its frame timing.
 */

import { ACTOR_MIRRORED } from "../display/encoding.ts";
import { input, setActorFrame, setActorPosition, showActor, showHero } from "../display/index.ts";
import { DEFAULT_MAX_ENEMIES, type Enemy, enemies, Facing, game, hero } from "../schema/state.ts";
import { getAnimationTables } from "../schema/tables.ts";
import { countSlotsPerFrame, getEnemySlotCount } from "./enemy-slots.ts";
import { getHook } from "./features.ts";
import { JOYSTICK_KEYS } from "./hero.ts";
import { frameBases } from "./sprite-banks.ts";

/** `lowBitMask` and `highBitMask` are the bits of `game.clock` that select among a pose's 1, 2 or 4 frames, or 0. */
function selectFrame(firstFrame: number, lowBitMask: number, highBitMask: number): number {
  let frame = firstFrame;
  if (game.clock & lowBitMask) frame++;
  if (getAnimationTables().hasLongAnimations && game.clock & highBitMask) frame += 2;
  return frame;
}

function getCurrentFrame(animation: number, firstFrame: number): number {
  const frame = selectFrame(
    firstFrame,
    getAnimationTables().animations[animation].lowBitMask,
    getAnimationTables().animations[animation].highBitMask,
  );
  // With several banks, `addFrameBase` applies the upper bound.
  return getAnimationTables().banks ? frame : Math.min(frame, getAnimationTables().lastFrame);
}

const addFrameBase = (frame: number, frameBase: number): number =>
  getAnimationTables().banks ? Math.min((frame + frameBase) & 0xff, getAnimationTables().lastFrame) : frame;

const getStaticFrame = (animation: number, frameBase: number): number =>
  addFrameBase(getCurrentFrame(animation, getAnimationTables().animations[animation].down), frameBase);

export function showAnimation(
  slot: number,
  animation: number,
  x: number,
  y: number,
  isMirrored: boolean,
  frameBase = 0,
): void {
  showActor(slot, x, y, getStaticFrame(animation, frameBase), isMirrored);
}

export function updateActorFrame(slot: number, animation: number, frameBase: number): void {
  setActorFrame(slot, getStaticFrame(animation, frameBase));
}

function getFirstFrameForFacing(self: Enemy): number {
  const { animations, directionalAnimations, hasDirectionalAnimations } = getAnimationTables();
  const animation = self.animation;
  if (!hasDirectionalAnimations || animation >= directionalAnimations.length || self.facing === Facing.Down)
    return animations[animation].down;
  return self.facing === Facing.Up ? directionalAnimations[animation].up : directionalAnimations[animation].side;
}

export function updateEnemyFrame(self: Enemy): void {
  const frame =
    self.stun & 4
      ? getAnimationTables().animations[self.animation].flash
      : getCurrentFrame(self.animation, getFirstFrameForFacing(self));
  const slot = enemies.indexOf(self);
  setActorFrame(slot, getAnimationTables().banks ? addFrameBase(frame, frameBases.slots[slot]) : frame);
}

const REFLECTION_BY_FACING = Object.values(Facing).map((facing) => (facing === Facing.Left ? ACTOR_MIRRORED : 0));

function animateSlot(slot: number): void {
  if (slot < getEnemySlotCount() && enemies[slot].kind !== 0) updateEnemyFrame(enemies[slot]);
}

/** Updates the enemies' positions, and the sprite frame of one in four, round-robin. */
export function drawEnemies(): void {
  const indexToAnimate = game.clock % DEFAULT_MAX_ENEMIES;
  animateSlot(getHook("filterPolledSlot")(indexToAnimate, game.clock));
  if (countSlotsPerFrame() > DEFAULT_MAX_ENEMIES) animateSlot(indexToAnimate + DEFAULT_MAX_ENEMIES);
  const phase = game.clock << 2;
  for (let index = countSlotsPerFrame() - 1; index >= 0; index--) {
    const slot = getHook("filterPolledSlot")(index, phase);
    const enemy = enemies[slot];
    if (enemy.kind !== 0) setActorPosition(slot, enemy.x, enemy.y, REFLECTION_BY_FACING[enemy.facing]);
  }
}

export function drawHero(): void {
  const { firstFrames, lowBitMask, highBitMask } = getAnimationTables().hero;
  const frame =
    input.keys & JOYSTICK_KEYS
      ? selectFrame(firstFrames[hero.facing], lowBitMask, highBitMask)
      : firstFrames[hero.facing];
  showHero(hero.x, hero.y, frame, hero.facing === Facing.Left, (hero.invulnerableFrames & 4) !== 0);
}
