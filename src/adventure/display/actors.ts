/**
 * The sprite multiplexer, which allocates P1 to the actors: enemies, pickups and other room objects. This module is
 * compiled for the 6502.
 */
import { makeResizable, setStateLength } from "../../lang/index.ts";
import { array, int, ram, u8 } from "../../lang/public.ts";
import { ACTOR_MIRRORED, TOP_LINE_COUNTER, X_POSITION_TABLE } from "./encoding.ts";
import { ACTOR_GAP } from "./geometry.ts";
import type { SpriteFrame } from "./graphics.ts";
import { listComparisons, MAX_ACTOR_SLOTS } from "./sorting-networks.ts";

export const DEFAULT_ACTOR_SLOTS = 6;

/**
 * `createSpriteMultiplexer` narrows this range to the game's frame count, so that a table lookup by frame needs no
 * range check.
 */
const FRAME_INDEX = int(0, 255);

/** `setActorSlotCount` narrows these ranges. */
const SLOT_INDEX = int(0, MAX_ACTOR_SLOTS - 1);
const SLOT_OR_HEAD = int(0, MAX_ACTOR_SLOTS);

export const actors = ram({
  encodedX: makeResizable(array(DEFAULT_ACTOR_SLOTS, u8)),
  startCounter: makeResizable(array(DEFAULT_ACTOR_SLOTS + 1, u8)),
  frame: makeResizable(array(DEFAULT_ACTOR_SLOTS, FRAME_INDEX), MAX_ACTOR_SLOTS),
  /** For a drawn actor, the next slot in the draw list (the last links to itself). For any other, its wait count. */
  nextOrWait: makeResizable(array(DEFAULT_ACTOR_SLOTS + 1, u8)),
});

/** The multiplexer's working state. It is dead between calls, so the compiler overlays it with locals. */
export const multiplexer = ram({
  /** The slot indexes, sorted from the bottom of the room to the top. */
  slots: makeResizable(array(DEFAULT_ACTOR_SLOTS, SLOT_INDEX), MAX_ACTOR_SLOTS),
  /** `ownerSlot` currently owns P1, and `previousSlot` is drawn before it. */
  previousSlot: SLOT_OR_HEAD,
  ownerSlot: SLOT_OR_HEAD,
  /** An actor whose `startCounter` is at most this value does not overlap the owner. */
  freeCounter: u8,
});

export const getActorSlotCount = (): number => actors.frame.length;

/** Returns a sentinel slot that is never drawn. Its `nextOrWait` is the first slot of the draw list. */
export const getHeadSlot = getActorSlotCount;

/** Allocates `slotCount` actors. Must be called before code is compiled. */
export function setActorSlotCount(slotCount: number): void {
  Object.assign(SLOT_INDEX, { hi: slotCount - 1 });
  Object.assign(SLOT_OR_HEAD, { hi: slotCount });
  for (const entries of [actors.encodedX, actors.frame, multiplexer.slots]) setStateLength(entries, slotCount);
  for (const entries of [actors.startCounter, actors.nextOrWait]) setStateLength(entries, slotCount + 1);
}

setActorSlotCount(DEFAULT_ACTOR_SLOTS);

/** Returns what `nextOrWait` gains in each frame in which an actor is not drawn. It exceeds every slot index. */
const getWaitIncrement = (): number => (getActorSlotCount() < 8 ? 8 : 16);

/**
 * `x` is from 0 to 120. A `y` below 4 is clamped to 4. An actor that extends past the bottom of the room is not drawn.
 * `reflection` is 0 or `ACTOR_MIRRORED`.
 */
export function setActorPosition(slot: number, x: number, y: number, reflection: number): void {
  actors.startCounter[slot] = Math.min(TOP_LINE_COUNTER - y, TOP_LINE_COUNTER - ACTOR_GAP);
  actors.encodedX[slot] = X_POSITION_TABLE[x] | reflection;
}

export function setActorFrame(slot: number, frameIndex: number): void {
  actors.frame[slot] = frameIndex;
}

export function showActor(slot: number, x: number, y: number, frameIndex: number, mirrored: boolean): void {
  setActorFrame(slot, frameIndex);
  setActorPosition(slot, x, y, mirrored ? ACTOR_MIRRORED : 0);
}

export function hideActor(slot: number): void {
  actors.startCounter[slot] = 0;
}

/** A partition of the actor slots into groups of one or two. A frame draws at most one actor of each group. */
export type SlotGroups = readonly (readonly number[])[];

type Step = () => void;

/** Composes `steps` at build time, so that their ranks are constants in straight-line code. */
const composeSteps = (steps: readonly Step[]): Step =>
  steps.reduce((runPreviousSteps, runStep) => (): void => {
    runPreviousSteps();
    runStep();
  });

