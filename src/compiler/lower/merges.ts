/** Control-flow merges of abstract values, and the switches that precede them. */

import { createConstant } from "../ir/build.ts";
import type { Value, Variable } from "../ir/types.ts";
import {
  type AbstractValue,
  createConstantValue,
  ERROR_VALUE,
  HOLE,
  isEnumerable,
  isReference,
  mapOptions,
  UNDEFINED,
} from "./abstract-values.ts";
import { createSharedOwnership, isArrayAggregate, type Ownership } from "./aggregates.ts";
import { groupOptions, selectOption } from "./choices.ts";
import type { Path } from "./emitter.ts";
import { countWords, decodeValue, encodeValue } from "./encoding.ts";
import { getFractionBits } from "./fractions.ts";
import { type LoweringSite, runWithRecovery } from "./frame.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { createLocalList } from "./lists.ts";
import { dispatchOptional } from "./optionals.ts";
import { inferShape, isSentinel, type Shape, widenShape } from "./shapes.ts";

/** A path, and the value that an expression has on it. */
export interface IncomingValue {
  readonly path: Path;
  readonly abstractValue: AbstractValue;
  readonly site: LoweringSite;
}

export const createIncomingValues = (
  site: LoweringSite,
  abstractValue: AbstractValue,
  paths = site.emitter.detachPaths(),
): IncomingValue[] => paths.map((path) => ({ path, abstractValue, site }));

export const getPaths = (incomingValues: readonly IncomingValue[]): Path[] => incomingValues.map(({ path }) => path);

const isInexactNumber = (operand: AbstractValue): boolean =>
  operand.kind === "constant" && Number.isFinite(operand.value) && getFractionBits(operand) === undefined;

/** Returns the value that all `incomingValues` share or, if there is none, a shape that includes them all. */
export function summariseIncomingValues(
  incomingValues: readonly IncomingValue[],
): { abstractValue: AbstractValue } | { shape: Shape } {
  const values = incomingValues.map(({ abstractValue }) => abstractValue);
  const [first = UNDEFINED] = values;
  const isSameAsFirst = (value: AbstractValue): boolean =>
    first.kind === "constant"
      ? value.kind === "constant" && Object.is(value.value, first.value)
      : value === first && isReference(first);
  if (values.every(isSameAsFirst)) return { abstractValue: first };
  if (values.every((value) => value.kind === "constant") && values.some(isInexactNumber))
    return { shape: { kind: "options", options: [...new Set(values.map(({ value }) => value))] } };
  // Strings get the indexes of their `oneOf` field, so that a store needs no conversion.
  const strings = values.flatMap((value) =>
    value.kind === "constant" && typeof value.value === "string" ? value.value : [],
  );
  const options = strings.length === values.length && incomingValues[0].site.context.regions.findOptions(strings);
  if (options)
    return {
      shape: {
        kind: "options",
        options: options.map((option) => (strings.includes(option as string) ? option : HOLE)),
      },
    };
  let shape: Shape | undefined;
  let hasError = false;
  for (const { site, path, abstractValue } of incomingValues) {
    site.joinPaths([path]);
    runWithRecovery(
      site.frame,
      () => {
        const requiredShape = inferShape(site, abstractValue);
        shape = shape ? widenShape(site, shape, requiredShape) : requiredShape;
      },
      () => {
        hasError = true;
      },
    );
    site.emitter.detachPaths();
  }
  return hasError || !shape ? { abstractValue: ERROR_VALUE } : { shape };
}

/**
 * Joins the paths of `incomingValues`, and returns the merged value. `startTime` is the emitter's time before the paths
 * diverged: an object that was allocated later is moved into the result, and an earlier one is referenced.
 */
