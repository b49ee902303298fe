/** Lowers `new`, `super` and private names. An instance that compiled code creates is an aggregate. */
import type * as t from "@babel/types";
import * as diagnostics from "../diagnostics.ts";
import { getPrivateKey } from "../load/classes.ts";
import type { FunctionDefinition } from "../load/index.ts";
import { type FunctionSyntax, listDeclaredIdentifiers } from "../load/scopes.ts";
import { type AbstractValue, type AggregateValue, createConstantValue, UNDEFINED } from "./abstract-values.ts";
import { findAccessor } from "./access.ts";
import { allocateAggregate, defineMember } from "./aggregates.ts";
import { createInlineFrame, getCalleeText, lowerArguments, lowerBody, lowerCall } from "./calls.ts";
import { lowerBuiltinConstruction } from "./collections.ts";
import { reportTypeMismatch } from "./convert.ts";
import { lowerExpression, lowerPropertyKey } from "./expressions.ts";
import { type Frame, LoweringSite } from "./frame.ts";
import { createClosureValue } from "./literals.ts";
import { lowerIdentifier } from "./locals.ts";
import { createMissingProperty } from "./members.ts";
import { dispatchOptions, getPaths } from "./merges.ts";

/** The object that a constructor initialises, and the class of that constructor. */
export interface Construction {
  readonly classValue: object;
  readonly object: AggregateValue;
}

export function lowerNew(site: LoweringSite, node: t.NewExpression): AbstractValue {
  const callee = lowerExpression(site.frame, node.callee);
  const args = lowerArguments(site, node.arguments);
  const createInstance = (classValue: unknown): AbstractValue => {
    if (typeof classValue !== "function")
      return reportTypeMismatch(site, callee, (actualType) =>
        diagnostics.createExpectedFunctionDiagnostic(getCalleeText(site), actualType),
      );
    if (!site.context.loader.classes.findClass(classValue)) return lowerBuiltinConstruction(site, classValue, args);
    const object = allocateAggregate(site, new Map(), classValue.prototype) as AggregateValue;
    runConstructor(site, { classValue, object }, args);
    return object;
  };
  if (callee.kind === "choice") return dispatchOptions(site, callee, (option) => option, createInstance);
  return createInstance(callee.kind === "constant" ? callee.value : undefined);
}

function runConstructor(site: LoweringSite, construction: Construction, args: readonly AbstractValue[]): void {
  const { classValue, object } = construction;
  const { module, node } =
    site.context.loader.classes.findClass(classValue) ??
    site.throwDiagnostic(
      diagnostics.createUnsupportedSyntaxDiagnostic(
        "`new` of a subclass of a built-in class",
        "Remove `extends`, or create the object at the top level.",
      ),
    );
  const syntax = module.functions.find(
    (candidate) =>
      candidate.parentNode === node.body && "kind" in candidate.node && candidate.node.kind === "constructor",
  );
  if (!syntax) {
    if (node.superClass) runConstructor(site, { classValue: Object.getPrototypeOf(classValue), object }, args);
    initialiseFields(site, construction);
    return;
  }
  const call = { definition: { module, syntax }, environment: { closure: classValue }, receiver: object, args };
  const frame: Frame = { ...createInlineFrame(site, call), construction };
  if (!node.superClass) initialiseOwnMembers(new LoweringSite(frame, syntax.node), construction);
  lowerBody(frame);
  if (frame.returns.some(({ abstractValue: value }) => value !== UNDEFINED && value !== object))
    site.throwDiagnostic(
      diagnostics.createUnsupportedSyntaxDiagnostic("a constructor that returns a value", "Use a factory function."),
    );
  site.joinPaths(getPaths(frame.returns));
}

function initialiseFields(site: LoweringSite, { classValue, object }: Construction): void {
  const { module, node } = site.context.loader.classes.findClass(classValue) ?? site.throwDiagnostic();
  for (const field of node.body.body) {
    if ((field.type !== "ClassProperty" && field.type !== "ClassPrivateProperty") || field.static) continue;
    if (field.type === "ClassProperty" && (field.declare || field.abstract)) continue;
    // An initialiser is lowered as the body of a function without parameters.
    const syntax = site.context.facts.memoiseResult([initialiseFields, field], (): FunctionSyntax => {
      const body = { ...field, type: "ArrowFunctionExpression", params: [] } as unknown as t.Function;
      return {
        node: body,
        parentNode: node.body,
        name: node.id?.name ?? "",
        captures: [],
        parameterBindings: new Map(),
      };
    });
    const definition: FunctionDefinition = { module, syntax };
    const frame = createInlineFrame(site, {
      definition,
      environment: { closure: classValue },
      receiver: object,
      args: [],
    });
    const thisBinding = module.bindingsByNode.get(field);
    if (thisBinding) frame.locals.set(thisBinding, object);
    const key = lowerPropertyKey(frame, field.key, field.type === "ClassProperty" && field.computed);
    const name = String(
      key.kind === "constant" ? key.value : site.throwDiagnostic(diagnostics.createRunTimeKeyDiagnostic()),
    );
    // An assigned member starts as an uninitialised variable, which holds `undefined` only if it is read early.
    if (field.value || object.members.get(name)?.kind !== "storage")
      defineMember(site, object, name, field.value ? lowerExpression(frame, field.value) : UNDEFINED);
  }
}

