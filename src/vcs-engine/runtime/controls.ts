/** The controllers and the console's switches. */
import { int, ram } from "../../lang/index.ts";
import { riot, tia } from "../../vcs/registers.ts";
import { SCREEN_HEIGHT } from "../geometry.ts";
import { isUsed } from "./settings.ts";

/** A property is true while its button is held. In `pressed`, it is true only in the first such frame. */
export type Buttons<Name extends string> = Readonly<Record<Name, boolean>> & {
  readonly pressed: Readonly<Record<Name, boolean>>;
};

export type Joystick = Buttons<"up" | "down" | "left" | "right" | "fire" | "fire2" | "isGenesisPad">;
export type Paddle = Buttons<"fire"> & { readonly position: number };

/** Bit 0 is the button's state in this frame, and bit 1 its state in the previous frame. */
const HISTORY_SHAPE = { bits: int(0, 3) };

const historyUpdaters: (() => void)[] = [];

function createButtons<Name extends string>(readers: Record<Name, () => boolean>): Buttons<Name> {
  const buttons = { pressed: {} };
  for (const [name, isHeld] of Object.entries<() => boolean>(readers)) {
    const history = ram(HISTORY_SHAPE);
    historyUpdaters.push(() => {
      if (isUsed(history)) history.bits = ((history.bits << 1) & 2) | (isHeld() ? 1 : 0);
    });
    Object.defineProperty(buttons, name, { get: isHeld, enumerable: true });
    Object.defineProperty(buttons.pressed, name, { get: (): boolean => history.bits === 1, enumerable: true });
  }
  return buttons as Buttons<Name>;
}

export function updateButtons(): void {
  for (const updateHistory of historyUpdaters) updateHistory();
}

/** A joystick leaves the paddle inputs low. A Genesis pad pulls both high, and its button C grounds the second. */
export const joystick0: Joystick = createButtons({
  up: () => (riot.SWCHA & 0x10) === 0,
  down: () => (riot.SWCHA & 0x20) === 0,
  left: () => (riot.SWCHA & 0x40) === 0,
  right: () => riot.SWCHA < 0x80,
  fire: () => tia.INPT4 < 0x80,
  fire2: () => tia.INPT0 >> 7 > tia.INPT1 >> 7,
  isGenesisPad: () => tia.INPT0 >= 0x80,
});

export const joystick1: Joystick = createButtons({
  up: () => (riot.SWCHA & 0x01) === 0,
  down: () => (riot.SWCHA & 0x02) === 0,
  left: () => (riot.SWCHA & 0x04) === 0,
  right: () => (riot.SWCHA & 0x08) === 0,
  fire: () => tia.INPT5 < 0x80,
  fire2: () => tia.INPT2 >> 7 > tia.INPT3 >> 7,
  isGenesisPad: () => tia.INPT2 >= 0x80,
});

/** A difficulty switch is true in position A. */
export const switches: Buttons<"reset" | "select" | "blackWhite" | "leftDifficulty" | "rightDifficulty"> =
  createButtons({
    reset: () => (riot.SWCHB & 0x01) === 0,
    select: () => (riot.SWCHB & 0x02) === 0,
    blackWhite: () => (riot.SWCHB & 0x08) === 0,
    leftDifficulty: () => (riot.SWCHB & 0x40) !== 0,
    rightDifficulty: () => riot.SWCHB >= 0x80,
  });

/** The kernel stores each paddle's position, which increases clockwise. */
export const paddleCells = [0, 1, 2, 3].map(() => ram({ position: int(0, SCREEN_HEIGHT - 1) }));

/** Paddles 0 and 1 are in the left port. */
export const paddles: readonly Paddle[] = [0x80, 0x40, 0x08, 0x04].map((mask, index) => {
  const cells = paddleCells[index];
  const buttons = createButtons({ fire: () => (riot.SWCHA & mask) === 0 });
  return Object.defineProperty(buttons, "position", { get: (): number => cells.position }) as Paddle;
});
