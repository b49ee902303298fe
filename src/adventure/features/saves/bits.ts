/**
 * A save is a string of 5-bit symbols, assembled in place in `flags.cells`: the flags by id, the field bits, and one
 * salt bit. A password's two check symbols follow it.
 */

import { display, TEXT_CELLS } from "../../display/index.ts";
import { BIT_MASKS } from "../../runtime/flags.ts";
import { FIRST_SAVED_CELL, flags } from "../../schema/state.ts";
import { getSaveTables } from "./table-types.ts";

export const SYMBOL_BITS = 5;

/** A save of toady2600 0.1 has 50 flags, then one symbol for the level. */
export const LEGACY_FLAG_COUNT = 50;
export const LEGACY_LENGTH = 11;

/** A save's tag is this plus its number of symbols. The tag of a legacy save is its version, from 1 to 31. */
export const LENGTH_TAG = 0x80;

/** The element of `display.cells` that holds the tag of the save to restore, or 0 for a new game. */
export const TAG_CELL = TEXT_CELLS + 2;

/** Changes no valid index, but bounds it for the compiler more cheaply than a comparison. */
export const boundSymbolIndex = (index: number): number => index & getSaveTables().symbolIndexMask;

export function writeSaveBit(position: number, isSet: boolean): void {
  const cell = FIRST_SAVED_CELL + Math.min(position >> 3, getSaveTables().lastSavedCell);
  const mask = BIT_MASKS[position & 7];
  flags.cells[cell] = isSet ? flags.cells[cell] | mask : flags.cells[cell] & ~mask;
}

export function readSymbol(index: number): number {
  const position = SYMBOL_BITS * boundSymbolIndex(index);
  const cell = Math.min(position >> 3, getSaveTables().lastSavedCell);
  const highByte = cell < getSaveTables().lastSavedCell ? flags.cells[FIRST_SAVED_CELL + 1 + cell] : 0;
  return (((highByte << 8) | flags.cells[FIRST_SAVED_CELL + cell]) >> (position & 7)) & 31;
}

export function writeSymbol(index: number, value: number): void {
  for (let bit = 0; bit < SYMBOL_BITS; bit++)
    writeSaveBit(SYMBOL_BITS * boundSymbolIndex(index) + bit, (value & BIT_MASKS[bit]) !== 0);
}

export function setSaveTag(tag: number): void {
  display.cells[TAG_CELL] = tag;
}
