/** Moves the saved fields, such as the level, between their variables and the field bits of a save. */

import { type Cell, createCellArray, getFields } from "../../../lang/index.ts";
import { display } from "../../display/index.ts";
import { BIT_MASKS } from "../../runtime/flags.ts";
import { createSavedScriptError } from "../../schema/diagnostics.ts";
import type { SavedField } from "../../schema/feature.ts";
import { FIRST_SAVED_CELL, flags, game } from "../../schema/state.ts";
import { LEGACY_FLAG_COUNT, LENGTH_TAG, SYMBOL_BITS, TAG_CELL, writeSaveBit } from "./bits.ts";
import { getSaveTables } from "./table-types.ts";

/** `indexes` maps each saved number to an index into the checkpoint table. */
export function createCheckpointField(indexes: readonly number[]): SavedField {
  const savedNumbers = Array.from({ length: Math.max(...indexes) + 1 }, (_, index) => indexes.indexOf(index));
  const max = indexes.length - 1;
  const isIdentity = indexes.every((index, savedNumber) => index === savedNumber);
  return {
    ...{ name: "checkpoint", min: 0, max },
    readOffset: () => (isIdentity ? game.checkpoint : savedNumbers[Math.min(game.checkpoint, savedNumbers.length - 1)]),
    writeOffset(offset: number): void {
      game.checkpoint = isIdentity ? Math.min(offset, max) : indexes[Math.min(offset, max)];
    },
  };
}

function createCellField(name: string, cells: Cell[], index: number, min: number, max: number): SavedField {
  return {
    ...{ name, min, max },
    readOffset: () => Number(cells[index]) - min,
    writeOffset(offset: number): void {
      cells[index] = Math.min(offset, max - min) + min;
    },
  };
}

/** Returns one field for each cell of `block`, which `saves.state` lists as `blockName`. */
export const createStateFields = (blockName: string, block: object): SavedField[] =>
  (getFields(block) ?? []).flatMap((field) => {
    const { type } = field;
    const name = `${blockName}.${field.name}`;
    if (type.kind === "script") throw createSavedScriptError(name);
    const { lo, hi } = type.kind === "flag" ? { lo: 0, hi: 1 } : type;
    const cells = createCellArray(field);
    return field.cells.map((_, index) => createCellField(index ? `${name}[${index}]` : name, cells, index, lo, hi));
  });

/** Completes the save in `flags.cells`. */
export function packFields(): void {
  const { fields, fieldBits, firstFieldBit } = getSaveTables();
  for (const { position, field, mask } of fieldBits)
    writeSaveBit(firstFieldBit + position, (fields[field].readOffset() & mask) !== 0);
}

/** Returns the number of field bits in the save to restore. An earlier release's save has fewer. */
function getFieldBitCount(): number {
  const { layout, legacyBitCount } = getSaveTables();
  let bitCount = legacyBitCount;
  for (const format of layout.formats)
    if (display.cells[TAG_CELL] >= LENGTH_TAG + format.minLength) bitCount = format.bitCount;
  return bitCount;
}

/** Returns the position of the first field bit in the save to restore. */
function getFlagCount(): number {
  const { layout } = getSaveTables();
  const tag = display.cells[TAG_CELL];
  if (layout.readsLegacySaves && tag < LENGTH_TAG) return LEGACY_FLAG_COUNT;
  const bitCount = SYMBOL_BITS * Math.min(tag & (LENGTH_TAG - 1), layout.length) - 1;
  return Math.max(bitCount - getFieldBitCount(), 0);
}

/**
 * Copies the save to `display.cells`, and clears all but its flags in `flags.cells`. The field bits of an earlier
 * release's save lie where this release has flags.
 */
export function separateFields(): void {
  const flagCount = getFlagCount();
  for (let cell = 0; cell <= getSaveTables().lastSavedCell; cell++) {
    const bits = flags.cells[FIRST_SAVED_CELL + cell];
    display.cells[cell] = bits;
    if (cell >= flagCount >> 3)
      flags.cells[FIRST_SAVED_CELL + cell] = cell === flagCount >> 3 ? bits & (BIT_MASKS[flagCount & 7] - 1) : 0;
  }
}

/** Must follow `separateFields`. A field that the save does not have keeps its value. */
export function unpackFields(): void {
  const { fields, fieldBits } = getSaveTables();
  const bitCount = getFieldBitCount();
  const flagCount = getFlagCount();
  let offset = 0;
  for (const { position, field, mask } of fieldBits) {
    if (position >= bitCount) continue;
    const bit = flagCount + position;
    if (display.cells[Math.min(bit >> 3, TAG_CELL)] & BIT_MASKS[bit & 7]) offset |= mask;
    if (mask !== 1) continue;
    fields[field].writeOffset(offset);
    offset = 0;
  }
}
