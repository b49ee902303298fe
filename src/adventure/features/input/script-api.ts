/** The joystick and the buttons, for scripts. */
import { buildTime, ram, u8 } from "../../../lang/public.ts";
import { input, KEY_BITS } from "../../display/index.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { HOLD_FRAMES } from "../../runtime/weapon.ts";
import { createUnknownNameError } from "../../schema/diagnostics.ts";
import { createResourceList } from "../../schema/script-resources.ts";
import { game } from "../../schema/state.ts";

const BUTTONS = ["up", "down", "left", "right", "fire", "fire2"] as const;

/** `fire2` is the second button. Holding fire for a third of a second replaces it. */
export type Button = (typeof BUTTONS)[number];

/** What the game's scripts read, beyond `input.keys`. */
export const inputRequests = createResourceList<"presses" | "fire2">("input");

/** The bits of `input.keys` that were clear a frame ago. */
export const buttons = ram({ pressedKeys: u8 });

const requestButton = buildTime((button: Button, needsPresses: boolean): number => {
  if (!BUTTONS.includes(button)) throw createUnknownNameError("button", button, BUTTONS);
  if (needsPresses) inputRequests.request("presses");
  if (button === "fire2") inputRequests.request("fire2");
  return KEY_BITS[button];
});

/** A hold that waits for the end of an action stops at `HOLD_FRAMES - 1`. */
const isFireHeldLong = (): boolean => isFeatureUsed("secondary-action") && game.screenCounter >= HOLD_FRAMES - 1;

/** Returns whether `button` is down. In a game with a second button, a long hold of fire counts as `fire2` instead. */
export function isHeld(button: Button): boolean {
  const isDown = (input.keys & requestButton(button, false)) !== 0;
  if (button === "fire") return isDown && !isFireHeldLong();
  return isDown || (button === "fire2" && (input.keys & KEY_BITS.fire) !== 0 && isFireHeldLong());
}

/** Returns whether `button` has gone down in this frame. */
export const wasPressed = (button: Button): boolean =>
  (buttons.pressedKeys & requestButton(button, true)) !== 0 ||
  (button === "fire2" && game.screenCounter === HOLD_FRAMES);
