/** The functions of `Object`, `Array` and `Number`, and constant maps and sets. */
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import {
  type AbstractValue,
  type ConstantValue,
  createConstantValue,
  createScalarValue,
  getOptions,
  HOLE,
  isEnumerable,
  isInteger,
  removeHoles,
  UNDEFINED,
} from "./abstract-values.ts";
import { hasMutableMembers } from "./access.ts";
import { createSharedOwnership, recordCopy } from "./aggregates.ts";
import { callAtBuildTime } from "./builtins.ts";
import { getCalleeText, lowerCall } from "./calls.ts";
import { convertToChoice, emitOptionTest, selectOption } from "./choices.ts";
import { isUnroundedNumber, rejectOpaqueValue } from "./convert.ts";
import { lowerEquality } from "./equality.ts";
import type { LoweringSite } from "./frame.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { collectElements, findElements, findFixedLength, readElements, resolveIterable } from "./iteration.ts";
import { createArrayValue, createObjectValue } from "./literals.ts";
import { runBuildTimeCode } from "./locals.ts";
import { isIndexable, listKeys, readEntries, readMember, resolveMemberTarget } from "./members.ts";
import { dispatchOptions, dispatchVariants, mergeBranches } from "./merges.ts";
import { lowerBinary, lowerUnary } from "./operators.ts";

const MAX_ARRAY_LENGTH = 256;
/** A case of a switch takes about as many bytes as this many entries of a table. */
const MAX_TABLE_LENGTH_PER_KEY = 6;

/** Returns undefined unless `nativeFunction` is a supported function of `Object`, `Array` or `Number`. */
export function lowerObjectFunction(
  site: LoweringSite,
  nativeFunction: unknown,
  args: readonly AbstractValue[],
): AbstractValue | undefined {
  const [operand = UNDEFINED, secondOperand] = args;
  const createKey = (key: string): AbstractValue => createConstantValue(key);
  switch (nativeFunction) {
    case Object.keys:
      if (operand.kind === "choice")
        return callAtBuildTime(site, Object.keys as (value: unknown) => unknown, UNDEFINED, args, true);
      return createArrayValue(site, listKeys(site, operand).map(createKey));
    case Object.values:
      return createArrayValue(
        site,
        readEntries(site, operand).map(([, value]) => value),
      );
    case Object.entries:
      return createArrayValue(
        site,
        readEntries(site, operand).map(([key, value]) => createArrayValue(site, [createKey(key), value])),
      );
    case Object.fromEntries: {
      const entries = readElements(site, operand).map((entry): [string, AbstractValue] => {
        const [key, value] = readElements(site, entry);
        if (key?.kind !== "constant") site.throwDiagnostic(diagnostics.createRunTimeKeyDiagnostic());
        return [String(key.value), value ?? UNDEFINED];
      });
      return createObjectValue(site, new Map(entries));
    }
    case Object.assign:
      for (const source of args.slice(1))
        for (const [key, value] of readEntries(site, source))
          resolveMemberTarget(site, operand, createKey(key)).writeValue(value);
      return operand;
    case Object.freeze:
      if (operand.kind === "aggregate") recordCopy(site, operand, createSharedOwnership());
      return operand.kind === "aggregate" ||
        (operand.kind === "constant" && site.context.facts.literals.has(operand.value))
        ? operand
        : undefined;
    case Object.hasOwn:
      return secondOperand && lowerHasOwn(site, listKeys(site, operand), secondOperand);
    case Array:
      return lowerBuiltinConstruction(site, Array, args);
    case Array.of:
      return createArrayValue(site, args);
    case Array.from:
      return lowerArrayFrom(site, operand, secondOperand);
    case Array.isArray:
    case Number.isFinite:
    case Number.isInteger:
      return dispatchVariants(site, operand, (variant) => lowerTypeTest(site, nativeFunction, variant));
    default:
      return undefined;
  }
}

function lowerHasOwn(site: LoweringSite, keys: readonly string[], key: AbstractValue): AbstractValue {
  if (!isEnumerable(key)) return site.throwDiagnostic(diagnostics.createRunTimeKeyDiagnostic());
  return createScalarValue(
    "boolean",
    emitOptionTest(site, convertToChoice(key), (name) => keys.includes(String(name))),
  );
}

function lowerTypeTest(site: LoweringSite, test: unknown, operand: AbstractValue): AbstractValue {
  if (isEnumerable(operand)) return lowerCall(site, createConstantValue(test), UNDEFINED, [operand]);
  if (test === Array.isArray) return createConstantValue(isIndexable(operand));
  if (test === Number.isInteger && isUnroundedNumber(operand))
    return lowerEquality(site, lowerBinary(site, "%", operand, createConstantValue(1)), createConstantValue(0));
  if (operand.kind === "formula") rejectOpaqueValue(site, operand);
  return lowerEquality(site, lowerUnary(site, "typeof", operand), createConstantValue("number"));
}

function getArrayLength(site: LoweringSite, length: AbstractValue): number {
  if (length.kind !== "constant" || !isInteger(length.value) || length.value < 0)
    return site.throwDiagnostic(diagnostics.createVariableLengthDiagnostic());
  if (length.value > MAX_ARRAY_LENGTH)
    site.throwDiagnostic(diagnostics.createStorageLengthDiagnostic(site.text, length.value));
  return length.value;
}

