/** The placeholders of a text, such as `{coins}`, which show numbers. */
import { getCounterDefinition } from "../schema/counters.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import { createUnknownNameError, type ErrorLocation } from "../schema/diagnostics.ts";

/** The placeholder of the `number` argument of `showMessage`. */
export const ARGUMENT_PLACEHOLDER = "number";
export const MAX_ARGUMENT = 255;

/** The elements of `display.cells` below this index hold the brightness of a menu's options. */
export const FIRST_NUMBER_CELL = 8;

export interface TextNumber {
  /** A key of the game's `counters`, or `ARGUMENT_PLACEHOLDER`. */
  readonly name: string;
  readonly max: number;
}

export const countDigits = ({ max }: TextNumber): number => String(max).length;

export const listTextNumbers = ({ counters = {} }: GameDefinition): TextNumber[] => [
  ...Object.entries(counters).map(([name, counter]) => ({ name, max: getCounterDefinition(counter).max })),
  { name: ARGUMENT_PLACEHOLDER, max: MAX_ARGUMENT },
];

/** `{{` is a literal brace. */
const PLACEHOLDER = /(?<!\{)\{([\p{L}\w-]+)\}/gu;

/** Returns the parts of `text` around its placeholders, and the number of each placeholder. */
export function splitAtPlaceholders(
  text: string,
  candidates: readonly TextNumber[],
  location?: ErrorLocation,
): { parts: string[]; numbers: TextNumber[] } {
  const pieces = text.split(PLACEHOLDER);
  const findNumber = (name: string): TextNumber => {
    const textNumber = candidates.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (textNumber) return textNumber;
    const error = createUnknownNameError(
      "counter in game.ts",
      name,
      candidates.map((candidate) => candidate.name),
      location,
    );
    throw Object.assign(error, { relatedText: { text } });
  };
  return {
    parts: pieces.filter((_, index) => index % 2 === 0).map((part) => part.replaceAll("{{", "{")),
    numbers: pieces.filter((_, index) => index % 2 === 1).map(findNumber),
  };
}
