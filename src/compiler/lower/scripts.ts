/** Lowers generators: `yield`, `yield*`, and the fields of type `script` that store them. */
import type * as t from "@babel/types";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { type Field, getInitialValue, script as scriptType } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import { createConstant, createFunc, setTerminator } from "../ir/build.ts";
import type { Region, ScriptField } from "../ir/types.ts";
import { MAX_RESUME_POINTS } from "../limits.ts";
import { getNodeLocation } from "../load/parse.ts";
import {
  type AbstractValue,
  type AggregateValue,
  createScalarValue,
  type ScriptSlot,
  UNDEFINED,
} from "./abstract-values.ts";
import { allocateAggregate } from "./aggregates.ts";
import {
  createInlineFrame,
  dispatchCallees,
  getCalleeText,
  inlineCall,
  lowerArguments,
  lowerBody,
  type SourceCall,
} from "./calls.ts";
import { lowerConditionalArms, lowerWithRecovery } from "./conditions.ts";
import type { LoweringContext } from "./context.ts";
import { rejectOpaqueValue } from "./convert.ts";
import { invalidateElements } from "./element-views.ts";
import { areProvablyEqual, type Path } from "./emitter.ts";
import { isCallNode, lowerCallee, lowerExpression, stripTypeSyntax } from "./expressions.ts";
import { type Frame, LoweringSite } from "./frame.ts";
import {
  computeSignature,
  createInputs,
  createInstance,
  emitYield,
  type Instance,
  lowerInstance,
} from "./instances.ts";
import { createSequence, iterateElements } from "./iteration.ts";
import { declareLocal, readMutableLocal } from "./locals.ts";
import { createIncomingValues, mergeIncomingValues } from "./merges.ts";
import { readStorage, type Storage, writeStorage } from "./storage.ts";

/** The consumer of a generator call. Generator objects are never first-class values. */
export interface GeneratorUse {
  /** The expression that is expected to produce the generator. */
  readonly origin: LoweringSite;
  lowerGeneratorCall(site: LoweringSite, call: SourceCall): AbstractValue;
}

/** Marks a script field whose `next().value` is read. */
const VALUE_MARK = "value";
/** Marks a generator call whose result is resumed with `next`. */
const RESUMED_MARK = "resumed";

export function lowerYield(site: LoweringSite, { delegate, argument }: t.YieldExpression): AbstractValue {
  const { frame } = site;
  if (!delegate || !argument) {
    yieldValue(site, argument ? lowerExpression(frame, argument) : UNDEFINED);
    return UNDEFINED;
  }
  const node = stripTypeSyntax(argument);
  if (!frame.visitYield && (isCallNode(node) || node.type === "ConditionalExpression"))
    return lowerGeneratorUse(frame, node, { origin: site.createChildSite(argument), lowerGeneratorCall: inlineCall });
  const iterable = lowerExpression(frame, node);
  const visitElement = (element: AbstractValue): void => yieldValue(site, element);
  if (iterable.kind === "sequence") return iterable.iterate(site, visitElement) ?? UNDEFINED;
  iterateElements(site, iterable, visitElement);
  return UNDEFINED;
}

function yieldValue(site: LoweringSite, value: AbstractValue): void {
  const { frame } = site;
  if (frame.visitYield) {
    if (site.emitter.isReachable) frame.visitYield(value);
    return;
  }
  if (value.kind === "sequence" || value.kind === "error") rejectOpaqueValue(site, value);
  const isUndefined = value.kind === "constant" && value.value === undefined;
  const isLocal = frame.instance.script?.region.field?.name === LOCAL_FIELD_NAME;
  if (!isUndefined && !storeScriptValue(site, value) && !isLocal)
    site.throwDiagnostic(diagnostics.createYieldOperandDiagnostic());
  emitYield(site);
}

/** Returns the storage of the `value` that `next` returns, if the program reads it. */
function findValueStorage({ context }: LoweringSite, { field, name, values }: Region): Storage | undefined {
  if (!context.facts.hasMark(field, VALUE_MARK)) return undefined;
  return { key: `value ${context.facts.createIdentityKey([field])}`, name: `${name}_value`, cellCount: values.length };
}

/** Stores the operand of a `yield` or `return` in a script. Returns false if the program never reads it. */
export function storeScriptValue(site: LoweringSite, value: AbstractValue): boolean {
  const { script, func } = site.frame.instance;
  const storage = script && findValueStorage(site, script.region);
  if (storage) writeStorage(site, storage, site.emitRangeAssumption(func.params[0], 0, storage.cellCount - 1), value);
  return storage !== undefined;
}

const LOCAL_FIELD_NAME = "generator";

