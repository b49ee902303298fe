/** Binary fractions, as an integer numerator over a power of two. Doubles represent them exactly, so Node agrees. */

import { createConstant } from "../ir/build.ts";
import type { Value } from "../ir/types.ts";
import { getConstant, getExactLog2 } from "../ir/values.ts";
import { MAX_FRACTION_BITS } from "../limits.ts";
import {
  type AbstractValue,
  createScalarValue,
  getOptions,
  isEnumerable,
  isNullish,
  mapOptions,
  removeHoles,
} from "./abstract-values.ts";
import { convertToChoice } from "./choices.ts";
import { convertToNumber } from "./convert.ts";
import type { LoweringSite } from "./frame.ts";
import { requireNumber } from "./optionals.ts";

export const createFraction = (numerator: Value, fractionBits: number): AbstractValue =>
  fractionBits === 0 ? createScalarValue("number", numerator) : { kind: "fraction", numerator, fractionBits };

/** Returns the number of binary digits after the point in `value`, or undefined if it is no short binary fraction. */
export function countFractionBits(value: unknown): number | undefined {
  if (typeof value !== "number") return undefined;
  for (let bits = 0; bits <= MAX_FRACTION_BITS; bits++) if (Number.isInteger(value * 2 ** bits)) return bits;
  return undefined;
}

/** Returns the fraction bits of the numbers that `operand` can be, or undefined if one is no binary fraction. */
export function getFractionBits(operand: AbstractValue): number | undefined {
  if (operand.kind === "scalar") return 0;
  if (operand.kind === "fraction" || operand.kind === "optional") return operand.fractionBits;
  if (operand.kind === "quotient") {
    const bits = getExactLog2(getConstant(operand.divisor));
    return bits !== undefined && bits <= 2 * MAX_FRACTION_BITS ? bits : undefined;
  }
  if (!isEnumerable(operand)) return undefined;
  const counts = removeHoles(getOptions(operand))
    .filter((option) => !isNullish(option))
    .map((option) => (typeof option === "boolean" ? 0 : countFractionBits(option)));
  return counts.length > 0 && counts.every((count) => count !== undefined) ? Math.max(...counts) : undefined;
}

/** Returns `operand * 2 ** fractionBits`. `fractionBits` must be at least that of `operand`. */
export function convertToNumerator(site: LoweringSite, operand: AbstractValue, fractionBits: number): Value {
  const scaleValue = (value: Value, bits: number): Value =>
    bits === 0 ? value : site.emitBinary("mul", value, createConstant(2 ** bits));
  if (operand.kind === "optional") return convertToNumerator(site, requireNumber(site, operand), fractionBits);
  if (operand.kind === "fraction") return scaleValue(operand.numerator, fractionBits - operand.fractionBits);
  const operandBits = getFractionBits(operand);
  if (operand.kind === "quotient" && operandBits !== undefined)
    return scaleValue(operand.dividend, fractionBits - operandBits);
  if (!isEnumerable(operand) || !operandBits) return scaleValue(convertToNumber(site, operand), fractionBits);
  const choice = convertToChoice(operand);
  const options = mapOptions(choice.options, (option) =>
    isNullish(option) ? option : Number(option) * 2 ** fractionBits,
  );
  return convertToNumber(site, { ...choice, options });
}

/** Returns the numerators of `operands` over a common denominator, or undefined if one is no binary fraction. */
export function alignFractions(
  site: LoweringSite,
  operands: readonly AbstractValue[],
): { numerators: Value[]; fractionBits: number } | undefined {
  const counts = operands.map(getFractionBits);
  if (!counts.every((count) => count !== undefined)) return undefined;
  const fractionBits = Math.max(...counts);
  return { numerators: operands.map((operand) => convertToNumerator(site, operand, fractionBits)), fractionBits };
}

/** Whether `operand` can be a number that is not an integer. */
export const mayBeFractional = (operand: AbstractValue): boolean =>
  isEnumerable(operand)
    ? getOptions(operand).some((option) => typeof option === "number" && !Number.isInteger(option))
    : ["fraction", "quotient", "formula"].includes(operand.kind) ||
      (operand.kind === "optional" && operand.fractionBits > 0);

export type Rounding = "floor" | "ceil" | "trunc" | "round";

export function emitRoundedDivision(site: LoweringSite, rounding: Rounding, dividend: Value, divisor: Value): Value {
  const emitNegation = (value: Value): Value => site.emitBinary("sub", createConstant(0), value);
  const emitDoubling = (value: Value): Value => site.emitBinary("mul", value, createConstant(2));
  if (rounding === "ceil") return emitNegation(site.emitBinary("floorDiv", emitNegation(dividend), divisor));
  if (rounding !== "round") return site.emitBinary(rounding === "floor" ? "floorDiv" : "truncDiv", dividend, divisor);
  if (divisor.op === "const" && divisor.value % 2 === 0)
    return site.emitBinary("floorDiv", site.emitBinary("add", dividend, createConstant(divisor.value / 2)), divisor);
  return site.emitBinary("floorDiv", site.emitBinary("add", emitDoubling(dividend), divisor), emitDoubling(divisor));
}
