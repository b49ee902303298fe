/** Lowers assignments, `++` and `--`, and the binding patterns of declarations and parameters. */
import type * as t from "@babel/types";
import * as diagnostics from "../diagnostics.ts";
import { listDeclaredIdentifiers } from "../load/scopes.ts";
import {
  type AbstractValue,
  type ConstantValue,
  createConstantValue,
  ERROR_VALUE,
  UNDEFINED,
} from "./abstract-values.ts";
import { findAccessor } from "./access.ts";
import { defineMember } from "./aggregates.ts";
import { lowerArrayMethod } from "./array-methods.ts";
import { lowerCall } from "./calls.ts";
import { findScriptSlot } from "./cells.ts";
import { findPrivateMethod, isUnconditionalInConstructor } from "./classes.ts";
import { emitBranchOnValue, lowerWithRecovery, narrowValue } from "./conditions.ts";
import { lowerEquality } from "./equality.ts";
import { isMemberNode, lowerExpression, lowerPropertyKey, stripTypeSyntax } from "./expressions.ts";
import { type Frame, LoweringSite, runWithRecovery } from "./frame.ts";
import { callIntrinsic } from "./intrinsics.ts";
import { findFixedLength, resolveIterable } from "./iteration.ts";
import { resolveList } from "./lists.ts";
import { createObjectValue } from "./literals.ts";
import { assignVariable, declareLocal, findSiteBinding } from "./locals.ts";
import { type AssignmentTarget, readEntries, readMember, resolveMemberTarget } from "./members.ts";
import { createIncomingValues, getPaths, mergeIncomingValues } from "./merges.ts";
import { lowerBinary, lowerUnary } from "./operators.ts";
import { lowerScriptAssignment } from "./scripts.ts";

type BindingMode = "declare" | "assign";

function resolveTarget(frame: Frame, typedNode: t.Node, mode: BindingMode): AssignmentTarget {
  const node = stripTypeSyntax(typedNode);
  const site = new LoweringSite(frame, node);
  if (!isMemberNode(node))
    return {
      readValue: () => lowerExpression(frame, node),
      writeValue: (abstractValue) => bindValue(site, abstractValue, mode),
    };
  const object = lowerExpression(frame, node.object);
  const key = lowerPropertyKey(frame, node.property, node.computed);
  const [getter, setter] = (["get", "set"] as const).map((kind) => findPrivateMethod(frame, node.property, kind));
  if (node.object.type === "Super")
    site.throwDiagnostic(
      diagnostics.createUnsupportedSyntaxDiagnostic("an assignment to a member of `super`", "Call a method instead."),
    );
  if (!getter && !setter) return resolveMemberTarget(site, object, key);
  return {
    readValue: () => lowerCall(site, getter ?? UNDEFINED, object, []),
    writeValue: (value) => void lowerCall(site, setter ?? UNDEFINED, object, [value]),
  };
}

/** Lowers `this.name = value` as the definition of a member, if it is a statement of a constructor's body. */
function lowerMemberDefinition(site: LoweringSite, { left, operator, right }: t.AssignmentExpression): boolean {
  const { frame } = site;
  const object = frame.construction?.object;
  if (!object || object.isShared || operator !== "=" || !isUnconditionalInConstructor(site)) return false;
  if (left.type !== "MemberExpression" || left.object.type !== "ThisExpression" || left.computed) return false;
  const key = String((lowerPropertyKey(frame, left.property, false) as ConstantValue).value);
  if (findAccessor(site, { object: object.prototype, key }, "set") || findPrivateMethod(frame, left.property, "set"))
    return false;
  const value = lowerExpression(frame, right);
  if (object.isShared) site.throwDiagnostic(diagnostics.createSharedObjectDiagnostic(site.text));
  defineMember(site, object, key, value);
  return true;
}

export function lowerAssignment(site: LoweringSite, node: t.AssignmentExpression): AbstractValue {
  const { frame } = site;
  if (lowerMemberDefinition(site, node)) return UNDEFINED;
  const startTime = site.emitter.time;
  const target = resolveTarget(frame, node.left, "assign");
  const operator = node.operator.slice(0, -1);
  const assignTarget = (abstractValue: AbstractValue): AbstractValue => {
    target.writeValue(abstractValue);
    return abstractValue;
  };
  const lowerRight = (): AbstractValue => lowerWithRecovery(frame, () => lowerExpression(frame, node.right));
  if (operator === "") {
    const slot = target.access && findScriptSlot(target.access);
    return slot ? lowerScriptAssignment(site, slot, node.right) : assignTarget(lowerRight());
  }
  if (!["&&", "||", "??"].includes(operator)) {
    return assignTarget(
      lowerBinary(site, operator as t.BinaryExpression["operator"], target.readValue(), lowerRight()),
    );
  }
  const [trueValues, falseValues] = emitBranchOnValue(
    site,
    target.readValue(),
    operator === "??" ? "nonNullish" : "truthy",
  );
  const [assignedBranch, unchangedValues] = operator === "&&" ? [trueValues, falseValues] : [falseValues, trueValues];
  site.joinPaths(getPaths(assignedBranch));
  const assigned = site.emitter.isReachable ? lowerWithRecovery(frame, () => assignTarget(lowerRight())) : UNDEFINED;
  return mergeIncomingValues(site, [...unchangedValues, ...createIncomingValues(site, assigned)], startTime);
}