/** Returns the result of a generator call that is neither delegated to nor assigned to a script field. */
export function createGeneratorValue(site: LoweringSite, call: SourceCall): AbstractValue {
  const { context, emitter } = site;
  if (context.facts.hasMark(site.key, RESUMED_MARK)) return startLocalScript(site, call);
  // Defaults and patterns are evaluated by the call.
  const parameterFrame = createInlineFrame(site, call);
  return createSequence(
    site,
    (_, visitElement) => {
      const startTime = emitter.time;
      const visitYield = (element: AbstractValue): void => {
        emitter.unrollDepth++;
        visitElement(element);
        emitter.unrollDepth--;
      };
      const frame = Object.assign(parameterFrame, { visitYield });
      lowerBody(frame);
      return mergeIncomingValues(site, frame.returns, startTime);
    },
    (useSite, use) => {
      if (use === "next") context.facts.addMark(site.key, RESUMED_MARK);
      if (use !== "value") useSite.throwDiagnostic(diagnostics.createIteratorUseDiagnostic());
      const message = diagnostics.createMissingYieldStarDiagnostic(getCalleeText(site));
      return useSite.throwDiagnostic({ ...message, source: site.source });
    },
  );
}

/** Starts `call` in a hidden script field, which has a cell for each slot of the enclosing script. */
function startLocalScript(site: LoweringSite, call: SourceCall): ScriptSlot {
  const { context } = site;
  const { script, func, state } = site.frame.instance;
  const cellCount = script?.region.values.length ?? 1;
  const field = context.facts.memoiseResult(
    [startLocalScript, site.createUniqueKey("generator")],
    (): Field => ({
      name: LOCAL_FIELD_NAME,
      type: scriptType,
      cells: Array.from({ length: cellCount }, () => getInitialValue(scriptType)),
    }),
  );
  const region = context.regions.getStateRegion(field);
  state.add(region);
  const index = cellCount > 1 ? site.emitRangeAssumption(func.params[0], 0, cellCount - 1) : createConstant(0);
  const slot: ScriptSlot = { kind: "slot", region, index, isLocal: true };
  emitScriptStart(site, call, slot, recordScriptAccess(site, slot, false));
  return slot;
}

/**
 * Applies `use` to each generator call that `typedNode` reaches through `?:` and the return values of plain functions.
 */
export function lowerGeneratorUse(
  frame: Frame,
  typedNode: t.Node | null | undefined,
  use: GeneratorUse,
): AbstractValue {
  const reportNonGenerator = (): never =>
    use.origin.throwDiagnostic(diagnostics.createExpectedGeneratorDiagnostic(use.origin.text));
  const node = typedNode ? stripTypeSyntax(typedNode) : reportNonGenerator();
  const site = new LoweringSite(frame, node);
  if (node.type === "ConditionalExpression") {
    const startTime = site.emitter.time;
    const arms = lowerConditionalArms(
      site,
      node,
      (arm) =>
        createIncomingValues(
          site,
          lowerWithRecovery(frame, () => lowerGeneratorUse(frame, arm, use)),
        ),
      [],
    );
    return mergeIncomingValues(site, arms.flat(), startTime);
  }
  if (!isCallNode(node)) return reportNonGenerator();
  const skippedPaths: Path[] = [];
  const { abstractValue, receiver } = lowerCallee(site, node, skippedPaths);
  if (skippedPaths.length > 0) {
    site.joinPaths(skippedPaths);
    reportNonGenerator();
  }
  const lowerScriptCall = (call: SourceCall): AbstractValue =>
    call.definition.syntax.node.generator ? use.lowerGeneratorCall(site, call) : inlineCall(site, call, use);
  return dispatchCallees(
    site,
    abstractValue,
    receiver,
    lowerArguments(site, node.arguments),
    lowerScriptCall,
    reportNonGenerator,
  );
}

function recordScriptAccess(site: LoweringSite, { region }: ScriptSlot, isResume: boolean): ScriptField {
  const { scripts, symbols } = site.context;
  let field = scripts.get(region);
  if (!field) {
    const resume = createFunc(symbols.createUniqueName(`${region.name}_resume`), 1, region.source);
    setTerminator(resume.blocks[0], { kind: "return", args: [], source: region.source });
    field = { region, resume, bodies: [] };
    scripts.set(region, field);
  }
  site.frame.instance.scriptAccesses.push({ field, isResume, source: site.source });
  return field;
}

