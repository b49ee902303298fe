/** Counters: saved numbers such as coins, which items and scripts change. */
import { buildTime, int, ram } from "../../../lang/public.ts";
import { getHook, isFeatureUsed } from "../../runtime/features.ts";
import {
  type Counter,
  type CounterDefinition,
  type CounterOptions,
  counterDefinitions,
  getCounterDefinition,
} from "../../schema/counters.ts";
import { MAX_COUNTER } from "../../schema/definitions.ts";
import { createInvalidOptionError } from "../../schema/diagnostics.ts";
import {
  COUNTER_RULE,
  createIntegerRule,
  makeOptional,
  STRING_RULE,
  validateOptions,
} from "../../schema/option-rules.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import { createStateFields } from "../saves/fields.ts";
import { createUnlistedCounterError } from "./diagnostics.ts";

export interface NamedCounter extends CounterDefinition {
  readonly name: string;
  readonly counter: Counter;
}

export function defineCounter(options: CounterOptions): Counter {
  const {
    max,
    initial = 0,
    icon,
  } = validateOptions("defineCounter", options, {
    max: createIntegerRule(1, MAX_COUNTER),
    initial: makeOptional(createIntegerRule(0, options?.max)),
    icon: makeOptional(STRING_RULE),
  });
  const counter = ram({ value: int(0, max) });
  counter.value = initial;
  function addClamped(amount: number): void {
    getCounterName(counter);
    counter.value = Math.min(Math.max(counter.value + amount, 0), max);
    getHook("onCounterChange")();
  }
  counterDefinitions.set(counter, { max, initial, icon, add: addClamped });
  return counter;
}

export const getCounterTables = defineTables("counters", ({ game, animationRegistry }) => {
  const counters = Object.entries(game.counters ?? {}).map(
    ([name, counter]): NamedCounter => ({ name, counter, ...getCounterDefinition(counter) }),
  );
  // A misspelt icon is an error even if the HUD does not show it.
  for (const { icon } of counters) if (icon !== undefined) animationRegistry.getSprite(icon);
  return { counters };
});

/** Returns the key of `counter` in the game's `counters`. Throws if it has none, because it would not be saved. */
export const getCounterName = buildTime((counter: Counter): string => {
  if (!COUNTER_RULE.isValid(counter))
    throw createInvalidOptionError("this call", "the counter", counter, COUNTER_RULE.expected);
  const entry = isFeatureUsed("counters") && getCounterTables().counters.find((named) => named.counter === counter);
  if (!entry) throw createUnlistedCounterError();
  return entry.name;
});

/** Adds `amount`, which may be negative. The result is clamped to 0 and the counter's `max`. */
export function addToCounter(counter: Counter, amount: number): void {
  getCounterName(counter);
  getCounterDefinition(counter).add(amount);
}

/** The value is clamped to 0 and the counter's `max`. */
export const setCounter = (counter: Counter, value: number): void => addToCounter(counter, value - counter.value);

export const counters = defineFeature({
  name: "counters",
  isUsed: ({ game }) => Object.keys(game.counters ?? {}).length > 0,
  tables: getCounterTables,
  listSavedFields: ({ game }) =>
    Object.entries(game.counters ?? {}).map(([name, counter]) => ({
      ...createStateFields(name, counter)[0],
      name: `counters.${name}`,
    })),
});
