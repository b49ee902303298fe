/** The iteration protocol: one function lowers a loop over any iterable, with the body as a callback. */
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Value, Variable } from "../ir/types.ts";
import {
  type AbstractValue,
  createConstantValue,
  createScalarValue,
  isEnumerable,
  type SequenceValue,
  UNDEFINED,
} from "./abstract-values.ts";
import { allocateArray, isArrayAggregate } from "./aggregates.ts";
import { callAtBuildTime } from "./builtins.ts";
import { lowerCall } from "./calls.ts";
import { convertToNumber, reportTypeMismatch } from "./convert.ts";
import type { LoweringSite } from "./frame.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { createLocalList, resolveList } from "./lists.ts";
import { isIndexable, readMember } from "./members.ts";
import { dispatchVariants } from "./merges.ts";

/** Lowers a loop body. The path that remains open continues with the next element. */
export type Visitor = (element: AbstractValue, index: AbstractValue) => void;

const LENGTH = createConstantValue("length");
const isFunction = (value: unknown): boolean => typeof value === "function";
const listItems = (iterable: unknown): unknown[] => [...(iterable as Iterable<unknown>)];

/** Returns `operand` as an array, a list, a sequence or a selection of those. */
export function resolveIterable(site: LoweringSite, operand: AbstractValue): AbstractValue {
  const iterable = resolveList(site, operand);
  if (isIndexable(iterable) || iterable.kind === "sequence" || iterable.kind === "selection") return iterable;
  const value = iterable.kind === "constant" ? iterable.value : undefined;
  if (value instanceof Set || value instanceof Map || typeof value === "string")
    return callAtBuildTime(site, listItems, UNDEFINED, [iterable]);
  const method =
    iterable.kind === "aggregate" || (isEnumerable(iterable) && typeof value === "object" && value)
      ? readMember(site, iterable, createConstantValue(Symbol.iterator))
      : UNDEFINED;
  const isCompiled = method.kind === "constant" && site.context.loader.findDefinition(method.value);
  const iterator = isCompiled ? lowerCall(site, method, iterable, []) : iterable;
  return iterator.kind === "sequence"
    ? iterator
    : reportTypeMismatch(site, iterable, diagnostics.createExpectedIterableDiagnostic);
}

/** Returns the length of `iterable`, if it is known at build time. */
export function findFixedLength(site: LoweringSite, iterable: AbstractValue): number | undefined {
  const length = isIndexable(iterable) ? readMember(site, iterable, LENGTH) : undefined;
  return length?.kind === "constant" ? Number(length.value) : undefined;
}

export function iterateElements(
  site: LoweringSite,
  operand: AbstractValue,
  visitElement: Visitor,
  source = site.source,
): void {
  const { emitter } = site;
  const items = resolveIterable(site, operand);
  if (items.kind === "selection") {
    dispatchVariants(site, items, (variant) => {
      iterateElements(site, variant, visitElement, source);
      return UNDEFINED;
    });
    return;
  }
  const variable: Variable = { name: "index", source };
  const emitIncrement = (index: Value): void =>
    emitter.emitAssignment(variable, site.emitBinary("add", index, createConstant(1)), source);
  if (items.kind === "sequence") {
    emitter.emitAssignment(variable, createConstant(0), source);
    items.iterate(site, (element) => {
      const index = site.emitOperation({ op: "get", variable });
      emitIncrement(index);
      visitElement(element, createScalarValue("number", index));
    });
    return;
  }
  // A loop over functions is unrolled, because its body would only switch between direct calls.
  const isFunctionArray =
    items.kind === "constant" &&
    Array.isArray(items.value) &&
    !site.context.facts.hasAssignedProperties(items.value) &&
    items.value.every(isFunction);
  if (isArrayAggregate(items) || isFunctionArray) {
    const length = findFixedLength(site, items) ?? 0;
    for (let position = 0; position < length && emitter.isReachable; position++) {
      const index = createConstantValue(position);
      emitter.unrollDepth++;
      visitElement(readMember(site, items, index), index);
      emitter.unrollDepth--;
    }
    return;
  }
  const readLength = (): Value => convertToNumber(site, readMember(site, items, LENGTH));
  const initialLength = readLength();
  if (initialLength.op === "const" && initialLength.value === 0) return;
  emitter.emitAssignment(variable, createConstant(0), source);
  const header = emitter.startLoop(source);
  const index = site.emitOperation({ op: "get", variable });
  emitter.counters.push(index);
  // `for…of` visits the elements that are appended during the loop, and the array methods do not.
  const limits =
    items.kind === "list" ? [...(site.frame.isIntrinsic ? [initialLength] : []), readLength()] : [initialLength];
  const exitPaths = limits.flatMap((limit) => {
    const [bodyPaths, limitPaths] = emitter.emitBranch(site.emitBinary("lt", index, limit), source);
    site.joinPaths(bodyPaths);
    return limitPaths;
  });
  const indexValue = createScalarValue("number", index);
  const element = items.kind === "list" ? items.readElement(site, index) : readMember(site, items, indexValue, true);
  if (emitter.isReachable) visitElement(element, indexValue);
  emitIncrement(index);
  emitter.endLoop(header, source);
  site.joinPaths(exitPaths);
}

/** Returns a sequence that can be iterated once, which a later use would otherwise observe. */
export function createSequence(
  site: LoweringSite,
  iterate: SequenceValue["iterate"],
  rejectUse: SequenceValue["rejectUse"],
): SequenceValue {
  const { loopDepth } = site.emitter;
  let isConsumed = false;
  return {
    kind: "sequence",
    rejectUse,
    iterate(loopSite, visitElement) {
      if (isConsumed || site.emitter.loopDepth > loopDepth) rejectUse(loopSite, "reuse");
      isConsumed = true;
      return iterate(loopSite, visitElement);
    },
  };
}

/** Lowers the array methods `entries`, `keys` and `values`. */
export function createArrayIterator(site: LoweringSite, array: AbstractValue, method: string): SequenceValue {
  return createSequence(
    site,
    (loopSite, visitElement) =>
      void iterateElements(loopSite, array, (element, index) => {
        if (method === "entries") visitElement(allocateArray(site, [index, element]));
        else visitElement(method === "keys" ? index : element);
      }),
    (useSite) => useSite.throwDiagnostic(diagnostics.createIteratorUseDiagnostic()),
  );
}

/** Returns the elements of `iterable`, if their number is known at build time. */
export function findElements(site: LoweringSite, iterable: AbstractValue): AbstractValue[] | undefined {
  const length = findFixedLength(site, iterable);
  if (length === undefined) return undefined;
  return Array.from({ length }, (_, index) => readMember(site, iterable, createConstantValue(index)));
}

/** Emits a read of every element of `operand`, an iterable whose length is known at build time. */
export const readElements = (site: LoweringSite, operand: AbstractValue): AbstractValue[] =>
  findElements(site, resolveIterable(site, operand)) ??
  site.throwDiagnostic(diagnostics.createVariableLengthDiagnostic());

/** Returns a new list with the elements of `iterable`. */
export const collectElements = (site: LoweringSite, iterable: AbstractValue): AbstractValue =>
  callIntrinsic(site, "appendAll", createLocalList(site, []), [iterable]);
