/** State that is not declared with `ram`: the build-time variables and properties that compiled code assigns. */

import { i8, i16, u8, u16 } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Range, Value } from "../ir/types.ts";
import type { VariableAccessor } from "../load/classes.ts";
import { type AbstractValue, createScalarValue, mapOptions, removeHoles } from "./abstract-values.ts";
import { hasProperty, isSequence, type MemberAccess, readProperty } from "./access.ts";
import { markLiteralsMutable } from "./aggregates.ts";
import { emitLookup } from "./choices.ts";
import { convertToBits } from "./convert.ts";
import type { Property, PropertyGroup } from "./facts.ts";
import type { LoweringSite } from "./frame.ts";
import { readStorage, type Storage, writeStorage } from "./storage.ts";

const MAX_CELL_COUNT = 256;
/** Marks an object to which compiled code adds a property. */
export const EXTENDED_MARK = "extended";
const PROBE = Symbol("probe");

/** Returns the assigned variable that `getter` reads, if any. Only an assignment can show that two closures share one. */
export function findVariable(site: LoweringSite, getter: () => unknown): VariableAccessor | undefined {
  return site.context.facts.variables.find((accessor) => {
    const value = accessor();
    if (!Object.is(value, getter())) return false;
    accessor(PROBE);
    const isSameVariable = getter() === PROBE;
    accessor(value);
    return isSameVariable;
  });
}

export function getVariableStorage(site: LoweringSite, accessor: VariableAccessor, name: string): Storage {
  const key = `variable ${site.context.facts.createIdentityKey([accessor])}`;
  return { key, name, cellCount: 1, initialValues: [accessor()] };
}

export const readVariable = (site: LoweringSite, accessor: VariableAccessor, name: string): AbstractValue =>
  readStorage(site, getVariableStorage(site, accessor, name), createConstant(0));

export function writeVariable(
  site: LoweringSite,
  accessor: VariableAccessor,
  name: string,
  value: AbstractValue,
): void {
  const { facts } = site.context;
  const knownAccessor = findVariable(site, accessor);
  if (!knownAccessor) {
    facts.variables.push(accessor);
    facts.isStale = true;
  }
  writeStorage(site, getVariableStorage(site, knownAccessor ?? accessor, name), createConstant(0), value);
}

const TYPED_ARRAY_RANGES = new Map<unknown, Range>([
  [Uint8Array, u8],
  [Int8Array, i8],
  [Uint16Array, u16],
  [Int16Array, i16],
  [Uint32Array, { lo: 0, hi: 2 ** 32 - 1 }],
  [Int32Array, { lo: -(2 ** 31), hi: 2 ** 31 - 1 }],
]);

function isAssignable({ object, key }: Property): boolean {
  if (ArrayBuffer.isView(object)) return TYPED_ARRAY_RANGES.has(object.constructor) && key in object;
  if (typeof key === "string" && key.startsWith("#")) return true;
  return Object.getOwnPropertyDescriptor(object, key)?.writable ?? (Object.isExtensible(object) && !isSequence(object));
}

/** Moves the members of `access` to RAM. All elements of an array move together, in index order. */
export function markAssigned({ site, options, name }: MemberAccess): PropertyGroup {
  const { facts } = site.context;
  const members = removeHoles(options).map(({ object, key }): Property => ({ object: Object(object), key }));
  const objects = [...new Set(members.map(({ object }) => object))];
  if (markLiteralsMutable(site, objects)) site.throwDiagnostic(diagnostics.createSharedObjectDiagnostic(site.text));
  if (!members.every(isAssignable) || objects.some((object) => facts.literals.has(object)))
    site.throwDiagnostic(diagnostics.createReadOnlyAssignmentDiagnostic(site.text));
  for (const member of members) if (!hasProperty(site, member)) facts.addMark(member.object, EXTENDED_MARK);
  const listElements = (object: object): Property[] =>
    isSequence(object) ? Array.from(object, (_, key) => ({ object, key })) : [];
  facts.mergeProperties([...objects.flatMap(listElements), ...members], name);
  return (facts.findGroup(members[0].object, members[0].key) as { group: PropertyGroup }).group;
}

/** Puts the members of `access` in one group if some are in RAM, so that the read needs no switch. */
export function mergeAssignedMembers(access: MemberAccess): void {
  const { facts } = access.site.context;
  const members = removeHoles(access.options);
  const isPlainData = ({ object, key }: (typeof members)[number]): boolean =>
    !facts.literals.has(object) && isAssignable({ object: Object(object), key });
  if (
    members.length > 1 &&
    members.length <= MAX_CELL_COUNT &&
    members.every(({ object, key }) => facts.findGroup(object, key)) &&
    members.every(isPlainData) &&
    new Set(members.map(({ object, key }) => (isSequence(object) ? object.constructor : key))).size === 1
  )
    markAssigned(access);
}

function resolveProperty({ site, options, index, name }: MemberAccess, group: PropertyGroup): [Storage, Value] {
  const { facts } = site.context;
  const cellCount = group.properties.length;
  if (cellCount > MAX_CELL_COUNT) site.throwDiagnostic(diagnostics.createStorageLengthDiagnostic(site.text, cellCount));
  const cells = mapOptions(options, ({ object, key }) => facts.findGroup(object, key)?.index ?? 0);
  const storage = {
    key: `property ${facts.createIdentityKey([group])}`,
    name: group.name,
    cellCount,
    initialValues: group.properties.map((property) => readProperty(site, property)),
  };
  return [storage, site.emitRangeAssumption(emitLookup(site, cells, index, `${name}_cell`), 0, cellCount - 1)];
}

export const readAssignedProperty = (access: MemberAccess, group: PropertyGroup): AbstractValue =>
  readStorage(access.site, ...resolveProperty(access, group));

export function writeProperty(access: MemberAccess, operand: AbstractValue): void {
  const { site, options } = access;
  const [storage, index] = resolveProperty(access, markAssigned(access));
  const ranges = new Set(removeHoles(options).map(({ object }) => TYPED_ARRAY_RANGES.get(Object(object).constructor)));
  const [range] = ranges;
  if (ranges.size > 1) site.throwDiagnostic(diagnostics.createMixedObjectsDiagnostic());
  const bounds = range && { lo: range.lo, hi: range.hi };
  const value = bounds && site.emitOperation({ op: "wrap", bounds }, convertToBits(site, operand));
  writeStorage(site, storage, index, value ? createScalarValue("number", value) : operand);
}
