/** Lowers variable reads, declarations and assignments. */

import type * as t from "@babel/types";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import * as diagnostics from "../diagnostics.ts";
import type { Variable } from "../ir/types.ts";
import type { VariableAccessor } from "../load/classes.ts";
import { type Binding, isAssignableBinding, listNamesInScope } from "../load/scopes.ts";
import { type AbstractValue, createConstantValue, ERROR_VALUE, isReference, UNDEFINED } from "./abstract-values.ts";
import { selectOption } from "./choices.ts";
import { countWords, decodeValue, type Encoding, encodeValue } from "./encoding.ts";
import type { Frame, LoweringSite, MutableLocal } from "./frame.ts";
import { findVariable, readVariable, writeVariable } from "./inferred-state.ts";
import { getIntrinsic } from "./intrinsics.ts";
import { checkOwnership, createObjectView, findObjectOwner, replaceOwnedObject } from "./owned-objects.ts";
import { inferShape, isShapeKind, type Shape, widenShape } from "./shapes.ts";
import { checkOptionCount } from "./storage.ts";

const GLOBALS: Readonly<Record<string, unknown>> = {
  undefined,
  NaN: Number.NaN,
  Infinity: Number.POSITIVE_INFINITY,
  Math,
  Number,
  Boolean,
  Array,
  Object,
  Map,
  Set,
  Symbol,
};

/** A fixed list, so that diagnostics do not depend on the JavaScript host that runs the compiler. */
const HOST_GLOBALS = new Set(
  `console window document navigator localStorage alert fetch process require globalThis arguments performance Date
  setTimeout setInterval requestAnimationFrame Promise JSON String Error RegExp Uint8Array Int8Array Uint16Array Int16Array parseInt parseFloat isNaN`.split(
    /\s+/,
  ),
);

export const findSiteBinding = (site: LoweringSite): Binding | undefined =>
  site.frame.definition.module.bindingsByNode.get(site.node);

/** Returns the frame that declares `binding`, or the build-time closure that captured it. */
function findBindingOwner(frame: Frame, binding: Binding): Frame["environment"] {
  if (frame.definition.syntax === binding.scope.owner || frame.locals.has(binding)) return { frame };
  return "frame" in frame.environment ? findBindingOwner(frame.environment.frame, binding) : frame.environment;
}

function reportUnknownName(site: LoweringSite): never {
  const name = site.text;
  if (HOST_GLOBALS.has(name)) site.throwDiagnostic(diagnostics.createUnavailableGlobalDiagnostic(name));
  const scope = site.frame.definition.module.references.find(({ node }) => node === site.node)?.scope;
  site.throwDiagnostic(
    diagnostics.createUnknownNameDiagnostic(name, [...listNamesInScope(scope), ...Object.keys(GLOBALS)]),
  );
}

export function lowerIdentifier(site: LoweringSite, node: t.Identifier | t.ThisExpression | t.Super): AbstractValue {
  const binding = findSiteBinding(site);
  if (!binding) {
    if (node.type !== "Identifier") return UNDEFINED;
    return Object.hasOwn(GLOBALS, node.name)
      ? createConstantValue(GLOBALS[node.name], node.name)
      : reportUnknownName(site);
  }
  if (site.frame.isIntrinsic && !binding.scope.owner) return getIntrinsic(site, binding.name);
  const owner = findBindingOwner(site.frame, binding);
  if ("closure" in owner) {
    const getter = getAccessor(site, owner.closure, binding);
    const value = runBuildTimeCode(site, getter);
    const variable = binding.isAssigned || binding.kind === "import" ? findVariable(site, getter) : undefined;
    return variable ? readVariable(site, variable, binding.name) : createConstantValue(value, binding.name);
  }
  const local = owner.frame.locals.get(binding);
  if (!local && binding.kind === "self") {
    const { environment, definition } = owner.frame;
    return "closure" in environment
      ? createConstantValue(environment.closure)
      : { kind: "closure", definition, frame: environment.frame, time: 0 };
  }
  if (!local) site.throwDiagnostic(diagnostics.createUseBeforeDeclarationDiagnostic(binding.name));
  if (local.kind === "choice") return selectOption(site, local.options, local.index, local.name);
  if (local.kind === "alias") return local.value;
  return local.kind === "mutable" ? readMutableLocal(site, local) : local;
}

function getAccessor(site: LoweringSite, closure: object, binding: Binding): VariableAccessor {
  return (
    site.context.loader.findGetter(closure, binding) ??
    site.throwDiagnostic(
      diagnostics.createUnsupportedSyntaxDiagnostic(
        "a local variable that a constructor, field or private method captures",
        "Declare the class or the variable at the top level.",
      ),
    )
  );
}

/** Runs `action`, which calls user or library code at build time. Reports an exception at `site`. */
export function runBuildTimeCode<T>(site: LoweringSite, action: () => T): T {
  try {
    return site.context.loader.watchdog.runWithLimits(action);
  } catch (error) {
    return site.throwDiagnostic(
      error instanceof CompileError ? error.diagnostics[0] : diagnostics.createExceptionDiagnostic(error),
    );
  }
}

export const getEncoding = (site: LoweringSite, { key }: MutableLocal, shape: Shape): Encoding => ({
  shape,
  key: site.frame.instance.signature + key,
});

export function listVariables({ variables }: MutableLocal, shape: Shape): Variable[] {
  const [{ name, source }] = variables;
  while (variables.length < countWords(shape)) variables.push({ name, source });
  return variables.slice(0, countWords(shape));
}

