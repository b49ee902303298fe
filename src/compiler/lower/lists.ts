/** Arrays in RAM whose length can change, and local arrays that are assigned at a run-time index. */
import { getListRecord } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Value, Variable } from "../ir/types.ts";
import {
  type AbstractValue,
  createConstantValue,
  createScalarValue,
  getOptions,
  HOLE,
  isEnumerable,
  isNullish,
  type ListValue,
  mapOptions,
  removeHoles,
} from "./abstract-values.ts";
import { convertToChoice, narrowChoice, selectOption } from "./choices.ts";
import { convertToNumber } from "./convert.ts";
import { invalidateElements, ownsElements, readOwnedElement, writeOwnedElement } from "./element-views.ts";
import type { LoweringSite } from "./frame.ts";
import type { RangeRequest } from "./inferred-ranges.ts";
import { createMissingProperty, readMember, resolveMemberTarget } from "./members.ts";
import { readStorage, type Storage, writeStorage } from "./storage.ts";

/** Marks an array whose length compiled code changes. */
export const RESIZED_MARK = "resized";

/** Starts the key of a top-level list. */
export const PERSISTENT_LIST_PREFIX = "array ";

const LENGTH = createConstantValue("length");
const ZERO = createConstant(0);
const createNumber = (value: Value): AbstractValue =>
  value.op === "const" ? createConstantValue(value.value) : createScalarValue("number", value);

function createElementAccessors(
  storage: Storage,
  capacity: number,
  getOffset: (site: LoweringSite) => Value = () => ZERO,
): Pick<ListValue, "readElement" | "writeElement"> {
  const getCell = (site: LoweringSite, index: Value): Value =>
    // A constant index beyond the capacity is unreachable.
    index.op === "const" && (index.value < 0 || index.value >= capacity)
      ? ZERO
      : site.emitBinary("add", site.emitRangeAssumption(index, 0, capacity - 1), getOffset(site));
  return {
    readElement: (site, index) =>
      (ownsElements(site, storage) ? readOwnedElement : readStorage)(site, storage, getCell(site, index)),
    writeElement: (site, index, value) =>
      (ownsElements(site, storage) ? writeOwnedElement : writeStorage)(site, storage, getCell(site, index), value),
  };
}

/**
 * Returns a list of `items`. Its length is fixed if it has an `origin` that is not marked as resized. Each element of a
 * pool runs its script concurrently, and therefore has its own part of the script's lists.
 */
export function createLocalList(site: LoweringSite, items: readonly AbstractValue[], origin?: unknown): ListValue {
  const isResizable = origin === undefined || site.context.facts.hasMark(origin, RESIZED_MARK);
  const { script, func } = site.frame.instance;
  const key = site.createUniqueKey("list");
  const name = `${site.frame.instance.definition.syntax.name}_array`;
  const request: RangeRequest = { key: `${key} length`, role: "length" };
  const capacity = Math.max(1, isResizable ? site.context.facts.ranges.getRange(request).hi : 0, items.length);
  const slotCount = script?.region.values.length ?? 1;
  const variable: Variable = { name: "length", source: site.source };
  const list: ListValue = {
    kind: "list",
    time: site.emitter.advanceTime(),
    isAppendable: isResizable && items.length === 0,
    ...createElementAccessors({ key, name, cellCount: capacity * slotCount }, capacity, (accessSite) =>
      slotCount > 1 ? accessSite.emitBinary("mul", func.params[0], createConstant(capacity)) : ZERO,
    ),
    readLength: (accessSite) =>
      isResizable ? accessSite.emitOperation({ op: "get", variable }) : createConstant(items.length),
    writeLength(accessSite, length) {
      if (!isResizable) site.context.facts.addMark(origin, RESIZED_MARK);
      invalidateElements(accessSite, key);
      const checkedLength = accessSite.emitInferredCheck(length, request, "the length of the array");
      accessSite.emitter.emitAssignment(variable, checkedLength, accessSite.source);
    },
  };
  if (isResizable) list.writeLength(site, createConstant(items.length));
  for (const [index, item] of items.entries()) list.writeElement(site, createConstant(index), item);
  return list;
}

/** Returns the list that replaces the build-time `array`. */
function createPersistentList(site: LoweringSite, array: readonly unknown[], name: string): ListValue {
  const key = `${PERSISTENT_LIST_PREFIX}${site.context.facts.createIdentityKey([array])}`;
  const length: Storage = {
    key: `${key} length`,
    name: `${name}_length`,
    cellCount: 1,
    initialValues: [array.length],
    role: "length",
  };
  const { hi } = site.context.facts.ranges.getRange({ key: `${length.key} word 0`, role: "length" });
  const capacity = Math.max(1, hi, array.length);
  return {
    kind: "list",
    time: 0,
    isAppendable: array.length === 0,
    ...createElementAccessors({ key, name, cellCount: capacity, initialValues: array }, capacity),
    readLength: (accessSite) => convertToNumber(accessSite, readStorage(accessSite, length, ZERO)),
    writeLength(accessSite, value) {
      invalidateElements(accessSite, key);
      writeStorage(accessSite, length, ZERO, createScalarValue("number", value));
    },
  };
}

