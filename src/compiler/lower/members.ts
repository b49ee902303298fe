/** Reads and writes members: cells of state, entries of tables and properties of build-time objects. */

import { type Field, getFields, isNestedRecord } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import {
  type AbstractValue,
  type ChoiceValue,
  type ConstantValue,
  createConstantValue,
  getOptions,
  HOLE,
  isEnumerable,
  isNullish,
  isObject,
  mapOptions,
  removeHoles,
  type SelectionValue,
  type SequenceValue,
  UNDEFINED,
} from "./abstract-values.ts";
import {
  findAccessor,
  getOwnerText,
  hasProperty,
  hasStateCells,
  isSequence,
  type Member,
  type MemberAccess,
  readProperty,
  resolveAccess,
} from "./access.ts";
import { isArrayAggregate, markLiteralsMutable, readAggregateMember, writeAggregateMember } from "./aggregates.ts";
import { lowerCall } from "./calls.ts";
import { accessVolatileCell, findScriptSlot, loadCell, storeCell } from "./cells.ts";
import { selectOption } from "./choices.ts";
import { rejectOpaqueValue } from "./convert.ts";
import type { PropertyGroup } from "./facts.ts";
import type { LoweringSite } from "./frame.ts";
import {
  EXTENDED_MARK,
  findVariable,
  mergeAssignedMembers,
  readAssignedProperty,
  readVariable,
  writeProperty,
} from "./inferred-state.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { RESIZED_MARK, readListMember, resolveList, writeListMember } from "./lists.ts";
import { dispatchOptions, dispatchVariants } from "./merges.ts";

/** An lvalue whose object and key have been evaluated exactly once. */
export interface AssignmentTarget {
  readonly access?: MemberAccess;
  readValue(): AbstractValue;
  writeValue(abstractValue: AbstractValue): void;
}

/** Runs `action` for each object that `selection` can be. */
function dispatchObjects(
  site: LoweringSite,
  selection: SelectionValue,
  action: (object: AbstractValue) => AbstractValue,
): AbstractValue {
  return dispatchVariants(site, selection, (object) =>
    object.kind === "constant" && isNullish(object.value)
      ? site.emitFault("index", `${getOwnerText(site)} is defined`)
      : action(object),
  );
}

export function readMember(
  site: LoweringSite,
  operand: AbstractValue,
  key: AbstractValue,
  isInRange = site.frame.isIntrinsic,
): AbstractValue {
  const object = resolveList(site, operand);
  switch (object.kind) {
    case "aggregate":
      return readAggregateMember(site, object, key);
    case "list":
      return readListMember(site, object, key);
    case "selection":
      return dispatchObjects(site, object, (variant) => readMember(site, variant, key, isInRange));
    case "sequence":
      return readSequenceMember(site, object, key.kind === "constant" ? String(key.value) : "");
    case "closure":
      if (key.kind === "constant" && key.value === "call") return createConstantValue(Function.prototype.call);
  }
  return emitRead(resolveAccess(site, object, key, isInRange));
}

function readSequenceMember(site: LoweringSite, sequence: SequenceValue, name: string): AbstractValue {
  if (!sequence.isArray) sequence.rejectUse(site, name === "next" || name === "return" ? "next" : "reuse");
  if (name === "length") return callIntrinsic(site, "countElements", sequence, []);
  return name in Array.prototype
    ? createConstantValue(Reflect.get(Array.prototype, name))
    : sequence.rejectUse(site, "value");
}

/** Marks the plain arrays that the assignment of `operand[key]` resizes. */
function markResizedArrays(site: LoweringSite, operand: ConstantValue | ChoiceValue, key: AbstractValue): void {
  const isLength = key.kind === "constant" && key.value === "length";
  const isResized = (array: unknown[]): boolean =>
    isLength || array.length === 0 || (key.kind === "constant" && key.value === array.length);
  for (const array of getOptions(operand).filter(Array.isArray).filter(isResized)) {
    if (isLength && Object.isFrozen(array)) site.throwDiagnostic(diagnostics.createArrayResizeDiagnostic(site.text));
    if (Object.isFrozen(array)) continue;
    if (!markLiteralsMutable(site, [array]) && !site.context.facts.literals.has(array))
      site.context.facts.addMark(array, RESIZED_MARK);
    site.throwDiagnostic(diagnostics.createReadOnlyAssignmentDiagnostic(site.text));
  }
}

