/** Operators and `Math` functions on numbers that may be fractional or infinite. */

import { createConstant } from "../ir/build.ts";
import type { Value } from "../ir/types.ts";
import { getExactLog2 } from "../ir/values.ts";
import {
  type AbstractValue,
  createConstantValue,
  createScalarValue,
  getOptions,
  HOLE,
  isEnumerable,
  mapOptions,
  UNDEFINED,
} from "./abstract-values.ts";
import { selectOption } from "./choices.ts";
import { convertToCondition, convertToNumber } from "./convert.ts";
import { createFormula, emitFormula, type FormulaInput } from "./formulas.ts";
import {
  alignFractions,
  convertToNumerator,
  createFraction,
  emitRoundedDivision,
  getFractionBits,
  mayBeFractional,
  type Rounding,
} from "./fractions.ts";
import type { LoweringSite } from "./frame.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { dispatchVariants, mergeBranches } from "./merges.ts";
import { evaluateConstantBinary, isComparison, lowerBinary, type Operator } from "./operators.ts";
import { emitComparableCodes, mayBeInfinite } from "./optionals.ts";

const MAX_UNROLLED_EXPONENT = 16;

const isInfinite = (value: unknown): boolean => value === Infinity || value === -Infinity;
const isInfiniteConstant = (operand: AbstractValue): boolean =>
  operand.kind === "constant" && isInfinite(operand.value);
const createNumber = (value: Value): AbstractValue => createScalarValue("number", value);

/** Evaluates `operation` for each option, if one operand is a choice of numbers and the other is a number constant. */
function foldOptions(
  site: LoweringSite,
  left: AbstractValue,
  right: AbstractValue,
  operation: (a: number, b: number) => unknown,
): AbstractValue | undefined {
  const [choice, constant] = left.kind === "choice" ? [left, right] : [right, left];
  if (choice.kind !== "choice" || constant.kind !== "constant" || typeof constant.value !== "number") return undefined;
  if (!choice.options.every((option) => option === HOLE || typeof option === "number")) return undefined;
  const number = constant.value;
  const results = mapOptions(choice.options as number[], (option) =>
    choice === left ? operation(option, number) : operation(number, option),
  );
  return selectOption(site, results, choice.index, choice.name);
}

/** Returns undefined if both operands are integers. `operator` is arithmetic, relational, `===` or `!==`. */
export function lowerRealBinary(
  site: LoweringSite,
  operator: Operator,
  left: AbstractValue,
  right: AbstractValue,
): AbstractValue | undefined {
  if (operator === "**") return lowerPower(site, left, right);
  if (![left, right].some((operand) => mayBeFractional(operand) || mayBeInfinite(operand))) return undefined;
  const operation = (a: number, b: number): number | boolean => evaluateConstantBinary(operator, a, b);
  const result = foldOptions(site, left, right, operation) ?? lowerInfiniteBinary(site, operator, left, right);
  if (result) return result;
  const [leftBits, rightBits] = [left, right].map(getFractionBits);
  if (operator === "*" && leftBits !== undefined && rightBits !== undefined) {
    const factors = [convertToNumerator(site, left, leftBits), convertToNumerator(site, right, rightBits)] as const;
    return createFraction(site.emitBinary("mul", ...factors), leftBits + rightBits);
  }
  const aligned = alignFractions(site, [left, right]);
  if (aligned) {
    const [a, b] = aligned.numerators.map((value) =>
      value.op === "const" ? createConstantValue(value.value) : createNumber(value),
    );
    const value = lowerBinary(site, operator, a, b);
    if (isComparison(operator) || operator === "/") return value;
    return createFraction(convertToNumber(site, value), aligned.fractionBits);
  }
  if (left.kind === "quotient" && rightBits !== undefined && /^[<>]/.test(operator)) {
    const dividend = convertToNumerator(site, createNumber(left.dividend), rightBits);
    const rounding = operator === "<" || operator === ">=" ? "floor" : "ceil";
    const quotient = createNumber(emitRoundedDivision(site, rounding, dividend, left.divisor));
    return lowerBinary(site, operator, quotient, createNumber(convertToNumerator(site, right, rightBits)));
  }
  const formula = createFormula(site, [left, right], (a, b) => Number(operation(a, b)));
  if (!isComparison(operator)) return formula;
  return createScalarValue("boolean", convertToNumber(site, emitFormula(site, formula)));
}

