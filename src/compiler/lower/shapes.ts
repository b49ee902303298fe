/** Shapes: the sets of values that a variable, parameter, result or control-flow merge can hold. */
import * as diagnostics from "../diagnostics.ts";
import { MAX_FRACTION_BITS } from "../limits.ts";
import {
  type AbstractValue,
  createConstantValue,
  getOptions,
  HOLE,
  isEnumerable,
  isNullish,
  isObject,
  removeHoles,
  type ScalarType,
} from "./abstract-values.ts";
import { hasMutableMembers } from "./access.ts";
import { readAggregateMembers } from "./aggregates.ts";
import { rejectOpaqueValue } from "./convert.ts";
import { countFractionBits, getFractionBits } from "./fractions.ts";
import type { LoweringSite } from "./frame.ts";

/** Encoded as an index into `options`. */
export interface OptionShape {
  readonly kind: "options";
  readonly options: readonly unknown[];
  readonly name?: string;
}

/** A fixed-point number, or one of `sentinels`, such as `undefined` and `Infinity`, which get unused codes. */
export interface NumberShape {
  readonly kind: "number";
  readonly fractionBits: number;
  readonly sentinels: readonly unknown[];
}

/** An object or tuple, encoded member by member, or one of the nullish `sentinels`. */
export interface RecordShape {
  readonly kind: "record";
  readonly members: ReadonlyMap<string, Shape>;
  readonly prototype: object | null;
  readonly sentinels: readonly unknown[];
  /** Whether the objects differ in their keys or in the order of their keys. */
  readonly hasVariableKeys: boolean;
}

export type Shape = ScalarType | OptionShape | NumberShape | RecordShape;

export const isShapeKind = <Kind extends Exclude<Shape, string>["kind"]>(
  shape: Shape | undefined,
  kind: Kind,
): shape is Extract<Shape, { kind: Kind }> => typeof shape === "object" && shape.kind === kind;

export const isSentinel = (value: unknown): boolean =>
  isNullish(value) || typeof value === "string" || value === Infinity || value === -Infinity;

const createNumberShape = (fractionBits: number, sentinels: readonly unknown[] = []): Shape =>
  fractionBits === 0 && sentinels.length === 0 ? "number" : { kind: "number", fractionBits, sentinels };

export function inferShape(site: LoweringSite, operand: AbstractValue): Shape {
  if (operand.kind === "scalar") return operand.type;
  if (operand.kind === "optional") return createNumberShape(operand.fractionBits, [...operand.sentinels.keys()]);
  if (operand.kind === "constant" && typeof operand.value === "boolean") return "boolean";
  const fractionBits = operand.kind === "choice" ? undefined : getFractionBits(operand);
  if (fractionBits !== undefined) {
    if (fractionBits > MAX_FRACTION_BITS) site.throwDiagnostic(diagnostics.createFractionPrecisionDiagnostic());
    return createNumberShape(fractionBits);
  }
  rejectOpaqueValue(site, operand);
  if (operand.kind === "selection")
    return operand.alternatives.map((value) => inferShape(site, value)).reduce((a, b) => widenShape(site, a, b));
  if (operand.kind === "aggregate") {
    const members = [...readAggregateMembers(site, operand)];
    return {
      kind: "record",
      members: new Map(members.map(([key, value]) => [key, inferShape(site, value)])),
      prototype: operand.prototype,
      sentinels: [],
      hasVariableKeys: operand.hasVariableKeys,
    };
  }
  if (!isEnumerable(operand)) return site.throwDiagnostic(diagnostics.createEscapeDiagnostic());
  // A subset of a pool takes the shape of the entire pool, so that the encoded index is the element's pool index.
  const options = getOptions(operand);
  const pools = new Set(removeHoles(options).map((option) => site.context.regions.findPool(option)));
  return { kind: "options", options: (pools.size === 1 && [...pools][0]) || options, name: operand.name };
}

/** Returns the least upper bound of `a` and `b`. The result is `a` itself if `a` includes `b`. */
export function widenShape(site: LoweringSite, a: Shape, b: Shape): Shape {
  if (a === b || a === "truthiness") return a;
  if (isShapeKind(a, "record") || isShapeKind(b, "record")) return widenRecords(site, a, b);
  if (typeof a === "string" && typeof b === "string") return b === "truthiness" ? b : "numberOrBoolean";
  if (isShapeKind(a, "options") && isShapeKind(b, "options")) return widenOptions(a, b);
  const [first, second] = [a, b].map(convertToNumberShape);
  if (first && second) {
    const fractionBits = Math.max(first.fractionBits, second.fractionBits);
    const sentinels = [...new Set([...first.sentinels, ...second.sentinels])];
    const isUnchanged = fractionBits === first.fractionBits && sentinels.length === first.sentinels.length;
    return isUnchanged && !isShapeKind(a, "options") ? a : createNumberShape(fractionBits, sentinels);
  }
  const [left, right] = [a, b].map((shape) => (shape === "boolean" ? BOOLEAN_OPTIONS : shape));
  if (isShapeKind(left, "options") && isShapeKind(right, "options")) {
    const options = widenOptions(left, right);
    if (!options.options.some(isObject)) return options;
  }
  const inexactNumber = [a, b]
    .flatMap((shape) => (isShapeKind(shape, "options") ? shape.options : []))
    .find((option) => typeof option === "number" && !isSentinel(option) && countFractionBits(option) === undefined);
  if (inexactNumber !== undefined) site.throwDiagnostic(diagnostics.createNonIntegerDiagnostic(Number(inexactNumber)));
  return "truthiness";
}