export function resolveMemberTarget(
  site: LoweringSite,
  operand: AbstractValue,
  key: AbstractValue,
  isInRange = site.frame.isIntrinsic,
): AssignmentTarget {
  const object = resolveList(site, operand);
  const readValue = (): AbstractValue => readMember(site, object, key, isInRange);
  if (object.kind === "aggregate")
    return { readValue, writeValue: (value) => writeAggregateMember(site, object, key, value) };
  if (object.kind === "list") return { readValue, writeValue: (value) => writeListMember(site, object, key, value) };
  if (object.kind === "selection") {
    const writeValue = (value: AbstractValue): void =>
      void dispatchObjects(site, object, (variant) => {
        resolveMemberTarget(site, variant, key, isInRange).writeValue(value);
        return UNDEFINED;
      });
    return { readValue, writeValue };
  }
  if (isEnumerable(object)) markResizedArrays(site, object, key);
  const access = resolveAccess(site, object, key, isInRange);
  return { access, readValue: () => emitRead(access), writeValue: (value) => emitWrite(access, value) };
}

/** Returns the own enumerable keys of `operand`, which must be the same for every object that it can be. */
export function listKeys(site: LoweringSite, operand: AbstractValue): string[] {
  const object = resolveList(site, operand);
  if (object.kind === "aggregate" && !object.hasVariableKeys)
    return Object.keys(Object.fromEntries(object.members)).filter((key) => !key.startsWith("#"));
  rejectOpaqueValue(site, object);
  const options = isEnumerable(object) ? removeHoles(getOptions(object)) : [];
  const keyLists = options.map((option) => Object.keys(option ?? {}));
  if (
    new Set(keyLists.map(String)).size !== 1 ||
    options.some((option) => site.context.facts.hasMark(option, EXTENDED_MARK))
  )
    site.throwDiagnostic(diagnostics.createRunTimeKeyDiagnostic());
  return keyLists[0];
}

export const readEntries = (site: LoweringSite, operand: AbstractValue): [string, AbstractValue][] =>
  listKeys(site, operand).map((key) => [key, readMember(site, operand, createConstantValue(key))]);

export function createMissingProperty(
  site: LoweringSite,
  key: string,
  names: readonly string[],
  name?: string,
): ConstantValue {
  return {
    ...UNDEFINED,
    deferredDiagnostic: {
      ...diagnostics.createUnknownPropertyDiagnostic(getOwnerText(site, name), key, names),
      source: site.source,
    },
  };
}

/**
 * Groups the members of `target` by state field, property group or accessor, and runs `action` per group. `storage` is undefined for
 * constant data.
 */
function dispatchByStorage(
  target: MemberAccess,
  kind: "get" | "set",
  action: (groupAccess: MemberAccess, storage: Field | object | undefined) => AbstractValue,
): AbstractValue {
  const { site, options } = target;
  const getStorage = (option: Member): object | undefined =>
    option.cell?.field ??
    findAccessor(site, option, kind) ??
    (kind === "get" ? site.context.facts.findGroup(option.object, option.key)?.group : undefined);
  return dispatchOptions(site, target, getStorage, (storage, positions) => {
    const selectedPositions = new Set(positions);
    return action(
      { ...target, options: options.map((option, i) => (selectedPositions.has(i) ? option : HOLE)) },
      storage,
    );
  });
}

const selectReceiver = ({ site, options, index, name }: MemberAccess): AbstractValue =>
  selectOption(
    site,
    mapOptions(options, ({ object }) => object),
    index,
    name,
  );

export function emitRead(target: MemberAccess): AbstractValue {
  const { site } = target;
  mergeAssignedMembers(target);
  return (
    findScriptSlot(target) ??
    dispatchByStorage(target, "get", (groupAccess, storage) => {
      if (typeof storage === "function")
        return lowerCall(site, createConstantValue(storage), selectReceiver(groupAccess), []);
      if (!storage) return readConstantData(groupAccess);
      if ("properties" in storage) return readAssignedProperty(groupAccess, storage as PropertyGroup);
      return accessVolatileCell(groupAccess, storage as Field) ?? loadCell(groupAccess, storage as Field);
    })
  );
}

