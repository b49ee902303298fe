/** Lowers a call to an instance call, an inlined body or a build-time result. */

import type * as t from "@babel/types";
import { isBuildTime } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import { MAX_CALL_DEPTH, MAX_EXPANSIONS } from "../limits.ts";
import type { FunctionDefinition } from "../load/index.ts";
import { listValueParameters } from "../load/scopes.ts";
import {
  type AbstractValue,
  createConstantValue,
  getOptions,
  isEnumerable,
  isNullish,
  isReference,
  UNDEFINED,
} from "./abstract-values.ts";
import { declarePattern } from "./assignments.ts";
import { callAtBuildTime, lowerBuiltinCall } from "./builtins.ts";
import { narrowChoice } from "./choices.ts";
import { lowerWithRecovery } from "./conditions.ts";
import { reportTypeMismatch } from "./convert.ts";
import { stripChecks } from "./emitter.ts";
import { lowerExpression } from "./expressions.ts";
import { lowerExternalCall } from "./external.ts";
import { getFractionBits } from "./fractions.ts";
import { type Frame, LoweringSite } from "./frame.ts";
import { lowerInstanceCall } from "./instances.ts";
import { INTRINSICS_FILE } from "./intrinsics.ts";
import { readElements } from "./iteration.ts";
import { createArrayValue } from "./literals.ts";
import { declareLocal } from "./locals.ts";
import { dispatchOptions, dispatchVariants, mergeIncomingValues } from "./merges.ts";
import { createGeneratorValue, type GeneratorUse } from "./scripts.ts";
import { lowerReturn, lowerStatements } from "./statements.ts";

/** A source function with its receiver and arguments. */
export interface SourceCall {
  readonly definition: FunctionDefinition;
  readonly environment: Frame["environment"];
  readonly receiver: AbstractValue;
  readonly args: readonly AbstractValue[];
}

export function lowerArguments(site: LoweringSite, nodes: readonly (t.Node | null)[]): AbstractValue[] {
  const { frame } = site;
  return nodes.flatMap((node) => {
    if (node?.type === "SpreadElement")
      return readElements(site.createChildSite(node), lowerExpression(frame, node.argument));
    return node ? lowerWithRecovery(frame, () => lowerExpression(frame, node)) : UNDEFINED;
  });
}

/** Whether `operand` can be passed to or returned from a function only by inlining it. */
export const requiresInlining = (operand: AbstractValue): boolean =>
  isReference(operand) ||
  ["selection", "sequence", "formula"].includes(operand.kind) ||
  (operand.kind === "slot" && operand.isLocal === true) ||
  (operand.kind === "quotient" && getFractionBits(operand) === undefined);

/** Inlines `call`. A generator's body is inlined where its result is iterated. */
export const lowerInlineCall = (site: LoweringSite, call: SourceCall): AbstractValue =>
  call.definition.syntax.node.generator ? createGeneratorValue(site, call) : inlineCall(site, call);

export const getCalleeText = (site: LoweringSite): string =>
  "callee" in site.node ? site.createChildSite(site.node.callee).text : site.text;

export function lowerCall(
  site: LoweringSite,
  callee: AbstractValue,
  receiver: AbstractValue,
  args: readonly AbstractValue[],
): AbstractValue {
  return dispatchCallees(site, callee, receiver, args, (call) => {
    const { definition, environment } = call;
    if (!("closure" in environment) || definition.syntax.node.generator) return lowerInlineCall(site, call);
    return lowerInstanceCall(site, call, environment.closure) ?? inlineCall(site, call);
  });
}

/**
 * Runs `action` for each source function that `callee` can be. `lowerOtherCallee`, if present, handles the other
 * functions.
 */
export function dispatchCallees(
  site: LoweringSite,
  callee: AbstractValue,
  receiver: AbstractValue,
  args: readonly AbstractValue[],
  action: (call: SourceCall) => AbstractValue,
  lowerOtherCallee?: () => AbstractValue,
): AbstractValue {
  const lowerSourceCall = (
    definition: FunctionDefinition,
    environment: Frame["environment"],
    thisValue: AbstractValue,
  ): AbstractValue => {
    const { node, parameterBindings } = definition.syntax;
    if (node.async)
      site.throwDiagnostic(
        diagnostics.createUnsupportedSyntaxDiagnostic(
          "an `async` function",
          "Use a generator: `yield` suspends for one frame.",
        ),
      );
    return action({
      definition,
      environment,
      receiver: parameterBindings.get("this")?.isUsed ? thisValue : UNDEFINED,
      args,
    });
  };
  const lowerValueCall = (value: unknown, thisValue: AbstractValue): AbstractValue => {
    const closure = value as (...args: unknown[]) => unknown;
    const definition = site.context.loader.findDefinition(closure);
    if (value === Function.prototype.call)
      return dispatchCallees(site, thisValue, args[0] ?? UNDEFINED, args.slice(1), action, lowerOtherCallee);
    if (definition && !isBuildTime(closure)) return lowerSourceCall(definition, { closure }, thisValue);
    if (lowerOtherCallee) return lowerOtherCallee();
    const externalResult = lowerExternalCall(site, closure, args);
    if (externalResult) return externalResult;
    return isBuildTime(closure)
      ? callAtBuildTime(site, closure, thisValue, args)
      : lowerBuiltinCall(site, closure, thisValue, args);
  };
  const isFunction = (option: unknown): boolean => typeof option === "function";
  if (callee.kind === "selection")
    return dispatchVariants(site, callee, (variant) =>
      variant.kind === "constant" && isNullish(variant.value)
        ? site.emitFault("index", `${getCalleeText(site)} is a function`)
        : dispatchCallees(site, variant, receiver, args, action, lowerOtherCallee),
    );
  if (callee.kind === "closure") return lowerSourceCall(callee.definition, { frame: callee.frame }, receiver);
  if (!isEnumerable(callee) || !getOptions(callee).some(isFunction)) {
    reportTypeMismatch(site, callee, (actualType) =>
      diagnostics.createExpectedFunctionDiagnostic(getCalleeText(site), actualType),
    );
  }
  if (callee.kind === "constant") return lowerValueCall(callee.value, receiver);
  const functions = narrowChoice(site, callee, isFunction, () => `${getCalleeText(site)} is a function`);
  const sharesIndex = receiver.kind === "choice" && stripChecks(receiver.index) === stripChecks(functions.index);
  return dispatchOptions(
    site,
    functions,
    (option) => option,
    (value, [position, ...otherPositions]) =>
      lowerValueCall(
        value,
        sharesIndex && otherPositions.length === 0
          ? createConstantValue(receiver.options[position], receiver.name)
          : receiver,
      ),
  );
}