/** Returns undefined unless an operand can be infinite. */
function lowerInfiniteBinary(
  site: LoweringSite,
  operator: Operator,
  left: AbstractValue,
  right: AbstractValue,
): AbstractValue | undefined {
  const operands = [left, right];
  const position = operands.findIndex(
    (operand) => mayBeInfinite(operand) || (operand.kind === "choice" && operand.options.some(isInfinite)),
  );
  if (position >= 0) {
    const operand = operands[position];
    const codes =
      isComparison(operator) && mayBeInfinite(operand) && emitComparableCodes(site, operand, operands[1 - position]);
    if (codes) return lowerBinary(site, operator, createNumber(codes[position]), createNumber(codes[1 - position]));
    return dispatchVariants(site, operand, (variant) => {
      if (variant.kind === "constant" && typeof variant.value !== "number") return emitNumberFault(site);
      const [a, b] = operands.with(position, variant);
      return lowerBinary(site, operator, a, b);
    });
  }
  if (!operands.some(isInfiniteConstant)) return undefined;
  if (!isComparison(operator) && operator !== "+" && operator !== "-") return emitNumberFault(site);
  // The result is the same for every finite operand.
  const [a, b] = operands.map((operand) => {
    if (isInfiniteConstant(operand)) return operand;
    if (!mayBeFractional(operand)) convertToNumber(site, operand);
    return createConstantValue(0);
  });
  return lowerBinary(site, operator, a, b);
}

function emitNumberFault(site: LoweringSite): AbstractValue {
  return site.emitFault("index", `the operands of ${site.text} are finite numbers`);
}

function lowerPower(site: LoweringSite, base: AbstractValue, exponent: AbstractValue): AbstractValue {
  const folded = foldOptions(site, base, exponent, Math.pow);
  if (folded) return folded;
  const count = exponent.kind === "constant" ? Number(exponent.value) : Number.NaN;
  if (Number.isInteger(count) && count >= 0 && count <= MAX_UNROLLED_EXPONENT && getFractionBits(base) !== undefined) {
    if (count < 2) return count === 0 ? createConstantValue(1) : lowerBinary(site, "+", base, createConstantValue(0));
    // An unsigned factor is a byte narrower, and its square can be tabulated.
    const root = lowerMathCall(site, "abs", [lowerPower(site, base, createConstantValue(count >> 1))]);
    const square = lowerBinary(site, "*", root, root);
    return count % 2 === 0 ? square : lowerBinary(site, "*", square, base);
  }
  const formula = createFormula(site, [base, exponent], Math.pow);
  if (mayBeFractional(base) || mayBeFractional(exponent) || exponent.kind === "constant") return formula;
  const { value, range } = formula.inputs[formula.inputs.length - 1];
  if (range.lo < 0) return formula;
  const shift = base.kind === "constant" ? getExactLog2(Number(base.value)) : undefined;
  if (shift !== undefined && shift * range.hi <= 30)
    return createNumber(
      site.emitBinary("shl", createConstant(1), site.emitBinary("mul", value, createConstant(shift))),
    );
  if (base.kind !== "constant") return callIntrinsic(site, "computePower", UNDEFINED, [base, exponent]);
  return Math.abs(Number(base.value)) ** range.hi < 2 ** 31 ? emitFormula(site, formula) : formula;
}

/** Computes the root digit by digit, because its table would be too large. */
function lowerSquareRoot(site: LoweringSite, rounding: Rounding, { value, range }: FormulaInput): AbstractValue {
  const number = site.emitRangeCheck(value, { lo: 0, hi: range.hi }, "index", `${site.text} is a finite number`);
  const scale = rounding === "round" ? 4 : 1;
  const firstBit = createConstantValue(4 ** Math.floor(Math.log2(scale * range.hi) / 2));
  const scaledNumber = createNumber(site.emitBinary("mul", number, createConstant(scale)));
  const result = convertToNumber(site, callIntrinsic(site, "computeSquareRoot", UNDEFINED, [scaledNumber, firstBit]));
  const root = site.emitRangeAssumption(result, 0, Math.floor(Math.sqrt(scale * range.hi)));
  if (rounding === "round") return createNumber(emitRoundedDivision(site, "round", root, createConstant(2)));
  if (rounding !== "ceil") return createNumber(root);
  return createNumber(site.emitBinary("add", root, site.emitBinary("lt", site.emitBinary("mul", root, root), number)));
}