function readConstantData({ site, options, index, ownerName, name }: MemberAccess): AbstractValue {
  const members = removeHoles(options);
  // A module namespace has a getter for each exported variable.
  const getter =
    members.length === 1 && Object.getOwnPropertyDescriptor(Object(members[0].object), members[0].key)?.get;
  const variable = getter && findVariable(site, () => readProperty(site, members[0]));
  if (variable) return readVariable(site, variable, name);
  if (members.some((member) => hasProperty(site, member))) {
    return selectOption(
      site,
      mapOptions(options, (member) => readProperty(site, member)),
      index,
      name,
    );
  }
  const [{ object, key }] = members;
  if (isSequence(object) && typeof key === "number") {
    const message = diagnostics.createIndexRangeDiagnostic(getOwnerText(site, ownerName), `${key}`, object.length);
    return { ...UNDEFINED, deferredDiagnostic: { ...message, source: site.source } };
  }
  const names = isSequence(object) ? ["length"] : Object.getOwnPropertyNames(Object(object));
  const properties = names.filter((text) => !/^-?\d/.test(text));
  const missingProperty = createMissingProperty(site, String(key), properties, ownerName);
  // State blocks and enums have no optional members, so a missing member is always an error.
  const isEnum = site.context.enums.has(object) || isTypeScriptEnum(object);
  return isState(object) || (isEnum && typeof key === "string")
    ? site.throwDiagnostic(missingProperty.deferredDiagnostic)
    : missingProperty;
}

/** Detects a TypeScript `enum` by its reverse mapping from values to member names. */
const isTypeScriptEnum = (value: unknown): boolean =>
  isObject(value) &&
  !isSequence(value) &&
  Object.entries(Object.getOwnPropertyDescriptors(value)).some(
    ([key, entry]) => typeof entry.value === "number" && Reflect.get(value, entry.value) === key,
  );

const isState = (value: unknown): boolean =>
  isObject(value) && (getFields(value) !== undefined || hasStateCells(value));

export function emitWrite(target: MemberAccess, operand: AbstractValue): void {
  const { site } = target;
  if (findScriptSlot(target)) site.throwDiagnostic(diagnostics.createScriptAsValueDiagnostic());
  dispatchByStorage(target, "set", (groupAccess, storage) => {
    if (typeof storage === "function")
      lowerCall(site, createConstantValue(storage), selectReceiver(groupAccess), [operand]);
    else if (storage) storeCell(groupAccess, storage as Field, operand);
    else if (removeHoles(groupAccess.options).every((member) => isStateRecord(site, member)))
      copyRecord(site, readConstantData(groupAccess), operand);
    else {
      if (isState(removeHoles(groupAccess.options)[0].object)) readConstantData(groupAccess);
      writeProperty(groupAccess, operand);
    }
    return UNDEFINED;
  });
}

/** Writes `operand`, or reads if there is none. Returns undefined unless `field` is volatile. */
/** Whether `member` is a record that is nested in declared state. */
const isStateRecord = (site: LoweringSite, member: Member): boolean =>
  isNestedRecord(readProperty(site, member)) && Object.isFrozen(member.object);

function copyRecord(site: LoweringSite, record: AbstractValue, source: AbstractValue): void {
  const keys = listKeys(site, record).map((key) => createConstantValue(key));
  const values = keys.map((key) => readMember(site, source, key));
  for (const [index, key] of keys.entries()) resolveMemberTarget(site, record, key).writeValue(values[index]);
}

export function isIndexable(operand: AbstractValue): boolean {
  if (!isEnumerable(operand)) return operand.kind === "list" || isArrayAggregate(operand);
  const nonNullishOptions = removeHoles(getOptions(operand)).filter((option) => !isNullish(option));
  // A string is iterated by code point but indexed by code unit.
  const isIndexableOption = (option: unknown): boolean =>
    isSequence(option) && (typeof option !== "string" || [...option].length === option.length);
  return nonNullishOptions.length > 0 && nonNullishOptions.every(isIndexableOption);
}
