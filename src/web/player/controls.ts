import { KEYS, type Key } from "../../emulator/keys.ts";
import { getDirectionKeys, readGamepadKeys } from "./gamepads.ts";

/** Keyed by `KeyboardEvent.code`, so that WASD has the same physical position on any keyboard layout. */
const KEYBOARD_BINDINGS: Readonly<Record<string, Key | undefined>> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  KeyW: "up",
  KeyS: "down",
  KeyA: "left",
  KeyD: "right",
  Space: "fire",
  KeyZ: "fire",
  KeyX: "fire2",
  Enter: "select",
  F1: "select",
  F2: "reset",
};

/** Reset kills the hero, and a thumb can miss another control, so it must be touched for this long. */
const RESET_TOUCH_FRAMES = 60;

const OPPOSITE_KEYS: Partial<Record<Key, Key>> = { up: "down", down: "up", left: "right", right: "left" };

/** Keyboard, gamepad and touch, merged into one joystick. */
export class Controls {
  /** If false, the controls of `fire2` are further fire buttons. */
  hasSecondButton = false;
  private readonly heldKeysBySource = new Map<unknown, readonly Key[]>();
  /** Keys pressed since the last `readKeys`, so that a press shorter than one frame is still reported. */
  private readonly tappedKeys = new Set<Key>();
  /** The gamepad keys of the previous poll, and those of them that have been held since a pause. */
  private gamepadKeys: readonly Key[] = [];
  private suppressedGamepadKeys: readonly Key[] = [];
  /** Undefined unless Reset is being touched. */
  private resetTouchFrameCount: number | undefined;

  /** Keyboard input is read while the focus is inside `target`. */
  constructor(target: HTMLElement) {
    target.addEventListener("keydown", (event) => {
      const key = KEYBOARD_BINDINGS[event.code];
      const activatesButton = event.target instanceof HTMLButtonElement && ["Space", "Enter"].includes(event.code);
      const isInDialog = (event.target as Element).closest("dialog[open]");
      if (!key || activatesButton || isInDialog || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (!event.repeat || OPPOSITE_KEYS[key]) this.pressKeys(event.code, [key]);
    });
    window.addEventListener("keyup", (event) => this.heldKeysBySource.delete(event.code));
    window.addEventListener("blur", () => this.heldKeysBySource.clear());
  }

  /** Holds `key` while `element` is touched. If `key` is undefined, `element` is a virtual stick. */
  bindTouch(element: HTMLElement, key?: Key): void {
    const trackPointer = (event: PointerEvent): void => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const [x, y] = [(2 * (event.clientX - left)) / width - 1, (2 * (event.clientY - top)) / height - 1];
      const keys = key ? [key] : getDirectionKeys(x, y);
      if (key === "reset") this.resetTouchFrameCount ??= 0;
      else this.pressKeys(element, keys);
      element.dataset.held = keys.join(" ");
    };
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      trackPointer(event);
    });
    element.addEventListener(
      "pointermove",
      (event) => element.hasPointerCapture(event.pointerId) && trackPointer(event),
    );
    element.addEventListener("lostpointercapture", () => {
      if (key === "reset") this.resetTouchFrameCount = undefined;
      this.heldKeysBySource.delete(element);
      delete element.dataset.held;
    });
    element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** Returns the keys for the next frame. Opposite directions cancel, because a real joystick cannot report both. */
  readKeys(): Key[] {
    this.pollGamepads();
    if (this.resetTouchFrameCount !== undefined && ++this.resetTouchFrameCount === RESET_TOUCH_FRAMES)
      this.tappedKeys.add("reset");
    const pressedKeys = new Set([
      ...[...this.heldKeysBySource.values()].flat(),
      ...this.tappedKeys,
      ...this.gamepadKeys.filter((key) => !this.suppressedGamepadKeys.includes(key)),
    ]);
    this.tappedKeys.clear();
    if (!this.hasSecondButton && pressedKeys.delete("fire2")) pressedKeys.add("fire");
    return KEYS.filter((key) => pressedKeys.has(key) && !(OPPOSITE_KEYS[key] && pressedKeys.has(OPPOSITE_KEYS[key])));
  }

  /** Returns the gamepad keys that have been pressed since the previous poll. */
  pollGamepads(): Key[] {
    const [previousKeys, keys] = [this.gamepadKeys, readGamepadKeys()];
    this.gamepadKeys = keys;
    this.suppressedGamepadKeys = this.suppressedGamepadKeys.filter((key) => keys.includes(key));
    return keys.filter((key) => !previousKeys.includes(key));
  }

  /** Discards the input of a pause. A held direction still counts, but a held button must be pressed again. */
  discardPresses(): void {
    this.tappedKeys.clear();
    for (const [source, keys] of this.heldKeysBySource)
      this.heldKeysBySource.set(
        source,
        keys.filter((key) => OPPOSITE_KEYS[key]),
      );
    this.suppressedGamepadKeys = this.gamepadKeys.filter((key) => !OPPOSITE_KEYS[key]);
  }

  private pressKeys(source: unknown, keys: readonly Key[]): void {
    this.heldKeysBySource.set(source, keys);
    for (const key of keys) this.tappedKeys.add(key);
  }
}
