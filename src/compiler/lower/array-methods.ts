/** Lowers the methods of arrays. A chain of `filter` and `map` is fused into one loop where that is unobservable. */
import type * as t from "@babel/types";
import * as diagnostics from "../diagnostics.ts";
import { listValues } from "../ir/graph.ts";
import type { Region, Value } from "../ir/types.ts";
import { type AbstractValue, createConstantValue, type SequenceValue, UNDEFINED } from "./abstract-values.ts";
import { allocateArray } from "./aggregates.ts";
import { lowerCall } from "./calls.ts";
import { type Emitter, stripChecks } from "./emitter.ts";
import type { LoweringSite } from "./frame.ts";
import { callIntrinsic, hasIntrinsic } from "./intrinsics.ts";
import { collectElements, createArrayIterator, findElements, findFixedLength } from "./iteration.ts";
import { resolveList } from "./lists.ts";
import { createArrayValue } from "./literals.ts";
import { readMember } from "./members.ts";

/** The members that iterate over an array once, in order. */
const STREAMING_MEMBERS = new Set(
  "length filter map forEach some every find findIndex reduce includes indexOf".split(" "),
);
const CALLBACK_METHODS = /^(filter|map|flatMap|forEach|some|every|find.*)$/;
const MAX_UNROLLED_LENGTH = 32;
/** Marks a call of `filter` or `map` whose result must be stored. */
const STORED_MARK = "stored";

export const isStreamingAccess = ({ computed, property }: t.MemberExpression | t.OptionalMemberExpression): boolean =>
  !computed && property.type === "Identifier" && STREAMING_MEMBERS.has(property.name);

/** Returns undefined if the method `name` is not supported. */
export function lowerArrayMethod(
  site: LoweringSite,
  name: string,
  array: AbstractValue,
  args: readonly AbstractValue[],
): AbstractValue | undefined {
  if (/^(entries|keys|values)$/.test(name)) return createArrayIterator(site, array, name);
  if (!hasIntrinsic(name)) return undefined;
  if (CALLBACK_METHODS.test(name) && args.length > 1)
    site.throwDiagnostic(diagnostics.createUnsupportedSyntaxDiagnostic("`thisArg`", "Pass an arrow function."));
  if (/^(sort|toSorted)$/.test(name) && args.length === 0) {
    const fix = "It would compare the elements as strings: pass `(a, b) => a - b`.";
    site.throwDiagnostic(diagnostics.createUnsupportedSyntaxDiagnostic(`\`${name}\` without a comparator`, fix));
  }
  const items = resolveList(site, array);
  if (name === "slice" && args.every((operand) => operand.kind === "constant")) {
    const elements = findElements(site, items);
    if (elements) return createArrayValue(site, elements.slice(...args.map(({ value }) => value as number)));
  }
  if (name !== "filter" && name !== "map") return callIntrinsic(site, name, array, args);
  const isFused = site.context.streamedNodes.has(site.node) && !site.context.facts.hasMark(site.key, STORED_MARK);
  const length = name === "map" && !isFused ? findFixedLength(site, items) : undefined;
  if (length !== undefined && length <= MAX_UNROLLED_LENGTH) {
    const mapElement = (index: AbstractValue): AbstractValue =>
      lowerCall(site, args[0] ?? UNDEFINED, UNDEFINED, [readMember(site, items, index), index, array]);
    return allocateArray(
      site,
      Array.from({ length }, (_, index) => mapElement(createConstantValue(index))),
    );
  }
  const sequence = callIntrinsic(site, name, array, args);
  if (sequence.kind !== "sequence") return sequence;
  return isFused ? createFusedSequence(site, sequence) : collectElements(site, sequence);
}

/**
 * JavaScript completes the producer, which is the chain so far, before the consumer starts. Fusion interleaves them, so
 * it is abandoned if the operations that they emit could observe the order.
 */
