/** All boards share one CPU, because constructing it takes longer than most test runs. */
import { BareCpu, type CallResult } from "../../../src/emulator/cpu.ts";
import type { Random } from "./random.ts";

export interface Bus {
  read(address: number): number;
  write(address: number, value: number): void;
}

/** The timeout of one call. It is far above what any test requires, and detects runaway code quickly. */
const MAX_CYCLES = 2_000_000;

let activeBus: Bus = { read: () => 0, write() {} };
const cpu = new BareCpu({
  read: (address) => activeBus.read(address),
  write: (address, value) => activeBus.write(address, value),
});

/** `random` initialises the registers and flags, so that a run does not depend on earlier runs. */
export function callSubroutine(
  bus: Bus,
  address: number,
  stopAt: number | undefined,
  s: number,
  random: Random,
): CallResult {
  activeBus = bus;
  const registers = { a: random(256), x: random(256), y: random(256), flags: (random(256) & 0xc3) | 0x34, s };
  return cpu.callRoutine(address, { registers, stopAddress: stopAt, maxCycles: MAX_CYCLES });
}
