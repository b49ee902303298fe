/** Resolves `object[key]` to its candidate members and the run-time index that selects one. */
import { type CellReference, getCellReference, getListRecord } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Value } from "../ir/types.ts";
import { getMemberName } from "../load/classes.ts";
import {
  type AbstractValue,
  type ChoiceValue,
  type ConstantValue,
  getOptions,
  HOLE,
  isEnumerable,
  isNullish,
  isObject,
  mapOptions,
  removeHoles,
} from "./abstract-values.ts";
import { convertToChoice, emitLookup, narrowChoice } from "./choices.ts";
import { convertToNumber, reportTypeMismatch } from "./convert.ts";
import type { LoweringSite } from "./frame.ts";
import { RESIZED_MARK } from "./lists.ts";

export interface Member {
  readonly object: unknown;
  readonly key: PropertyKey;
  readonly cell?: CellReference;
}

/** The candidate members of an expression, and the `index` that selects one. Its range checks are already emitted. */
export interface MemberAccess {
  readonly site: LoweringSite;
  readonly options: readonly (Member | typeof HOLE)[];
  readonly index: Value;
  /** Name hints for tables: `ownerName` for the containing object, and `name` for the member. */
  readonly ownerName: string;
  readonly name: string;
}

const MAX_MEMBER_COUNT = 0x10000;

/** Returns the member's getter or setter, according to `kind`, if a loaded module defines it. */
export function findAccessor(site: LoweringSite, { object, key }: Member, kind: "get" | "set"): object | undefined {
  for (let prototype = object; isObject(prototype); prototype = Object.getPrototypeOf(prototype)) {
    const descriptor = Object.getOwnPropertyDescriptor(prototype, key);
    if (descriptor) return site.context.loader.findDefinition(descriptor[kind]) && descriptor[kind];
  }
  return undefined;
}

export const hasProperty = (site: LoweringSite, { object, key }: Member): boolean =>
  key in Object(object) || site.context.loader.classes.findPrivateField(object, key) !== undefined;

/** Returns the build-time value of a property or a private field. */
export const readProperty = (site: LoweringSite, { object, key }: Member): unknown =>
  key in Object(object) ? Object(object)[key] : site.context.loader.classes.findPrivateField(object, key)?.();

/** Whether compiled code can change a property of `value`, which therefore must not be read at build time. */
export const hasMutableMembers = ({ context: { facts } }: LoweringSite, value: unknown): boolean =>
  getListRecord(value) !== undefined ||
  hasStateCells(value) ||
  facts.hasAssignedProperties(value) ||
  facts.hasMark(value, RESIZED_MARK);

const createMember = (container: unknown, key: PropertyKey): Member => ({
  object: container,
  key,
  cell: isObject(container) && typeof key !== "symbol" ? getCellReference(container, key) : undefined,
});

export const isSequence = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value) || typeof value === "string";

/** Whether an own property of `value` is a RAM cell, which must not be read at build time. */
export const hasStateCells = (value: unknown): boolean =>
  isObject(value) && Object.keys(value).some((key) => getCellReference(value, key) !== undefined);

/** Returns the source text of the accessed object for diagnostics, or `name` if `site` is not a member expression. */
export const getOwnerText = (site: LoweringSite, name = "this"): string =>
  "object" in site.node && site.node.object ? site.createChildSite(site.node.object).text : name;

/** With `isInRange`, the caller guarantees that a numeric `key` is a valid index, so no range check is emitted. */
export function resolveAccess(
  site: LoweringSite,
  object: AbstractValue,
  key: AbstractValue,
  isInRange = false,
): MemberAccess {
  if (!isEnumerable(object) || removeHoles(getOptions(object)).every(isNullish)) {
    return reportTypeMismatch(site, object, (actualType) =>
      diagnostics.createExpectedObjectDiagnostic(getOwnerText(site), actualType),
    );
  }
  const getClaim = (): string => `${getOwnerText(site)} is defined`;
  const containers = narrowChoice(site, convertToChoice(object), (option) => !isNullish(option), getClaim);
  const name = object.name ?? "table";
  for (const container of containers.options) site.context.regions.registerState(container, name, site.source);
  if (key.kind === "constant" && key.deferredDiagnostic) site.throwDiagnostic(key.deferredDiagnostic);
  if (isEnumerable(key) && removeHoles(getOptions(key)).every((option) => isPropertyKey(containers, option))) {
    return resolveNamedAccess(site, containers, key, name);
  }
  if (
    key.kind === "scalar"
      ? key.type !== "number"
      : isEnumerable(key) && getOptions(key).some((option) => typeof option === "boolean")
  ) {
    reportTypeMismatch(site, key, diagnostics.createExpectedNumberDiagnostic);
  }
  const index = convertToNumber(site, key);
  const arrays = removeHoles(containers.options);
  if (key.kind === "constant" && !site.isSpecialised && arrays.every(isStateArray)) {
    const length = Math.max(...arrays.map((entries) => entries.length));
    const position = Number(key.value);
    if (position < 0 || position >= length)
      site.throwDiagnostic(diagnostics.createIndexRangeDiagnostic(getOwnerText(site), `${position}`, length));
  }
  return resolveIndexedAccess(site, containers, index, name, isInRange);
}

