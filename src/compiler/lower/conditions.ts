/** Lowers short-circuit operators and `?:` to branches. */
import type * as t from "@babel/types";
import { type AbstractValue, createConstantValue, ERROR_VALUE, HOLE, isInteger, isNullish } from "./abstract-values.ts";
import { selectOption } from "./choices.ts";
import { convertToCondition, emitNonNullishTest } from "./convert.ts";
import type { Path } from "./emitter.ts";
import { lowerChain, lowerExpression, stripTypeSyntax } from "./expressions.ts";
import { type Frame, LoweringSite, runWithRecovery } from "./frame.ts";
import { createIncomingValues, getPaths, type IncomingValue, mergeIncomingValues } from "./merges.ts";
import { removeSentinels } from "./optionals.ts";

/** The outgoing paths of an expression with their values: first where a test is true, then where it is false. */
type BranchValues = [IncomingValue[], IncomingValue[]];

/** Returns the paths on which `node` is truthy, and those on which it is falsy. */
export function lowerCondition(frame: Frame, node: t.Node): [Path[], Path[]] {
  const [whenTrue, whenFalse] = lowerBranchValues(frame, node);
  return [getPaths(whenTrue), getPaths(whenFalse)];
}

/**
 * Runs `action`. On an error, records the diagnostic and returns `ERROR_VALUE`, so that later branches are still
 * lowered.
 */
export const lowerWithRecovery = (frame: Frame, action: () => AbstractValue): AbstractValue =>
  runWithRecovery(frame, action, () => ERROR_VALUE);

function lowerBranchValues(frame: Frame, typedNode: t.Node): BranchValues {
  if (!frame.emitter.isReachable) return [[], []];
  const node = stripTypeSyntax(typedNode);
  const site = new LoweringSite(frame, node);
  if (node.type === "UnaryExpression" && node.operator === "!") {
    const [whenTrue, whenFalse] = lowerCondition(frame, node.argument);
    return [
      createIncomingValues(site, createConstantValue(true), whenFalse),
      createIncomingValues(site, createConstantValue(false), whenTrue),
    ];
  }
  if (node.type === "LogicalExpression") {
    const shortCircuitValues = lowerShortCircuit(site, node);
    const [whenTrue, whenFalse] = lowerBranchValues(frame, node.right);
    if (node.operator === "&&") return [whenTrue, [...shortCircuitValues, ...whenFalse]];
    const shortCircuitBranches =
      node.operator === "||"
        ? [[shortCircuitValues, []]]
        : shortCircuitValues.map(({ path, abstractValue }) => emitBranchFromPath(site, path, abstractValue));
    return [
      [...shortCircuitBranches.flatMap(([passed]) => passed), ...whenTrue],
      [...shortCircuitBranches.flatMap(([, falsyValues]) => falsyValues), ...whenFalse],
    ];
  }
  if (node.type === "ConditionalExpression") {
    const [first, second] = lowerConditionalArms(site, node, (arm) => lowerBranchValues(frame, arm), [[], []]);
    return [
      [...first[0], ...second[0]],
      [...first[1], ...second[1]],
    ];
  }
  return emitBranchOnValue(
    site,
    lowerWithRecovery(frame, () => lowerExpression(frame, node)),
    "truthy",
  );
}

function emitBranchFromPath(site: LoweringSite, path: Path, abstractValue: AbstractValue): BranchValues {
  site.joinPaths([path]);
  return emitBranchOnValue(site, abstractValue, "truthy");
}

/** Emits a branch on `abstractValue`, and returns its narrowed value on each edge. */
export function emitBranchOnValue(
  site: LoweringSite,
  abstractValue: AbstractValue,
  testKind: "truthy" | "nonNullish",
): BranchValues {
  const value = runWithRecovery(
    site.frame,
    () => (testKind === "truthy" ? convertToCondition(site, abstractValue) : emitNonNullishTest(site, abstractValue)),
    () => site.emitOperation({ op: "param" }),
  );
  const [whenTrue, whenFalse] = site.emitter.emitBranch(value, site.source);
  const isBooleanTest = abstractValue.kind === "scalar" && abstractValue.type === "boolean" && testKind === "truthy";
  site.joinPaths(whenTrue);
  const narrowedValue = whenTrue.length > 0 ? narrowValue(site, abstractValue, isNullish) : abstractValue;
  return [
    createIncomingValues(site, isBooleanTest ? createConstantValue(true) : narrowedValue),
    createIncomingValues(site, isBooleanTest ? createConstantValue(false) : abstractValue, whenFalse),
  ];
}

