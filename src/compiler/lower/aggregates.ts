/**
 * Objects and arrays that compiled code creates. They are never allocated: each member is a separate value or, if it is
 * assigned, a local variable. Where an object is copied instead of referenced, neither copy may be assigned.
 */
import type { Node } from "@babel/types";
import * as diagnostics from "../diagnostics.ts";
import { getMemberName } from "../load/classes.ts";
import {
  type AbstractValue,
  type AggregateValue,
  createConstantValue,
  getOptions,
  isEnumerable,
  isObject,
  type MemberStorage,
  removeHoles,
} from "./abstract-values.ts";
import { findAccessor } from "./access.ts";
import { lowerCall } from "./calls.ts";
import { convertToNumber, reportTypeMismatch } from "./convert.ts";
import type { LoweringSite } from "./frame.ts";
import { createLocalList, RESIZED_MARK } from "./lists.ts";
import { createMutableLocal, readMutableLocal, storeLocal } from "./locals.ts";
import { requestUnrolling } from "./loops.ts";
import { createMissingProperty } from "./members.ts";
import { dispatchOptions } from "./merges.ts";
import { OWNED_MARK } from "./owned-objects.ts";

/** Whether an object is the only one that represents its value. Copies update it. */
export interface Ownership {
  /** An object that was allocated after this time is moved, because no other reference to it can remain. */
  readonly startTime: number;
  isShared: boolean;
  readonly movedObjects: Set<AggregateValue>;
  /** The constant literals that were moved into the object. */
  readonly literals: Set<unknown>;
  readonly sourceOrigins: Set<Node | string>;
}

export const createSharedOwnership = (): Ownership => ({
  startTime: Infinity,
  isShared: true,
  movedObjects: new Set(),
  literals: new Set(),
  sourceOrigins: new Set(),
});

/** Marks a literal that must not be folded to a constant. */
export const MUTABLE_MARK = "mutable";
/** Marks an array that is assigned at a run-time index, and is therefore stored in RAM. */
const INDEXED_MARK = "indexed";
/** The prefix of a mark that names an assigned member. */
const MEMBER_PREFIX = ".";

export const isArrayAggregate = (operand: AbstractValue): operand is AggregateValue & { prototype: unknown[] } =>
  operand.kind === "aggregate" && operand.prototype === Array.prototype;

interface AllocationOptions {
  readonly ownership?: Ownership;
  readonly hasVariableKeys?: boolean;
  /** Replaces the syntax node as the owner of the object's marks, where one node produces unrelated objects. */
  readonly role?: string;
}

export function allocateAggregate(
  site: LoweringSite,
  values: ReadonlyMap<string, AbstractValue>,
  prototype: object | null,
  { ownership, hasVariableKeys = false, role }: AllocationOptions = {},
): AbstractValue {
  const origin: Node | string = role ?? (site.frame.isIntrinsic ? site.key : site.node);
  const marks = site.context.facts.listMarks(origin);
  if (marks.includes(INDEXED_MARK) || marks.includes(RESIZED_MARK))
    return createLocalList(site, [...values.values()], origin);
  const members = new Map<string, AbstractValue | MemberStorage>(values);
  for (const key of marks.filter((mark) => mark.startsWith(MEMBER_PREFIX)).map((mark) => mark.slice(1))) {
    const local = createMutableLocal(site, getMemberName(key), site.createUniqueKey(`member ${key}`), values.get(key));
    members.set(key, {
      kind: "storage",
      readValue: (accessSite) => readMutableLocal(accessSite, local),
      writeValue: (accessSite, value) => storeLocal(accessSite, local, value),
    });
  }
  return {
    kind: "aggregate",
    members,
    prototype,
    hasVariableKeys: hasVariableKeys || members.size > values.size,
    origin,
    sourceOrigins: ownership?.sourceOrigins ?? new Set(),
    time: site.emitter.advanceTime(),
    loopDepth: site.emitter.loopDepth,
    isAssignedInLoop: false,
    isShared: ownership?.isShared ?? false,
    literals: ownership?.literals ?? new Set(),
  };
}

export const allocateArray = (site: LoweringSite, items: readonly AbstractValue[], role?: string): AbstractValue =>
  allocateAggregate(site, new Map(items.map((item, index) => [`${index}`, item])), Array.prototype, { role });

/** Records that the members of `source` are copied to an object with `ownership`. */
export function recordCopy(site: LoweringSite, source: AbstractValue, ownership: Ownership): void {
  if (isEnumerable(source)) {
    for (const option of removeHoles(getOptions(source))) {
      if (site.context.facts.literals.has(option)) ownership.literals.add(option);
      else ownership.isShared = true;
    }
  }
  if (source.kind !== "aggregate") return;
  if (source.isView) site.throwDiagnostic(diagnostics.createSharedObjectDiagnostic(site.text));
  for (const origin of [source.origin, ...source.sourceOrigins]) ownership.sourceOrigins.add(origin);
  for (const literal of source.literals) ownership.literals.add(literal);
  if (source.time > ownership.startTime && !source.isShared && !ownership.movedObjects.has(source)) {
    ownership.movedObjects.add(source);
    return;
  }
  // An assignment that precedes the copy in a loop also follows it.
  if (source.isAssignedInLoop) site.throwDiagnostic(diagnostics.createSharedObjectDiagnostic(site.text));
  source.isShared = true;
  ownership.isShared = true;
}

