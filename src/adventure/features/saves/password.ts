/**
 * A password is the symbols of a save, XORed with a mask, then a parity symbol and a checksum symbol.
 *
 * The checksum evaluates the symbols as a polynomial over GF(32), which detects every substitution and every
 * transposition of adjacent symbols. The salt bit is set only where the checksum would otherwise be 0, so the last
 * non-zero symbol marks a password's length, and therefore its format.
 */

import { display, getGlyphIndex, TEXT_CELLS } from "../../display/index.ts";
import { isFlagSet } from "../../runtime/flags.ts";
import { getHeroTables } from "../../schema/tables.ts";
import {
  boundSymbolIndex,
  LEGACY_LENGTH,
  LENGTH_TAG,
  readSymbol,
  SYMBOL_BITS,
  writeSaveBit,
  writeSymbol,
} from "./bits.ts";
import { getSaveTables } from "./table-types.ts";

/** Excludes letters that resemble a digit or another letter in a font 3 pixels wide. */
export const SYMBOLS = "0123456789ACEFHJKLNPRTUXY!?-/>^*";
export const SYMBOL_GLYPHS = [...SYMBOLS].map(getGlyphIndex);
const SPACE = getGlyphIndex(" ");

export const CHECK_SYMBOL_COUNT = 2;

/** A password that is longer than a line is shown in pages of this many symbols, after the page number. */
export const PAGE_LENGTH = 8;

/** The first element of `display.cells` that the password's line uses. It holds the page number, from 1, if any. */
export const PASSWORD_CELL = 0;

/** The results of `computeChecksum`, in elements of `display.cells` that no screen displays. */
const PARITY_CELL = TEXT_CELLS - 2;
const LAST_INDEX_CELL = TEXT_CELLS - 1;

const SALT_MASK = 16;

/** Multiplies by x, modulo x^5 + x^2 + 1. */
export const multiplyByX = (checksum: number): number => ((checksum << 1) ^ (checksum & 16 ? 5 : 0)) & 31;

const SALTED_CHECKSUM = multiplyByX(multiplyByX(SALT_MASK) ^ SALT_MASK);

const getMask = (index: number): number => getSaveTables().xorMask[boundSymbolIndex(index)];

export const readPasswordSymbol = (index: number): number => readSymbol(index) ^ getMask(index);

export function writePasswordSymbol(index: number, symbol: number): void {
  writeSymbol(index, symbol ^ getMask(index));
}

/** Returns the checksum of the first `count` symbols, and stores their parity and the index of the last non-zero one. */
function computeChecksum(count: number): number {
  let { checksumSeed: checksum, paritySeed: parity } = getSaveTables();
  for (let index = 0; index < Math.min(count, getSaveTables().entryLength); index++) {
    const symbol = readPasswordSymbol(index);
    if (symbol !== 0) display.cells[LAST_INDEX_CELL] = index;
    parity ^= symbol;
    checksum = multiplyByX(checksum ^ symbol);
  }
  display.cells[PARITY_CELL] = parity;
  return checksum;
}

/** Appends the check symbols to the save in `flags.cells`. */
export function appendCheckSymbols(): void {
  const { length } = getSaveTables().layout;
  writeSaveBit(SYMBOL_BITS * length - 1, false);
  let checksum = multiplyByX(computeChecksum(length) ^ display.cells[PARITY_CELL]);
  if (checksum === 0) {
    writeSaveBit(SYMBOL_BITS * length - 1, true);
    display.cells[PARITY_CELL] ^= SALT_MASK;
    checksum = SALTED_CHECKSUM;
  }
  writePasswordSymbol(length + 1, checksum);
  writePasswordSymbol(length, display.cells[PARITY_CELL]);
}

/** Draws the password's line, or its current page. */
export function drawPassword(): void {
  const { entryLength, pageCount } = getSaveTables();
  const isPaged = pageCount > 1;
  const firstIndex = isPaged ? (PAGE_LENGTH * (display.cells[PASSWORD_CELL] - 1)) & 0x38 : 0;
  for (let column = 0; column < (isPaged ? PAGE_LENGTH : entryLength); column++) {
    const index = firstIndex + column;
    display.cells[PASSWORD_CELL + Number(isPaged) + column] =
      index < entryLength ? SYMBOL_GLYPHS[readPasswordSymbol(index)] : SPACE;
  }
}

/** A legacy password has one check symbol, so its level and flags must also be ones that the game has. */
function isPlausibleLegacySave(): boolean {
  for (const flag of getSaveTables().unusedLegacyFlags) if (isFlagSet(flag)) return false;
  return readSymbol(LEGACY_LENGTH - 1) <= getHeroTables().levels.length;
}

/** Returns the tag of the save that the entered password encodes, or 0 if the password is invalid. */
export function verifyPassword(): number {
  const { layout, entryLength, legacyRemainder, version } = getSaveTables();
  display.cells[LAST_INDEX_CELL] = 0;
  const remainder = computeChecksum(entryLength);
  const lastIndex = boundSymbolIndex(display.cells[LAST_INDEX_CELL]);
  if (layout.readsLegacySaves && remainder === legacyRemainder)
    return lastIndex <= LEGACY_LENGTH && isPlausibleLegacySave() ? version : 0;
  if (remainder !== 0 || lastIndex <= layout.formats[0].minLength || lastIndex > layout.length + 1) return 0;
  const checksum = readPasswordSymbol(lastIndex);
  const isSalted = (readSymbol(lastIndex - 2) & SALT_MASK) !== 0;
  if (checksum !== display.cells[PARITY_CELL] || (isSalted && checksum !== SALTED_CHECKSUM)) return 0;
  return LENGTH_TAG + lastIndex - 1;
}

/** Returns true if every symbol was 0 in the last call of `verifyPassword`, apart from the first. */
export const wasPasswordEmpty = (): boolean => display.cells[LAST_INDEX_CELL] === 0;
