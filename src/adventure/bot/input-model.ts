/** Models the limits of a human player between the bot's planned input and the joystick. */

import { RandomBytes } from "../../emulator/random.ts";
import { KEY_BITS } from "../display/index.ts";
import { getDirectionKeys } from "./distance-field.ts";
import type { Lookahead } from "./lookahead.ts";
import type { StateReader } from "./state-reader.ts";

/** A quarter of a second. */
export const REACTION_FRAMES = 15;

/** The probability per frame, out of 256, that an input error starts while enemies are present. */
const INPUT_ERROR_RATE = 3;
const INPUT_ERROR_FRAMES = { min: 6, spread: 8 };

/**
 * Models human input: observes RAM with a delay of `REACTION_FRAMES`, extrapolates from it with a different random
 * seed, and, while enemies are present, sometimes holds a random joystick direction for 6 to 13 frames.
 */
export class HumanInputModel {
  private readonly random: RandomBytes;
  /** The RAM before each of the last `REACTION_FRAMES` frames, and the intended key bits of that frame. */
  private history: { ram: Uint8Array; intendedKeys: number }[] = [];
  private inputError = { keys: 0, frames: 0 };

  constructor(seed: number) {
    this.random = new RandomBytes(seed);
  }

  /** Returns the number of frames to wait on the title screen, which determines the game's random seed. */
  getTitleDelayFrames(): number {
    return this.random.nextByte();
  }

  /** Returns the extrapolated RAM, or undefined during the reaction delay after a screen change. */
  estimateState({ machine, reader }: Lookahead): Uint8Array | undefined {
    if (this.history.length < REACTION_FRAMES) return undefined;
    machine.ram.set(this.history[0].ram);
    machine.writeSlot(reader.gameInfo.debugMap.game.seed, this.random.nextByte() % 255);
    for (const { intendedKeys } of this.history) machine.runFrameWithKeys(intendedKeys);
    return reader.isPlaying ? machine.ram.slice() : undefined;
  }

  /** Records `ram` in the history, and returns `intendedKeys` with any input error applied. */
  applyInputErrors(intendedKeys: number, reader: StateReader, ram: Uint8Array): number {
    this.history = reader.isInRoom
      ? [...this.history.slice(1 - REACTION_FRAMES), { ram: ram.slice(), intendedKeys }]
      : [];
    // Otherwise an input error that caused a room exit would repeat on each re-entry.
    if (!reader.isInRoom) this.inputError.frames = 0;
    if (!reader.isPlaying || reader.enemies.length === 0) return intendedKeys;
    const { random } = this;
    if (this.inputError.frames === 0 && random.nextByte() < INPUT_ERROR_RATE) {
      const keys = getDirectionKeys((random.nextByte() % 3) - 1, (random.nextByte() % 3) - 1);
      this.inputError = { keys, frames: INPUT_ERROR_FRAMES.min + (random.nextByte() % INPUT_ERROR_FRAMES.spread) };
    }
    if (this.inputError.frames === 0) return intendedKeys;
    this.inputError.frames--;
    return this.inputError.keys | (intendedKeys & (KEY_BITS.fire | KEY_BITS.select));
  }
}
