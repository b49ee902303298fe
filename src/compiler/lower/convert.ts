/** Converts abstract values to IR numbers and conditions, and reports those that cannot be converted. */
import type { DiagnosticMessage } from "../../diagnostics/diagnostic.ts";
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Value } from "../ir/types.ts";
import {
  type AbstractValue,
  describeType,
  getOptions,
  isEnumerable,
  isInteger,
  isNullish,
  mapOptions,
  removeHoles,
} from "./abstract-values.ts";
import { checkInt32Range, convertToChoice, emitLookup, emitOptionTest, narrowChoice } from "./choices.ts";
import { encodeVariants } from "./encoding.ts";
import { mayBeFractional } from "./fractions.ts";
import type { LoweringSite } from "./frame.ts";
import { emitSentinelExclusion, requireNumber } from "./optionals.ts";
import { lowerRounding } from "./real-arithmetic.ts";

export const isNumeric = (value: unknown): boolean => isInteger(value) || typeof value === "boolean";

/** Rejects `operand` if it is an error value, a script slot, a sequence or an unrounded number. */
export function rejectOpaqueValue(site: LoweringSite, operand: AbstractValue): void {
  if (operand.kind === "error") site.throwDiagnostic();
  if (operand.kind === "slot") site.throwDiagnostic(diagnostics.createScriptAsValueDiagnostic());
  if (operand.kind === "sequence") operand.rejectUse(site, "value");
  if (operand.kind === "fraction") site.throwDiagnostic(diagnostics.createUnroundedFractionDiagnostic());
  if (operand.kind === "formula")
    site.throwDiagnostic({ ...diagnostics.createUnroundedFormulaDiagnostic(), source: operand.source });
  if (operand.kind === "quotient")
    site.throwDiagnostic({ ...diagnostics.createUnroundedDivisionDiagnostic(), source: operand.source });
}

/** Rejects `operand` as having the wrong type. `createMessage` receives a description of its actual type. */
export function reportTypeMismatch(
  site: LoweringSite,
  operand: AbstractValue,
  createMessage: (actualType: string) => DiagnosticMessage,
): never {
  rejectOpaqueValue(site, operand);
  if (operand.kind === "constant" && operand.deferredDiagnostic) site.throwDiagnostic(operand.deferredDiagnostic);
  if (isEnumerable(operand)) site.throwDiagnostic(createMessage(describeType(removeHoles(getOptions(operand))[0])));
  if (operand.kind === "optional") site.throwDiagnostic(createMessage("a number"));
  if (operand.kind !== "scalar")
    site.throwDiagnostic(createMessage(operand.kind === "closure" ? "a function" : "an object or array"));
  site.throwDiagnostic(
    operand.type === "truthiness"
      ? diagnostics.createMixedTypesDiagnostic()
      : createMessage(operand.type === "boolean" ? "a boolean" : "a number"),
  );
}

export function convertToNumber(site: LoweringSite, operand: AbstractValue): Value {
  if (operand.kind === "scalar" && operand.type !== "truthiness") return operand.value;
  if (operand.kind === "optional") return convertToNumber(site, requireNumber(site, operand));
  if (!isEnumerable(operand)) return reportTypeMismatch(site, operand, diagnostics.createExpectedNumberDiagnostic);
  if (operand.kind === "constant" && isNumeric(operand.value))
    return createConstant(checkInt32Range(site, Number(operand.value)));
  const values = removeHoles(getOptions(operand));
  for (const value of values) {
    if (typeof value === "string") site.throwDiagnostic(diagnostics.createRunTimeStringDiagnostic());
    if (typeof value === "number" && !isInteger(value))
      site.throwDiagnostic(diagnostics.createNonIntegerDiagnostic(value));
    if (!isNumeric(value) && !isNullish(value))
      site.throwDiagnostic(diagnostics.createExpectedNumberDiagnostic(describeType(value)));
  }
  if (!values.some(isNumeric)) reportTypeMismatch(site, operand, diagnostics.createExpectedNumberDiagnostic);
  const { options, index, name } = narrowChoice(
    site,
    convertToChoice(operand),
    isNumeric,
    () => `${site.text} is a number`,
  );
  return emitLookup(site, mapOptions(options, Number), index, name);
}

/** Converts `operand` as the bitwise operators do, which truncates a fraction. */
export const convertToBits = (site: LoweringSite, operand: AbstractValue): Value =>
  convertToNumber(site, mayBeFractional(operand) ? lowerRounding(site, "trunc", operand) : operand);

/** Emits `predicate` for the selected option. An object that compiled code creates is tested as an empty object. */
function emitValueTest(site: LoweringSite, operand: AbstractValue, predicate: (value: unknown) => boolean): Value {
  if (isEnumerable(operand)) return emitOptionTest(site, convertToChoice(operand), predicate);
  if (operand.kind !== "selection") return createConstant(1);
  const options = operand.alternatives.map((value) => (value.kind === "constant" ? value.value : {}));
  return emitOptionTest(site, { kind: "choice", options, index: operand.index }, predicate);
}

/** Returns an IR value that is non-zero if and only if `operand` is truthy. */
export function convertToCondition(site: LoweringSite, operand: AbstractValue): Value {
  if (operand.kind === "scalar") return operand.value;
  if (operand.kind === "fraction") return operand.numerator;
  if (operand.kind === "quotient") return operand.dividend;
  if (operand.kind === "optional")
    return encodeVariants(site, operand, 1, (variant) => [convertToBoolean(site, variant)])[0];
  rejectOpaqueValue(site, operand);
  return emitValueTest(site, operand, Boolean);
}

/** Returns an IR value that is 1 if `operand` is truthy, else 0. */
export function convertToBoolean(site: LoweringSite, operand: AbstractValue): Value {
  const condition = convertToCondition(site, operand);
  const needsNormalising =
    operand.kind === "scalar"
      ? operand.type === "number" || operand.type === "numberOrBoolean"
      : operand.kind === "fraction" || operand.kind === "quotient";
  return needsNormalising ? site.emitBinary("ne", condition, createConstant(0)) : condition;
}

export const isUnroundedNumber = ({ kind }: AbstractValue): boolean =>
  kind === "fraction" || kind === "quotient" || kind === "formula";

/** Returns an IR value that is 0 if `operand` is `undefined` or `null`, else 1. */
export function emitNonNullishTest(site: LoweringSite, operand: AbstractValue): Value {
  if (operand.kind === "optional") return emitSentinelExclusion(site, operand, isNullish);
  if (!isUnroundedNumber(operand)) rejectOpaqueValue(site, operand);
  if (operand.kind === "scalar" && operand.type === "truthiness")
    site.throwDiagnostic(diagnostics.createMixedTypesDiagnostic());
  return emitValueTest(site, operand, (option) => !isNullish(option));
}