/** `record` is the state of a field of type `list`: its `length` and its `items`. */
function createDeclaredList(record: AbstractValue): ListValue {
  const getItems = (site: LoweringSite): AbstractValue => readMember(site, record, createConstantValue("items"));
  return {
    kind: "list",
    time: 0,
    isAppendable: false,
    readLength: (site) => convertToNumber(site, readMember(site, record, LENGTH)),
    writeLength: (site, value) => resolveMemberTarget(site, record, LENGTH).writeValue(createNumber(value)),
    readElement: (site, index) => readMember(site, getItems(site), createNumber(index), true),
    writeElement: (site, index, value) =>
      resolveMemberTarget(site, getItems(site), createNumber(index), true).writeValue(value),
  };
}

/** Returns the list or the selection of lists that `operand` refers to, or else `operand`. */
export function resolveList(site: LoweringSite, operand: AbstractValue): AbstractValue {
  if (!isEnumerable(operand)) return operand;
  const { facts } = site.context;
  const options = getOptions(operand);
  if (
    options.some(getListRecord) &&
    removeHoles(options).every((option) => isNullish(option) || getListRecord(option))
  ) {
    const choice = narrowChoice(
      site,
      convertToChoice(operand),
      (option) => !isNullish(option),
      () => `${site.text} is defined`,
    );
    return createDeclaredList(selectOption(site, mapOptions(choice.options, getListRecord), choice.index, choice.name));
  }
  if (!options.some((option) => facts.hasMark(option, RESIZED_MARK) || getListRecord(option))) return operand;
  if (operand.kind === "constant")
    return createPersistentList(site, operand.value as unknown[], operand.name ?? "array");
  const [firstOption] = removeHoles(options);
  const alternatives = options.map((option) =>
    createConstantValue(option === HOLE ? firstOption : option, operand.name),
  );
  return { kind: "selection", alternatives, index: operand.index };
}

/** Emits a check that `key` is an index below the result of `getEndIndex`. The intrinsic functions use only valid indexes. */
function emitIndexCheck(site: LoweringSite, key: AbstractValue, getEndIndex: () => Value): Value {
  const index = convertToNumber(site, key);
  if (site.frame.isIntrinsic) return index;
  const claim = `the index of ${site.text} is inside the array`;
  const endIndex = getEndIndex();
  const hi = endIndex.op === "const" ? endIndex.value - 1 : 255;
  if (endIndex.op !== "const")
    site.emitRangeCheck(site.emitBinary("lt", index, endIndex), { lo: 1, hi: 1 }, "index", claim);
  if (index.op !== "const" || (index.value >= 0 && index.value <= hi))
    return site.emitRangeCheck(index, { lo: 0, hi }, "index", claim);
  site.emitFault("index", claim);
  return ZERO;
}

const getPropertyName = (key: AbstractValue): string | symbol | undefined =>
  key.kind === "constant" && (typeof key.value === "string" || typeof key.value === "symbol") ? key.value : undefined;

export function readListMember(site: LoweringSite, list: ListValue, key: AbstractValue): AbstractValue {
  const name = getPropertyName(key);
  if (name === "length") return createNumber(list.readLength(site));
  if (name === undefined)
    return list.readElement(
      site,
      emitIndexCheck(site, key, () => list.readLength(site)),
    );
  return name in Array.prototype
    ? createConstantValue(Reflect.get(Array.prototype, name))
    : createMissingProperty(site, String(name), ["length"]);
}

export function writeListMember(site: LoweringSite, list: ListValue, key: AbstractValue, value: AbstractValue): void {
  const name = getPropertyName(key);
  const emitIncrement = (number: Value): Value => site.emitBinary("add", number, createConstant(1));
  if (name === "length") {
    // A larger length would create holes.
    const isZero = value.kind === "constant" && value.value === 0;
    list.writeLength(site, isZero ? ZERO : emitIndexCheck(site, value, () => emitIncrement(list.readLength(site))));
    return;
  }
  if (name !== undefined) site.throwDiagnostic(diagnostics.createReadOnlyAssignmentDiagnostic(site.text));
  const mayAppend = list.isAppendable && !site.frame.isIntrinsic;
  const index = emitIndexCheck(site, key, () =>
    mayAppend ? emitIncrement(list.readLength(site)) : list.readLength(site),
  );
  if (mayAppend) list.writeLength(site, site.emitBinary("max", list.readLength(site), emitIncrement(index)));
  list.writeElement(site, index, value);
}