export function readMutableLocal(site: LoweringSite, local: MutableLocal): AbstractValue {
  if (site.emitter.mayBeUninitialised(local.variables[0])) widenLocal(site, local, UNDEFINED);
  const { shape } = local;
  if (!shape) return UNDEFINED;
  if (local.owner && isShapeKind(shape, "record")) return createObjectView(site, local, shape);
  const words = listVariables(local, shape).map((variable) => site.emitOperation({ op: "get", variable }));
  return decodeValue(site, words, getEncoding(site, local, shape));
}

/** An undefined `abstractValue` declares the variable without an initialiser, as in `let name;`. */
export function declareLocal(site: LoweringSite, binding: Binding, abstractValue: AbstractValue | undefined): void {
  const { frame } = site;
  if (abstractValue?.kind === "slot" && !abstractValue.isLocal)
    site.throwDiagnostic(diagnostics.createScriptAsValueDiagnostic());
  if (abstractValue?.kind === "sequence" && abstractValue.isArray && !frame.isIntrinsic && binding.isUsed)
    abstractValue.rejectUse(site, "value");
  const isConstant = !binding.isAssigned || binding.kind === "const" || abstractValue?.kind === "error";
  const key = `${frame.inlinePath}/${binding.node.start}`;
  const markOwner = frame.instance.signature + key;
  if (isConstant) frame.locals.set(binding, abstractValue ?? UNDEFINED);
  else if (abstractValue && isReference(abstractValue) && !site.context.facts.hasMark(markOwner, REBOUND_MARK))
    frame.locals.set(binding, { kind: "alias", value: abstractValue, key: markOwner });
  else frame.locals.set(binding, createMutableLocal(site, binding.name, key, abstractValue));
}

/** Marks a local that is assigned an object other than its first. */
const REBOUND_MARK = "rebound";

export function createMutableLocal(
  site: LoweringSite,
  name: string,
  key: string,
  abstractValue: AbstractValue | undefined,
): MutableLocal {
  const previousShape = site.frame.instance.shapes.get(key);
  const canBeUndefined =
    typeof previousShape === "object"
      ? ("options" in previousShape ? previousShape.options : previousShape.sentinels).includes(undefined)
      : previousShape === "truthiness";
  const initialValue = abstractValue ?? (canBeUndefined ? UNDEFINED : undefined);
  const shape = previousShape ?? (initialValue && inferShape(site, initialValue));
  const local: MutableLocal = { kind: "mutable", variables: [{ name, source: site.source }], key, shape };
  local.owner = findObjectOwner(site, site.frame.instance.signature + key);
  if (initialValue) storeLocal(site, local, initialValue);
  else site.emitter.declareUninitialised(local.variables[0]);
  return local;
}

export function assignVariable(site: LoweringSite, abstractValue: AbstractValue): void {
  const binding = findSiteBinding(site) ?? reportUnknownName(site);
  const owner = findBindingOwner(site.frame, binding);
  if ("closure" in owner) {
    if (!isAssignableBinding(binding))
      site.throwDiagnostic(diagnostics.createConstantAssignmentDiagnostic(binding.name));
    writeVariable(site, getAccessor(site, owner.closure, binding), binding.name, abstractValue);
    return;
  }
  const local =
    owner.frame.locals.get(binding) ??
    site.throwDiagnostic(diagnostics.createUseBeforeDeclarationDiagnostic(binding.name));
  if (local.kind === "error") return;
  if (local.kind === "alias") {
    if (abstractValue !== local.value) site.context.facts.addMark(local.key, REBOUND_MARK);
    return;
  }
  if (local.kind !== "mutable") site.throwDiagnostic(diagnostics.createConstantAssignmentDiagnostic(binding.name));
  if (abstractValue.kind === "error") owner.frame.locals.set(binding, ERROR_VALUE);
  else storeLocal(site, local, abstractValue);
}

export function storeLocal(site: LoweringSite, local: MutableLocal, abstractValue: AbstractValue): void {
  const shape = widenLocal(site, local, abstractValue);
  const words = encodeValue(
    site,
    abstractValue,
    getEncoding(site, local, shape),
    local.owner && replaceOwnedObject(site, local.owner),
  );
  if (local.owner) checkOwnership(site, local.owner);
  for (const [index, variable] of listVariables(local, shape).entries()) {
    if (isShapeKind(shape, "number")) variable.fractionBits = shape.fractionBits;
    site.emitter.emitAssignment(variable, words[index], site.source);
  }
}

/**
 * Widens the shape of `local` to include `abstractValue`. Code lowered for the narrower shape is invalid, so the
 * instance is marked as stale.
 */
export function widenLocal(site: LoweringSite, local: MutableLocal, abstractValue: AbstractValue): Shape {
  const { instance } = site.frame;
  const requiredShape = inferShape(site, abstractValue);
  const shape = local.shape ? widenShape(site, local.shape, requiredShape) : requiredShape;
  if (shape === local.shape || (!local.shape && typeof shape === "string")) {
    local.shape = shape;
    return shape;
  }
  const previousShape = instance.shapes.get(local.key);
  const combinedShape = previousShape ? widenShape(site, previousShape, shape) : shape;
  checkOptionCount(site, combinedShape, local.variables[0].name);
  instance.shapes.set(local.key, combinedShape);
  instance.isStale = true;
  local.shape = combinedShape;
  return combinedShape;
}
