/** Validates the options of the `define` functions. */

import { getFields } from "../../lang/index.ts";
import { counterDefinitions } from "./counters.ts";
import { createInvalidOptionError, createUnknownNameError } from "./diagnostics.ts";

export interface OptionRule {
  readonly expected: string;
  readonly isValid: (value: unknown) => boolean;
}

export const createRule = (expected: string, isValid: OptionRule["isValid"]): OptionRule => ({ expected, isValid });
export const makeOptional = ({ expected, isValid }: OptionRule): OptionRule =>
  createRule(expected, (value) => value === undefined || isValid(value));
export const createIntegerRule = (min: number, max: number): OptionRule =>
  createRule(
    `an integer from ${min} to ${max}`,
    (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
  );
export const createArrayRule = (maxLength: number, elementRule: OptionRule): OptionRule =>
  createRule(
    `an array of at most ${maxLength} elements, each ${elementRule.expected}`,
    (value) => Array.isArray(value) && value.length <= maxLength && value.every(elementRule.isValid),
  );
export const createNumberRule = (min: number, max: number): OptionRule =>
  createRule(`a number from ${min} to ${max}`, (value) => typeof value === "number" && value >= min && value <= max);
export const createRecordRule = (elementRule: OptionRule): OptionRule =>
  createRule(
    `an object whose values are each ${elementRule.expected}`,
    (value) => isRecord(value) && Object.values(value).every(elementRule.isValid),
  );

export const isRecord = (value: unknown): value is object =>
  typeof value === "object" && !!value && !Array.isArray(value);
export const STRING_RULE = createRule(
  "a non-empty string",
  (value) => typeof value === "string" && value.trim() !== "",
);
export const BOOLEAN_RULE = createRule("true or false", (value) => typeof value === "boolean");
export const GENERATOR_RULE = createRule(
  "a generator function, declared with `*`",
  (value) => Object(value)[Symbol.toStringTag] === "GeneratorFunction",
);
export const BLOCK_RULE = createRule("a result of `ram` or `pool`", (value) => getFields(Object(value)) !== undefined);
export const DEFINITION_RULE = createRule("a definition object", isRecord);

export function validateOptions<T extends object>(owner: string, definition: T, rules: Record<keyof T, OptionRule>): T {
  if (!isRecord(definition)) throw createInvalidOptionError(owner, "the argument", definition, "an object");
  const optionNames = Object.keys(rules);
  const unknownOption = Object.keys(definition).find((option) => !optionNames.includes(option));
  if (unknownOption) throw createUnknownNameError(`${owner} option`, unknownOption, optionNames);
  for (const [option, { expected, isValid }] of Object.entries<OptionRule>(rules)) {
    if (!isValid(definition[option as keyof T]))
      throw createInvalidOptionError(owner, `option \`${option}\``, definition[option as keyof T], expected);
  }
  return definition;
}

export const FUNCTION_RULE = createRule(
  "a non-generator function",
  (value) => typeof value === "function" && !GENERATOR_RULE.isValid(value),
);
export const COUNTER_RULE = createRule("a result of `defineCounter`", (value) => counterDefinitions.has(Object(value)));
