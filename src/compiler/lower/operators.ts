/** Lowers unary and binary operators with JavaScript semantics. */
import type * as t from "@babel/types";
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import { foldBinary } from "../ir/fold.ts";
import type { BinaryOp, Value } from "../ir/types.ts";
import {
  type AbstractValue,
  type ConstantValue,
  createConstantValue,
  createScalarValue,
  getOptions,
  isEnumerable,
  isObject,
  mapOptions,
  removeHoles,
  UNDEFINED,
} from "./abstract-values.ts";
import { hasProperty } from "./access.ts";
import { convertToChoice, emitOptionTest, selectOption } from "./choices.ts";
import { convertToBits, convertToCondition, convertToNumber, isUnroundedNumber, rejectOpaqueValue } from "./convert.ts";
import { lowerEquality } from "./equality.ts";
import type { LoweringSite } from "./frame.ts";
import { EXTENDED_MARK } from "./inferred-state.ts";
import { resolveList } from "./lists.ts";
import { dispatchOptions, dispatchVariants } from "./merges.ts";
import { lowerRealBinary } from "./real-arithmetic.ts";

export type Operator = t.BinaryExpression["operator"];

const ARITHMETIC_OPERATORS: Partial<Record<Operator, BinaryOp>> = { "+": "add", "-": "sub", "*": "mul", "%": "rem" };
const BITWISE_OPERATORS: Partial<Record<Operator, BinaryOp>> = {
  "<<": "shl",
  ">>": "shr",
  ">>>": "ushr",
  "&": "and",
  "|": "or",
  "^": "xor",
};
const RELATIONAL_OPERATORS: Partial<Record<Operator, BinaryOp>> = { "<": "lt", "<=": "le", ">": "lt", ">=": "le" };

export const isComparison = (operator: Operator): boolean => /^([<>]=?|[=!]==?)$/.test(operator);

export const createBooleanValue = (value: Value): AbstractValue =>
  value.op === "const" ? createConstantValue(value.value !== 0) : createScalarValue("boolean", value);
export const isNumericConstant = (operand: AbstractValue): operand is ConstantValue =>
  operand.kind === "constant" && (typeof operand.value === "number" || typeof operand.value === "boolean");

export function lowerUnary(
  site: LoweringSite,
  operator: t.UnaryExpression["operator"],
  operand: AbstractValue,
): AbstractValue {
  switch (operator) {
    case "!": {
      const condition = convertToCondition(site, operand);
      const negation = site.emitBinary("eq", condition, createConstant(0));
      site.emitter.negations.set(negation, condition);
      return createBooleanValue(negation);
    }
    case "+":
      return isNumericConstant(operand)
        ? createConstantValue(Number(operand.value))
        : lowerBinary(site, "-", operand, createConstantValue(0));
    case "-":
      return isNumericConstant(operand)
        ? createConstantValue(-Number(operand.value))
        : lowerBinary(site, "-", createConstantValue(0), operand);
    case "~":
      return lowerBinary(site, "^", operand, createConstantValue(-1));
    case "void":
      return UNDEFINED;
    case "typeof":
      return lowerTypeof(site, operand);
    default:
      return site.throwDiagnostic(
        diagnostics.createUnsupportedSyntaxDiagnostic(`\`${operator}\``, "Assign `undefined` to the property instead."),
      );
  }
}

export function lowerTypeof(site: LoweringSite, operand: AbstractValue): AbstractValue {
  if (isUnroundedNumber(operand)) return createConstantValue("number");
  if (operand.kind === "optional" || operand.kind === "selection")
    return dispatchVariants(site, operand, (variant) => lowerTypeof(site, variant));
  rejectOpaqueValue(site, operand);
  if (isEnumerable(operand)) {
    const { options, index } = convertToChoice(operand);
    return selectOption(
      site,
      mapOptions(options, (option) => typeof option),
      index,
    );
  }
  if (operand.kind !== "scalar") return createConstantValue(operand.kind === "closure" ? "function" : "object");
  return operand.type === "number" || operand.type === "boolean"
    ? createConstantValue(operand.type)
    : site.throwDiagnostic(diagnostics.createMixedTypesDiagnostic());
}

