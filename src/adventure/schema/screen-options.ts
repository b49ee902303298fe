/** The options of `defineGame` that replace the HUD, the pause screen and the ending. */
import { findColour } from "../world/index.ts";
import type { Counter } from "./counters.ts";
import {
  COUNTER_RULE,
  createArrayRule,
  createRule,
  isRecord,
  makeOptional,
  STRING_RULE,
  validateOptions,
} from "./option-rules.ts";

const HUD_ELEMENT_NAMES = ["health", "healthNumber", "keys", "item"] as const;

/** `health` is the bar, and `item` the selected equipment with its ammunition. A counter must have an `icon`. */
export type HudElement = (typeof HUD_ELEMENT_NAMES)[number] | Counter;

const MAP_STYLES = ["overview", "explored", "none"] as const;

export interface PauseOptions {
  /** `overview`, the default, shows every room of the area. `explored` shows the visited rooms and their exits. */
  readonly map?: (typeof MAP_STYLES)[number];
  /** The counters to list. The default is all of them. */
  readonly counters?: readonly Counter[];
}

export interface EndingPage {
  /** The name of a `picture` in sprites/, which is shown above the text. */
  readonly picture?: string;
  readonly text?: string;
  /** The colour of the text, such as "yellow6". */
  readonly colour?: string;
}

/** One text, or a sequence of pages. */
export type Ending = string | readonly (string | EndingPage)[];

export const getPauseOptions = ({ pause }: { readonly pause?: boolean | PauseOptions }): PauseOptions =>
  typeof pause === "object" ? pause : {};

const MAX_ENDING_PAGES = 32;
const MAX_LISTED_COUNTERS = 64;

const createChoiceRule = (choices: readonly unknown[]) =>
  createRule(`one of ${choices.map((choice) => `"${choice}"`).join(", ")}`, (value) => choices.includes(value));
const HUD_NAME_RULE = createChoiceRule(HUD_ELEMENT_NAMES);

export const HUD_RULE = createArrayRule(
  8,
  createRule(
    `a counter or ${HUD_NAME_RULE.expected}`,
    (value) => HUD_NAME_RULE.isValid(value) || COUNTER_RULE.isValid(value),
  ),
);

const PAGES_RULE = createArrayRule(
  MAX_ENDING_PAGES,
  createRule("a text or a page", (value) => STRING_RULE.isValid(value) || isRecord(value)),
);

export const ENDING_RULE = createRule(
  `a non-empty string, or an array of 1 to ${MAX_ENDING_PAGES} strings and pages`,
  (value) => STRING_RULE.isValid(value) || (PAGES_RULE.isValid(value) && (value as unknown[]).length > 0),
);

/** Validates the objects inside options that have passed the rules above. */
export function validateScreenOptions(game: {
  readonly pause?: boolean | PauseOptions;
  readonly ending?: Ending;
}): void {
  validateOptions("defineGame pause", getPauseOptions(game), {
    map: makeOptional(createChoiceRule(MAP_STYLES)),
    counters: makeOptional(createArrayRule(MAX_LISTED_COUNTERS, COUNTER_RULE)),
  });
  for (const page of [game.ending ?? []].flat()) {
    if (typeof page === "string") continue;
    validateOptions("defineGame ending", page, {
      picture: makeOptional(STRING_RULE),
      text: page.picture === undefined ? STRING_RULE : makeOptional(STRING_RULE),
      colour: makeOptional(
        createRule(
          'a colour such as "yellow6"',
          (value) => typeof value === "string" && findColour(value) !== undefined,
        ),
      ),
    });
  }
}