/** Stops the folding of the constant `literals`, because compiled code assigns them. Returns whether there are any. */
export function markLiteralsMutable(site: LoweringSite, literals: Iterable<unknown>): boolean {
  const { facts } = site.context;
  const origins = [...literals].flatMap((literal) => [...(facts.literals.get(literal) ?? [])]);
  for (const origin of origins) facts.addMark(origin, MUTABLE_MARK);
  return origins.length > 0;
}

const readStoredValue = (site: LoweringSite, member: AbstractValue | MemberStorage): AbstractValue =>
  member.kind === "storage" ? member.readValue(site) : member;

export const readAggregateMembers = (site: LoweringSite, { members }: AggregateValue): Map<string, AbstractValue> =>
  new Map([...members].map(([key, member]) => [key, readStoredValue(site, member)]));

/** Runs `action` for each property name that `key` can be. */
function dispatchKeys(
  site: LoweringSite,
  object: AggregateValue,
  key: AbstractValue,
  action: (name: PropertyKey) => AbstractValue,
): AbstractValue {
  if (object.isMoved) site.throwDiagnostic(diagnostics.createSharedObjectDiagnostic(site.text));
  const convertToName = (option: unknown): PropertyKey => (typeof option === "symbol" ? option : String(option));
  if (isEnumerable(key) && !getOptions(key).some(isObject)) {
    if (key.kind === "choice") return dispatchOptions(site, key, convertToName, action);
    if (key.deferredDiagnostic) site.throwDiagnostic(key.deferredDiagnostic);
    return action(convertToName(key.value));
  }
  if (!isArrayAggregate(object)) site.throwDiagnostic(diagnostics.createRunTimeKeyDiagnostic());
  if (key.kind === "scalar" && key.type !== "number")
    reportTypeMismatch(site, key, diagnostics.createExpectedNumberDiagnostic);
  const claim = `the index of ${site.text} is inside the array`;
  const options = [...object.members.keys()];
  const index = convertToNumber(site, key);
  requestUnrolling(site, index);
  if (options.length === 0) return site.emitFault("index", claim);
  const checkedIndex = site.emitRangeCheck(index, { lo: 0, hi: options.length - 1 }, "index", claim);
  return dispatchOptions(site, { options, index: checkedIndex }, (name) => name, action);
}

export function readAggregateMember(site: LoweringSite, object: AggregateValue, key: AbstractValue): AbstractValue {
  const { members, prototype } = object;
  return dispatchKeys(site, object, key, (name) => {
    if (isArrayAggregate(object) && name === "length") return createConstantValue(members.size);
    const member = members.get(name as string);
    if (member) return readStoredValue(site, member);
    const getter = findAccessor(site, { object: prototype, key: name }, "get");
    if (getter) return lowerCall(site, createConstantValue(getter), object, []);
    if (prototype && name in prototype) return createConstantValue(Reflect.get(prototype, name));
    return createMissingProperty(site, String(name), [...members.keys()]);
  });
}

export function writeAggregateMember(
  site: LoweringSite,
  object: AggregateValue,
  key: AbstractValue,
  value: AbstractValue,
): void {
  const { facts } = site.context;
  const requireMark = (mark: string): never => {
    facts.addMark(object.origin, mark);
    return site.throwDiagnostic(diagnostics.createSharedObjectDiagnostic(site.text));
  };
  if (object.isShared) {
    for (const origin of object.sourceOrigins) facts.addMark(origin, OWNED_MARK);
    requireMark(OWNED_MARK);
  }
  markLiteralsMutable(site, object.literals);
  object.isAssignedInLoop ||= site.emitter.loopDepth > object.loopDepth;
  if (isArrayAggregate(object)) {
    if (key.kind === "constant" ? !object.members.has(String(key.value)) : object.members.size === 0)
      requireMark(RESIZED_MARK);
    // Unrolling can make the index a constant.
    if (key.kind === "scalar" && requestUnrolling(site, key.value)) site.throwDiagnostic();
    if (key.kind !== "constant") requireMark(INDEXED_MARK);
  }
  dispatchKeys(site, object, key, (name) => {
    const member = object.members.get(name as string);
    const setter = !member && findAccessor(site, { object: object.prototype, key: name }, "set");
    if (setter) lowerCall(site, createConstantValue(setter), object, [value]);
    else if (member?.kind === "storage") member.writeValue(site, value);
    else requireMark(MEMBER_PREFIX + String(name));
    return value;
  });
}

/** Defines a member of `object` on a path that every later use of `object` follows, as a constructor does. */
export function defineMember(site: LoweringSite, object: AggregateValue, key: string, value: AbstractValue): void {
  const member = object.members.get(key);
  if (member?.kind === "storage") member.writeValue(site, value);
  else object.members.set(key, value);
}
