import { type BasicKey, KEYS, type Key } from "../../emulator/keys.ts";

/**
 * Button indexes in the standard gamepad mapping. Start is Select, which pauses; Back is Reset, to avoid accidental
 * presses.
 */
export const GAMEPAD_BINDINGS: Readonly<Record<BasicKey, readonly number[]>> = {
  up: [12],
  down: [13],
  left: [14],
  right: [15],
  fire: [0, 3],
  fire2: [1, 2],
  select: [9],
  reset: [8],
};

/** Returns the direction keys for a stick deflection of `x`, `y`, each from -1 to 1. */
export function getDirectionKeys(x: number, y: number): Key[] {
  const magnitude = Math.hypot(x, y);
  if (magnitude < 0.3) return [];
  // Eight equal sectors: an axis is active when the stick is more than 22.5 degrees from the other axis.
  const threshold = magnitude * Math.sin(Math.PI / 8);
  const keys: Key[] = [];
  if (Math.abs(x) > threshold) keys.push(x < 0 ? "left" : "right");
  if (Math.abs(y) > threshold) keys.push(y < 0 ? "up" : "down");
  return keys;
}

export function readGamepadKeys(): Key[] {
  let gamepads: (Gamepad | null)[];
  try {
    gamepads = navigator.getGamepads();
  } catch {
    // The permissions policy of the embedding page does not allow gamepads in this iframe.
    return [];
  }
  return gamepads.flatMap((gamepad) => {
    if (!gamepad) return [];
    // Without the standard mapping, the index of Back may be a trigger or a face button.
    const boundKeys = KEYS.filter((key) => key !== "reset" || gamepad.mapping === "standard");
    const pressedKeys = boundKeys.filter((key) =>
      GAMEPAD_BINDINGS[key].some((button) => gamepad.buttons[button]?.pressed),
    );
    return [...pressedKeys, ...getDirectionKeys(gamepad.axes[0] ?? 0, gamepad.axes[1] ?? 0)];
  });
}
