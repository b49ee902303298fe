/** Selection among build-time values by a run-time index: lookup tables, tests and narrowing. */
import { createIntegerRangeDiagnostic, createTableLengthDiagnostic } from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Value } from "../ir/types.ts";
import { MAX_TABLE_LENGTH } from "../limits.ts";
import {
  type AbstractValue,
  type ChoiceValue,
  type ConstantValue,
  createConstantValue,
  createScalarValue,
  getOptions,
  HOLE,
  isInteger,
  isNullish,
  mapOptions,
  removeHoles,
  UNDEFINED,
} from "./abstract-values.ts";
import type { LoweringSite } from "./frame.ts";

/** Up to this length, a table lookup costs fewer cycles and bytes than shifting the index. */
const MAX_SHORT_TABLE_LENGTH = 8;

export const convertToChoice = (operand: ConstantValue | ChoiceValue): ChoiceValue =>
  operand.kind === "choice"
    ? operand
    : { kind: "choice", options: getOptions(operand), index: createConstant(0), name: operand.name };

export function checkInt32Range(site: LoweringSite, value: number): number {
  return value < -(2 ** 31) || value >= 2 ** 32 ? site.throwDiagnostic(createIntegerRangeDiagnostic(value)) : value + 0;
}

/**
 * Emits `numbers[index]` as a constant or a linear function of `index` where possible, and otherwise as a ROM table
 * load.
 */
export function emitLookup(
  site: LoweringSite,
  numbers: readonly (number | typeof HOLE)[],
  index: Value,
  name = "table",
): Value {
  const entries = numbers.flatMap((number, position) =>
    number === HOLE ? [] : [[position, checkInt32Range(site, number)]],
  );
  const [[firstIndex, firstValue] = [0, 0], [secondIndex, secondValue] = [firstIndex + 1, firstValue]] = entries;
  if (index.op === "const")
    return createConstant(entries.find(([position]) => position === index.value)?.[1] ?? firstValue);
  const stride = (secondValue - firstValue) / (secondIndex - firstIndex);
  if (entries.every(([position, number]) => number === firstValue + (position - firstIndex) * stride)) {
    const offset = createConstant(firstValue - firstIndex * stride);
    const shift = Math.log2(stride);
    if (stride === 0) return offset;
    if (stride === 1) return site.emitBinary("add", index, offset);
    if (isInteger(shift) && shift > 0 && shift <= 8 && numbers.length > MAX_SHORT_TABLE_LENGTH) {
      return site.emitBinary("add", site.emitBinary("shl", index, createConstant(shift)), offset);
    }
  }
  if (numbers.length > MAX_TABLE_LENGTH) site.throwDiagnostic(createTableLengthDiagnostic(numbers.length));
  const values = numbers.map((number) => (number === HOLE ? firstValue : number + 0));
  return site.emitOperation(
    { op: "load", region: site.context.regions.getTableRegion(values, name, site.source) },
    index,
  );
}

/**
 * Emits 1 if the selected option satisfies `predicate`, else 0. Prefers comparing `index`, which range analysis can
 * use.
 */
export function emitOptionTest(
  site: LoweringSite,
  { options, index, name }: ChoiceValue,
  predicate: (option: unknown) => boolean,
): Value {
  const results = mapOptions(options, predicate);
  const [passingIndexes, failingIndexes] = [true, false].map((expected) =>
    results.flatMap((result, i) => (result === expected ? [i] : [])),
  );
  if (passingIndexes.length === 0 || failingIndexes.length === 0)
    return createConstant(Number(passingIndexes.length > 0));
  let condition: Value;
  if (passingIndexes[passingIndexes.length - 1] < failingIndexes[0])
    condition = site.emitBinary("lt", index, createConstant(failingIndexes[0]));
  else if (failingIndexes[failingIndexes.length - 1] < passingIndexes[0])
    condition = site.emitBinary("le", createConstant(passingIndexes[0]), index);
  else if (passingIndexes.length === 1) condition = site.emitBinary("eq", index, createConstant(passingIndexes[0]));
  else if (failingIndexes.length === 1) condition = site.emitBinary("ne", index, createConstant(failingIndexes[0]));
  else condition = emitLookup(site, mapOptions(results, Number), index, name);
  site.emitter.recordTest(condition, index, results);
  return condition;
}

/**
 * Returns `choice` without the options that fail `predicate`, and emits a range check against them. At least one option
 * must satisfy `predicate`.
 */
export function narrowChoice(
  site: LoweringSite,
  choice: ChoiceValue,
  predicate: (option: unknown) => boolean,
  getClaim: () => string,
): ChoiceValue {
  const failingIndexes = choice.options.flatMap((option, i) => (option === HOLE || predicate(option) ? [] : [i]));
  if (failingIndexes.length === 0) return choice;
  const passingOptions = choice.options.map((option) => (option !== HOLE && predicate(option) ? option : HOLE));
  const lo = passingOptions.findIndex((option) => option !== HOLE);
  const hi = passingOptions.findLastIndex((option) => option !== HOLE);
  const excluded = site.emitter.getExcludedIndexes(choice.index);
  const reachableFailures = failingIndexes.filter((i) => !excluded.has(i));
  const createNarrowedChoice = (index: Value): ChoiceValue => ({
    ...choice,
    options: passingOptions.slice(0, hi + 1),
    index,
  });
  if (reachableFailures.some((i) => i > lo && i < hi))
    site.emitRangeCheck(emitOptionTest(site, choice, predicate), { lo: 1, hi: 1 }, "index", getClaim());
  else if (reachableFailures.length > 0)
    return createNarrowedChoice(site.emitRangeCheck(choice.index, { lo, hi }, "index", getClaim()));
  return createNarrowedChoice(site.emitRangeAssumption(choice.index, lo, hi));
}

/** Returns the simplest abstract value that represents `options[index]`. */
export function selectOption(
  site: LoweringSite,
  options: readonly unknown[],
  index: Value,
  name?: string,
): AbstractValue {
  const choice = removeExcludedNulls(site, { kind: "choice", options, index, name });
  const values = removeHoles(choice.options);
  if (values.length === 0) return UNDEFINED;
  if (index.op === "const")
    return createConstantValue(options[index.value] === HOLE ? values[0] : options[index.value], name);
  if (values.every((value) => Object.is(value, values[0]))) return createConstantValue(values[0], name);
  if (values.every(isInteger))
    return createScalarValue("number", emitLookup(site, choice.options as number[], choice.index, name));
  if (values.every((value) => typeof value === "boolean"))
    return createScalarValue("boolean", emitOptionTest(site, choice, Boolean));
  return choice;
}

/** Removes only nullish options: keeping the others allows tables and instances to be shared. */
function removeExcludedNulls(site: LoweringSite, choice: ChoiceValue): ChoiceValue {
  const { options, index } = choice;
  if (!options.some(isNullish) || removeHoles(options).every(isNullish)) return choice;
  const excluded = site.emitter.getExcludedIndexes(index);
  if (!options.every((option, i) => !isNullish(option) || excluded.has(i))) return choice;
  return narrowChoice(
    site,
    choice,
    (option) => !isNullish(option),
    () => "",
  );
}

/** Returns the indexes of `options`, grouped by `getKey`. Holes are omitted. */
export function groupOptions<T, K>(options: readonly (T | typeof HOLE)[], getKey: (option: T) => K): Map<K, number[]> {
  const positions = options.keys().filter((position) => options[position] !== HOLE);
  return Map.groupBy(positions, (position) => getKey(options[position] as T));
}