/** Rejects a call that is recursive or exceeds `MAX_CALL_DEPTH`. */
export function checkCallDepth(site: LoweringSite, { syntax }: FunctionDefinition, signature: string): void {
  const frames: Frame[] = [];
  for (let frame: Frame | undefined = site.frame; frame; frame = frame.callSite?.frame) frames.push(frame);
  const exceedsDepthLimit = frames.length >= MAX_CALL_DEPTH;
  const isRecursive = frames.some((frame) =>
    exceedsDepthLimit ? frame.definition.syntax === syntax : frame.signature === signature,
  );
  if (isRecursive) site.throwDiagnostic(diagnostics.createRecursionDiagnostic(getCalleeText(site)));
  if (exceedsDepthLimit) site.throwDiagnostic(diagnostics.createCallDepthDiagnostic());
}

/** Returns a frame for inlining `call` into the caller's instance, with its parameters bound. */
export function createInlineFrame(site: LoweringSite, call: SourceCall, generatorUse?: GeneratorUse): Frame {
  const { context, instance, emitter, inlinePath } = site.frame;
  const { definition, environment } = call;
  const getIdentity = (operand: AbstractValue): unknown => {
    if (operand.kind === "closure") return operand.definition.syntax;
    return operand.kind === "constant" && typeof operand.value !== "number" ? operand.value : operand.kind;
  };
  const callee = "closure" in environment ? environment.closure : definition.syntax;
  const signature = `inline ${context.facts.createIdentityKey([callee, ...[call.receiver, ...call.args].map(getIdentity)])}`;
  const isIntrinsic = definition.module.file === INTRINSICS_FILE;
  if (!isIntrinsic) checkCallDepth(site, definition, signature);
  if (++instance.inlineCount > MAX_EXPANSIONS) {
    site.throwDiagnostic(
      instance.inlineCount === MAX_EXPANSIONS + 1 ? diagnostics.createInlineLimitDiagnostic() : undefined,
    );
  }
  const frame: Frame = {
    context,
    instance,
    emitter,
    definition,
    environment: environment,
    callSite: site,
    signature,
    generatorUse,
    inlinePath: `${inlinePath}/${site.node.start}:${context.facts.createIdentityKey([callee])}`,
    locals: new Map(),
    jumpTargets: [],
    returns: [],
    visitYield: definition.syntax.node.generator ? site.frame.visitYield : undefined,
    isIntrinsic,
  };
  bindParameters(frame, call.receiver, call.args);
  return frame;
}

export function inlineCall(site: LoweringSite, call: SourceCall, generatorUse?: GeneratorUse): AbstractValue {
  const startTime = site.emitter.time;
  const frame = createInlineFrame(site, call, generatorUse);
  lowerBody(frame);
  return mergeIncomingValues(site, frame.returns, startTime);
}

export function bindParameters(frame: Frame, receiver: AbstractValue, args: readonly AbstractValue[]): void {
  const { node, parameterBindings } = frame.definition.syntax;
  const site = new LoweringSite(frame, node);
  const thisBinding = parameterBindings.get("this");
  if (thisBinding) declareLocal(site, thisBinding, receiver);
  listValueParameters(node).forEach((parameter, index) => {
    const pattern = parameter.type === "TSParameterProperty" ? parameter.parameter : parameter;
    if (pattern.type !== "RestElement") declarePattern(frame, pattern, () => args[index] ?? UNDEFINED);
    else
      declarePattern(frame, pattern.argument, () => createArrayValue(site.createChildSite(pattern), args.slice(index)));
  });
}

/** Lowers the function body, and records each return path in `frame.returns`. */
export function lowerBody(frame: Frame): void {
  const { body } = frame.definition.syntax.node;
  if (body.type === "BlockStatement") lowerStatements(frame, body.body);
  if (frame.emitter.isReachable)
    lowerReturn(new LoweringSite(frame, body), body.type === "BlockStatement" ? undefined : body);
}
