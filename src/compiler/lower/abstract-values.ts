/** Abstract values: the build-time information about the value of an expression. */
import type { Node } from "@babel/types";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Range, Region, Value } from "../ir/types.ts";
import type { FunctionDefinition } from "../load/index.ts";
import type { ElementPosition } from "./element-views.ts";
import type { Evaluator, FormulaInput } from "./formulas.ts";
import type { Frame, LoweringSite } from "./frame.ts";
import type { RangeRequest } from "./inferred-ranges.ts";

/** For the type `truthiness`, only whether the value is truthy is known. */
export type ScalarType = "number" | "boolean" | "numberOrBoolean" | "truthiness";

/** A value that is known at build time. */
export interface ConstantValue {
  readonly kind: "constant";
  readonly value: unknown;
  /** A name hint for the tables derived from `value`. */
  readonly name?: string;
  /** Set on the `undefined` read from a missing property, and reported if that value is used. */
  readonly deferredDiagnostic?: Diagnostic;
}

export interface ScalarValue {
  readonly kind: "scalar";
  readonly type: ScalarType;
  readonly value: Value;
}

/** One of the build-time values in `options`, selected by the run-time `index`. */
export interface ChoiceValue {
  readonly kind: "choice";
  readonly options: readonly unknown[];
  readonly index: Value;
  readonly name?: string;
}

/** A function defined inside compiled code. Calls to it are inlined. */
export interface ClosureValue {
  readonly kind: "closure";
  readonly definition: FunctionDefinition;
  readonly frame: Frame;
  /** The emitter's time at its creation. */
  readonly time: number;
}

/** A member that is assigned, and must therefore be read at each use. */
export interface MemberStorage {
  readonly kind: "storage";
  readValue(site: LoweringSite): AbstractValue;
  writeValue(site: LoweringSite, value: AbstractValue): void;
}

/** An object or array that compiled code creates. It is not allocated: its members are separate values. */
export interface AggregateValue {
  readonly kind: "aggregate";
  readonly members: Map<string, AbstractValue | MemberStorage>;
  readonly prototype: object | null;
  /** Whether `members` may have keys that the object lacks, or have them in another order. */
  readonly hasVariableKeys: boolean;
  /** The owner of the marks that name its assigned members. */
  readonly origin: Node | string;
  /** The origins of the aggregates that it was copied from. */
  readonly sourceOrigins: ReadonlySet<Node | string>;
  readonly time: number;
  readonly loopDepth: number;
  /** The constant literals that it may stand for. */
  readonly literals: ReadonlySet<unknown>;
  /** Whether it is assigned in a loop that does not contain its creation. */
  isAssignedInLoop: boolean;
  /** Whether another aggregate represents the same object, so that an assignment would be lost. */
  isShared: boolean;
  /** Whether a local owns the object now, so that this aggregate must not be used again. */
  isMoved?: boolean;
  /** Whether its members are those of the local that owns it. It must not be copied. */
  readonly isView?: boolean;
  /** Set if it is a view of an element of a list. */
  readonly position?: ElementPosition;
}

/** An array in RAM, other than a declared `array`. The accessors do not check their index. */
export interface ListValue {
  readonly kind: "list";
  readonly time: number;
  /** Whether a store at the index `length` appends an element. */
  readonly isAppendable: boolean;
  readLength(site: LoweringSite): Value;
  writeLength(site: LoweringSite, length: Value): void;
  readElement(site: LoweringSite, index: Value): AbstractValue;
  writeElement(site: LoweringSite, index: Value, value: AbstractValue): void;
}

/** One of `alternatives`, which are constants and references, selected by the run-time `index`. */
export interface SelectionValue {
  readonly kind: "selection";
  readonly alternatives: readonly AbstractValue[];
  readonly index: Value;
}

