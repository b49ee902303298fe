/** Room objects: stationary entities that activate on contact with the hero. */

import { actors, getActorSlotCount, hideActor } from "../display/index.ts";
import { hero, room } from "../schema/state.ts";
import type { ObjectArchetype, ObjectPage } from "../schema/table-types/room-objects.ts";
import { getAnimationTables, getObjectTables } from "../schema/tables.ts";
import { showAnimation, updateActorFrame } from "./animation.ts";
import { BIT_MASKS, isFlagSet } from "./flags.ts";

/** Large enough to detect a moving hero, although each object is polled only once per round-robin cycle. */
export const ACTIVATION_RADIUS = 6;

export const isHeroNear = (x: number, y: number): boolean =>
  Math.abs(hero.x - x) <= ACTIVATION_RADIUS && Math.abs(hero.y - y) <= ACTIVATION_RADIUS;

/** Room objects use the actor slots in descending order from the last. */
const getActorSlot = (indexInRoom: number): number =>
  getActorSlotCount() -
  1 -
  (getActorSlotCount() < 4 ? Math.min(indexInRoom, getActorSlotCount() - 1) : indexInRoom & 3);

const getArchetype = (page: ObjectPage, object: number): ObjectArchetype =>
  page.archetypes[page.entries[object].archetype];

const getFrameBase = (page: ObjectPage, object: number): number =>
  getAnimationTables().banks ? getArchetype(page, object).frameBase : 0;

function isObjectPresent(page: ObjectPage, object: number): boolean {
  const { kind, visibleFlag } = getArchetype(page, object);
  const { consumedFlag } = page.entries[object];
  return isFlagSet(visibleFlag) && (!isFlagSet(consumedFlag) || getObjectTables().remainsWhenConsumed(kind));
}

/** A consumed object that remains is drawn mirrored. */
export function drawObject(page: ObjectPage, object: number, indexInRoom: number): void {
  const { x, y, consumedFlag } = page.entries[object];
  if (isObjectPresent(page, object))
    showAnimation(
      getActorSlot(indexInRoom),
      getArchetype(page, object).animation,
      x,
      y,
      getObjectTables().canRemainWhenConsumed && isFlagSet(consumedFlag),
      getFrameBase(page, object),
    );
  else hideActor(getActorSlot(indexInRoom));
}

export const animateObject = (page: ObjectPage, object: number, indexInRoom: number): void =>
  updateActorFrame(getActorSlot(indexInRoom), getArchetype(page, object).animation, getFrameBase(page, object));

/**
 * Returns whether the hero's contact with `object` is new, and clears its bit of `room.touchedObjects` once contact
 * ends.
 */
export function detectObjectContact(page: ObjectPage, object: number, indexInRoom: number): boolean {
  if (
    actors.startCounter[getActorSlot(indexInRoom)] !== 0 &&
    isHeroNear(page.entries[object].x, page.entries[object].y)
  ) {
    return (room.touchedObjects & BIT_MASKS[indexInRoom & 3]) === 0;
  }
  room.touchedObjects &= ~BIT_MASKS[indexInRoom & 3];
  return false;
}

export function activateObject(page: ObjectPage, object: number, indexInRoom: number): void {
  room.touchedObjects |= BIT_MASKS[indexInRoom & 3];
  if (!isObjectPresent(page, object)) return;
  const { parameter, consumedFlag } = page.entries[object];
  getObjectTables().activateObject(getArchetype(page, object).kind, parameter, consumedFlag);
}