/** Initialises the fields and the parameter properties. `site` is in the constructor. */
function initialiseOwnMembers(site: LoweringSite, construction: Construction): void {
  initialiseFields(site, construction);
  const parameters = site.frame.definition.syntax.node.params.filter(({ type }) => type === "TSParameterProperty");
  for (const id of parameters.flatMap(listDeclaredIdentifiers))
    defineMember(site, construction.object, id.name, lowerIdentifier(site.createChildSite(id), id));
}

export function lowerSuperCall(site: LoweringSite, args: readonly AbstractValue[]): AbstractValue {
  const { construction } = site.frame;
  if (!construction || !isUnconditionalInConstructor(site)) {
    const fix = "Make it a statement of the constructor's body.";
    site.throwDiagnostic(diagnostics.createUnsupportedSyntaxDiagnostic("a nested `super(…)` call", fix));
  }
  runConstructor(site, { ...construction, classValue: Object.getPrototypeOf(construction.classValue) }, args);
  initialiseOwnMembers(site, construction);
  return construction.object;
}

/** Whether the expression at `site` is a statement that every call of the enclosing constructor executes. */
export function isUnconditionalInConstructor({ frame, node }: LoweringSite): boolean {
  const { body } = frame.definition.syntax.node;
  return (
    frame.construction !== undefined &&
    frame.returns.length === 0 &&
    body.type === "BlockStatement" &&
    body.body.some((statement) => statement.type === "ExpressionStatement" && statement.expression === node)
  );
}

/** Returns the object in which `super` looks up properties. */
export function getSuperPrototype(site: LoweringSite): object {
  let { environment } = site.frame;
  while ("frame" in environment) environment = environment.frame.environment;
  const homeObject = site.context.loader.classes.findHomeObject(environment.closure);
  const fix = "Call the other object's method directly, or use classes.";
  if (!homeObject) site.throwDiagnostic(diagnostics.createUnsupportedSyntaxDiagnostic("`super` outside a class", fix));
  return Object.getPrototypeOf(homeObject);
}

export function readSuperMember(site: LoweringSite, receiver: AbstractValue, key: AbstractValue): AbstractValue {
  if (key.kind !== "constant") return site.throwDiagnostic(diagnostics.createRunTimeKeyDiagnostic());
  const member = { object: getSuperPrototype(site), key: key.value as PropertyKey };
  const getter = findAccessor(site, member, "get");
  if (getter) return lowerCall(site, createConstantValue(getter), receiver, []);
  return member.key in member.object
    ? createConstantValue(Reflect.get(member.object, member.key))
    : createMissingProperty(site, String(member.key), Object.getOwnPropertyNames(member.object));
}

/** Returns the innermost class that declares `name`, and its elements with that name. */
function resolvePrivateName(frame: Frame, name: t.PrivateName): { node: t.Class; elements: t.Node[] } {
  const position = name.start ?? 0;
  return frame.definition.module.classes
    .filter(({ start, end }) => (start ?? 0) <= position && position < (end ?? 0))
    .map((node) => ({
      node,
      elements: node.body.body.filter(
        (element) => "key" in element && element.key.type === "PrivateName" && element.key.id.name === name.id.name,
      ),
    }))
    .findLast(({ elements }) => elements.length > 0) as { node: t.Class; elements: t.Node[] };
}

export const lowerPrivateName = (frame: Frame, name: t.PrivateName): AbstractValue =>
  createConstantValue(getPrivateKey(frame.definition.module.file, resolvePrivateName(frame, name).node, name.id.name));

/** Returns the private method or accessor of `kind` that `name` refers to, if any. */
export function findPrivateMethod(
  frame: Frame,
  name: t.Node,
  kind: "method" | "get" | "set",
): AbstractValue | undefined {
  const method =
    name.type === "PrivateName" &&
    resolvePrivateName(frame, name).elements.find(
      (element): element is t.ClassPrivateMethod => element.type === "ClassPrivateMethod" && element.kind === kind,
    );
  return method ? createClosureValue(frame, method) : undefined;
}
