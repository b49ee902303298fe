/** The lines of the pause screen that show counters. */
import { type Band, countColumns, type Font, TEXT_COLUMNS } from "../../display/index.ts";
import { type Counter, getCounterDefinition } from "../../schema/counters.ts";
import type { GameDefinition } from "../../schema/definitions.ts";
import { getPauseOptions } from "../../schema/screen-options.ts";
import { countDigits } from "../../tables/text-numbers.ts";
import { COLOURS, createPlaceholders, createTextBand, formatLabel } from "../../tables/text-screens.ts";
import { createUnlistedCounterError } from "../counters/diagnostics.ts";
import { createNumberDrawer } from "../text-numbers/index.ts";

export interface PausedCounter {
  readonly name: string;
  readonly counter: Counter;
  readonly max: number;
  readonly drawNumber: ReturnType<typeof createNumberDrawer>;
}

export interface CounterLines {
  readonly bands: readonly Band[];
  /** Writes the digits to their cells. Undefined if there are no counters. */
  readonly drawCounters?: () => void;
}

export function listPausedCounters(game: GameDefinition): PausedCounter[] {
  const names = new Map(Object.entries(game.counters ?? {}).map(([name, counter]) => [counter, name]));
  const drawers = new Map<number, PausedCounter["drawNumber"]>();
  return (getPauseOptions(game).counters ?? [...names.keys()]).map((counter) => {
    const name = names.get(counter);
    if (name === undefined) throw createUnlistedCounterError();
    const { max } = getCounterDefinition(counter);
    return { name, counter, max, drawNumber: drawers.getOrInsertComputed(max, createNumberDrawer) };
  });
}

/** Returns undefined if `freeCells`, which is sorted, has too few consecutive indexes for the digits. */
export function createCounterLines(
  [first, ...remaining]: readonly PausedCounter[],
  freeCells: readonly number[],
  font: Font,
): CounterLines | undefined {
  if (!first) return { bands: [] };
  const { name, counter, drawNumber } = first;
  const digitCount = countDigits(first);
  const index = freeCells.findIndex((cell, start) => freeCells[start + digitCount - 1] === cell + digitCount - 1);
  const nextLines = index < 0 ? undefined : createCounterLines(remaining, freeCells.toSpliced(index, digitCount), font);
  if (!nextLines) return undefined;
  const firstCell = freeCells[index];
  const label = formatLabel(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"), TEXT_COLUMNS - digitCount - 1, font);
  const text = label + " ".repeat(TEXT_COLUMNS - digitCount - countColumns(label)) + createPlaceholders(digitCount);
  const drawRemaining = nextLines.drawCounters;
  return {
    bands: [createTextBand(text, COLOURS.green, firstCell), ...nextLines.bands],
    drawCounters(): void {
      drawNumber(counter.value, firstCell);
      drawRemaining?.();
    },
  };
}
