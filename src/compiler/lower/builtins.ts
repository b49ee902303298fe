/** The built-in functions that compiled code may call, and functions that run at build time. */
import type * as t from "@babel/types";
import { resetUndeclaredState, runWithoutState } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import {
  type AbstractValue,
  createConstantValue,
  createScalarValue,
  getOptions,
  HOLE,
  isEnumerable,
  isObject,
  removeHoles,
  UNDEFINED,
} from "./abstract-values.ts";
import { hasMutableMembers } from "./access.ts";
import { lowerArrayMethod } from "./array-methods.ts";
import { requirePureCall } from "./build-time-purity.ts";
import { getCalleeText, lowerCall } from "./calls.ts";
import { selectOption } from "./choices.ts";
import { lowerCollectionMethod, lowerFilledArray, lowerObjectFunction } from "./collections.ts";
import { emitBranchOnValue } from "./conditions.ts";
import { convertToBoolean, rejectOpaqueValue } from "./convert.ts";
import { stripChecks } from "./emitter.ts";
import { lowerEquality, rejectLiteralIdentity } from "./equality.ts";
import { lowerExpression } from "./expressions.ts";
import type { LoweringSite } from "./frame.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { findElements, readElements, resolveIterable } from "./iteration.ts";
import { resolveList } from "./lists.ts";
import { runBuildTimeCode } from "./locals.ts";
import { createIncomingValues, getPaths, type IncomingValue, mergeIncomingValues } from "./merges.ts";
import { lowerUnary } from "./operators.ts";
import { lowerMathCall } from "./real-arithmetic.ts";
import { lowerStateReset } from "./state-reset.ts";

type NativeFunction = (...args: unknown[]) => unknown;

const getMethods = (owner: object, names: string): unknown[] =>
  names.split(" ").map((name) => Reflect.get(owner, name));
const SEQUENCE_PROTOTYPES = [Array.prototype, Uint8Array.prototype];

/** These functions coerce their arguments. Coercing an object could read RAM or run user code. */
const PURE_ON_PRIMITIVES: ReadonlySet<unknown> = new Set([
  ...Object.getOwnPropertyNames(Math).flatMap((name) => (name === "random" ? [] : getMethods(Math, name))),
  ...getMethods(
    String.prototype,
    "at charAt charCodeAt includes indexOf startsWith endsWith slice toUpperCase toLowerCase",
  ),
  ...SEQUENCE_PROTOTYPES.flatMap((owner) => getMethods(owner, "at slice entries keys values")),
  ...[Map, Set].flatMap(({ prototype }) => getMethods(prototype, "entries keys values")),
  Number,
]);
const SEARCH_METHODS: ReadonlySet<unknown> = new Set([
  ...SEQUENCE_PROTOTYPES.flatMap((owner) => getMethods(owner, "includes indexOf")),
  Set.prototype.has,
]);
const PURE_ON_ANY_VALUE: ReadonlySet<unknown> = new Set([
  ...SEARCH_METHODS,
  ...getMethods(Map.prototype, "get has"),
  ...[Boolean, Number.isInteger, Number.isFinite, Number.isNaN, Array.isArray],
]);
/** A typed array's other methods convert their results to its element type. */
const TYPED_ARRAY_METHOD_NAMES = /^(?!map$|filter$|slice$|to)/;

export function lowerBuiltinCall(
  site: LoweringSite,
  nativeFunction: NativeFunction,
  receiver: AbstractValue,
  args: readonly AbstractValue[],
): AbstractValue {
  const receivers = isEnumerable(receiver) ? removeHoles(getOptions(receiver)) : [];
  const isPrimitive = (operand: AbstractValue): boolean =>
    isEnumerable(operand) && removeHoles(getOptions(operand)).every((value) => !isObject(value) && value !== undefined);
  const isPure = PURE_ON_ANY_VALUE.has(nativeFunction)
    ? args.every(isEnumerable)
    : PURE_ON_PRIMITIVES.has(nativeFunction) && args.every(isPrimitive);
  const hasConstantReceiver = isEnumerable(receiver) && !receivers.some((value) => hasMutableMembers(site, value));
  const hasSingleChoice = [receiver, ...args].filter(({ kind }) => kind === "choice").length <= 1;
  const isArraySlice = nativeFunction === Array.prototype.slice && receiver.kind === "constant";
  if (isPure && hasConstantReceiver && !isArraySlice && (hasSingleChoice || !isMathFunction(nativeFunction))) {
    if (nativeFunction !== Array.isArray)
      rejectLiteralIdentity(
        site,
        args.flatMap((operand) => (isEnumerable(operand) ? getOptions(operand) : [])),
      );
    return callAtBuildTime(site, nativeFunction, receiver, args, true);
  }
  for (const operand of args) if (operand.kind === "error") site.throwDiagnostic();
  const { name } = nativeFunction;
  const [firstArgument = UNDEFINED] = args;
  if (nativeFunction === resetUndeclaredState) return lowerStateReset(site);
  if (nativeFunction === Math.random) site.throwDiagnostic(diagnostics.createMathRandomDiagnostic());
  // `atan2` distinguishes -0 from 0, which integers cannot.
  if (isMathFunction(nativeFunction) && name !== "atan2") return lowerMathCall(site, name, args);
  if (nativeFunction === Number) return lowerUnary(site, "+", firstArgument);
  if (nativeFunction === Boolean) return createScalarValue("boolean", convertToBoolean(site, firstArgument));
  const items = resolveList(site, receiver);
  if (SEARCH_METHODS.has(nativeFunction) && args.length === 1 && items.kind === "constant")
    return lowerSearch(site, readElements(site, items), firstArgument, name === "indexOf");
  const result =
    lowerObjectFunction(site, nativeFunction, args) ?? lowerCollectionMethod(site, nativeFunction, receiver, args);
  if (result) return result;
  const isTypedArrayMethod =
    Reflect.get(Object.getPrototypeOf(Uint8Array.prototype), name, new Uint8Array()) === nativeFunction;
  if (isTypedArrayMethod || Reflect.get(Array.prototype, name) === nativeFunction) {
    const isSupported = !isTypedArrayMethod || TYPED_ARRAY_METHOD_NAMES.test(name);
    return (
      (isSupported
        ? (lowerFilledArray(site, name, receiver, args) ?? lowerArrayMethod(site, name, receiver, args))
        : undefined) ?? site.throwDiagnostic(diagnostics.createArrayMethodDiagnostic(name))
    );
  }
  if (PURE_ON_PRIMITIVES.has(nativeFunction) || PURE_ON_ANY_VALUE.has(nativeFunction))
    site.throwDiagnostic(diagnostics.createRunTimeArgumentDiagnostic(getCalleeText(site)));
  return site.throwDiagnostic(diagnostics.createUnavailableGlobalDiagnostic(getCalleeText(site)));
}

