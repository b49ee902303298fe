/** Input for the fire button and the menus. Each function computes the next frame's key bits from the state alone. */

import { KEYS } from "../../emulator/keys.ts";
import type { InputChange } from "../../emulator/replay.ts";
import { KEY_BITS } from "../display/index.ts";
import { HOLD_FRAMES } from "../runtime/weapon.ts";
import { Screen } from "../schema/state.ts";
import { PRIMARY_ACTION, type StateReader } from "./state-reader.ts";

/** Indexed by `Facing`. */
export const FACING_KEYS = [KEY_BITS.right, KEY_BITS.left, KEY_BITS.down, KEY_BITS.up];

/** Holds `key` on alternate frames, because the engine detects only the transition to pressed. */
export const tapKey = (reader: StateReader, key: number): number => (reader.heldKeys & key ? 0 : key);

/** Returns the key bits that lead to the gameplay screen. On the pause screen, it selects `item` first. */
export function chooseMenuInput(reader: StateReader, item = reader.readHeroField("item")): number {
  const { screen } = reader;
  if (screen === Screen.Paused)
    return tapKey(reader, item < 0 || reader.readHeroField("item") === item ? KEY_BITS.select : KEY_BITS.right);
  return screen === Screen.Title || screen === Screen.Text ? tapKey(reader, KEY_BITS.fire) : 0;
}

export const isChargingItem = (reader: StateReader): boolean =>
  reader.fireHoldFrames > 0 && reader.fireHoldFrames < HOLD_FRAMES;

/** Returns whether holding fire activated the item in the last frame. */
export const hasJustUsedItem = (reader: StateReader): boolean =>
  reader.isPlaying && reader.fireHoldFrames === HOLD_FRAMES;

/** Returns the key bits that select `item` and then hold fire, with `joystickBits`, until it activates. One of
 * the hero's own actions takes one press of its button. */
export function chooseItemInput(reader: StateReader, item: number, joystickBits: number): number {
  if (item < 0) {
    const button = item === PRIMARY_ACTION ? KEY_BITS.fire : KEY_BITS.fire2;
    return reader.readHeroField("actionState") ? 0 : joystickBits | tapKey(reader, button);
  }
  if (reader.readHeroField("item") !== item) return tapKey(reader, KEY_BITS.select);
  if (isChargingItem(reader)) return joystickBits | KEY_BITS.fire;
  return reader.readHeroField("actionState") ? 0 : joystickBits | tapKey(reader, KEY_BITS.fire);
}

/** Returns a replay that holds one element of `keys` in each frame after the start-up, and then releases all keys. */
export function createReplay(keys: readonly number[]): InputChange[] {
  return [...keys, 0].flatMap((bits, index) =>
    bits !== (keys[index - 1] ?? 0) || index === keys.length
      ? { frame: index + 1, keys: KEYS.filter((key) => bits & KEY_BITS[key]) }
      : [],
  );
}