export function lowerBinary(
  site: LoweringSite,
  operator: Operator,
  left: AbstractValue,
  right: AbstractValue,
): AbstractValue {
  if (/^[=!]==?$/.test(operator)) return lowerEquality(site, left, right, operator.length === 3, operator[0] === "=");
  if (operator === "in" || operator === "instanceof") return lowerMembershipTest(site, operator, left, right);
  const isDivisionByZero =
    (operator === "/" || operator === "%") && isNumericConstant(right) && Number(right.value) === 0;
  if (isNumericConstant(left) && isNumericConstant(right) && !isDivisionByZero)
    return createConstantValue(evaluateConstantBinary(operator, Number(left.value), Number(right.value)));
  const concatenation = operator === "+" && lowerConcatenation(site, left, right);
  if (concatenation) return concatenation;
  const bitwiseOp = BITWISE_OPERATORS[operator];
  if (bitwiseOp)
    return createScalarValue(
      "number",
      site.emitBinary(bitwiseOp, convertToBits(site, left), convertToBits(site, right)),
    );
  const realResult = lowerRealBinary(site, operator, left, right);
  if (realResult) return realResult;
  const [a, b] = [convertToNumber(site, left), convertToNumber(site, right)];
  if (operator === "-" && b.op === "const" && b.value === 0) return createScalarValue("number", a);
  const relationalOp = RELATIONAL_OPERATORS[operator];
  if (relationalOp)
    return createBooleanValue(
      operator[0] === "<" ? site.emitBinary(relationalOp, a, b) : site.emitBinary(relationalOp, b, a),
    );
  const arithmeticOp = ARITHMETIC_OPERATORS[operator];
  if (arithmeticOp)
    return createScalarValue("number", site.emitBinary(arithmeticOp, a, operator === "%" ? checkDivisor(site, b) : b));
  return { kind: "quotient", dividend: a, divisor: checkDivisor(site, b), source: site.source };
}

/** Returns undefined unless `left + right` concatenates build-time strings, of which at most one is a choice. */
function lowerConcatenation(site: LoweringSite, left: AbstractValue, right: AbstractValue): AbstractValue | undefined {
  if (!isEnumerable(left) || !isEnumerable(right) || (left.kind === "choice" && right.kind === "choice"))
    return undefined;
  const { options, index } = convertToChoice(left.kind === "choice" ? left : right);
  const pairs = mapOptions(options, (option) =>
    left.kind === "constant" ? [left.value, option] : [option, (right as ConstantValue).value],
  );
  const isPrintable = (value: unknown): boolean => ["string", "number", "boolean"].includes(typeof value);
  const isConcatenation = (pair: unknown[]): boolean =>
    pair.every(isPrintable) && pair.some((value) => typeof value === "string");
  if (!removeHoles(pairs).every(isConcatenation)) return undefined;
  return selectOption(
    site,
    mapOptions(pairs, (pair) => pair.join("")),
    index,
  );
}

/** Evaluates `operator` at build time, where non-integer operands and results are allowed. */
export function evaluateConstantBinary(operator: Operator, a: number, b: number): number | boolean {
  if (operator === "===" || operator === "!==") return (a === b) === (operator === "===");
  const relationalOp = RELATIONAL_OPERATORS[operator];
  if (relationalOp)
    return (operator[0] === "<" ? foldBinary(relationalOp, a, b) : foldBinary(relationalOp, b, a)) === 1;
  const op = ARITHMETIC_OPERATORS[operator] ?? BITWISE_OPERATORS[operator];
  if (op) return foldBinary(op, a, b);
  return operator === "/" ? a / b : a ** b;
}

function checkDivisor(site: LoweringSite, value: Value): Value {
  if (value.op === "const" && value.value !== 0) return value;
  if (value.op === "const" && !site.isSpecialised) site.throwDiagnostic(diagnostics.createDivisionByZeroDiagnostic());
  const claim = `the divisor of ${site.text} is not 0`;
  return site.emitOperation({ op: "nonzero", fault: { kind: "division", claim, source: site.source } }, value);
}

function lowerMembershipTest(
  site: LoweringSite,
  operator: "in" | "instanceof",
  left: AbstractValue,
  right: AbstractValue,
): AbstractValue {
  const [subject, testOperand] = operator === "in" ? [right, left] : [left, right];
  if (subject.kind === "selection")
    return dispatchVariants(site, subject, (variant) =>
      operator === "in"
        ? lowerMembershipTest(site, operator, left, variant)
        : lowerMembershipTest(site, operator, variant, right),
    );
  if (operator === "in" && left.kind === "choice")
    return dispatchOptions(site, left, String, (key) =>
      lowerMembershipTest(site, "in", createConstantValue(key), right),
    );
  if (subject.kind === "aggregate" && (operator === "instanceof" || !subject.hasVariableKeys)) {
    const template = Object.setPrototypeOf(Object.fromEntries(subject.members), subject.prototype);
    const [a, b] = [left, right].map((operand) => (operand === subject ? createConstantValue(template) : operand));
    return lowerMembershipTest(site, operator, a, b);
  }
  const { facts } = site.context;
  const hasFixedKeys = (option: unknown): boolean =>
    isObject(option) &&
    !facts.hasMark(option, EXTENDED_MARK) &&
    resolveList(site, createConstantValue(option)).kind === "constant";
  const isSupported =
    isEnumerable(subject) &&
    testOperand.kind === "constant" &&
    (operator === "in"
      ? removeHoles(getOptions(subject)).every(hasFixedKeys)
      : typeof testOperand.value === "function");
  if (!isSupported) site.throwDiagnostic(diagnostics.createRunTimeArgumentDiagnostic(operator));
  const testOption = (option: unknown): boolean =>
    operator === "in"
      ? hasProperty(site, { object: option, key: String(testOperand.value) })
      : option instanceof (testOperand.value as typeof Object);
  return createBooleanValue(emitOptionTest(site, convertToChoice(subject), testOption));
}
