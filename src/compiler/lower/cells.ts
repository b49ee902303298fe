/** Reads and writes the cells of declared state. */
import { type Field, getInitialValue, getVolatileLocation, type IntegerType } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Region, Value } from "../ir/types.ts";
import {
  type AbstractValue,
  createConstantValue,
  createScalarValue,
  getOptions,
  HOLE,
  isEnumerable,
  mapOptions,
  removeHoles,
  type ScriptSlot,
} from "./abstract-values.ts";
import type { MemberAccess } from "./access.ts";
import { convertToChoice, emitLookup, narrowChoice, selectOption } from "./choices.ts";
import { convertToBits, convertToBoolean, convertToNumber } from "./convert.ts";
import { encodeValue } from "./encoding.ts";
import { emitVolatileAccess } from "./external.ts";
import { convertToNumerator, createFraction, getFractionBits } from "./fractions.ts";
import type { LoweringSite } from "./frame.ts";
import { lowerBinary } from "./operators.ts";
import { lowerRounding } from "./real-arithmetic.ts";

function resolveCell({ site, options, index, name }: MemberAccess, field: Field): { region: Region; index: Value } {
  const region = site.context.regions.getStateRegion(field);
  site.frame.instance.state.add(region);
  const cells = mapOptions(options, ({ cell }) => cell?.index ?? 0);
  const cell = emitLookup(site, cells, index, `${name}_cell`);
  return { region, index: cells.includes(HOLE) ? site.emitRangeAssumption(cell, 0, field.cells.length - 1) : cell };
}

/** Returns the script cell that `target` refers to, or undefined if it refers to none. */
export function findScriptSlot(target: MemberAccess): ScriptSlot | undefined {
  const fields = new Set(removeHoles(target.options).map(({ cell }) => cell?.field));
  const field = [...fields].find((candidate) => candidate?.type.kind === "script");
  if (!field) return undefined;
  if (fields.size > 1) target.site.throwDiagnostic(diagnostics.createScriptAsValueDiagnostic());
  if (field.cells.some((cell) => cell !== getInitialValue(field.type))) {
    target.site.throwDiagnostic(diagnostics.createBuildTimeScriptDiagnostic(field.name));
  }
  return { kind: "slot", ...resolveCell(target, field) };
}

export function loadCell(target: MemberAccess, field: Field): AbstractValue {
  const { site, name } = target;
  const { type } = field;
  const { region, index } = resolveCell(target, field);
  const value = site.emitOperation({ op: "load", region }, index);
  if (type.kind !== "integer") return createScalarValue("boolean", value);
  return type.options ? selectOption(site, type.options, value, name) : createFraction(value, type.fractionBits ?? 0);
}

export function accessVolatileCell(
  { site, options, index, name }: MemberAccess,
  field: Field,
  operand?: AbstractValue,
): AbstractValue | undefined {
  const location = getVolatileLocation(field);
  if (!location) return undefined;
  const cells = mapOptions(options, ({ cell }) => cell?.index ?? 0);
  return emitVolatileAccess(site, field, location, emitLookup(site, cells, index, `${name}_cell`), operand);
}

export function storeCell(target: MemberAccess, field: Field, operand: AbstractValue): void {
  if (accessVolatileCell(target, field, operand)) return;
  const { site } = target;
  const { type } = field;
  const { region, index } = resolveCell(target, field);
  const bounds = region.range;
  let value = type.kind === "integer" ? encodeCell(site, operand, type) : convertToBoolean(site, operand);
  if (type.kind === "integer" && type.wraps) value = site.emitOperation({ op: "wrap", bounds }, value);
  else if (type.kind === "integer" && !type.options) {
    const [lo, hi] = [type.lo, type.hi].map((bound) => bound / 2 ** (type.fractionBits ?? 0));
    if (value.op === "const" && (value.value < type.lo || value.value > type.hi) && !site.isSpecialised) {
      site.throwDiagnostic(
        diagnostics.createStoreRangeDiagnostic(site.text, value.value / 2 ** (type.fractionBits ?? 0), lo, hi),
      );
    }
    value = site.emitRangeCheck(value, bounds, "store", `${site.text} stays within ${lo}..${hi}`);
  }
  site.emitOperation({ op: "store", region }, index, value);
}

function encodeCell(site: LoweringSite, operand: AbstractValue, type: IntegerType): Value {
  const { options, fractionBits } = type;
  if (options) {
    const isOption = (value: unknown): boolean => options.includes(value);
    if (operand.kind === "error") site.throwDiagnostic();
    for (const value of isEnumerable(operand) ? removeHoles(getOptions(operand)) : [])
      if (type.addOption?.(value)) site.context.facts.isStale = true;
    if (!isEnumerable(operand) || !getOptions(operand).some(isOption)) {
      if (operand.kind !== "constant" || !site.isSpecialised)
        site.throwDiagnostic(diagnostics.createStoreOptionDiagnostic(site.text, options));
      site.emitFault("store", `${site.text} is one of its options`);
      return createConstant(0);
    }
    const choice = narrowChoice(site, convertToChoice(operand), isOption, () => `${site.text} is one of its options`);
    return encodeValue(site, choice, { shape: { kind: "options", options }, key: "" })[0];
  }
  if (fractionBits === undefined) return type.wraps ? convertToBits(site, operand) : convertToNumber(site, operand);
  if ((getFractionBits(operand) ?? Infinity) <= fractionBits) return convertToNumerator(site, operand, fractionBits);
  const scaled = lowerBinary(site, "*", operand, createConstantValue(2 ** fractionBits));
  return convertToNumber(site, lowerRounding(site, "floor", scaled));
}