/** An out-of-range index into a RAM array is a range fault, not a property key. */
function isPropertyKey({ options }: ChoiceValue, key: unknown): boolean {
  if (typeof key !== "number") return typeof key === "string" || typeof key === "symbol";
  return options.every((container) => !isStateArray(container) || Object.hasOwn(container, key));
}

export const isStateArray = (value: unknown): value is unknown[] =>
  Array.isArray(value) && Object.getPrototypeOf(value) !== Array.prototype && Object.isFrozen(value);

function resolveNamedAccess(
  site: LoweringSite,
  containers: ChoiceValue,
  key: ConstantValue | ChoiceValue,
  name: string,
): MemberAccess {
  if (key.kind === "constant") {
    const options = mapOptions(containers.options, (container) => createMember(container, key.value as PropertyKey));
    const suffix = typeof key.value === "string" ? `_${getMemberName(key.value)}` : "";
    return { site, options, index: containers.index, ownerName: name, name: name + suffix };
  }
  const memberCount = containers.options.length * key.options.length;
  if (memberCount > MAX_MEMBER_COUNT) site.throwDiagnostic(diagnostics.createTableLengthDiagnostic(memberCount));
  const options = containers.options.flatMap((container) =>
    key.options.map((option) =>
      container === HOLE || option === HOLE ? HOLE : createMember(container, option as PropertyKey),
    ),
  );
  const offsets = containers.options.map((_, position) => position * key.options.length);
  return {
    site,
    options,
    index: site.emitBinary("add", key.index, emitLookup(site, offsets, containers.index, `${name}_start`)),
    ownerName: name,
    name,
  };
}

/** Concatenates the elements of all `containers`, so that one index selects both the container and its element. */
function resolveIndexedAccess(
  site: LoweringSite,
  containers: ChoiceValue,
  key: Value,
  name: string,
  isInRange: boolean,
): MemberAccess {
  const distinctContainers = [...new Set(removeHoles(containers.options))];
  const keys = distinctContainers.flatMap((container) => {
    if (isSequence(container)) return container.length > 0 ? [0, container.length - 1] : [];
    return Object.keys(Object(container)).flatMap((text) => (/^(0|-?[1-9]\d*)$/.test(text) ? [Number(text)] : []));
  });
  if (keys.length === 0) {
    if (!distinctContainers.some(isSequence))
      site.throwDiagnostic(diagnostics.createExpectedObjectDiagnostic(getOwnerText(site), "a non-array value"));
    site.emitFault("index", `${getOwnerText(site)} has entries`);
    return { site, options: [createMember({}, 0)], index: createConstant(0), ownerName: name, name };
  }
  const [lo, hi] = [keys.reduce((a, b) => Math.min(a, b)), keys.reduce((a, b) => Math.max(a, b))];
  const getEndIndex = (container: unknown): number => (isSequence(container) ? container.length : hi + 1);
  const memberCount = distinctContainers.reduce((sum: number, container) => sum + getEndIndex(container) - lo, 0);
  if (memberCount > MAX_MEMBER_COUNT) site.throwDiagnostic(diagnostics.createTableLengthDiagnostic(memberCount));
  const claim = `the index of ${site.text} is inside ${getOwnerText(site)}`;
  const index = isInRange
    ? site.emitRangeAssumption(key, lo, hi)
    : site.emitRangeCheck(key, { lo, hi }, "index", claim);
  if (!isInRange && distinctContainers.some((container) => getEndIndex(container) <= hi)) {
    const endIndex = emitLookup(site, mapOptions(containers.options, getEndIndex), containers.index, `${name}_length`);
    site.emitRangeCheck(site.emitBinary("lt", index, endIndex), { lo: 1, hi: 1 }, "index", claim);
  }
  const options: Member[] = [];
  const offsets = new Map<unknown, number>();
  for (const container of distinctContainers) {
    offsets.set(container, options.length - lo);
    for (let i = lo; i < getEndIndex(container); i++) options.push(createMember(container, i));
  }
  const startOffsets = mapOptions(containers.options, (container) => offsets.get(container) ?? 0);
  const sum = site.emitBinary("add", index, emitLookup(site, startOffsets, containers.index, `${name}_start`));
  return {
    site,
    options,
    index: distinctContainers.length > 1 ? site.emitRangeAssumption(sum, 0, memberCount - 1) : sum,
    ownerName: name,
    name,
  };
}
