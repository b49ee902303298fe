/**
 * The semantics of `ram` and `pool` in Node. The compiler finds their storage with `getCellReference` and `getFields`.
 */
import { assertStateIsAccessible } from "./build-time.ts";
import { createList } from "./list.ts";
import { RangeFault } from "./range-fault.ts";
import {
  type ArrayType,
  array,
  type CellType,
  int,
  type ListType,
  type Script,
  type Shape,
  type State,
  type StateArray,
  type Type,
  validateLength,
} from "./types.ts";

/**
 * One declared field: consecutive cells of one type, for all the pool elements and array entries that have the field.
 */
export interface Field {
  readonly name: string;
  readonly type: CellType;
  readonly cells: Cell[];
}

export type Cell = number | boolean | Script;

export interface CellReference {
  readonly field: Field;
  readonly index: number;
}

export interface Pool<Element> extends Omit<StateArray<Element>, number | "fill" | "copyWithin" | "sort" | "reverse"> {
  readonly [index: number]: Element;
}

const cellReferences = new WeakMap<object, Map<string, CellReference>>();
const blockFields = new WeakMap<object, readonly Field[]>();

const nestedRecords = new WeakSet<object>();

/** Whether `value` is a record inside a block. An assignment to such a record copies each field. */
export const isNestedRecord = (value: unknown): boolean => nestedRecords.has(value as object);

/** Returns the cell `container[key]`, if `container` is a block, a pool element or an array in RAM. */
export const getCellReference = (container: object, key: string | number): CellReference | undefined =>
  cellReferences.get(container)?.get(String(key));

/** Returns the fields of `block`, if it is a result of `ram` or `pool`. */
export const getFields = (block: object): readonly Field[] | undefined => blockFields.get(block);

const capacitiesByType = new WeakMap<object, number>();
const resizers = new WeakMap<object, (length: number) => void>();

/**
 * Marks the shape of a pool, or the type of an array field of a `ram` block, so that `setStateLength` accepts it. The
 * first `capacity` elements are created at once, so a later narrowing of their types does not affect their range checks.
 */
export function makeResizable<T extends Shape | ArrayType>(type: T, capacity = 0): T {
  capacitiesByType.set(type, capacity);
  return type;
}

/** Sets the length of a resizable pool or array, and resets its cells. Must be called before code is compiled. */
export function setStateLength(entries: object, length: number): void {
  (resizers.get(entries) as (length: number) => void)(length);
}

/** Fills `entries` with `length` elements, and freezes it unless `type` is resizable. */
function defineElements<T>(
  entries: T[],
  { type, length, fields, name }: { type: object; length: number; fields: readonly Field[]; name: string },
  describeElement: (index: number) => PropertyDescriptor,
): T[] {
  const capacity = Math.max(length, capacitiesByType.get(type) ?? 0);
  const descriptors = Array.from({ length: capacity }, (_, index) => describeElement(index));
  const setLength = (newLength: number): void => {
    for (let index = entries.length; index < newLength; index++)
      Object.defineProperty(entries, index, { ...(descriptors[index] ?? describeElement(index)), configurable: true });
    entries.length = newLength;
  };
  setLength(length);
  addBoundsCheck(entries, name);
  if (!capacitiesByType.has(type)) return Object.freeze(entries) as T[];
  resizers.set(entries, (newLength) => {
    for (const { cells, type: cellType } of fields) {
      cells.length = (cells.length / entries.length) * newLength;
      cells.fill(getInitialValue(cellType));
    }
    setLength(newLength);
  });
  return entries;
}

/** Returns every cell of `field` as one array in RAM, across all pool elements and array entries. */
export function createCellArray(field: Field): Cell[] {
  const type = { kind: "array", length: field.cells.length, element: field.type } as const;
  return createAccessor(type, [field], 0, field.name, field.name, new Map()).value;
}

/** Returns an object for which `getFields` returns `fields`, so that part of a block can be exported. */
export function createFieldGroup(fields: readonly Field[]): object {
  const group = {};
  blockFields.set(group, fields);
  return group;
}

/** Implements `ram`. */
export function createBlock<S extends Shape>(shape: S): State<S> {
  const fields = createFields(shape, 1);
  const block = createRecord(shape, fields, 0) as State<S>;
  blockFields.set(block, fields);
  return block;
}

/** Implements `pool`. */
export function createPool<S extends Shape>(length: number, shape: S): Pool<State<S>> {
  const fields = createFields(shape, validateLength(length));
  const elements = defineElements<State<S>>([], { type: shape, length, fields, name: "the pool" }, (index) => ({
    value: createRecord(shape, fields, index),
    enumerable: true,
  }));
  blockFields.set(elements, fields);
  return elements;
}

const FINISHED_SCRIPT = (function* (): Script {})();
FINISHED_SCRIPT.next();

/** Returns the value of a cell of `type` before the first store. */
export function getInitialValue(type: CellType): Cell {
  if (type.kind === "script") return FINISHED_SCRIPT;
  return type.kind === "flag" ? false : Math.min(Math.max(0, type.lo), type.hi);
}

/** A record may have a field called `kind`, whose value is a type and not a string. */
const isRecordType = (type: Type): type is Shape => typeof type.kind !== "string";

/** A list is stored as a record. */
const getListShape = ({ capacity, element }: ListType): Shape => ({
  length: int(0, capacity),
  items: array(capacity, element),
});

