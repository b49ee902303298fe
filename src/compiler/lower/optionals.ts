/** Numbers that can also be a sentinel, such as `undefined` or `Infinity`. Each sentinel is a code outside the range. */
import { getEnclosingRange } from "../analysis/interval.ts";
import { createConstant } from "../ir/build.ts";
import type { Range, Value } from "../ir/types.ts";
import {
  type AbstractValue,
  createConstantValue,
  isEnumerable,
  mapOptions,
  type OptionalValue,
  removeHoles,
} from "./abstract-values.ts";
import { convertToChoice, emitLookup } from "./choices.ts";
import { encodeVariants } from "./encoding.ts";
import { convertToNumerator, createFraction, getFractionBits } from "./fractions.ts";
import type { LoweringSite } from "./frame.ts";
import { mergeBranches } from "./merges.ts";
import { isSentinel, type NumberShape } from "./shapes.ts";

type Layout = Pick<OptionalValue, "fractionBits" | "request" | "range" | "sentinels">;

/** `-Infinity` is below the range. `Infinity` is the lowest code above it, so that codes compare as their values do. */
function getLayout(site: LoweringSite, { fractionBits, sentinels }: NumberShape, key: string): Layout {
  const request = { key, role: "number", fractionBits } as const;
  const range = site.context.facts.ranges.getRange(request);
  const upperSentinels = sentinels
    .filter((sentinel) => sentinel !== -Infinity)
    .toSorted((a, b) => Number(b === Infinity) - Number(a === Infinity) || (`${a}` < `${b}` ? -1 : 1));
  const hasLowerSentinel = sentinels.includes(-Infinity);
  // Codes at the end of a byte are the same for most ranges, so that a copy needs no conversion.
  const byteEnd = range.lo < 0 || hasLowerSentinel ? 128 : 256;
  const firstCode = Math.max(range.hi + 1, byteEnd - upperSentinels.length);
  const codes = new Map<unknown, number>(upperSentinels.map((sentinel, index) => [sentinel, firstCode + index]));
  if (hasLowerSentinel) codes.set(-Infinity, range.lo - 1);
  return { fractionBits, request, range, sentinels: codes };
}

const getCodeRange = ({ range, sentinels }: Layout): Range =>
  getEnclosingRange([range.lo, range.hi, ...sentinels.values()]);

export function decodeOptional(site: LoweringSite, word: Value, shape: NumberShape, key: string): OptionalValue {
  const layout = getLayout(site, shape, key);
  const { lo, hi } = getCodeRange(layout);
  return { kind: "optional", ...layout, value: site.emitRangeAssumption(word, lo, hi) };
}

export function encodeOptional(site: LoweringSite, operand: AbstractValue, shape: NumberShape, key: string): Value {
  const { fractionBits, request, sentinels } = getLayout(site, shape, key);
  const { ranges } = site.context.facts;
  if (isEnumerable(operand)) {
    const { options, index, name } = convertToChoice(operand);
    const scaleNumber = (option: unknown): number => Number(option) * 2 ** fractionBits;
    const numbers = removeHoles(options).filter((option) => !isSentinel(option));
    if (numbers.length > 0) ranges.addObservation(request, getEnclosingRange(numbers.map(scaleNumber)));
    const codes = mapOptions(options, (option) => sentinels.get(option) ?? scaleNumber(option));
    return emitLookup(site, codes, index, name);
  }
  if (operand.kind !== "optional")
    return site.emitInferredCheck(convertToNumerator(site, operand, fractionBits), request);
  const hasSameCodes = operand.sentinels.entries().every(([sentinel, code]) => sentinels.get(sentinel) === code);
  if (!hasSameCodes || operand.fractionBits !== fractionBits)
    return encodeVariants(site, operand, 1, (variant) => [encodeOptional(site, variant, shape, key)])[0];
  if (operand.request.key !== key) ranges.addObservation(request, operand.range);
  return operand.value;
}