/** Returns `operand` on a path where a test has excluded the nullish values that satisfy `isExcluded`. */
export function narrowValue(
  site: LoweringSite,
  operand: AbstractValue,
  isExcluded: (value: unknown) => boolean,
): AbstractValue {
  if (operand.kind === "choice") return selectOption(site, operand.options, operand.index, operand.name);
  if (operand.kind === "optional") return removeSentinels(site, operand, isExcluded);
  if (operand.kind !== "selection") return operand;
  const remaining = operand.alternatives.filter((value) => value.kind !== "constant" || !isExcluded(value.value));
  if (remaining.length <= 1) return remaining[0] ?? operand;
  return {
    ...operand,
    alternatives: operand.alternatives.map((value) => (remaining.includes(value) ? value : remaining[0])),
  };
}

/** Lowers the left operand, and returns the incoming values that skip the right operand. The other paths stay open. */
function lowerShortCircuit(site: LoweringSite, node: t.LogicalExpression): IncomingValue[] {
  const { frame } = site;
  const skippedPaths: Path[] = [];
  const left = node.operator === "??" && lowerWithRecovery(frame, () => lowerChain(frame, node.left, skippedPaths));
  const isOptionalInteger = (option: unknown): boolean => option === HOLE || isNullish(option) || isInteger(option);
  const { right } = node;
  if (left && left.kind === "choice" && right.type === "NumericLiteral" && left.options.every(isOptionalInteger)) {
    const options = left.options.map((option) => option ?? right.value);
    const tableValues = createIncomingValues(site, selectOption(site, options, left.index, left.name));
    site.joinPaths(skippedPaths);
    return tableValues;
  }
  const [whenTrue, whenFalse] = left
    ? emitBranchOnValue(site, left, "nonNullish")
    : lowerBranchValues(frame, node.left);
  site.joinPaths([...skippedPaths, ...getPaths(node.operator === "&&" ? whenTrue : whenFalse)]);
  return node.operator === "&&" ? whenFalse : whenTrue;
}

/** `unreachableResult` is the result for an arm that a build-time condition eliminates. */
export function lowerConditionalArms<T>(
  site: LoweringSite,
  node: t.ConditionalExpression,
  lowerArm: (arm: t.Node) => T,
  unreachableResult: T,
): T[] {
  return lowerCondition(site.frame, node.test).map((paths, index) => {
    site.joinPaths(paths);
    return paths.length > 0 ? lowerArm(index === 0 ? node.consequent : node.alternate) : unreachableResult;
  });
}

/** Lowers `typedNode`, and returns each outgoing path with the value of the expression on it. */
export function lowerToIncomingValues(frame: Frame, typedNode: t.Node): IncomingValue[] {
  if (!frame.emitter.isReachable) return [];
  const node = stripTypeSyntax(typedNode);
  const site = new LoweringSite(frame, node);
  if (node.type === "LogicalExpression")
    return [...lowerShortCircuit(site, node), ...lowerToIncomingValues(frame, node.right)];
  if (node.type === "ConditionalExpression")
    return lowerConditionalArms(site, node, (arm) => lowerToIncomingValues(frame, arm), []).flat();
  const negated = node.type === "UnaryExpression" && node.operator === "!" ? stripTypeSyntax(node.argument) : undefined;
  if (negated?.type === "LogicalExpression") return lowerBranchValues(frame, node).flat();
  return createIncomingValues(
    site,
    lowerWithRecovery(frame, () => lowerExpression(frame, node)),
  );
}

export function lowerBranchingExpression(site: LoweringSite): AbstractValue {
  const startTime = site.emitter.time;
  return mergeIncomingValues(site, lowerToIncomingValues(site.frame, site.node), startTime);
}

/** Lowers an expression whose value is not used. */
export function lowerForEffect(frame: Frame, node: t.Node): void {
  const site = new LoweringSite(frame, node);
  frame.context.discardedNodes.add(node);
  const incomingValues = lowerToIncomingValues(frame, node);
  site.joinPaths(getPaths(incomingValues));
  for (const { abstractValue } of incomingValues)
    if (abstractValue.kind === "sequence") abstractValue.rejectUse(site, "value");
}
