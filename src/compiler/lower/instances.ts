/** An instance is a source function compiled for one combination of build-time arguments. */
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { createEscapeDiagnostic } from "../diagnostics.ts";
import { createFunc } from "../ir/build.ts";
import type { Func, Region, ScriptField, Value } from "../ir/types.ts";
import type { FunctionDefinition } from "../load/index.ts";
import { getNodeLocation } from "../load/parse.ts";
import { listValueParameters } from "../load/scopes.ts";
import { type AbstractValue, type ConstantValue, isReference, UNDEFINED } from "./abstract-values.ts";
import { bindParameters, checkCallDepth, lowerBody, requiresInlining, type SourceCall } from "./calls.ts";
import type { LoweringContext } from "./context.ts";
import { isNumeric } from "./convert.ts";
import { invalidateElements } from "./element-views.ts";
import { Emitter } from "./emitter.ts";
import { decodeValue, type Encoding, encodeValue } from "./encoding.ts";
import { type Frame, LoweringSite, runWithRecovery } from "./frame.ts";
import { summariseIncomingValues } from "./merges.ts";
import { storeScriptValue } from "./scripts.ts";
import { inferShape, type Shape } from "./shapes.ts";

/** A build-time value, or the shape of a run-time value that is passed in the parameter at `position`. */
export type InstanceInput = ConstantValue | ({ readonly kind: "parameter"; readonly position: number } & Encoding);

/** The results of one lowering iteration over an instance. */
interface IterationResult {
  diagnostics: Diagnostic[];
  /** The instances that it calls, and the script bodies that it starts. */
  callees: Set<Instance>;
  state: Set<Region>;
  /** The script fields that it starts, stops or resumes, with the source location of each access. */
  scriptAccesses: { field: ScriptField; isResume: boolean; source: SourceLocation }[];
  /** The arguments of its calls of `invalidateElements`. */
  movedLists: Set<string | undefined>;
  keyCounts: Map<string, number>;
  inlineCount: number;
  yieldCount: number;
  /** Whether the shape of a variable was widened during the iteration. */
  isStale: boolean;
}

export interface Instance extends IterationResult {
  readonly func: Func;
  readonly definition: FunctionDefinition;
  readonly closure: object;
  readonly signature: string;
  readonly inputs: readonly InstanceInput[];
  /** The first call site. */
  readonly callSite?: LoweringSite;
  /** For a script body, the field that it runs in. */
  readonly script?: ScriptField;
  /** The inferred shapes of its variables. They persist across iterations, and are only widened. */
  readonly shapes: Map<string, Shape>;
  /** Whether its result cannot be encoded as one word, so that its callers inline it instead. */
  isInlineOnly?: boolean;
  /** Absent if it never returns. */
  result?: ReturnType<typeof summariseIncomingValues>;
}

const createIterationResult = (): IterationResult => ({
  diagnostics: [],
  callees: new Set(),
  state: new Set(),
  scriptAccesses: [],
  movedLists: new Set(),
  keyCounts: new Map(),
  inlineCount: 0,
  yieldCount: 0,
  isStale: false,
});

/**
 * Classifies `operands` as constants or parameters. Appends each run-time value to `values`, unless
 * `findSharedPosition` returns an existing position.
 */
export function createInputs(
  site: LoweringSite,
  closure: object,
  operands: readonly AbstractValue[],
  values: Value[],
  findSharedPosition: (value: Value, shape: Shape) => number | undefined = () => undefined,
): InstanceInput[] {
  return operands.map((operand, index): InstanceInput => {
    if (operand.kind === "constant" && !isNumeric(operand.value) && !site.context.regions.findPool(operand.value))
      return operand;
    if (isReference(operand) || operand.kind === "selection") site.throwDiagnostic(createEscapeDiagnostic());
    const shape = inferShape(site, operand);
    const key = `${site.context.facts.createIdentityKey([closure])} parameter ${index} ${getShapeKey(site.context, shape)}`;
    const [value] = encodeValue(site, operand, { shape, key });
    return { kind: "parameter", shape, key, position: findSharedPosition(value, shape) ?? values.push(value) - 1 };
  });
}

function getShapeKey({ facts }: LoweringContext, shape: Shape): string {
  if (typeof shape === "string") return shape;
  if (shape.kind === "options") return facts.createIdentityKey(shape.options);
  return `${shape.kind === "number" && shape.fractionBits}/${facts.createIdentityKey(shape.sentinels)}`;
}

export function computeSignature(
  context: LoweringContext,
  identity: readonly unknown[],
  inputs: readonly InstanceInput[],
): string {
  const parts = inputs.map((input) => {
    if (input.kind === "constant")
      return `=${context.facts.createIdentityKey([input.value, input.deferredDiagnostic?.cause])}`;
    return `${input.position}:${getShapeKey(context, input.shape)}`;
  });
  return [context.facts.createIdentityKey(identity), ...parts].join(" ");
}

