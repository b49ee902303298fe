/** Lowers `===`, `!==`, `==` and `!=`. */
import * as diagnostics from "../diagnostics.ts";
import type { Value } from "../ir/types.ts";
import {
  type AbstractValue,
  type ChoiceValue,
  type ConstantValue,
  createConstantValue,
  getOptions,
  HOLE,
  isEnumerable,
  isNullish,
  isObject,
  isReference,
  mapOptions,
  removeHoles,
  type ScalarValue,
} from "./abstract-values.ts";
import { convertToChoice, emitLookup, emitOptionTest } from "./choices.ts";
import { isNumeric, isUnroundedNumber, rejectOpaqueValue } from "./convert.ts";
import { readPosition } from "./element-views.ts";
import type { LoweringSite } from "./frame.ts";
import { dispatchVariants } from "./merges.ts";
import { createBooleanValue, lowerTypeof, lowerUnary } from "./operators.ts";
import { emitSentinelExclusion } from "./optionals.ts";
import { lowerRealBinary } from "./real-arithmetic.ts";
import { isSentinel } from "./shapes.ts";

/**
 * Rejects identity comparison of literals: Node allocates one per evaluation, whereas the ROM has a single constant.
 */
export function rejectLiteralIdentity(site: LoweringSite, options: readonly unknown[]): void {
  if (options.some((option) => site.context.facts.literals.has(option)))
    site.throwDiagnostic(diagnostics.createIdentityDiagnostic());
}

/** `isEqualityTest` is false for `!=` and `!==`. */
export function lowerEquality(
  site: LoweringSite,
  left: AbstractValue,
  right: AbstractValue,
  isStrict = true,
  isEqualityTest = true,
): AbstractValue {
  const op = isEqualityTest ? "eq" : "ne";
  for (const [operand, otherOperand] of [
    [left, right],
    [right, left],
  ]) {
    const result = lowerCompositeEquality(site, operand, otherOperand, isStrict, isEqualityTest);
    if (result) return result;
  }
  for (const [operand, otherOperand] of [
    [left, right],
    [right, left],
  ]) {
    const isNullishComparison = otherOperand.kind === "constant" && isNullish(otherOperand.value);
    if (
      operand.kind === "scalar" &&
      (operand.type === "truthiness" || (operand.type === "numberOrBoolean" && isStrict && !isNullishComparison))
    ) {
      site.throwDiagnostic(diagnostics.createMixedTypesDiagnostic());
    }
  }
  if (isEnumerable(left) && isEnumerable(right))
    return lowerOptionEquality(site, left, right, isStrict, isEqualityTest);
  const [scalarOperand, otherOperand] = (left.kind === "scalar" ? [left, right] : [right, left]) as [
    ScalarValue,
    ScalarValue | ConstantValue | ChoiceValue,
  ];
  if (otherOperand.kind === "scalar") {
    return isStrict && scalarOperand.type !== otherOperand.type
      ? createConstantValue(!isEqualityTest)
      : createBooleanValue(site.emitBinary(op, scalarOperand.value, otherOperand.value));
  }
  const choice = convertToChoice(otherOperand);
  for (const option of removeHoles(choice.options)) {
    if (typeof option === "string") site.throwDiagnostic(diagnostics.createRunTimeStringDiagnostic());
    if (isObject(option) && !isStrict) site.throwDiagnostic(diagnostics.createExpectedNumberDiagnostic("an object"));
  }
  const isComparable = (option: unknown): boolean =>
    isNumeric(option) && (!isStrict || typeof option === scalarOperand.type);
  const typeTest = emitOptionTest(site, choice, (option) => isComparable(option) === isEqualityTest);
  if (!choice.options.some(isComparable)) return createConstantValue(!isEqualityTest);
  const numbers = choice.options.map((option) => (isComparable(option) ? Number(option) : HOLE));
  const comparison = site.emitBinary(op, scalarOperand.value, emitLookup(site, numbers, choice.index, choice.name));
  return createBooleanValue(
    typeTest.op === "const" ? comparison : site.emitBinary(isEqualityTest ? "and" : "or", typeTest, comparison),
  );
}

