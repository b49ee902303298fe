/** The encoding of positions in the display record, shared by the functions that write it and the room kernel. */
import { ACTOR_GAP, MAX_SPRITE_X, ROOM_HEIGHT } from "./geometry.ts";

/** The room kernel counts pairs of scanlines down, from this value at the top of the room to 1. */
export const TOP_LINE_PAIR = ROOM_HEIGHT;

/**
 * An actor's `startCounter` is this value minus its y: the line-pair count at which the kernel starts to reposition P1.
 * 0 hides the actor.
 */
export const TOP_LINE_COUNTER = TOP_LINE_PAIR + ACTOR_GAP;

/** The distance in pixels from the left edge of the screen to the room. */
export const ROOM_LEFT_MARGIN = 16;

/**
 * The eight coarse positions of P1: the `cycle` of the RESP1 strobe, and the fixed `leftShift` in pixels that follows
 * it.
 */
export const RESP1_TIMINGS = [35, 40, 45, 51, 56, 61, 66, 70].map((cycle, index) => ({
  cycle,
  leftShift: [11, 11, 11, 13, 13, 13, 13, 10][index],
}));

/**
 * Returns the HMxx value that moves an object left by `leftShift` (0 to 15) pixels when HMOVE is strobed on cycle 73,
 * which avoids the HMOVE blanking bar.
 */
export const encodeEarlyMotion = (leftShift: number): number => (leftShift ^ 8) << 4;

/** Indexed by x: the HMP1 value in the high nibble, and the index into `RESP1_TIMINGS` in the low three bits. */
export const X_POSITION_TABLE = Array.from({ length: MAX_SPRITE_X + 1 }, (_, x) => {
  const overshoots = RESP1_TIMINGS.map(({ cycle, leftShift }) => 3 * cycle - 63 - leftShift - ROOM_LEFT_MARGIN - x);
  const timingIndex = overshoots.findIndex((pixels) => pixels >= 0);
  return encodeEarlyMotion(overshoots[timingIndex]) | timingIndex;
});

/** The REFP1 reflection bit, in `actors.encodedX`. */
export const ACTOR_MIRRORED = 0x08;

export const HERO_MIRRORED = 0x80;
export const HERO_FLASHING = 0x40;

/** The value of `display.swordSize` for a hidden sword. NUSIZ0 ignores this bit. */
export const SWORD_HIDDEN = 0x80;

/**
 * The kernel reads ENAM0 and ENABL from tables that hold a run of set bits among clear bits, through a pointer whose
 * low byte is the object's y plus its base. These bases fit three runs in two pages, with no page-crossing read.
 */
export const RUN_BASES = { verticalSword: -1, horizontalSword: 83, projectile: 75, hero: 0 };

/** The low byte of a pointer to 88 clear entries. */
export const HIDDEN_RUN = 72;

/** The value of `display.count` for two blank digits. */
export const NO_COUNT = 0xaa;
