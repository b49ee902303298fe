/**
 * Converts a module to the body of a JavaScript function, preserving line numbers. Each function ends with a marker
 * comment that contains its ID, so that `toString` maps a function value to its syntax. A function that captures
 * variables also registers getters for them. Imports are read through getters too, so that bindings stay live and
 * import cycles behave as in Node.
 */

import type * as t from "@babel/types";
import MagicString from "magic-string";
import { transform } from "sucrase";
import { isLibraryFile } from "../../diagnostics/source-location.ts";
import { listPrivateFields, type PrivateFieldReader, type VariableAccessor } from "./classes.ts";
import { DEFAULT_EXPORT, type ModuleSyntax } from "./module.ts";
import { type Binding, type FunctionSyntax, isAssignableBinding, listChildNodes } from "./scopes.ts";

export type Getters = readonly VariableAccessor[];

/** The object that instrumented code receives in the parameter named by `RUNTIME_NAME`. */
export interface Runtime {
  /** The imported bindings, keyed by local name. */
  readonly imports: object;
  /** Called first, with one getter per result of `listOwnBindings`. Evaluates the module's dependencies. */
  startModule(getters: Getters): void;
  registerClosure<F extends object>(closure: F, captures: () => Getters): F;
  /** Registers `captures` for the own method of `owner` that has the module-local ID `functionId`. */
  registerMethod<H extends object>(owner: H, functionId: number, captures: () => Getters): H;
  /** `index` is the position of the class in `Scopes.classes`. */
  registerClass(value: { prototype: object }, index: number, readers: readonly PrivateFieldReader[]): void;
  /** Called before a loop, with its index in the result of `listCountedNodes`. */
  enterLoop(index: number): void;
  /** Called at the start of each iteration of a loop, and of each call of a function. */
  countStep(index: number): void;
}

export const RUNTIME_NAME = "__toady";

export const listOwnBindings = (module: ModuleSyntax): Binding[] =>
  [...module.moduleScope.bindings.values()].filter(({ kind }) => kind !== "import");

