/** The types that a field of `ram` or `pool` can have. */

export interface IntegerType {
  readonly kind: "integer";
  readonly lo: number;
  readonly hi: number;
  /** Whether a store outside the range wraps, as in a typed array, or is a fault. */
  readonly wraps: boolean;
  /** Set by `fixed`: a cell holds the number multiplied by `2 ** fractionBits`. */
  readonly fractionBits?: number;
  /** Set by `oneOf`: a cell holds an index into these values. */
  readonly options?: readonly unknown[];
  /** Set by `openOneOf`: appends `value` to `options` and returns true, unless it is already there. */
  readonly addOption?: (value: unknown) => boolean;
}

export interface OptionType<Option = unknown> extends IntegerType {
  readonly options: readonly Option[];
}

export interface ListType<Element extends IntegerType | FlagType = IntegerType | FlagType> {
  readonly kind: "list";
  readonly capacity: number;
  readonly element: Element;
}

/** A record: the type of each field, by name. */
export interface Shape {
  readonly [name: string]: Type;
}

export type State<S extends Shape> = { -readonly [Name in keyof S]: ValueOf<S[Name]> };

export interface FlagType {
  readonly kind: "flag";
}

export interface ScriptType {
  readonly kind: "script";
}

export interface ArrayType<Element extends Type = Type> {
  readonly kind: "array";
  readonly length: number;
  readonly element: Element;
}

export type CellType = IntegerType | FlagType | ScriptType;
export type Type = CellType | ArrayType | ListType | Shape;

/** A running generator. `yield` means "until the next frame". */
export type Script<Result = void> = Generator<void, Result, void>;

/** An array in RAM: its length is fixed, and an index outside it is a fault. */
export interface StateArray<Element> extends Omit<Element[], "length" | ResizingMethod> {
  readonly length: number;
}

type ResizingMethod = "push" | "pop" | "shift" | "unshift" | "splice";

export type ValueOf<T extends Type> =
  T extends OptionType<infer Option>
    ? Option
    : T extends IntegerType
      ? number
      : T extends FlagType
        ? boolean
        : T extends ArrayType<infer Element>
          ? StateArray<ValueOf<Element>>
          : T extends ListType<infer Element>
            ? ValueOf<Element>[]
            : T extends Shape
              ? State<T>
              : Script;

/** The 6502 indexes with one byte. */
export const MAX_LENGTH = 256;

export const u8: IntegerType = { kind: "integer", lo: 0, hi: 255, wraps: true };
export const i8: IntegerType = { kind: "integer", lo: -128, hi: 127, wraps: true };
export const u16: IntegerType = { kind: "integer", lo: 0, hi: 65535, wraps: true };
export const i16: IntegerType = { kind: "integer", lo: -32768, hi: 32767, wraps: true };
export const flag: FlagType = { kind: "flag" };

/** Holds a generator: assign a call to start it, `.next()` runs it to its next `yield`, `.return()` stops it. */
export const script: ScriptType = { kind: "script" };

/** An integer from `lo` to `hi`. A store outside that range is a fault. */
export function int(lo: number, hi: number): IntegerType {
  if (!Number.isInteger(lo) || !Number.isInteger(hi) || lo > hi) {
    throw new RangeError(`int(${lo}, ${hi}) has invalid bounds; expected two integers, with the minimum first`);
  }
  if (![u16, i16].some((type) => lo >= type.lo && hi <= type.hi)) {
    throw new RangeError(
      `int(${lo}, ${hi}) does not fit in two bytes; expected a range within 0..65535 or -32768..32767`,
    );
  }
  return { kind: "integer", lo, hi, wraps: false };
}

export function array<Element extends Type>(length: number, element: Element): ArrayType<Element> {
  return { kind: "array", length: validateLength(length), element };
}

/** A multiple of `2 ** -fractionBits` from `lo` to `hi`. A store rounds down; outside the range it is a fault. */
export function fixed(lo: number, hi: number, fractionBits = 8): IntegerType {
  const bounds = [lo, hi].map((bound) => bound * 2 ** fractionBits);
  const isValid = Number.isInteger(fractionBits) && fractionBits >= 0 && bounds.every(Number.isInteger) && lo <= hi;
  if (!isValid || ![u16, i16].some((type) => bounds[0] >= type.lo && bounds[1] <= type.hi)) {
    throw new RangeError(
      `fixed(${lo}, ${hi}, ${fractionBits}) is invalid; expected ascending bounds that are integers within 0..65535 or -32768..32767 when multiplied by 2 ** fractionBits`,
    );
  }
  return { ...int(bounds[0], bounds[1]), fractionBits };
}

/** One of `options`, which may be any build-time values. It starts as the first. Any other store is a fault. */
export function oneOf<const Options extends readonly unknown[]>(...options: Options): OptionType<Options[number]> {
  if (new Set(options).size < validateLength(options.length))
    throw new RangeError(`oneOf(${options.map(String).join(", ")}) repeats an option; expected distinct values`);
  return { ...int(0, options.length - 1), options };
}

/** Like `oneOf`, but every value that the program stores becomes an option. An engine reads them after lowering. */
export function openOneOf<Option>(...options: Option[]): OptionType<Option> {
  const addOption = (value: unknown): boolean => {
    if (options.includes(value as Option) || options.length === MAX_LENGTH) return false;
    type.hi = options.push(value as Option) - 1;
    return true;
  };
  const type = { ...int(0, Math.max(0, options.length - 1)), options, addOption };
  return type;
}

/** An array that starts empty and holds at most `capacity` elements. */
export function list<Element extends IntegerType | FlagType>(capacity: number, element: Element): ListType<Element> {
  if (element?.kind !== "integer" && element?.kind !== "flag")
    throw new TypeError("the element type of a list is invalid; expected a number type, flag or oneOf");
  return { kind: "list", capacity: validateLength(capacity), element };
}

export function validateLength(length: number): number {
  if (Number.isInteger(length) && length >= 1 && length <= MAX_LENGTH) return length;
  throw new RangeError(`length is ${length}; expected an integer from 1 to ${MAX_LENGTH}`);
}