/** A generator, an array iterator or a fused array. Its code is emitted by the loop that consumes it. */
export interface SequenceValue {
  readonly kind: "sequence";
  /** Whether the program sees an array. */
  readonly isArray?: boolean;
  /** Returns the result of a generator. */
  iterate(site: LoweringSite, visitElement: (element: AbstractValue) => void): AbstractValue | undefined;
  /** Handles any other use: a second loop, a call of `next`, or a use as a value. */
  rejectUse(site: LoweringSite, use: "reuse" | "next" | "value"): never;
}

/** The number `numerator / 2 ** fractionBits`. */
export interface FractionValue {
  readonly kind: "fraction";
  readonly numerator: Value;
  readonly fractionBits: number;
}

/** A numerator in `range`, or the code of one of `sentinels`. */
export interface OptionalValue {
  readonly kind: "optional";
  readonly value: Value;
  readonly fractionBits: number;
  readonly range: Range;
  readonly request: RangeRequest;
  readonly sentinels: ReadonlyMap<unknown, number>;
}

/** A floating-point function of run-time integers. No code is emitted until it is rounded or compared. */
export interface FormulaValue {
  readonly kind: "formula";
  readonly inputs: readonly FormulaInput[];
  readonly evaluate: Evaluator;
  /** Whether it is the square root of its only input. */
  readonly isSquareRoot?: boolean;
  readonly source: SourceLocation;
}

/** The result of `a / b` before rounding. */
export interface QuotientValue {
  readonly kind: "quotient";
  readonly dividend: Value;
  readonly divisor: Value;
  readonly source: SourceLocation;
}

/** A cell of type `script`. */
export interface ScriptSlot {
  readonly kind: "slot";
  readonly region: Region;
  readonly index: Value;
  /** Whether the cell is the hidden state of a generator object in a local. */
  readonly isLocal?: boolean;
}

/** The result of an expression that has a reported error. Its uses report no further diagnostics. */
export interface ErrorValue {
  readonly kind: "error";
}

export type AbstractValue =
  | ConstantValue
  | ScalarValue
  | ChoiceValue
  | ClosureValue
  | AggregateValue
  | ListValue
  | SelectionValue
  | SequenceValue
  | FractionValue
  | OptionalValue
  | FormulaValue
  | QuotientValue
  | ScriptSlot
  | ErrorValue;

/** Marks an option that the index never selects. */
export const HOLE = Symbol("hole");

export const createConstantValue = (value: unknown, name?: string): ConstantValue => ({
  kind: "constant",
  value,
  name,
});
export const createScalarValue = (type: ScalarType, value: Value): ScalarValue => ({ kind: "scalar", type, value });
export const UNDEFINED = createConstantValue(undefined);
export const ERROR_VALUE: ErrorValue = { kind: "error" };

/** Whether `operand` is an object that compiled code creates, and has an identity. */
export const isReference = (operand: AbstractValue): operand is ClosureValue | AggregateValue | ListValue =>
  operand.kind === "closure" || operand.kind === "aggregate" || operand.kind === "list";
export const isInteger = (value: unknown): value is number => Number.isInteger(value);
export const isNullish = (value: unknown): boolean => value === undefined || value === null;
export const isObject = (value: unknown): value is object => Object(value) === value;
export const isEnumerable = (operand: AbstractValue): operand is ConstantValue | ChoiceValue =>
  operand.kind === "constant" || operand.kind === "choice";
export const getOptions = (operand: ConstantValue | ChoiceValue): readonly unknown[] =>
  operand.kind === "constant" ? [operand.value] : operand.options;
export const removeHoles = <T>(options: readonly (T | typeof HOLE)[]): T[] =>
  options.filter((option): option is T => option !== HOLE);

export const mapOptions = <T, U>(
  options: readonly (T | typeof HOLE)[],
  transform: (option: T) => U,
): (U | typeof HOLE)[] => options.map((option) => (option === HOLE ? HOLE : transform(option)));

/** Returns the type of `value` as diagnostics print it, such as "a function" or "undefined". */
export function describeType(value: unknown): string {
  if (isNullish(value)) return `${value}`;
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}