export function lowerRounding(site: LoweringSite, rounding: Rounding, operand: AbstractValue): AbstractValue {
  if (operand.kind === "quotient")
    return createNumber(emitRoundedDivision(site, rounding, operand.dividend, operand.divisor));
  if (!mayBeFractional(operand)) return createNumber(convertToNumber(site, operand));
  const [input] = operand.kind === "formula" && operand.isSquareRoot ? operand.inputs : [];
  if (input && input.range.hi > 255 && input.range.hi < 2 ** 28) return lowerSquareRoot(site, rounding, input);
  const bits = isEnumerable(operand) ? undefined : getFractionBits(operand);
  if (bits === undefined) return emitFormula(site, createFormula(site, [operand], Math[rounding]));
  const numerator = convertToNumerator(site, operand, bits);
  return createNumber(emitRoundedDivision(site, rounding, numerator, createConstant(2 ** bits)));
}

function lowerExtremum(site: LoweringSite, op: "min" | "max", a: AbstractValue, b: AbstractValue): AbstractValue {
  const identity = op === "min" ? Infinity : -Infinity;
  for (const [operand, otherOperand] of [
    [a, b],
    [b, a],
  ]) {
    if (operand.kind === "constant" && isInfinite(operand.value))
      return operand.value === identity ? lowerBinary(site, "+", otherOperand, createConstantValue(0)) : operand;
    const codes =
      mayBeInfinite(operand) && !operand.sentinels.has(-identity) && emitComparableCodes(site, operand, otherOperand);
    if (codes) return createFraction(site.emitBinary(op, ...codes), operand.fractionBits);
  }
  if (
    [a, b].some((operand) => mayBeInfinite(operand) || (isEnumerable(operand) && getOptions(operand).some(isInfinite)))
  ) {
    const test = convertToCondition(site, lowerBinary(site, op === "min" ? "<" : ">", a, b));
    const [firstPaths, secondPaths] = site.emitter.emitBranch(test, site.source);
    return mergeBranches(site, [
      [firstPaths, () => a],
      [secondPaths, () => b],
    ]);
  }
  const aligned = alignFractions(site, [a, b]);
  if (!aligned) return createFormula(site, [a, b], Math[op]);
  return createFraction(site.emitBinary(op, aligned.numerators[0], aligned.numerators[1]), aligned.fractionBits);
}

/** Lowers the call of the function `Math[name]`, in which some argument is a run-time value. */
export function lowerMathCall(site: LoweringSite, name: string, args: readonly AbstractValue[]): AbstractValue {
  const [operand = UNDEFINED, secondOperand = UNDEFINED] = args;
  const bits = getFractionBits(operand);
  if (name === "min" || name === "max") return args.reduce((a, b) => lowerExtremum(site, name, a, b));
  if (name === "pow") return lowerPower(site, operand, secondOperand);
  if (name === "floor" || name === "ceil" || name === "trunc" || name === "round")
    return lowerRounding(site, name, operand);
  if (name === "abs" && bits !== undefined)
    return createFraction(site.emitOperation({ op: "abs" }, convertToNumerator(site, operand, bits)), bits);
  if (name === "sign" && bits !== undefined) {
    const [value, zero] = [convertToNumerator(site, operand, bits), createConstant(0)];
    return createNumber(site.emitBinary("sub", site.emitBinary("lt", zero, value), site.emitBinary("lt", value, zero)));
  }
  if (name === "imul") {
    const [a, b] = [operand, secondOperand].map((factor) => lowerBinary(site, "|", factor, createConstantValue(0)));
    return lowerBinary(site, "|", lowerBinary(site, "*", a, b), createConstantValue(0));
  }
  const formula = createFormula(site, args, Reflect.get(Math, name));
  if (name === "sqrt" && operand.kind === "scalar") return { ...formula, isSquareRoot: true };
  return name === "sign" || name === "clz32" ? emitFormula(site, formula) : formula;
}