export function mergeIncomingValues(
  site: LoweringSite,
  incomingValues: readonly IncomingValue[],
  startTime: number,
): AbstractValue {
  const values = incomingValues.map(({ abstractValue }) => abstractValue);
  const isAvailable = (value: AbstractValue): boolean =>
    value.kind === "constant" ||
    (isReference(value) && value.time <= startTime) ||
    (value.kind === "closure" && value.frame === site.frame);
  const joinWithWords = (wordCount: number, getWords: (incoming: IncomingValue) => Value[]): Value[] => {
    const variables = Array.from({ length: wordCount }, (): Variable => ({ name: "result", source: site.source }));
    const paths = incomingValues.flatMap((incoming) => {
      site.joinPaths([incoming.path]);
      const words = runWithRecovery(
        site.frame,
        () => getWords(incoming),
        () => [],
      );
      for (const [index, word] of words.entries())
        site.emitter.emitAssignment(variables[index], word, incoming.site.source);
      return site.emitter.detachPaths();
    });
    site.joinPaths(paths);
    return variables.map((variable) => site.emitOperation({ op: "get", variable }));
  };
  const alternatives = [...new Set(values)];
  if (alternatives.length > 1 && values.some(isReference) && values.every(isAvailable)) {
    const [index] = joinWithWords(1, ({ abstractValue }) => [createConstant(alternatives.indexOf(abstractValue))]);
    return { kind: "selection", alternatives, index: site.emitRangeAssumption(index, 0, alternatives.length - 1) };
  }
  if (needsList(site, values, startTime)) return mergeIntoList(site, incomingValues);
  const summary = values.length === 1 ? { abstractValue: values[0] } : summariseIncomingValues(incomingValues);
  if ("abstractValue" in summary) {
    site.joinPaths(getPaths(incomingValues));
    return summary.abstractValue;
  }
  const encoding = { shape: summary.shape, key: site.createUniqueKey("merge") };
  const ownership: Ownership = { ...createSharedOwnership(), startTime, isShared: false };
  const words = joinWithWords(countWords(summary.shape), (incoming) => {
    ownership.movedObjects.clear();
    return encodeValue(incoming.site, incoming.abstractValue, encoding, ownership);
  });
  return decodeValue(site, words, encoding, ownership);
}

/** Whether `values` are arrays that were created after `startTime`, and that differ in length or are already lists. */
function needsList(site: LoweringSite, values: readonly AbstractValue[], startTime: number): boolean {
  const lengths = values.map((value) => {
    if (value.kind === "constant")
      return Array.isArray(value.value) && site.context.facts.literals.has(value.value)
        ? value.value.length
        : undefined;
    if (!isReference(value) || value.time <= startTime) return undefined;
    if (value.kind === "list") return value;
    return isArrayAggregate(value) && !value.isShared ? value.members.size : undefined;
  });
  return values.some(isReference) && !lengths.includes(undefined) && new Set(lengths).size > 1;
}

function mergeIntoList(site: LoweringSite, incomingValues: readonly IncomingValue[]): AbstractValue {
  const list = createLocalList(site, []);
  const paths = incomingValues.flatMap(({ path, abstractValue }) => {
    site.joinPaths([path]);
    list.writeLength(site, createConstant(0));
    callIntrinsic(site, "appendAll", list, [abstractValue]);
    return site.emitter.detachPaths();
  });
  site.joinPaths(paths);
  return list;
}

/** Runs each of `branches` on its paths, and merges the results. */
export function mergeBranches(
  site: LoweringSite,
  branches: readonly (readonly [paths: readonly Path[], lowerBranch: () => AbstractValue])[],
): AbstractValue {
  const startTime = site.emitter.time;
  const incomingValues = branches.flatMap(([paths, lowerBranch]) => {
    if (paths.length === 0) return [];
    site.joinPaths(paths);
    return createIncomingValues(
      site,
      runWithRecovery(site.frame, lowerBranch, () => ERROR_VALUE),
    );
  });
  return mergeIncomingValues(site, incomingValues, startTime);
}

/** Emits a switch on `index`, and runs `action` once for each group of `options` with the same key. */
export function dispatchOptions<T, K>(
  site: LoweringSite,
  { options, index }: { readonly options: readonly (T | typeof HOLE)[]; readonly index: Value },
  getKey: (option: T) => K,
  action: (key: K, positions: readonly number[]) => AbstractValue,
): AbstractValue {
  const groups = [...groupOptions(options, getKey)];
  if (groups.length === 1) return action(...groups[0]);
  const cases = groups.slice(0, -1).map(([, positions]) => positions);
  return mergeBranches(
    site,
    site.emitter.emitSwitch(index, cases, site.source).map((paths, group) => [paths, () => action(...groups[group])]),
  );
}

/** Runs `action` for each variant of `operand`: each sentinel or alternative, and its other values together. */
export function dispatchVariants(
  site: LoweringSite,
  operand: AbstractValue,
  action: (variant: AbstractValue) => AbstractValue,
): AbstractValue {
  if (operand.kind === "optional") return dispatchOptional(site, operand, action);
  if (operand.kind === "selection")
    return dispatchOptions(site, { options: operand.alternatives, index: operand.index }, (value) => value, action);
  if (!isEnumerable(operand) || operand.kind === "constant") return action(operand);
  const { options, index, name } = operand;
  return dispatchOptions(
    site,
    operand,
    (option) => (isSentinel(option) ? option : HOLE),
    (key) =>
      action(
        key === HOLE
          ? selectOption(
              site,
              mapOptions(options, (option) => (isSentinel(option) ? HOLE : option)),
              index,
              name,
            )
          : createConstantValue(key),
      ),
  );
}