/** Lowers `slot.next()` and `slot.return()`. */
export function lowerSlotMethodCall(
  site: LoweringSite,
  slot: ScriptSlot,
  method: AbstractValue,
  argumentCount: number,
): AbstractValue {
  const { region, index } = slot;
  const name = method.kind === "constant" && argumentCount === 0 ? method.value : undefined;
  if (name !== "next" && name !== "return") site.throwDiagnostic(diagnostics.createScriptAsValueDiagnostic());
  const { resume } = recordScriptAccess(site, slot, name === "next");
  const storage = findValueStorage(site, region);
  if (storage) writeStorage(site, storage, index, UNDEFINED);
  invalidateElements(site);
  if (name === "next") site.emitOperation({ op: "call", callee: resume }, index);
  else site.emitOperation({ op: "store", region }, index, createConstant(0));
  const done = createScalarValue(
    "boolean",
    site.emitBinary("eq", site.emitOperation({ op: "load", region }, index), createConstant(0)),
  );
  const value = storage ? readStorage(site, storage, index) : UNDEFINED;
  const members = new Map(Object.entries({ value, done }));
  const result = allocateAggregate(site, members, Object.prototype) as AggregateValue;
  const requireValue = (useSite: LoweringSite): never => {
    site.context.facts.addMark(region.field, VALUE_MARK);
    return useSite.throwDiagnostic(diagnostics.createScriptAsValueDiagnostic());
  };
  if (!storage) result.members.set("value", { kind: "storage", readValue: requireValue, writeValue: requireValue });
  return result;
}

/** Lowers `slot = generator(…)`. */
export function lowerScriptAssignment(site: LoweringSite, slot: ScriptSlot, generator: t.Node): AbstractValue {
  const field = recordScriptAccess(site, slot, false);
  lowerGeneratorUse(site.frame, generator, {
    origin: site.createChildSite(generator),
    lowerGeneratorCall: (callSite, call) => emitScriptStart(callSite, call, slot, field),
  });
  return slot;
}

function emitScriptStart(site: LoweringSite, call: SourceCall, slot: ScriptSlot, script: ScriptField): AbstractValue {
  const { context } = site;
  const { definition } = call;
  let { environment } = call;
  // A local function that captures nothing can use the environment of the function that contains it.
  while ("frame" in environment && slot.isLocal && definition.syntax.captures.length === 0)
    environment = environment.frame.environment;
  if (!("closure" in environment))
    site.throwDiagnostic(
      diagnostics.createUnsupportedSyntaxDiagnostic(
        "a script whose generator function is local or private",
        "Declare the generator function at the top level, or as a public method.",
      ),
    );
  // Defaults and patterns are evaluated by the call, not by the first `next()`.
  const { locals } = createInlineFrame(site, call);
  const operands = [...definition.syntax.parameterBindings.values()].map((binding) => {
    const local = (binding.isUsed && locals.get(binding)) || UNDEFINED;
    if (local.kind === "alias") return local.value;
    return local.kind === "mutable" ? readMutableLocal(site, local) : local;
  });
  const values = [slot.index];
  const inputs = createInputs(site, environment.closure, operands, values, (value, shape) =>
    (value.op !== "const" || typeof shape !== "string") && areProvablyEqual(value, slot.index) ? 0 : undefined,
  );
  const { closure } = environment;
  const signature = computeSignature(context, [closure, definition.syntax, script.region.field], inputs);
  let body = context.instances.get(signature);
  if (!body) {
    body = createInstance(context, { definition, closure, signature, inputs, callSite: site, script }, values.length);
    context.pendingScripts.push(body);
  }
  site.frame.instance.callees.add(body);
  site.emitOperation({ op: "call", callee: body.func }, ...values);
  return UNDEFINED;
}

export function lowerScriptBodies(context: LoweringContext): void {
  for (const body of context.pendingScripts) {
    lowerInstance(context, body, (frame, operands) => {
      [...body.definition.syntax.parameterBindings.values()].forEach((binding, index) => {
        declareLocal(new LoweringSite(frame, binding.node), binding, operands[index]);
      });
    });
  }
}

/**
 * Returns the errors of `field` that are detectable only after all script bodies are lowered. `bodies` covers every
 * field.
 */
export function checkScripts(field: ScriptField, bodies: readonly Instance[]): Diagnostic[] {
  const { region } = field;
  const name = region.field?.name ?? region.name;
  const fieldBodies = bodies.filter(({ script }) => script === field);
  const errors: Diagnostic[] = [];
  const reachableInstances = new Set(fieldBodies);
  for (const instance of reachableInstances) {
    for (const callee of instance.callees) if (!callee.script) reachableInstances.add(callee);
    for (const { field: accessedField, isResume, source } of instance.scriptAccesses) {
      if (accessedField === field) errors.push({ ...diagnostics.createScriptReentryDiagnostic(name), source });
      for (const body of bodies) if (isResume && body.script === accessedField) reachableInstances.add(body);
    }
  }
  // Every script has at least the resume point of its start.
  const resumePointCount = Math.max(fieldBodies.length, ...fieldBodies.map(({ yieldCount }) => yieldCount));
  if (resumePointCount > MAX_RESUME_POINTS) {
    const largest = fieldBodies.reduce((a, b) => (b.yieldCount > a.yieldCount ? b : a));
    const { module, syntax } = largest.definition;
    const source = getNodeLocation(module.file, syntax.node, largest.callSite?.source);
    errors.push({ ...diagnostics.createResumePointCountDiagnostic(name, resumePointCount), source });
  }
  return errors;
}
