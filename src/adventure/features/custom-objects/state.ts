/** The state of the current room's custom objects. An object's index is its position in the room's list. */
import { flag, int, pool, ram, script } from "../../../lang/public.ts";
import { MAX_X, MAX_Y } from "../../schema/state.ts";
import { LIMITS } from "../../world/index.ts";

const MAX_OBJECTS = LIMITS.customObjectsInRoom;

/** An object index that stands for none. */
export const NO_OBJECT = MAX_OBJECTS;
/** In `interaction.touchedIndex`: the room's first frame, in which contact is recorded but starts no script. */
export const ANY_OBJECT = NO_OBJECT + 1;

/** The frames of pushing after which a block moves, and after which one that cannot move restarts the room. */
export const PUSH_FRAMES = 8;
export const RESTART_FRAMES = 90;

/** Expensive work on the object at `interaction.eventIndex`, which replaces the next frame's room update. */
export const ObjectEvent = { None: 0, Activate: 1, Redraw: 2, Push: 3 } as const;

export const objectMasks = ram({
  present: int(0, 2 ** MAX_OBJECTS - 1),
  /** A pressure plate's bit is set only while a block is on it. */
  active: int(0, 2 ** MAX_OBJECTS - 1),
});

export const interaction = ram({
  /** The object whose script is running. */
  index: int(0, MAX_OBJECTS - 1),
  script,
  isRunning: flag,
  event: int(0, ObjectEvent.Push),
  eventIndex: int(0, MAX_OBJECTS - 1),
  touchedIndex: int(0, ANY_OBJECT),
  /** Whether the weapon has hit an object since it was armed. */
  hasHit: flag,
  pushFrames: int(0, RESTART_FRAMES),
  hasMovedBlock: flag,
});

/** The objects with a `behave` script, then the blocks. `kind` is the empty enemy type, for the movement functions. */
export const movers = pool(MAX_OBJECTS, {
  x: int(0, MAX_X),
  y: int(0, MAX_Y),
  facing: int(0, 3),
  kind: int(0, 0),
  behaviourScript: script,
});

export type MoverSlot = (typeof movers)[number];

export function requestObjectEvent(event: number, index: number): void {
  interaction.event = event;
  interaction.eventIndex = index;
}
