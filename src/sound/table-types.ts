/** The types of the music tables. */
import type { Note } from "../assets/model.ts";
import type { NameResolver } from "../assets/name-resolver.ts";

/** The positions at which one channel of a tune starts, and at which it continues after its final note. */
export interface ChannelPart {
  readonly start: number;
  readonly loopStart: number;
}

/**
 * `tone` packs control and volume; `pitch` packs the frame count minus 1 and the divider. A `tone` of 0 ends the
 * effect.
 */
export interface EffectStep {
  readonly tone: number;
  readonly pitch: number;
}

/** A note of a tune. `tone` has the same format as in `EffectStep`. */
export interface PackedNote extends Pick<Note, "divider" | "frames"> {
  readonly tone: number;
}

export interface MusicTables {
  /** The distinct notes. Those that end a part have indexes below `firstNonFinalNote`. */
  readonly notes: readonly PackedNote[];
  readonly firstNonFinalNote: number;
  /** The parts of the first channel, then those of the second. */
  readonly score: readonly number[];
  /** The offset in `score` of the second channel's position 0. A base for each channel keeps positions small. */
  readonly secondChannelOffset: number;
  /** Indexed by 2 times the tune index, plus the channel. */
  readonly parts: readonly ChannelPart[];
  readonly steps: readonly EffectStep[];
  readonly tunes: ReadonlyMap<string, number>;
  readonly effects: ReadonlyMap<string, number>;
  readonly getTuneIndex: NameResolver<number>;
  readonly getEffectIndex: NameResolver<number>;
  readonly titleTune: number;
  readonly victoryTune: number;
}