/** Returns undefined if `operand` is a scalar, a constant or a choice. */
function lowerCompositeEquality(
  site: LoweringSite,
  operand: AbstractValue,
  otherOperand: AbstractValue,
  isStrict: boolean,
  isEqualityTest: boolean,
): AbstractValue | undefined {
  const operator = isEqualityTest ? "===" : "!==";
  const createResult = (isEqual: boolean): AbstractValue => createConstantValue(isEqual === isEqualityTest);
  const compareVariants = (first: AbstractValue, second: AbstractValue): AbstractValue =>
    dispatchVariants(site, first, (variant) => lowerEquality(site, variant, second, isStrict, isEqualityTest));
  if (operand.kind === "optional" && otherOperand.kind === "constant" && isSentinel(otherOperand.value)) {
    const { value } = otherOperand;
    const isMatch = (sentinel: unknown): boolean =>
      sentinel === value || (!isStrict && isNullish(sentinel) && isNullish(value));
    const isDifferent = createBooleanValue(emitSentinelExclusion(site, operand, isMatch));
    return isEqualityTest ? lowerUnary(site, "!", isDifferent) : isDifferent;
  }
  if (operand.kind === "optional" || operand.kind === "selection") return compareVariants(operand, otherOperand);
  if (otherOperand.kind === "optional" || otherOperand.kind === "selection") return undefined;
  if (isUnroundedNumber(operand)) {
    if (otherOperand.kind === "choice" && otherOperand.options.some(isSentinel))
      return compareVariants(otherOperand, operand);
    const type = lowerTypeof(site, otherOperand);
    if (type.kind === "constant" && type.value !== "number" && (isStrict || isNullish(getConstantValue(otherOperand))))
      return createResult(false);
    return lowerRealBinary(site, operator, operand, otherOperand);
  }
  rejectOpaqueValue(site, operand);
  if (!isReference(operand)) return undefined;
  const positions = [operand, otherOperand].flatMap((value) => (value.kind === "aggregate" && value.position) || []);
  if (positions.length === 2) {
    if (positions[0].listKey !== positions[1].listKey) return createResult(false);
    const [a, b] = positions.map((position) => readPosition(site, position));
    return createBooleanValue(site.emitBinary(isEqualityTest ? "eq" : "ne", a, b));
  }
  const isCopy = (value: AbstractValue): boolean =>
    value.kind === "aggregate" && (value.isShared || value.isView === true || value.literals.size > 0);
  const mayBeObject = isEnumerable(otherOperand) ? getOptions(otherOperand).some(isObject) : isReference(otherOperand);
  if (operand !== otherOperand && mayBeObject && [operand, otherOperand].some(isCopy))
    site.throwDiagnostic(diagnostics.createIdentityDiagnostic());
  return createResult(operand === otherOperand);
}

const getConstantValue = (operand: AbstractValue): unknown => (operand.kind === "constant" ? operand.value : operand);

function lowerOptionEquality(
  site: LoweringSite,
  left: ConstantValue | ChoiceValue,
  right: ConstantValue | ChoiceValue,
  isStrict: boolean,
  isEqualityTest: boolean,
): AbstractValue {
  const [a, b] = [left, right].map((operand) => removeHoles(getOptions(operand)));
  if (a.some(isObject) && b.some(isObject)) rejectLiteralIdentity(site, [...a, ...b]);
  // Under `==`, equal values have the same key, unless the comparison requires a string conversion.
  const getComparisonKey = (option: unknown): unknown => {
    if (isStrict) return option;
    return typeof option === "boolean" ? Number(option) : (option ?? undefined);
  };
  const keyTypes = new Set(
    [...a, ...b].filter((option) => !isNullish(option)).map((option) => typeof getComparisonKey(option)),
  );
  if (!isStrict && keyTypes.size > 1)
    site.throwDiagnostic(diagnostics.createUnsupportedSyntaxDiagnostic("`==` between different types", "Use `===`."));
  const [choice, otherOperand] = left.kind === "constant" ? [convertToChoice(right), left] : [left, right];
  if (otherOperand.kind === "constant") {
    return createBooleanValue(
      emitOptionTest(
        site,
        choice,
        (option) => (getComparisonKey(option) === getComparisonKey(otherOperand.value)) === isEqualityTest,
      ),
    );
  }
  // Both operands are mapped to indexes into the left operand's options. For elements of one pool, that is the
  // identity.
  const keys = choice.options.map(getComparisonKey);
  const emitKeyIndex = ({ options, index, name = "option" }: ChoiceValue, missingIndex: number): Value => {
    const positions = mapOptions(options, (option) => keys.indexOf(getComparisonKey(option)));
    return emitLookup(
      site,
      mapOptions(positions, (i: number) => (i < 0 ? missingIndex : i)),
      index,
      `${name}_index`,
    );
  };
  return createBooleanValue(
    site.emitBinary(
      isEqualityTest ? "eq" : "ne",
      emitKeyIndex(choice, keys.length),
      emitKeyIndex(otherOperand, keys.length + 1),
    ),
  );
}