export function lowerUpdate(site: LoweringSite, node: t.UpdateExpression): AbstractValue {
  const target = resolveTarget(site.frame, node.argument, "assign");
  const oldValue = lowerUnary(site, "+", target.readValue());
  const newValue = lowerBinary(site, node.operator === "++" ? "+" : "-", oldValue, createConstantValue(1));
  target.writeValue(newValue);
  return node.prefix ? newValue : oldValue;
}

/**
 * Declares the names in `pattern`. After an error they are bound to `ERROR_VALUE`, which suppresses cascading errors.
 */
export function declarePattern(frame: Frame, pattern: t.Node, getValue: () => AbstractValue): void {
  runWithRecovery(
    frame,
    () => bindPattern(frame, pattern, getValue, "declare"),
    () => {
      for (const name of listDeclaredIdentifiers(pattern))
        bindValue(new LoweringSite(frame, name), ERROR_VALUE, "declare");
    },
  );
}

/** Evaluates the object and key of the target before it calls `getValue`, as JavaScript does. */
export function bindPattern(frame: Frame, pattern: t.Node, getValue: () => AbstractValue, mode: BindingMode): void {
  if (pattern.type !== "AssignmentPattern") {
    resolveTarget(frame, pattern, mode).writeValue(getValue());
    return;
  }
  bindPattern(
    frame,
    pattern.left,
    () => applyDefault(new LoweringSite(frame, pattern), getValue(), pattern.right),
    mode,
  );
}

function applyDefault(site: LoweringSite, abstractValue: AbstractValue, defaultNode: t.Node): AbstractValue {
  const startTime = site.emitter.time;
  const [definedBranch, undefinedBranch] = emitBranchOnValue(
    site,
    lowerEquality(site, abstractValue, UNDEFINED, true, false),
    "truthy",
  );
  site.joinPaths(getPaths(definedBranch));
  const unchangedValues = createIncomingValues(
    site,
    site.emitter.isReachable ? narrowValue(site, abstractValue, (value) => value === undefined) : abstractValue,
  );
  site.joinPaths(getPaths(undefinedBranch));
  const defaultValue = site.emitter.isReachable
    ? lowerWithRecovery(site.frame, () => lowerExpression(site.frame, defaultNode))
    : UNDEFINED;
  return mergeIncomingValues(site, [...unchangedValues, ...createIncomingValues(site, defaultValue)], startTime);
}

function bindValue(site: LoweringSite, abstractValue: AbstractValue, mode: BindingMode): void {
  const { frame, node } = site;
  if (node.type === "ArrayPattern") {
    const iterable = resolveIterable(site, abstractValue);
    // A pattern without a rest element stops a generator after its last element.
    const count = createConstantValue(node.elements.at(-1)?.type === "RestElement" ? undefined : node.elements.length);
    const array = iterable.kind === "sequence" ? callIntrinsic(site, "takeElements", iterable, [count]) : iterable;
    node.elements.forEach((element, index) => {
      if (!element) return;
      const elementSite = site.createChildSite(element);
      const offset = createConstantValue(index);
      if (element.type === "RestElement")
        bindPattern(
          frame,
          element.argument,
          () => lowerArrayMethod(elementSite, "slice", array, [offset]) ?? UNDEFINED,
          mode,
        );
      else if (findFixedLength(site, array) === undefined && resolveList(site, array).kind === "list")
        bindPattern(frame, element, () => callIntrinsic(elementSite, "at", array, [offset]), mode);
      else bindPattern(frame, element, () => readMember(elementSite, array, offset), mode);
    });
  } else if (node.type === "ObjectPattern") {
    const boundKeys: AbstractValue[] = [];
    for (const property of node.properties) {
      const propertySite = site.createChildSite(property);
      if (property.type === "RestElement") {
        const names = boundKeys.map((key) =>
          key.kind === "constant" ? String(key.value) : site.throwDiagnostic(diagnostics.createRunTimeKeyDiagnostic()),
        );
        const entries = readEntries(site, abstractValue).filter(([name]) => !names.includes(name));
        bindPattern(frame, property.argument, () => createObjectValue(propertySite, new Map(entries)), mode);
        continue;
      }
      const key = lowerPropertyKey(frame, property.key, property.computed);
      boundKeys.push(key);
      bindPattern(frame, property.value, () => readMember(propertySite, abstractValue, key), mode);
    }
  } else {
    const binding = findSiteBinding(site);
    if (mode === "declare" && binding) declareLocal(site, binding, abstractValue);
    else assignVariable(site, abstractValue);
  }
}