/** Returns the ID in the last marker comment of `value`; the markers of nested functions precede it. */
export function getFunctionId(value: object): number | undefined {
  const text = Function.prototype.toString.call(value);
  const offset = text.lastIndexOf("/*@toady ");
  return offset < 0 || /^class\b[^(]/.test(text) ? undefined : Number.parseInt(text.slice(offset + 9), 10);
}

interface Wrapper {
  readonly start: number;
  readonly end: number;
  readonly prefix: string;
  readonly suffix: string;
}

const getSpan = (node: t.Node): { start: number; end: number } => ({ start: node.start ?? 0, end: node.end ?? 0 });
const createWrapper = (node: t.Node, prefix: string, suffix = ""): Wrapper => ({ ...getSpan(node), prefix, suffix });
const formatAccessor = (binding: Binding): string =>
  isAssignableBinding(binding)
    ? `(...__value)=>__value.length?${binding.name}=__value[0]:${binding.name}`
    : `()=>${binding.name}`;
const formatGetters = (bindings: readonly Binding[]): string => `[${bindings.map(formatAccessor)}]`;

/** Adds `firstId` to the ID in each marker comment of `code`, which makes the IDs unique in the program. */
export const offsetFunctionIds = (code: string, firstId: number): string =>
  code.replace(/(?<=\/\*@toady )\d+(?=\*\/)/g, (functionId) => `${firstId + Number(functionId)}`);

/** A loop or a function. `statement` is a loop with its labels. */
interface CountedNode {
  readonly node: t.Loop | t.Function;
  readonly statement?: t.Node;
}

const isLoop = (node: t.Node): node is t.Loop => /^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(node.type);

/** Returns the loops and functions whose steps the watchdog counts. The package's own code is known to end. */
export function listCountedNodes({ file, program, functions }: ModuleSyntax): CountedNode[] {
  if (isLibraryFile(file)) return [];
  const listLoops = (node: t.Node, statement: t.Node = node): CountedNode[] => [
    ...(isLoop(node) ? [{ node, statement }] : []),
    ...listChildNodes(node).flatMap((child) => listLoops(child, node.type === "LabeledStatement" ? statement : child)),
  ];
  return [...listLoops(program), ...functions];
}

function instrumentSteps(code: MagicString, { node: { body }, statement }: CountedNode, index: number): Wrapper[] {
  const call = `${RUNTIME_NAME}.countStep(${index})`;
  if (statement)
    return [
      createWrapper(statement, `{${RUNTIME_NAME}.enterLoop(${index});`, "}"),
      createWrapper(body, `{${call};`, "}"),
    ];
  if (body.type !== "BlockStatement") return [createWrapper(body, `(${call},`, ")")];
  code.appendLeft(getSpan(body).start + 1, `${call};`);
  return [];
}

/** Returns the instrumented JavaScript of `module`. Its function IDs start at 0. */
export function instrumentModule(module: ModuleSyntax): string {
  const code = new MagicString(module.text);
  const wrappers: Wrapper[] = [];
  if (module.program.interpreter) eraseSpan(code, getSpan(module.program.interpreter));
  for (const statement of module.program.body) removeModuleSyntax(code, statement, module, wrappers);
  module.functions.forEach((syntax, functionId) => {
    const { body } = syntax.node;
    if (syntax.captures.length > 0) wrappers.push(...instrumentCaptures(code, syntax, functionId));
    if (body.type === "BlockStatement") code.appendRight(getSpan(body).end - 1, `/*@toady ${functionId}*/`);
    else wrappers.push(createWrapper(body, "(", `/*@toady ${functionId}*/)`));
  });
  for (const [index, node] of module.classes.entries()) {
    const readers = listPrivateFields(node).map(
      (name) => `(o)=>#${name} in o?(...v)=>v.length?o.#${name}=v[0]:o.#${name}:undefined`,
    );
    code.appendLeft(getSpan(node.body).start + 1, `static{${RUNTIME_NAME}.registerClass(this,${index},[${readers}])}`);
  }
  for (const [index, node] of listCountedNodes(module).entries()) wrappers.push(...instrumentSteps(code, node, index));
  for (const { node, isShorthand } of module.references) {
    const binding = module.bindingsByNode.get(node);
    if (binding?.kind !== "import") continue;
    wrappers.push(createWrapper(node, `${isShorthand ? `${binding.name}:` : ""}${RUNTIME_NAME}.imports.`));
  }
  for (const { start, end, prefix, suffix } of wrappers.sort((a, b) => a.start - b.start || b.end - a.end)) {
    code.appendRight(start, prefix).prependLeft(end, suffix);
  }
  const javaScript = transform(code.toString(), { transforms: ["typescript"], disableESTransforms: true }).code;
  return `"use strict";${RUNTIME_NAME}.startModule(${formatGetters(listOwnBindings(module))});${javaScript}`;
}

function instrumentCaptures(
  code: MagicString,
  { node, parentNode, captures }: FunctionSyntax,
  functionId: number,
): Wrapper[] {
  const getterList = `()=>${formatGetters(captures)}`;
  if (node.type === "FunctionDeclaration") {
    // The declaration is hoisted, so it can be referenced anywhere in its block.
    const offset = parentNode.type === "BlockStatement" ? getSpan(parentNode).start + 1 : getSpan(node).end;
    code.appendLeft(offset, `${RUNTIME_NAME}.registerClosure(${node.id?.name},${getterList});`);
    return [];
  }
  if (parentNode.type === "ClassBody") {
    const owner = "static" in node && node.static ? "this" : "this.prototype";
    code.appendLeft(
      getSpan(parentNode).start + 1,
      `static{${RUNTIME_NAME}.registerMethod(${owner},${functionId},${getterList})}`,
    );
    return [];
  }
  return node.type === "ObjectMethod"
    ? [createWrapper(parentNode, ` ${RUNTIME_NAME}.registerMethod(`, `,${functionId},${getterList})`)]
    : [createWrapper(node, ` ${RUNTIME_NAME}.registerClosure(`, `,${getterList})`)];
}

function removeModuleSyntax(code: MagicString, node: t.Statement, module: ModuleSyntax, wrappers: Wrapper[]): void {
  if (node.type !== "ImportDeclaration" && !node.type.startsWith("Export")) return;
  const declaration = "declaration" in node ? node.declaration : undefined;
  if (!declaration) {
    eraseSpan(code, getSpan(node));
    return;
  }
  const { start } = getSpan(node);
  const end = (declaration.extra?.parenStart as number | undefined) ?? getSpan(declaration).start;
  const isAnonymousDefault = module.moduleScope.bindings.get(DEFAULT_EXPORT)?.node === node;
  eraseSpan(code, { start, end }, isAnonymousDefault ? `;const ${DEFAULT_EXPORT}=` : ";");
  if (isAnonymousDefault) wrappers.push(createWrapper(node, "", ";"));
}

function eraseSpan(code: MagicString, { start, end }: { start: number; end: number }, text = ";"): void {
  code.update(start, end, text + code.original.slice(start, end).replace(/[^\n]/g, ""));
}
