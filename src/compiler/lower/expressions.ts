/** Lowers expressions by partial evaluation: build-time values are computed, and run-time operations become IR. */
import type * as t from "@babel/types";
import * as diagnostics from "../diagnostics.ts";
import { type AbstractValue, createConstantValue, UNDEFINED } from "./abstract-values.ts";
import { isStreamingAccess } from "./array-methods.ts";
import { lowerAssignment, lowerUpdate } from "./assignments.ts";
import { lowerSpreadExtremum } from "./builtins.ts";
import { lowerArguments, lowerCall } from "./calls.ts";
import { findPrivateMethod, lowerNew, lowerPrivateName, lowerSuperCall, readSuperMember } from "./classes.ts";
import { emitBranchOnValue, lowerBranchingExpression, lowerForEffect } from "./conditions.ts";
import type { Path } from "./emitter.ts";
import { type Frame, LoweringSite } from "./frame.ts";
import { createClosureValue, lowerArrayLiteral, lowerObjectLiteral } from "./literals.ts";
import { lowerIdentifier } from "./locals.ts";
import { readMember } from "./members.ts";
import { createIncomingValues, getPaths, mergeIncomingValues } from "./merges.ts";
import { lowerBinary, lowerUnary } from "./operators.ts";
import { lowerSlotMethodCall, lowerYield } from "./scripts.ts";

type MemberNode = t.MemberExpression | t.OptionalMemberExpression;
export type CallNode = t.CallExpression | t.OptionalCallExpression;

export const isMemberNode = (node: t.Node): node is MemberNode =>
  node.type === "MemberExpression" || node.type === "OptionalMemberExpression";
export const isCallNode = (node: t.Node): node is CallNode =>
  node.type === "CallExpression" || node.type === "OptionalCallExpression";

/** Returns `node` without enclosing `as`, `satisfies`, `!` and type arguments. */
export function stripTypeSyntax(node: t.Node): t.Node {
  const inner = node.type.startsWith("TS") && "expression" in node ? node.expression : undefined;
  return inner && typeof inner === "object" ? stripTypeSyntax(inner) : node;
}

export function lowerExpression(frame: Frame, typedNode: t.Node): AbstractValue {
  const node = stripTypeSyntax(typedNode);
  const site = new LoweringSite(frame, node);
  if (isMemberNode(node) || isCallNode(node)) {
    const skippedPaths: Path[] = [];
    const startTime = frame.emitter.time;
    const abstractValue = lowerChain(frame, node, skippedPaths);
    return skippedPaths.length === 0
      ? abstractValue
      : mergeIncomingValues(
          site,
          [...createIncomingValues(site, abstractValue), ...createIncomingValues(site, UNDEFINED, skippedPaths)],
          startTime,
        );
  }
  switch (node.type) {
    case "NumericLiteral":
    case "BooleanLiteral":
    case "StringLiteral":
      return createConstantValue(node.value);
    case "NullLiteral":
      return createConstantValue(null);
    case "TemplateLiteral":
      return node.expressions.reduce(
        (text: AbstractValue, part, i) =>
          lowerBinary(
            site,
            "+",
            lowerBinary(site, "+", text, lowerExpression(frame, part)),
            createConstantValue(node.quasis[i + 1].value.cooked),
          ),
        createConstantValue(node.quasis[0].value.cooked),
      );
    case "Identifier":
    case "ThisExpression":
    case "Super":
      return lowerIdentifier(site, node);
    case "PrivateName":
      return lowerPrivateName(frame, node);
    case "ArrayExpression":
      return lowerArrayLiteral(site, node);
    case "ObjectExpression":
      return lowerObjectLiteral(site, node);
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return createClosureValue(frame, node);
    case "UnaryExpression":
      return lowerUnary(site, node.operator, lowerExpression(frame, node.argument));
    case "BinaryExpression":
      return lowerBinary(site, node.operator, lowerExpression(frame, node.left), lowerExpression(frame, node.right));
    case "LogicalExpression":
    case "ConditionalExpression":
      return lowerBranchingExpression(site);
    case "AssignmentExpression":
      return lowerAssignment(site, node);
    case "UpdateExpression":
      return lowerUpdate(site, node);
    case "SequenceExpression":
      for (const part of node.expressions.slice(0, -1)) lowerForEffect(frame, part);
      return lowerExpression(frame, node.expressions[node.expressions.length - 1]);
    case "YieldExpression":
      return lowerYield(site, node);
    case "NewExpression":
      return lowerNew(site, node);
    default:
      return site.throwDiagnostic(
        diagnostics.createUnsupportedSyntaxDiagnostic(
          `\`${site.text}\``,
          node.type === "BigIntLiteral"
            ? "Use a number."
            : "Remove it, or evaluate it at the top level if it needs no run-time value.",
        ),
      );
  }
}