const createInitialComparison =
  (upperIndex: number, lowerIndex: number, firstSlot: number, secondSlot: number) => (): void => {
    if (actors.startCounter[firstSlot] < actors.startCounter[secondSlot]) {
      multiplexer.slots[upperIndex] = secondSlot;
      multiplexer.slots[lowerIndex] = firstSlot;
    } else {
      multiplexer.slots[upperIndex] = firstSlot;
      multiplexer.slots[lowerIndex] = secondSlot;
    }
  };

const createCompareSwap = (upperIndex: number, lowerIndex: number) => (): void => {
  const first = multiplexer.slots[upperIndex];
  const second = multiplexer.slots[lowerIndex];
  if (actors.startCounter[first] < actors.startCounter[second]) {
    multiplexer.slots[upperIndex] = second;
    multiplexer.slots[lowerIndex] = first;
  }
};

/** Of two visible actors, selects the one with the higher wait count. */
function selectActor(slot: number, otherSlot: number): number {
  if (actors.startCounter[otherSlot] === 0) return slot;
  if (actors.startCounter[slot] === 0) return otherSlot;
  if (actors.nextOrWait[slot] > actors.nextOrWait[otherSlot]) {
    actors.nextOrWait[otherSlot] += getWaitIncrement();
    return slot;
  }
  actors.nextOrWait[slot] += getWaitIncrement();
  return otherSlot;
}

const createInitialisation =
  (index: number, [slot, otherSlot]: readonly number[]) =>
  (): void => {
    multiplexer.slots[index] = otherSlot === undefined ? slot : selectActor(slot, otherSlot);
  };

/** A comparison of two uninitialised elements of `multiplexer.slots` also initialises them, if each has one slot. */
function createSlotSorter(groups: SlotGroups): Step {
  const uninitialisedIndexes = new Set(groups.keys());
  const createInitialisations = (indexes: readonly number[]): Step[] =>
    indexes.map((index) => createInitialisation(index, groups[index]));
  const steps = listComparisons(groups.length).flatMap((ranks): Step[] => {
    // The top actor is last, because a loop that counts down is shorter.
    const [upperIndex, lowerIndex] = ranks.map((rank) => groups.length - 1 - rank);
    const newIndexes = [upperIndex, lowerIndex].filter((index) => uninitialisedIndexes.delete(index));
    const newSlots = newIndexes.flatMap((index) => groups[index]);
    return newIndexes.length === 2 && newSlots.length === 2
      ? [createInitialComparison(upperIndex, lowerIndex, newSlots[0], newSlots[1])]
      : [...createInitialisations(newIndexes), createCompareSwap(upperIndex, lowerIndex)];
  });
  return composeSteps([...steps, ...createInitialisations([...uninitialisedIndexes])]);
}

/**
 * If the actor in `slot` does not overlap the owner vertically, appends the owner to the draw list. Otherwise P1 goes
 * to the actor with the higher wait count in `actors.nextOrWait`.
 */
const createMultiplexStep =
  (spans: readonly number[]) =>
  (slot: number): void => {
    const endCounter = actors.startCounter[slot] - spans[actors.frame[slot]];
    if (endCounter < 0) return;
    if (multiplexer.freeCounter >= actors.startCounter[slot]) {
      actors.nextOrWait[multiplexer.previousSlot] = multiplexer.ownerSlot;
      multiplexer.previousSlot = multiplexer.ownerSlot;
    } else if (actors.nextOrWait[slot] > actors.nextOrWait[multiplexer.ownerSlot])
      actors.nextOrWait[multiplexer.ownerSlot] += getWaitIncrement();
    else {
      actors.nextOrWait[slot] += getWaitIncrement();
      return;
    }
    multiplexer.ownerSlot = slot;
    multiplexer.freeCounter = endCounter;
  };

/**
 * Returns the function that builds the draw list. Call it once in every frame that shows a room, after the last change
 * to an actor and before the kernel.
 * `padSpans` may append entries to the table of frame heights.
 */
export function createSpriteMultiplexer(
  frames: readonly SpriteFrame[],
  groups: SlotGroups,
  padSpans = (spans: number[]): number[] => spans,
): () => void {
  const spans = padSpans(frames.map(({ rows }) => rows.length + ACTOR_GAP));
  Object.assign(FRAME_INDEX, { hi: spans.length - 1 });
  const sortSlots = createSlotSorter(groups);
  const multiplexSlot = createMultiplexStep(spans);
  return (): void => {
    sortSlots();
    multiplexer.previousSlot = getHeadSlot();
    multiplexer.ownerSlot = getHeadSlot();
    multiplexer.freeCounter = 255;
    for (let index = groups.length - 1; index >= 0; index--) multiplexSlot(multiplexer.slots[index]);
    actors.nextOrWait[multiplexer.previousSlot] = multiplexer.ownerSlot;
    actors.nextOrWait[multiplexer.ownerSlot] = multiplexer.ownerSlot;
  };
}