/** A nested record's fields are named by their path, such as `position_x`. */
const joinPath = (path: string, name: string): string => (path ? `${path}_${name}` : name);

function createFields(type: Type, cellCount: number, name = ""): Field[] {
  const isType =
    typeof type === "object" &&
    type !== null &&
    !Array.isArray(type) &&
    (isRecordType(type) || ["integer", "flag", "script", "array", "list"].includes(type.kind));
  if (!isType)
    throw new TypeError(
      `field ${name} is not a state type; expected a type such as u8, flag or int(0, 9), not a value`,
    );
  if (isRecordType(type)) {
    const fields = Object.entries(type).flatMap(([key, member]) =>
      createFields(member, cellCount, joinPath(name, key)),
    );
    const duplicate = fields.find((field) => fields.some((other) => other !== field && other.name === field.name));
    if (duplicate) throw new TypeError(`two fields have the path ${duplicate.name}; rename one of them`);
    return fields;
  }
  if (type.kind === "array") return createFields(type.element, cellCount * type.length, name);
  if (type.kind === "list") return createFields(getListShape(type), cellCount, name);
  return [{ name, type, cells: Array.from({ length: validateLength(cellCount) }, () => getInitialValue(type)) }];
}

/** `index` is the position of this record among all records that share `fields`. */
function createRecord(shape: Shape, fields: readonly Field[], index: number, path = ""): object {
  const view = {};
  const references = new Map<string, CellReference>();
  for (const [key, type] of Object.entries(shape))
    Object.defineProperty(view, key, createAccessor(type, fields, index, joinPath(path, key), key, references));
  cellReferences.set(view, references);
  return Object.freeze(view);
}

function createArray(type: ArrayType, fields: readonly Field[], index: number, path: string): unknown[] {
  const { length, element } = type;
  const references = new Map<string, CellReference>();
  const ownFields = fields.filter(({ name }) => name === path);
  const entries = defineElements([], { type, length, fields: ownFields, name: path }, (i) =>
    createAccessor(element, fields, index * length + i, path, `${i}`, references),
  );
  cellReferences.set(entries, references);
  return entries;
}

function createAccessor(
  type: Type,
  fields: readonly Field[],
  index: number,
  path: string,
  key: string,
  references: Map<string, CellReference>,
): PropertyDescriptor {
  if (isRecordType(type)) {
    const record = createRecord(type, fields, index, path);
    nestedRecords.add(record);
    const copyFields = (source: object): void =>
      void Object.assign(
        record,
        Object.fromEntries(Object.keys(type).map((name) => [name, Reflect.get(source, name)])),
      );
    return { enumerable: true, get: () => record, set: copyFields };
  }
  if (type.kind === "array") return { enumerable: true, value: createArray(type, fields, index, path) };
  if (type.kind === "list")
    return { enumerable: true, value: createList(createRecord(getListShape(type), fields, index, path), path) };
  const field = fields.find(({ name }) => name === path) as Field;
  references.set(key, { field, index });
  const { cells } = field;
  const convert = createStoreConverter(field);
  return {
    enumerable: true,
    get(): unknown {
      assertStateIsAccessible(field.name);
      return decodeCell(type, cells[index]);
    },
    set(value: Cell): void {
      assertStateIsAccessible(field.name);
      cells[index] = convert(value);
    },
  };
}

/** Returns the value that `cell`, a cell of `type`, stands for. */
export function decodeCell(type: CellType, cell: Cell): unknown {
  if (type.kind !== "integer") return cell;
  if (type.options) return type.options[cell as number];
  return type.fractionBits ? (cell as number) / 2 ** type.fractionBits : cell;
}

function createStoreConverter({ name, type }: Field): (value: Cell) => Cell {
  if (type.kind === "flag") return Boolean;
  if (type.kind === "script") return (value) => value;
  if (type.wraps) return (value) => (((Number(value) | 0) - type.lo) & (type.hi - type.lo)) + type.lo;
  const { lo, hi, options, fractionBits } = type;
  const scale = 2 ** (fractionBits ?? 0);
  if (options) {
    return (value) => {
      type.addOption?.(value);
      if (options.includes(value)) return options.indexOf(value);
      throw new RangeFault(`${name} cannot hold ${value}: its options are ${options.map(String).join(", ")}`);
    };
  }
  return (value) => {
    const number = fractionBits === undefined ? Number(value) : Math.floor(Number(value) * scale);
    if (Number.isInteger(number) && number >= lo && number <= hi) return number | 0;
    throw new RangeFault(`${name} cannot hold ${value}: its range is ${lo / scale}..${hi / scale}`);
  };
}

/** The check is in the prototype, which only an out-of-range index reaches, so a valid access has no overhead. */
function addBoundsCheck(entries: unknown[], name: string): void {
  const assertNotIndex = (key: string | symbol): void => {
    if (typeof key === "symbol" || (Number.isNaN(Number(key)) && key !== "NaN" && key !== "undefined")) return;
    throw new RangeFault(`index ${key} is outside ${name}, which has ${entries.length} entries`);
  };
  const guard = new Proxy(Array.prototype, {
    get(target, key, receiver): unknown {
      assertNotIndex(key);
      return Reflect.get(target, key, receiver);
    },
    set(_target, key): boolean {
      assertNotIndex(key);
      return false;
    },
  });
  Object.setPrototypeOf(entries, guard);
}