function lowerArrayFrom(site: LoweringSite, source: AbstractValue, callback: AbstractValue | undefined): AbstractValue {
  const isArrayLike =
    source.kind === "aggregate"
      ? source.members.has("length")
      : source.kind === "constant" && !(Symbol.iterator in Object(source.value));
  const iterable = isArrayLike ? undefined : resolveIterable(site, source);
  const elements = iterable
    ? findElements(site, iterable)
    : Array.from(
        { length: getArrayLength(site, readMember(site, source, createConstantValue("length"))) },
        (_, index) => readMember(site, source, createConstantValue(index)),
      );
  if (!elements) {
    const list = collectElements(site, iterable ?? source);
    return callback ? collectElements(site, callIntrinsic(site, "map", list, [callback])) : list;
  }
  const mapElement = (element: AbstractValue, index: number): AbstractValue =>
    callback ? lowerCall(site, callback, UNDEFINED, [element, createConstantValue(index)]) : element;
  return createArrayValue(site, elements.map(mapElement));
}

/** Lowers `new` of a built-in class. The result is a constant that compiled code cannot change. */
export function lowerBuiltinConstruction(
  site: LoweringSite,
  classValue: unknown,
  args: readonly AbstractValue[],
): AbstractValue {
  const { facts } = site.context;
  if (classValue === Array && args.length !== 1) return createArrayValue(site, args);
  if (classValue === Array) getArrayLength(site, args[0]);
  const values = args.flatMap((operand) => (operand.kind === "constant" ? [operand.value] : []));
  const isConstant = values.length === args.length && !values.some((value) => hasMutableMembers(site, value));
  if (!isConstant || (classValue !== Array && classValue !== Map && classValue !== Set))
    site.throwDiagnostic(diagnostics.createAllocationDiagnostic(getCalleeText(site)));
  const object = facts.memoiseResult([classValue, ...values], () =>
    runBuildTimeCode(site, () => Reflect.construct(classValue as ArrayConstructor, values)),
  );
  facts.literals.getOrInsertComputed(object, () => new Set());
  return createConstantValue(object);
}

/** Lowers `new Array(length).fill(value)`. Returns undefined for any other method call. */
export function lowerFilledArray(
  site: LoweringSite,
  name: string,
  receiver: AbstractValue,
  args: readonly AbstractValue[],
): AbstractValue | undefined {
  if (name !== "fill" || args.length !== 1 || !/^(new )?Array\b[^.]*\.fill$/.test(getCalleeText(site)))
    return undefined;
  const length = findFixedLength(site, receiver);
  return length === undefined ? undefined : createArrayValue(site, new Array(length).fill(args[0]));
}

/** Returns undefined unless `method` is a method of the constant map or set `receiver`. */
export function lowerCollectionMethod(
  site: LoweringSite,
  method: unknown,
  receiver: AbstractValue,
  args: readonly AbstractValue[],
): AbstractValue | undefined {
  const isCollection = (value: unknown): boolean => value instanceof Map || value instanceof Set;
  if (!isEnumerable(receiver) || !removeHoles(getOptions(receiver)).every(isCollection)) return undefined;
  return dispatchOptions(
    site,
    convertToChoice(receiver),
    (option) => option as Map<unknown, unknown>,
    (collection) => {
      const [key = UNDEFINED] = args;
      if (method === collection.forEach)
        return callIntrinsic(site, "forEachEntry", createConstantValue(collection), args);
      if (method !== collection.get && method !== collection.has)
        site.throwDiagnostic(diagnostics.createConstantCollectionDiagnostic(getCalleeText(site)));
      const getResult = (value: unknown): ConstantValue =>
        createConstantValue(method === collection.has ? collection.has(value) : collection.get(value), receiver.name);
      return dispatchVariants(site, key, (variant) => {
        if (isEnumerable(variant))
          return lowerCall(site, createConstantValue(method), createConstantValue(collection), [variant]);
        if (variant.kind !== "scalar" || variant.type !== "number")
          site.throwDiagnostic(diagnostics.createRunTimeArgumentDiagnostic(getCalleeText(site)));
        const keys = [...collection.keys()].filter(isInteger);
        const tableLength = Math.max(0, ...keys) + 2;
        if (keys.every((number) => number >= 0) && tableLength <= MAX_TABLE_LENGTH_PER_KEY * keys.length) {
          // The last entry is for every other key. A negative key has its upper bits set.
          const unsignedKey = site.emitBinary("ushr", variant.value, createConstant(0));
          const index = site.emitBinary("min", unsignedKey, createConstant(tableLength - 1));
          const results = Array.from({ length: tableLength }, (_, number) => getResult(number).value);
          return selectOption(site, results, index, receiver.name);
        }
        const casePaths = site.emitter.emitSwitch(
          variant.value,
          keys.map((number) => [number]),
          site.source,
        );
        return mergeBranches(
          site,
          casePaths.map((paths, index) => [paths, () => getResult(keys[index] ?? HOLE)]),
        );
      });
    },
  );
}
