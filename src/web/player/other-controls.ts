/** The inputs that only a game of `defineCartridge` reads: the right joystick, paddles and the console's switches. */
import type { Key, PaddleTurn } from "../../emulator/keys.ts";
import type { EmbeddedCartridge } from "../../service/protocol.ts";

const SECOND_PLAYER_BINDINGS: Readonly<Record<string, Key | undefined>> = {
  KeyI: "p2-up",
  KeyK: "p2-down",
  KeyJ: "p2-left",
  KeyL: "p2-right",
  KeyU: "p2-fire",
  KeyO: "p2-fire2",
};

/** Each press moves the switch to its other position. */
const SWITCH_BINDINGS: Readonly<Record<string, Key | undefined>> = {
  KeyB: "black-white",
  BracketLeft: "left-difficulty",
  BracketRight: "right-difficulty",
};

/** A kernel can measure a paddle only during its picture. */
const PADDLE_LINES = 176;
const LINES_PER_FRAME = 3;

const JOYSTICK_KEYS: readonly Key[] = ["up", "down", "left", "right", "fire", "fire2"];

export class OtherControls {
  private readonly heldKeys = new Set<Key>();
  private readonly paddleLines = [PADDLE_LINES / 2, PADDLE_LINES / 2];

  /** The pointer's position across `canvas` turns the first paddle. */
  constructor(canvas: HTMLElement, keyboardTarget: HTMLElement) {
    keyboardTarget.addEventListener("keydown", ({ code, repeat, ctrlKey, metaKey, altKey }) => {
      const [key, switchKey] = [SECOND_PLAYER_BINDINGS[code], SWITCH_BINDINGS[code]];
      if (ctrlKey || metaKey || altKey) return;
      if (key) this.heldKeys.add(key);
      if (switchKey && !repeat && !this.heldKeys.delete(switchKey)) this.heldKeys.add(switchKey);
    });
    window.addEventListener("keyup", ({ code }) => this.heldKeys.delete(SECOND_PLAYER_BINDINGS[code] as Key));
    window.addEventListener("blur", () =>
      Object.values(SECOND_PLAYER_BINDINGS).map((key) => this.heldKeys.delete(key as Key)),
    );
    canvas.addEventListener("pointermove", ({ clientX }) => {
      const { right, width } = canvas.getBoundingClientRect();
      this.paddleLines[0] = Math.round(((right - clientX) / width) * PADDLE_LINES);
    });
  }

  /** Adds these controls to `keys`. With paddles, each player's left and right keys turn one. */
  extendKeys(keys: readonly Key[], { controllers = [], hasOtherControls }: EmbeddedCartridge): readonly Key[] {
    if (!hasOtherControls) return keys;
    const allKeys = [...keys, ...this.heldKeys].filter((key) => controllers[1] !== "savekey" || !key.startsWith("p2-"));
    const port = controllers.indexOf("paddles");
    if (port < 0) return allKeys;
    const paddleKeys = ["", "p2-"].flatMap((prefix, player) => {
      const isHeld = (name: string): boolean => allKeys.includes((prefix + name) as Key);
      const lineCount = this.paddleLines[player] + LINES_PER_FRAME * (Number(isHeld("left")) - Number(isHeld("right")));
      this.paddleLines[player] = Math.min(Math.max(lineCount, 0), PADDLE_LINES);
      const name = `paddle${2 * port + player}`;
      return [...(isHeld("fire") ? [`${name}-fire` as Key] : []), `${name}=${this.paddleLines[player]}` as PaddleTurn];
    });
    // A joystick's directions share their pins with the paddles' buttons.
    return [
      ...allKeys.filter((key) => !key.startsWith("p2-") && (port === 1 || !JOYSTICK_KEYS.includes(key))),
      ...paddleKeys,
    ];
  }
}