export function lowerPropertyKey(frame: Frame, key: t.Node, computed: boolean): AbstractValue {
  return !computed && key.type === "Identifier" ? createConstantValue(key.name) : lowerExpression(frame, key);
}

/** Lowers a chain of member accesses and calls. Appends the paths on which `?.` short-circuits to `skippedPaths`. */
export function lowerChain(frame: Frame, typedNode: t.Node, skippedPaths: Path[]): AbstractValue {
  const node = stripTypeSyntax(typedNode);
  if (isMemberNode(node)) return lowerMemberExpression(new LoweringSite(frame, node), node, skippedPaths).abstractValue;
  if (!isCallNode(node)) return lowerExpression(frame, node);
  const site = new LoweringSite(frame, node);
  if (node.callee.type === "Super") return lowerSuperCall(site, lowerArguments(site, node.arguments));
  const { abstractValue, receiver } = lowerCallee(site, node, skippedPaths);
  if (!frame.emitter.isReachable) return UNDEFINED;
  if (receiver.kind === "slot") return lowerSlotMethodCall(site, receiver, abstractValue, node.arguments.length);
  return (
    lowerSpreadExtremum(site, abstractValue, node.arguments) ??
    lowerCall(site, abstractValue, receiver, lowerArguments(site, node.arguments))
  );
}

/** Returns the callee and its `this` value. For a method of a script slot, `abstractValue` is the method name. */
export function lowerCallee(
  site: LoweringSite,
  node: CallNode,
  skippedPaths: Path[],
): { abstractValue: AbstractValue; receiver: AbstractValue } {
  const callee = stripTypeSyntax(node.callee);
  const { abstractValue, receiver } = isMemberNode(callee)
    ? lowerMemberExpression(site.createChildSite(callee), callee, skippedPaths, true)
    : { abstractValue: lowerChain(site.frame, callee, skippedPaths), receiver: UNDEFINED };
  return {
    abstractValue:
      "optional" in node && node.optional ? lowerOptionalAccess(site, abstractValue, skippedPaths) : abstractValue,
    receiver,
  };
}

function lowerMemberExpression(
  site: LoweringSite,
  node: MemberNode,
  skippedPaths: Path[],
  isCallee = false,
): { abstractValue: AbstractValue; receiver: AbstractValue } {
  if (isStreamingAccess(node)) site.context.streamedNodes.add(stripTypeSyntax(node.object));
  const object = lowerChain(site.frame, node.object, skippedPaths);
  const receiver = "optional" in node && node.optional ? lowerOptionalAccess(site, object, skippedPaths) : object;
  if (!site.emitter.isReachable) return { abstractValue: UNDEFINED, receiver };
  const key = lowerPropertyKey(site.frame, node.property, node.computed);
  if (isCallee && receiver.kind === "slot") return { abstractValue: key, receiver };
  if (node.object.type === "Super") return { abstractValue: readSuperMember(site, receiver, key), receiver };
  const getter = findPrivateMethod(site.frame, node.property, "get");
  const abstractValue = getter
    ? lowerCall(site, getter, receiver, [])
    : (findPrivateMethod(site.frame, node.property, "method") ?? readMember(site, receiver, key));
  return { abstractValue, receiver };
}

function lowerOptionalAccess(site: LoweringSite, abstractValue: AbstractValue, skippedPaths: Path[]): AbstractValue {
  const [nonNullishValues, nullishValues] = emitBranchOnValue(site, abstractValue, "nonNullish");
  skippedPaths.push(...getPaths(nullishValues));
  return mergeIncomingValues(site, nonNullishValues, site.emitter.time);
}
