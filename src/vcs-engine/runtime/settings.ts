/** What the build knows about a game. Compiled code reads it as constants, so that an unused feature is never compiled. */
import { createBinding } from "../../assets/binding.ts";
import { buildTime } from "../../lang/public.ts";
import type { Palette } from "../../vcs/colours.ts";

/** Which state the game's own code accesses. Without `key`, the question is about any field of `block`. */
export interface StateUsage {
  /** True if compiled code accesses the field, or if top-level code has changed it. */
  isUsed(block: object, key?: string): boolean;
  isStored(block: object, key: string): boolean;
}

/** How to draw one value of a `sprite` field. */
export interface SpriteInfo {
  readonly height: number;
  readonly isWide: boolean;
  /** Its frame is `frameSequence[sequenceOffset + (phase & phaseMask)]`. */
  readonly sequenceOffset: number;
  readonly phaseMask: number;
}

export interface SpriteTables {
  readonly isAnimated: boolean;
  /** The animation phase is the frame count, shifted right by this many bits. */
  readonly phaseShift: number;
  readonly frameSequence: readonly number[];
  readonly getInfo: (name: string | undefined) => SpriteInfo;
}

export interface Settings {
  /** Undefined while the build lowers the game's own code to find out what it uses. */
  readonly usage?: StateUsage;
  readonly sprites: SpriteTables;
  readonly palette: Palette;
  /** The height of each row of the playfield. */
  readonly rowHeights: readonly number[];
  /** True if no kernel of the game draws the right half of the playfield from its own bytes. */
  readonly isMirrored: boolean;
  readonly hasMultiplexer: boolean;
}

const settingsBinding = createBinding<Settings>("cartridge");
export const bindSettings = settingsBinding.bind;
export const getSettings = buildTime((): Settings => settingsBinding.getValue());

export const isUsageKnown = buildTime((): boolean => getSettings().usage !== undefined);
export const isUsed = buildTime((block: object, key?: string): boolean => !!getSettings().usage?.isUsed(block, key));
export const getSpriteInfo = buildTime((name: string | undefined): SpriteInfo => getSettings().sprites.getInfo(name));
