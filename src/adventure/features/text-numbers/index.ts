/** The numbers that replace the placeholders of a text. */
import { int, ram } from "../../../lang/public.ts";
import { display, getGlyphIndex, TEXT_CELLS } from "../../display/index.ts";
import type { Counter } from "../../schema/counters.ts";
import { createLimitError } from "../../schema/diagnostics.ts";
import { createResourceList } from "../../schema/script-resources.ts";
import { game } from "../../schema/state.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import { countDigits, FIRST_NUMBER_CELL, MAX_ARGUMENT, type TextNumber } from "../../tables/text-numbers.ts";

const SPACE = getGlyphIndex(" ");

/** The `number` argument of the current message. */
export const textArgument = ram({ value: int(0, MAX_ARGUMENT) });

/** Has an entry once some message has that argument. */
export const argumentUses = createResourceList<true>("argumentUses");

/**
 * Returns a function that writes a value of up to `max` to the cells from `cell`, right-aligned, with one cell for each
 * digit of `max`. The glyph index of a digit equals its value.
 */
export function createNumberDrawer(max: number): (value: number, cell: number) => void {
  const lastOffset = String(max).length - 1;
  // Each digit but the last is found by binary long division.
  const steps = Array.from({ length: lastOffset }, (_, offset) =>
    [8, 4, 2, 1].map((digit) => ({ offset, digit, weight: digit * 10 ** (lastOffset - offset) })),
  )
    .flat()
    .filter(({ weight }) => weight <= max);
  return function drawNumber(value: number, firstCell: number): void {
    const cell = Math.min(firstCell, TEXT_CELLS - 1 - lastOffset);
    let remainder = Math.min(value, max);
    for (let offset = 0; offset < lastOffset; offset++) display.cells[cell + offset] = 0;
    for (const { offset, digit, weight } of steps) {
      if (remainder < weight) continue;
      remainder = (remainder - weight) & (max > 0xff ? 0xffff : 0xff);
      display.cells[cell + offset] |= digit;
    }
    display.cells[cell + lastOffset] = remainder;
    for (let offset = 0; offset < lastOffset && display.cells[cell + offset] === 0; offset++)
      display.cells[cell + offset] = SPACE;
  };
}

/** One vertical blank has time to convert this many digits. */
const MAX_SCREEN_DIGITS = 8;

const getNumberTables = defineTables("text-numbers", ({ game: { counters = {} }, textRegistry }) => {
  const drawers = new Map<number, ReturnType<typeof createNumberDrawer>>();
  function createScreenDrawer([textNumber, ...remaining]: readonly TextNumber[], cell: number): () => void {
    const source: Counter = counters[textNumber.name] ?? textArgument;
    const drawNumber = drawers.getOrInsertComputed(textNumber.max, createNumberDrawer);
    const nextCell = cell + countDigits(textNumber);
    if (nextCell > FIRST_NUMBER_CELL + MAX_SCREEN_DIGITS)
      throw createLimitError("digits of numbers on one text screen", nextCell - FIRST_NUMBER_CELL, MAX_SCREEN_DIGITS);
    const drawRemaining = remaining.length > 0 ? createScreenDrawer(remaining, nextCell) : undefined;
    return function drawTextNumbers(): void {
      drawNumber(source.value, cell);
      drawRemaining?.();
    };
  }
  const screenDrawers = new Map<string, () => void>();
  const screens = textRegistry.screens.flatMap(({ numbers }, text) => {
    if (numbers.length === 0) return [];
    const key = JSON.stringify(numbers);
    return { text, draw: screenDrawers.getOrInsertComputed(key, () => createScreenDrawer(numbers, FIRST_NUMBER_CELL)) };
  });
  return { screens };
});

function drawScreenNumbers(): void {
  const { screens } = getNumberTables();
  for (const { text, draw } of screens) {
    if (text !== game.text) continue;
    draw();
    return;
  }
}

/** Must follow every feature that adds texts. */
export const textNumbers = defineFeature({
  name: "text-numbers",
  isUsed: ({ game }) => Object.keys(game.counters ?? {}).length > 0 || argumentUses.resources.length > 0,
  state: { textArgument },
  tables: getNumberTables,
  hooks: { onTextUpdate: drawScreenNumbers },
});