export function createInstance(
  context: LoweringContext,
  properties: Pick<Instance, "definition" | "closure" | "signature" | "inputs" | "callSite" | "script">,
  parameterCount: number,
  name = context.symbols.createUniqueName(properties.definition.syntax.name),
): Instance {
  const { module, syntax } = properties.definition;
  const func = createFunc(name, parameterCount, getNodeLocation(module.file, syntax.node, properties.callSite?.source));
  func.origin = properties.closure;
  const instance: Instance = { ...properties, ...createIterationResult(), func, shapes: new Map() };
  context.instances.set(properties.signature, instance);
  return instance;
}

/** Returns the instance for `inputs`, whose first element is `this`. Lowers it on the first request. */
export function getInstance(
  context: LoweringContext,
  closure: object,
  definition: FunctionDefinition,
  inputs: readonly InstanceInput[],
  callSite?: LoweringSite,
): Instance {
  const signature = computeSignature(context, [closure], inputs);
  if (callSite) checkCallDepth(callSite, definition, signature);
  const cachedInstance = context.instances.get(signature);
  if (cachedInstance) return cachedInstance;
  const parameterCount = inputs.filter(({ kind }) => kind === "parameter").length;
  const hasNoArguments =
    inputs.every((input) => input.kind === "constant" && input.value === undefined) && inputs.length === 1;
  const name = hasNoArguments ? context.entryNames.get(closure) : undefined;
  const instance = createInstance(context, { definition, closure, signature, inputs, callSite }, parameterCount, name);
  lowerInstance(context, instance, (frame, [receiver, ...args]) => bindParameters(frame, receiver, args));
  return instance;
}

/** Returns undefined if the call must be inlined. */
export function lowerInstanceCall(
  site: LoweringSite,
  { definition, receiver, args }: SourceCall,
  closure: object,
): AbstractValue | undefined {
  // Unused arguments must not create additional instances.
  const parameters = listValueParameters(definition.syntax.node);
  const hasRestParameter = parameters.at(-1)?.type === "RestElement";
  const usedArguments = (hasRestParameter ? args : parameters.map((_, index) => args[index] ?? UNDEFINED)).map(
    (operand, index) =>
      definition.module.bindingsByNode.get(parameters[index])?.isUsed === false ? UNDEFINED : operand,
  );
  if ([receiver, ...usedArguments].some(requiresInlining)) return undefined;
  const values: Value[] = [];
  const instance = getInstance(
    site.context,
    closure,
    definition,
    createInputs(site, closure, [receiver, ...usedArguments], values),
    site,
  );
  if (instance.isInlineOnly) return undefined;
  site.frame.instance.callees.add(instance);
  const value = site.emitOperation({ op: "call", callee: instance.func }, ...values);
  for (const listKey of instance.movedLists) invalidateElements(site, listKey);
  const { result } = instance;
  if (result)
    return "abstractValue" in result
      ? result.abstractValue
      : decodeValue(site, [value], { shape: result.shape, key: instance.signature });
  site.emitter.terminateBlock({ kind: "stop", args: [], source: site.source });
  return UNDEFINED;
}

/**
 * Lowers the body until the shapes of its variables reach a fixed point. `bindInputs` binds the inputs to parameters.
 */
export function lowerInstance(
  context: LoweringContext,
  instance: Instance,
  bindInputs: (frame: Frame, operands: AbstractValue[]) => void,
): void {
  const { func, definition, closure, signature, callSite, script } = instance;
  do {
    Object.assign(instance, createIterationResult());
    const frame: Frame = {
      context,
      instance,
      emitter: new Emitter(func),
      definition,
      environment: { closure },
      callSite,
      signature,
      inlinePath: "",
      locals: new Map(),
      jumpTargets: [],
      returns: [],
    };
    const site = new LoweringSite(frame, definition.syntax.node);
    if (script) emitYield(site);
    const operands = instance.inputs.map((input) =>
      input.kind === "constant" ? input : decodeValue(site, [func.params[input.position]], input),
    );
    runWithRecovery(
      frame,
      () => bindInputs(frame, operands),
      () => undefined,
    );
    lowerBody(frame);
    emitReturns(frame);
  } while (instance.isStale);
}

export function emitYield(site: LoweringSite): void {
  site.emitOperation({ op: "yield" });
  invalidateElements(site);
  if (site.emitter.isReachable) site.frame.instance.yieldCount++;
}

function emitReturns({ instance, returns, emitter }: Frame): void {
  instance.isInlineOnly = returns.some(({ abstractValue }) => requiresInlining(abstractValue));
  const result =
    instance.script || instance.isInlineOnly ? { abstractValue: UNDEFINED } : summariseIncomingValues(returns);
  instance.result = returns.length > 0 || instance.diagnostics.length > 0 ? result : undefined;
  instance.func.returnsValue = "shape" in result;
  for (const { site, path, abstractValue: operand } of returns) {
    site.joinPaths([path]);
    const args = runWithRecovery(
      site.frame,
      () => {
        if (operand !== UNDEFINED) storeScriptValue(site, operand);
        return "shape" in result ? encodeValue(site, operand, { shape: result.shape, key: instance.signature }) : [];
      },
      () => [],
    );
    emitter.terminateBlock({ kind: "return", args, source: site.source });
  }
}
