import type { Key } from "./keys.ts";

/** An emulator that runs a cartridge: the complete console, or the CPU alone. */
export interface Machine {
  /** The number of completed `runFrame` calls. The first frame is the start-up. */
  readonly frames: number;
  holdKeys(keys: readonly Key[]): void;
  runFrame(): unknown;
  peek(address: number): number;
  poke(address: number, value: number): void;
}

/** The RAM location of a field of declared state. Byte b of cell i is at `address + b * length + i`. */
export interface Slot {
  readonly address: number;
  readonly length: number;
  /** 0 if every cell is always `range.lo`. */
  readonly width: number;
  /** If set, each cell is only these bits of its byte. */
  readonly bitField?: { readonly mask: number; readonly shift: number };
  readonly range: { readonly lo: number };
}

/** A cell past `slot.length` has been eliminated as unreachable, and reads as 0. */
export function readCell(machine: Pick<Machine, "peek">, slot: Slot, index = 0): number {
  const { address, length, width, range, bitField } = slot;
  if (index >= length) return 0;
  if (width === 0) return range.lo;
  if (bitField) return (machine.peek(address + index) & bitField.mask) >> bitField.shift;
  const value = machine.peek(address + index) | (width > 1 ? machine.peek(address + length + index) << 8 : 0);
  const signShift = 32 - 8 * width;
  return range.lo < 0 ? (value << signShift) >> signShift : value;
}

export function writeCell(machine: Pick<Machine, "peek" | "poke">, slot: Slot, index: number, value: number): void {
  const { address, length, width, bitField } = slot;
  if (index >= length) return;
  if (bitField) {
    const { mask, shift } = bitField;
    machine.poke(address + index, (machine.peek(address + index) & ~mask) | ((value << shift) & mask));
    return;
  }
  for (let byte = 0; byte < width; byte++) machine.poke(address + byte * length + index, (value >> (8 * byte)) & 0xff);
}
