/** The controllers and the console's switches, as the TIA and the RIOT read them. */
import { LINE_CYCLES } from "../vcs/hardware.ts";
import { type Key, parsePaddleTurn } from "./keys.ts";

/** The keys that pull each bit of SWCHA low, from bit 0. A paddle's button shares a pin with a joystick direction. */
const PORT_A_KEYS: readonly (readonly Key[])[] = [
  ["p2-up"],
  ["p2-down"],
  ["p2-left", "paddle3-fire"],
  ["p2-right", "paddle2-fire"],
  ["up"],
  ["down"],
  ["left", "paddle1-fire"],
  ["right", "paddle0-fire"],
];

/** The bits of SWCHB that each key inverts. With no key held, the switches are at colour, B and B. */
const PORT_B_BITS: Partial<Record<Key, number>> = {
  reset: 0x01,
  select: 0x02,
  "black-white": 0x08,
  "left-difficulty": 0x40,
  "right-difficulty": 0x80,
};
const IDLE_PORT_B = 0x0b;

/** The key that pulls each of INPT0 to INPT5 low. */
const INPUT_KEYS: readonly (Key | undefined)[] = [undefined, "fire2", undefined, "p2-fire2", "fire", "p2-fire"];

const DUMP_BIT = 0x80;

/** A paddle that has not been turned charges at once, which also makes each port read as a Genesis pad. */
export class Controllers {
  portA = 0xff;
  portB = IDLE_PORT_B;
  private keys: readonly Key[] = [];
  private readonly chargeLines = [0, 0, 0, 0];
  /** The CPU cycle on which the paddles' capacitors started to charge, or Infinity while VBLANK grounds them. */
  private chargeStartCycle = 0;

  /** Holds `keys` and releases all others. */
  holdKeys(keys: readonly Key[]): void {
    this.keys = keys;
    this.portA = PORT_A_KEYS.reduce(
      (bits, names, bit) => bits ^ (Number(names.some((name) => keys.includes(name))) << bit),
      0xff,
    );
    this.portB = [...new Set(keys)].reduce((bits, key) => bits ^ (PORT_B_BITS[key] ?? 0), IDLE_PORT_B);
    for (const { index, lineCount } of keys.flatMap((key) => parsePaddleTurn(key) ?? []))
      this.chargeLines[index] = lineCount;
  }

  writeVblank(value: number, cycle: number): void {
    this.chargeStartCycle = value & DUMP_BIT ? Infinity : Math.min(this.chargeStartCycle, cycle);
  }

  /** Returns bit 7 of the register INPT0 + `index` on CPU cycle `cycle`. */
  readInput(index: number, cycle: number): number {
    const isCharged = index > 3 || cycle - this.chargeStartCycle >= this.chargeLines[index] * LINE_CYCLES;
    return isCharged && !this.keys.includes(INPUT_KEYS[index] as Key) ? 0x80 : 0;
  }
}