/** Returns the value of `operand` on a path where it is none of the sentinels that satisfy `isExcluded`. */
export function removeSentinels(
  site: LoweringSite,
  operand: OptionalValue,
  isExcluded: (sentinel: unknown) => boolean,
): AbstractValue {
  const narrowed = { ...operand, sentinels: new Map(operand.sentinels.entries().filter(([key]) => !isExcluded(key))) };
  const { lo, hi } = getCodeRange(narrowed);
  const value = site.emitRangeAssumption(operand.value, lo, hi);
  return narrowed.sentinels.size > 0 ? { ...narrowed, value } : createFraction(value, operand.fractionBits);
}

/** Emits a check that `operand` is a finite number or, with `allowsInfinity`, any number. */
export function requireNumber(site: LoweringSite, operand: OptionalValue, allowsInfinity = false): AbstractValue {
  const isExcluded = (sentinel: unknown): boolean => !allowsInfinity || typeof sentinel !== "number";
  const excludedCodes = [...operand.sentinels].filter(([sentinel]) => isExcluded(sentinel)).map(([, code]) => code);
  const { lo, hi } = getCodeRange(operand);
  // The bounds exclude only the codes, so that a preceding comparison with the sentinel eliminates the check.
  const bounds = {
    lo: excludedCodes.includes(lo) ? lo + 1 : lo,
    hi: Math.min(hi, ...excludedCodes.filter((code) => code > lo).map((code) => code - 1)),
  };
  const value = site.emitRangeCheck(operand.value, bounds, "index", `${site.text} is a finite number`);
  return removeSentinels(site, { ...operand, value }, isExcluded);
}

/** Emits 1 if `operand` is none of the sentinels that satisfy `predicate`, else 0. */
export function emitSentinelExclusion(
  site: LoweringSite,
  { value, sentinels }: OptionalValue,
  predicate: (sentinel: unknown) => boolean,
): Value {
  const tests = [...sentinels]
    .filter(([sentinel]) => predicate(sentinel))
    .map(([, code]) => site.emitBinary("ne", value, createConstant(code)));
  return tests.length > 0 ? tests.reduce((a, b) => site.emitBinary("and", a, b)) : createConstant(1);
}

export function dispatchOptional(
  site: LoweringSite,
  operand: OptionalValue,
  action: (variant: AbstractValue) => AbstractValue,
): AbstractValue {
  const branches = [...operand.sentinels].map(([sentinel, code]) => {
    const test = site.emitBinary("eq", operand.value, createConstant(code));
    const [matchPaths, otherPaths] = site.emitter.emitBranch(test, site.source);
    site.joinPaths(otherPaths);
    return [matchPaths, () => action(createConstantValue(sentinel))] as const;
  });
  const lowerNumber = (): AbstractValue => action(removeSentinels(site, operand, () => true));
  return mergeBranches(site, [[site.emitter.detachPaths(), lowerNumber], ...branches]);
}

export const mayBeInfinite = (operand: AbstractValue): operand is OptionalValue =>
  operand.kind === "optional" && (operand.sentinels.has(Infinity) || operand.sentinels.has(-Infinity));

/**
 * Returns two IR values that compare as `operand`, which may be infinite, and the finite `otherOperand` do. The range of
 * `operand` is widened to include the other, so its codes need no test. Returns undefined if their scales differ.
 */
export function emitComparableCodes(
  site: LoweringSite,
  operand: OptionalValue,
  otherOperand: AbstractValue,
): [Value, Value] | undefined {
  if (otherOperand.kind === "optional" || (getFractionBits(otherOperand) ?? Infinity) > operand.fractionBits)
    return undefined;
  return [
    (requireNumber(site, operand, true) as OptionalValue).value,
    site.emitInferredCheck(convertToNumerator(site, otherOperand, operand.fractionBits), operand.request),
  ];
}
