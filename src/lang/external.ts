/** What compiled routines share with the hardware and with a host program in assembly, and its behaviour in Node. */
import { createBlock, type Field, getFields } from "./state.ts";
import type { CellType, FlagType, IntegerType, Shape, State, ValueOf } from "./types.ts";

/** A `strobe` acts on any write, and ignores the value. */
export type VolatileAccess = "read" | "write" | "readWrite" | "strobe";

export interface VolatileLocation {
  /** If absent, the host program defines a symbol with the name of the field. */
  readonly address?: number;
  readonly access: VolatileAccess;
}

/** The device behind a volatile block in Node. */
export interface VolatileModel {
  /** A result of undefined selects the value that was last written. */
  read?(name: string, index: number): number | boolean | undefined;
  write?(name: string, value: number | boolean, index: number): void;
}

export type ScalarType = IntegerType | FlagType;
type ValuesOf<Types extends readonly ScalarType[]> = { -readonly [Index in keyof Types]: ValueOf<Types[Index]> };
type ResultOf<Type> = Type extends ScalarType ? ValueOf<Type> : undefined;

export interface HostRoutine {
  readonly symbol: string;
  readonly parameters: readonly ScalarType[];
  readonly result?: ScalarType;
}

const locations = new WeakMap<Field, VolatileLocation>();
const models = new WeakMap<object, VolatileModel>();
const hostRoutines = new WeakMap<object, HostRoutine>();
const parameterTypes = new WeakMap<object, readonly ScalarType[]>();
const superChipFields = new WeakSet<Field>();

export const getVolatileLocation = (field: Field): VolatileLocation | undefined => locations.get(field);
export const getHostRoutine = (value: object): HostRoutine | undefined => hostRoutines.get(value);
export const getParameterTypes = (value: object): readonly ScalarType[] | undefined => parameterTypes.get(value);
export const isInSuperChip = (field: Field): boolean => superChipFields.has(field);

export const countTypeBytes = (type: ScalarType): number =>
  type.kind === "flag" || (type.lo >= 0 ? type.hi < 256 : type.lo >= -128 && type.hi < 128) ? 1 : 2;

function validateSymbol(symbol: string): void {
  if (!/^[A-Za-z_]\w*$/.test(symbol)) throw new TypeError(`"${symbol}" is not a valid assembly symbol`);
}

/** Assembly sees the bytes of a cell, so the encodings of `fixed` and `oneOf` are not accepted. */
function validateScalarTypes(types: readonly CellType[]): void {
  const isPlain = (type?: CellType): boolean =>
    type?.kind === "flag" || (type?.kind === "integer" && !type.fractionBits && !type.options);
  if (!types.every(isPlain))
    throw new TypeError("this type cannot be shared with assembly; expected a type such as u8, i16, flag or int(0, 9)");
}

/** Declares cells that take no RAM, and whose every read and write the compiler keeps, in the order of the source. */
export function createVolatileBlock<S extends Shape>(
  shape: S,
  getLocation: (name: keyof S & string) => VolatileLocation,
): State<S> {
  const block = createBlock(shape);
  for (const field of getFields(block) ?? []) {
    const { name, type, cells } = field;
    validateScalarTypes([type]);
    validateSymbol(name);
    locations.set(field, getLocation(name));
    const values = [...cells];
    for (const index of values.keys()) {
      Object.defineProperty(cells, index, {
        get: () => models.get(block)?.read?.(name, index) ?? values[index],
        set(value: number | boolean): void {
          values[index] = value;
          models.get(block)?.write?.(name, value, index);
        },
      });
    }
  }
  return block;
}

/** Makes `model` observe and answer the accesses in Node to `block`: `tia`, `riot` or a result of `hostVariables`. */
export function attachModel(block: object, model: VolatileModel): void {
  models.set(block, model);
}

/** Declares variables that the host program defines. The name of each field is its assembly symbol. */
export const hostVariables = <S extends Shape>(shape: S): State<S> =>
  createVolatileBlock(shape, () => ({ access: "readWrite" }));

/** Declares the host program's subroutine `symbol`. In Node, the function calls `model`. */
export function hostRoutine<
  const Types extends readonly ScalarType[] = [],
  Result extends ScalarType | undefined = undefined,
>(
  symbol: string,
  options: { parameters?: Types; result?: Result; model?: (...args: ValuesOf<Types>) => ResultOf<Result> } = {},
): (...args: ValuesOf<Types>) => ResultOf<Result> {
  const { parameters = [], result, model } = options;
  validateSymbol(symbol);
  validateScalarTypes(result ? [...parameters, result] : parameters);
  const byteCount = parameters.reduce((sum, type) => sum + countTypeBytes(type), 0);
  if (byteCount > 3)
    throw new RangeError(`the parameters of ${symbol} have ${byteCount} bytes; expected at most 3, for A, X and Y`);
  const callModel = (...args: ValuesOf<Types>): ResultOf<Result> => {
    if (!model) throw new Error(`the host routine ${symbol} was called in Node, but has no \`model\``);
    return model(...args);
  };
  hostRoutines.set(callModel, { symbol, parameters, result });
  return callModel;
}

/** Declares the types in which assembly passes the parameters of `body`. Without this, a `number` is a `u8`. */
export function routine<const Types extends readonly ScalarType[], Body extends (...args: ValuesOf<Types>) => unknown>(
  parameters: Types,
  body: Body,
): Body {
  validateScalarTypes(parameters);
  parameterTypes.set(body, parameters);
  return body;
}

/** Makes `compile` allocate `block`, a result of `ram` or `pool`, in the SuperChip's RAM. */
export function superChip<Block extends object>(block: Block): Block {
  const fields = getFields(block);
  if (!fields) throw new TypeError("the argument of superChip is invalid; expected a result of `ram` or `pool`");
  for (const field of fields) superChipFields.add(field);
  return block;
}