const BOOLEAN_OPTIONS: OptionShape = { kind: "options", options: [false, true] };

function convertToNumberShape(shape: Shape): Omit<NumberShape, "kind"> | undefined {
  if (shape === "number") return { fractionBits: 0, sentinels: [] };
  if (!isShapeKind(shape, "options")) return isShapeKind(shape, "number") ? shape : undefined;
  const options = removeHoles(shape.options);
  const bitCounts = options.filter((option) => !isSentinel(option)).map(countFractionBits);
  if (!bitCounts.every((count) => count !== undefined)) return undefined;
  return { fractionBits: Math.max(0, ...bitCounts), sentinels: [...new Set(options.filter(isSentinel))] };
}

function widenOptions(a: OptionShape, b: OptionShape): OptionShape {
  const includedOptions = new Set(a.options).add(HOLE);
  if (b.options.every((option) => includedOptions.has(option))) return a;
  const [longerShape, shorterShape] = b.options.length > a.options.length ? [b, a] : [a, b];
  const allOptions = removeHoles([...new Set([...longerShape.options, ...shorterShape.options])]);
  // Nullish options are placed last, so that one comparison detects them and the other indexes are unchanged.
  return {
    kind: "options",
    options: [...allOptions.filter((option) => !isNullish(option)), ...allOptions.filter(isNullish)],
    name: longerShape.name,
  };
}

/** Returns a record shape for each object that `shape` includes, and its nullish options. */
function splitIntoRecords(site: LoweringSite, shape: Shape): [RecordShape[], readonly unknown[]] {
  if (isShapeKind(shape, "record")) return [[shape], shape.sentinels];
  const options = isShapeKind(shape, "options") ? removeHoles(shape.options) : [0];
  const records = options
    .filter((option) => !isNullish(option))
    .map((option): RecordShape => {
      if (typeof option !== "object" || !option) return site.throwDiagnostic(diagnostics.createMixedTypesDiagnostic());
      const prototype = Object.getPrototypeOf(option);
      // A copy would lose later assignments, accessors and private fields.
      const isCopyable =
        !hasMutableMembers(site, option) &&
        site.context.loader.classes.listPrivateFields(option).length === 0 &&
        Object.values(Object.getOwnPropertyDescriptors(option)).every((descriptor) => "value" in descriptor);
      if (!isCopyable) site.throwDiagnostic(diagnostics.createMixedObjectsDiagnostic());
      const members = Object.entries(option).map(([key, value]): [string, Shape] => [
        key,
        inferShape(site, createConstantValue(value)),
      ]);
      return { kind: "record", members: new Map(members), prototype, sentinels: [], hasVariableKeys: false };
    });
  return [records, options.filter(isNullish)];
}

function widenRecords(site: LoweringSite, a: Shape, b: Shape): Shape {
  const [[firstRecords, firstSentinels], [otherRecords, otherSentinels]] = [a, b].map((shape) =>
    splitIntoRecords(site, shape),
  );
  const records = [...firstRecords, ...otherRecords];
  const [{ prototype, members: firstMembers }] = records;
  const isArray = prototype === Array.prototype;
  if (
    records.some((record) => record.prototype !== prototype || (isArray && record.members.size !== firstMembers.size))
  )
    site.throwDiagnostic(diagnostics.createMixedObjectsDiagnostic());
  const keys = [...new Set(records.flatMap((record) => [...record.members.keys()]))];
  const missingShape: Shape = { kind: "options", options: [undefined] };
  const members = keys.map((key): [string, Shape] => [
    key,
    records.map((record) => record.members.get(key) ?? missingShape).reduce((x, y) => widenShape(site, x, y)),
  ]);
  const sentinels = [...new Set([...firstSentinels, ...otherSentinels])];
  const hasVariableKeys = records.some(
    (record) => record.hasVariableKeys || [...record.members.keys()].join() !== keys.join(),
  );
  const isUnchanged =
    isShapeKind(a, "record") &&
    a.hasVariableKeys === hasVariableKeys &&
    a.sentinels.length === sentinels.length &&
    members.every(([key, shape]) => a.members.get(key) === shape);
  return isUnchanged ? a : { kind: "record", members: new Map(members), prototype, sentinels, hasVariableKeys };
}
