/** The types of the animation tables. */

import type { SlotGroups } from "../../display/index.ts";

/** The bits of `game.clock` that add 1 and 2 to a pose's first frame index, or 0 if the pose has too few frames. */
export interface FrameTiming {
  readonly lowBitMask: number;
  readonly highBitMask: number;
}

/** The index of the first sprite frame for each direction, and of the hit flash frame. */
export interface AnimationSet extends FrameTiming {
  readonly down: number;
  readonly up: number;
  readonly side: number;
  readonly flash: number;
}

export interface HeroAnimation extends FrameTiming {
  /** Indexed by facing. */
  readonly firstFrames: readonly number[];
}

/** The indexes in `GraphicsData.actors` of an animation's frames. Those of one group are always in the same bank. */
export interface FrameRange {
  /** Empty for the items' props, which every bank holds. */
  readonly groupName: string;
  readonly first: number;
  readonly end: number;
}

export interface SpriteBankTables {
  readonly bankCount: number;
  readonly bankByRoom: readonly number[];
  readonly groupByType: readonly number[];
  /** For each bank, returns the index of the first frame of `group`. */
  readonly frameBaseReaders: readonly ((group: number) => number)[];
  /** Whether `wear` can select a pose outside the enemy's own group. */
  readonly hasForeignPoses: boolean;
  readonly getSpriteGroup: (sprite: string) => number;
}

export interface AnimationTables {
  /** Defined if the game has several sprite banks. The frames of `animations` are then offsets within their groups. */
  readonly banks?: SpriteBankTables;
  /** The animations before any allocation to banks, which index `GraphicsData.actors`, and that of each enemy type. */
  readonly unbanked: { readonly animations: readonly AnimationSet[]; readonly byEnemyType: readonly number[] };
  /** One for each of `unbanked.animations`. */
  readonly frameRanges: readonly FrameRange[];
  readonly hero: HeroAnimation;
  readonly animations: readonly AnimationSet[];
  /** The prefix of `animations` whose frames depend on the enemy's facing. */
  readonly directionalAnimations: readonly AnimationSet[];
  readonly hasDirectionalAnimations: boolean;
  /** Whether any pose has four frames. */
  readonly hasLongAnimations: boolean;
  /** The highest sprite frame index. */
  readonly lastFrame: number;
  readonly getPoseAnimation: (sprite: string, pose?: string) => number;
  readonly slotGroups: SlotGroups;
  /** The sprite multiplexer, specialised for the heights of the game's frames. */
  readonly arrangeActors: () => void;
}