function createFusedSequence(site: LoweringSite, sequence: SequenceValue): SequenceValue {
  const { emitter, context } = site;
  const startPosition = emitter.operations.length;
  const rejectUse = (useSite: LoweringSite): never => {
    context.facts.addMark(site.key, STORED_MARK);
    return useSite.throwDiagnostic(diagnostics.createIteratorUseDiagnostic());
  };
  return {
    kind: "sequence",
    isArray: true,
    rejectUse,
    iterate(loopSite, visitElement) {
      const [loopPosition, counterCount] = [emitter.operations.length, emitter.counters.length];
      const consumer = emitter.operations.slice(startPosition);
      sequence.iterate(loopSite, (element) => {
        const bodyPosition = emitter.operations.length;
        visitElement(element);
        consumer.push(...emitter.operations.slice(bodyPosition));
      });
      const producer = [...new Set(emitter.operations.slice(loopPosition)).difference(new Set(consumer))];
      const earlierOperations = emitter.operations.slice(0, loopPosition);
      const counters = listCounterCopies(emitter, emitter.counters[counterCount]);
      if (!canInterleave(producer, consumer, earlierOperations, counters)) context.facts.addMark(site.key, STORED_MARK);
      return undefined;
    },
  };
}

/** Returns `counter`, and the reads of the positions of the list elements that it selects. */
function listCounterCopies({ operations, elementPositions }: Emitter, counter: Value | undefined): Value[] {
  const variables = new Set(
    operations.flatMap((value) => (value.op === "set" && stripChecks(value.args[0]) === counter ? value.variable : [])),
  ).intersection(new Set(elementPositions.map(({ variable }) => variable)));
  return operations.filter((value) => value === counter || (value.op === "get" && variables.has(value.variable)));
}

interface Access {
  readonly op: "load" | "store" | "yield";
  readonly region?: Region;
  /** Whether the index is the counter of the fused loop, so that each iteration accesses a different cell. */
  readonly isAtCounter: boolean;
}

/** Lists the RAM accesses of `operations` and of their callees. `counters` are the values that equal the counter. */
function listAccesses(operations: readonly Value[], counters: readonly Value[]): Access[] {
  const isCounter = (value: Value | undefined): boolean => value !== undefined && counters.includes(stripChecks(value));
  return operations.flatMap((value): Access[] => {
    if (value.op === "yield") return [{ op: "yield", isAtCounter: false }];
    if (value.op === "load" || value.op === "store")
      return value.region.space === "ram"
        ? [{ op: value.op, region: value.region, isAtCounter: isCounter(value.args[0]) }]
        : [];
    if (value.op !== "call") return [];
    const calleeOperations = listValues(value.callee);
    // The body of a script is lowered later, so its effects are unknown.
    if (calleeOperations.length === 0 && value.args.length > 0) return [{ op: "yield", isAtCounter: false }];
    return listAccesses(
      calleeOperations,
      value.callee.params.filter((_, position) => isCounter(value.args[position])),
    );
  });
}

function canInterleave(
  producer: readonly Value[],
  consumer: readonly Value[],
  earlierOperations: readonly Value[],
  counters: readonly Value[],
): boolean {
  const listVariables = (operations: readonly Value[], op: "get" | "set"): Set<unknown> =>
    new Set(operations.flatMap((value) => (value.op === op ? value.variable : [])));
  const [producerAccesses, consumerAccesses] = [producer, consumer].map((operations) =>
    listAccesses(operations, counters),
  );
  const isUnaffected = (read: Access): boolean =>
    consumerAccesses.every(
      ({ op, region, isAtCounter }) =>
        op === "load" || (op === "store" && (region !== read.region || (isAtCounter && read.isAtCounter))),
    );
  return (
    producerAccesses.every((access) => access.op === "load" && isUnaffected(access)) &&
    listVariables(producer, "set").isDisjointFrom(listVariables(earlierOperations, "set")) &&
    listVariables(producer, "get").isDisjointFrom(listVariables(consumer, "set"))
  );
}