const isMathFunction = (value: NativeFunction): boolean => Reflect.get(Math, value.name) === value;

/** Lowers `Math.min(...values)` and `Math.max(...values)`. Returns undefined for any other call. */
export function lowerSpreadExtremum(
  site: LoweringSite,
  callee: AbstractValue,
  [argument, ...otherArguments]: readonly t.Node[],
): AbstractValue | undefined {
  if (callee.kind !== "constant" || (callee.value !== Math.min && callee.value !== Math.max)) return undefined;
  if (argument?.type !== "SpreadElement" || otherArguments.length > 0) return undefined;
  const iterable = resolveIterable(site, lowerExpression(site.frame, argument.argument));
  const elements = findElements(site, iterable);
  if (elements) return lowerCall(site, callee, UNDEFINED, elements);
  const identity = createConstantValue(callee.value === Math.min ? Infinity : -Infinity);
  return callIntrinsic(site, "findExtremum", iterable, [callee, identity]);
}

function lowerSearch(
  site: LoweringSite,
  entries: readonly AbstractValue[],
  searchValue: AbstractValue,
  returnsIndex: boolean,
): AbstractValue {
  const matches: IncomingValue[] = [];
  for (const [index, entry] of entries.entries()) {
    const [trueValues, falseValues] = emitBranchOnValue(site, lowerEquality(site, entry, searchValue), "truthy");
    matches.push(...createIncomingValues(site, createConstantValue(returnsIndex ? index : true), getPaths(trueValues)));
    site.joinPaths(getPaths(falseValues));
  }
  const mismatches = createIncomingValues(site, createConstantValue(returnsIndex ? -1 : false));
  return mergeIncomingValues(site, [...matches, ...mismatches], site.emitter.time);
}

/** Calls `nativeFunction` at build time: once, or once per option if `receiver` or an argument is a choice. */
export function callAtBuildTime(
  site: LoweringSite,
  nativeFunction: NativeFunction,
  receiver: AbstractValue,
  args: readonly AbstractValue[],
  isBuiltin = false,
): AbstractValue {
  const operands = [receiver, ...args].map((operand) => {
    rejectOpaqueValue(site, operand);
    return isEnumerable(operand)
      ? operand
      : site.throwDiagnostic(diagnostics.createRunTimeArgumentDiagnostic(getCalleeText(site)));
  });
  const choices = operands.filter((operand) => operand.kind === "choice");
  const index = choices[0]?.index ?? createConstant(0);
  if (choices.some((choice) => stripChecks(choice.index) !== stripChecks(index))) {
    site.throwDiagnostic(diagnostics.createRunTimeArgumentDiagnostic(getCalleeText(site)));
  }
  const results = (choices[0]?.options ?? [undefined]).map((_, position) => {
    const [thisValue, ...values] = operands.map((operand) => {
      if (operand.kind === "constant") return operand.value;
      return position < operand.options.length ? operand.options[position] : HOLE;
    });
    if (thisValue === HOLE || values.includes(HOLE)) return HOLE;
    const callFunction = (): unknown =>
      runBuildTimeCode(site, () => runWithoutState(() => nativeFunction.apply(thisValue, values)));
    const computeResult = isBuiltin ? callFunction : requirePureCall(site, nativeFunction, values, callFunction);
    return site.context.facts.memoiseResult([nativeFunction, thisValue, ...values], () => {
      const result = computeResult();
      if (!isBuiltin || !/^(slice|entries|keys|values)$/.test(nativeFunction.name) || !isObject(result)) return result;
      const copy = Array.from(result as Iterable<unknown>);
      site.context.facts.literals.set(copy, new Set());
      return copy;
    });
  });
  return selectOption(
    site,
    results,
    index,
    site.context.loader.findDefinition(nativeFunction)?.syntax.name ?? nativeFunction.name,
  );
}
