/** Lowers array, object and function literals in compiled code. None of them is allocated. */
import type * as t from "@babel/types";
import { isLibraryFile } from "../../diagnostics/source-location.ts";
import * as diagnostics from "../diagnostics.ts";
import {
  type AbstractValue,
  type ClosureValue,
  type ConstantValue,
  createConstantValue,
  isObject,
} from "./abstract-values.ts";
import { allocateAggregate, allocateArray, MUTABLE_MARK } from "./aggregates.ts";
import { lowerArguments } from "./calls.ts";
import { lowerExpression, lowerPropertyKey } from "./expressions.ts";
import type { Frame, LoweringSite } from "./frame.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { findElements, resolveIterable } from "./iteration.ts";
import { createLocalList } from "./lists.ts";
import { readEntries } from "./members.ts";

export function createClosureValue(frame: Frame, node: t.Function): ClosureValue {
  const { module } = frame.definition;
  const [syntax] = module.functions.filter((candidate) => candidate.node === node);
  return { kind: "closure", definition: { module, syntax }, frame, time: frame.emitter.advanceTime() };
}

export function lowerArrayLiteral(site: LoweringSite, node: t.ArrayExpression): AbstractValue {
  const items: AbstractValue[] = [];
  // Set from the first spread element whose length is a run-time value.
  let list: AbstractValue | undefined;
  for (const element of node.elements) {
    const iterable =
      element?.type === "SpreadElement"
        ? resolveIterable(site.createChildSite(element), lowerExpression(site.frame, element.argument))
        : allocateArray(site, lowerArguments(site, [element]), "element");
    const elements = list ? undefined : findElements(site, iterable);
    if (elements) items.push(...elements);
    else {
      list ??= createLocalList(site, items);
      callIntrinsic(site, "appendAll", list, [iterable]);
    }
  }
  return list ?? createArrayValue(site, items);
}

export function lowerObjectLiteral(site: LoweringSite, node: t.ObjectExpression): AbstractValue {
  const { frame } = site;
  const members = new Map<string, AbstractValue>();
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      for (const [key, value] of readEntries(site, lowerExpression(frame, property.argument))) members.set(key, value);
      continue;
    }
    const key = lowerPropertyKey(frame, property.key, property.computed);
    if (key.kind !== "constant" || isObject(key.value) || typeof key.value === "symbol" || key.value === "__proto__")
      site.throwDiagnostic(diagnostics.createRunTimeKeyDiagnostic());
    if (property.type === "ObjectMethod" && property.kind !== "method") {
      const fix = "Use a method, or declare the accessor in a top-level class.";
      site.throwDiagnostic(diagnostics.createUnsupportedSyntaxDiagnostic("an accessor in a local object literal", fix));
    }
    const value =
      property.type === "ObjectMethod" ? createClosureValue(frame, property) : lowerExpression(frame, property.value);
    members.set(String(key.value), value);
  }
  return createObjectValue(site, members);
}

export const createArrayValue = (site: LoweringSite, items: readonly AbstractValue[]): AbstractValue =>
  createObjectValue(site, new Map(items.map((item, index) => [`${index}`, item])), true);

/** Returns a constant, which can become a ROM table, if all `members` are constants and none is ever assigned. */
export function createObjectValue(
  site: LoweringSite,
  members: ReadonlyMap<string, AbstractValue>,
  isArray = false,
): AbstractValue {
  const { frame, node } = site;
  const { facts } = site.context;
  const operands = [...members.values()];
  if (operands.some((operand) => operand.kind === "slot" && !operand.isLocal))
    site.throwDiagnostic(diagnostics.createScriptAsValueDiagnostic());
  if (
    frame.isIntrinsic ||
    facts.hasMark(node, MUTABLE_MARK) ||
    !operands.every((operand): operand is ConstantValue => operand.kind === "constant" && !operand.deferredDiagnostic)
  )
    return allocateAggregate(site, members, isArray ? Array.prototype : Object.prototype);
  const values = operands.map(({ value }) => value);
  const keys = [...members.keys()];
  // Equal literals share one object, so that they share instances. They are then also marked as mutable together.
  const sharingScope = keys.length === 0 ? node : isLibraryFile(frame.definition.module.file);
  const literal = facts.memoiseResult([createObjectValue, sharingScope, isArray, ...keys, ...values], () =>
    isArray ? values : Object.fromEntries(keys.map((key, index) => [key, values[index]])),
  );
  facts.literals.getOrInsertComputed(literal, () => new Set()).add(node);
  return createConstantValue(literal, `${frame.definition.syntax.name}_table`);
}
