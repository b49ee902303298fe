/** Scope analysis: resolves each reference to its binding, and lists the captured variables of each function. */
import type * as t from "@babel/types";
import { CompileError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import {
  createNestingDepthDiagnostic,
  createSyntaxErrorDiagnostic,
  createUnsupportedModuleSyntaxDiagnostic,
} from "../diagnostics.ts";
import { MAX_NESTING } from "../limits.ts";
import { getNodeLocation } from "./parse.ts";

export interface Binding {
  readonly name: string;
  /** `self` is the name of a function expression, as seen from inside it. */
  readonly kind: "const" | "let" | "var" | "function" | "parameter" | "import" | "this" | "self";
  readonly scope: Scope;
  readonly node: t.Node;
  /** Whether it is assigned anywhere other than in its declaration. */
  isAssigned: boolean;
  isUsed: boolean;
}

export interface Scope {
  readonly parent?: Scope;
  /** The enclosing function. Absent in top-level code. */
  readonly owner?: FunctionSyntax;
  readonly bindings: Map<string, Binding>;
}

export interface FunctionSyntax {
  readonly node: t.Function;
  /** The parent of `node` in the syntax tree. */
  readonly parentNode: t.Node;
  readonly outerFunction?: FunctionSyntax;
  /** Derived from the enclosing declarations, such as `greenToady_behave`. */
  readonly name: string;
  /** The bindings that it references in enclosing scopes, excluding the module scope. */
  readonly captures: Binding[];
  /** The bindings of its parameters, and of `this` unless it is an arrow function. */
  readonly parameterBindings: Map<string, Binding>;
}

export interface Reference {
  readonly node: t.Identifier | t.ThisExpression | t.Super;
  readonly scope: Scope;
  /** Whether it is a shorthand property, `{ name }`. */
  readonly isShorthand: boolean;
  readonly isWrite: boolean;
}

export interface Scopes {
  readonly moduleScope: Scope;
  /** In preorder: a function precedes its nested functions. */
  readonly functions: FunctionSyntax[];
  /** In preorder. */
  readonly classes: t.Class[];
  readonly references: Reference[];
  /** Contains both declarations and references. A global has no entry. */
  readonly bindingsByNode: Map<t.Node, Binding>;
}

const NON_CODE_KEYS = new Set([
  ..."loc extra typeAnnotation returnType typeParameters typeArguments superTypeArguments implements".split(" "),
  "label",
]);
const TYPE_ONLY_NODES = new Set(
  "TSInterfaceDeclaration TSTypeAliasDeclaration TSDeclareFunction TSDeclareMethod TSIndexSignature".split(" "),
);
const UNSUPPORTED_NODES: Partial<Record<t.Node["type"], string>> = {
  TSModuleDeclaration: "a namespace",
  TSImportEqualsDeclaration: "`import … =`",
  TSExportAssignment: "`export =`",
  ImportExpression: "`import()`",
};

/** Returns the direct children of `node`, without type annotations. */
export const listChildNodes = (node: t.Node): t.Node[] =>
  Object.entries(node)
    .flatMap(([key, child]) => (NON_CODE_KEYS.has(key) ? [] : child))
    .filter((child) => typeof child?.type === "string");

export const isAssignableBinding = ({ kind, isAssigned }: Binding): boolean =>
  isAssigned && (kind === "let" || kind === "var" || kind === "parameter");

export function findBinding(name: string, startScope: Scope | undefined): Binding | undefined {
  for (let scope = startScope; scope; scope = scope.parent) {
    const binding = scope.bindings.get(name);
    if (binding) return binding;
  }
  return undefined;
}

export const listNamesInScope = (scope: Scope | undefined): string[] =>
  scope ? [...scope.bindings.keys(), ...listNamesInScope(scope.parent)] : [];

export function analyseScopes(file: string, program: t.Program): Scopes {
  const analyser = new ScopeAnalyser(file);
  for (const statement of program.body) analyser.visitNode(statement, program, analyser.moduleScope, "");
  if (analyser.diagnostics.length > 0) throw new CompileError(analyser.diagnostics);
  const { moduleScope, functions, classes, references, bindingsByNode } = analyser;
  for (const { node, scope, isWrite } of references) {
    const binding = findBinding(node.type === "Identifier" ? node.name : "this", scope);
    if (!binding) continue;
    bindingsByNode.set(node, binding);
    binding.isUsed = true;
    binding.isAssigned ||= isWrite;
    if (binding.scope === moduleScope) continue;
    for (
      let capturingFunction = scope.owner;
      capturingFunction && capturingFunction !== binding.scope.owner;
      capturingFunction = capturingFunction.outerFunction
    ) {
      if (!capturingFunction.captures.includes(binding)) capturingFunction.captures.push(binding);
    }
  }
  return { moduleScope, functions, classes, references, bindingsByNode };
}

/** Returns the identifiers that `pattern` declares. */
export function listDeclaredIdentifiers(pattern: t.Node | null): t.Identifier[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "AssignmentPattern":
      return listDeclaredIdentifiers(pattern.left);
    case "RestElement":
      return listDeclaredIdentifiers(pattern.argument);
    case "TSParameterProperty":
      return listDeclaredIdentifiers(pattern.parameter);
    case "ArrayPattern":
      return pattern.elements.flatMap(listDeclaredIdentifiers);
    case "ObjectPattern":
      return pattern.properties.flatMap((entry) =>
        listDeclaredIdentifiers(entry.type === "RestElement" ? entry : entry.value),
      );
    default:
      return [];
  }
}

const createScope = (parent: Scope, owner = parent.owner): Scope => ({ parent, owner, bindings: new Map() });
const joinNames = (outerName: string, innerName: string): string =>
  outerName ? `${outerName}_${innerName}` : innerName;

class ScopeAnalyser {
  readonly moduleScope: Scope = { bindings: new Map() };
  readonly functions: FunctionSyntax[] = [];
  readonly classes: t.Class[] = [];
  readonly references: Reference[] = [];
  readonly bindingsByNode = new Map<t.Node, Binding>();
  readonly diagnostics: Diagnostic[] = [];
  private readonly file: string;
  private readonly assignmentTargets = new Set<t.Node>();
  private readonly shorthands = new Set<t.Node>();
  private depth = 0;

  constructor(file: string) {
    this.file = file;
  }

  /** `name` is the name to assign to a function found at `node`. */
  visitNode(node: t.Node, parentNode: t.Node, scope: Scope, name: string): void {
    if (TYPE_ONLY_NODES.has(node.type) || ("declare" in node && node.declare)) return;
    if (++this.depth > MAX_NESTING) {
      throw new CompileError([{ ...createNestingDepthDiagnostic(), source: getNodeLocation(this.file, node) }]);
    }
    const unsupportedConstruct = UNSUPPORTED_NODES[node.type] ?? this.describeUnsupportedUse(node, scope);
    if (unsupportedConstruct)
      this.diagnostics.push({
        ...createUnsupportedModuleSyntaxDiagnostic(unsupportedConstruct),
        source: getNodeLocation(this.file, node),
      });
    else this.enterNode(node, parentNode, scope, name);
    this.depth--;
  }

  private describeUnsupportedUse(node: t.Node, scope: Scope): string | undefined {
    if (node.type === "MetaProperty" && node.meta.name === "import") return "`import.meta`";
    if (node.type === "VariableDeclaration" && node.kind.endsWith("using")) return "`using`";
    return (node.type === "AwaitExpression" || (node.type === "ForOfStatement" && node.await)) && !scope.owner
      ? "`await` at the top level"
      : undefined;
  }

  private enterNode(node: t.Node, parentNode: t.Node, outerScope: Scope, outerName: string): void {
    let scope = outerScope;
    let name = outerName;
    if ("key" in node && node.key.type === "Identifier") name = joinNames(name, node.key.name);
    switch (node.type) {
      case "Identifier":
      case "ThisExpression":
      case "Super":
        if (this.bindingsByNode.has(node)) return;
        this.references.push({
          node,
          scope,
          isShorthand: this.shorthands.has(node),
          isWrite: this.assignmentTargets.has(node),
        });
        return;
      case "ImportDeclaration":
        for (const { local } of node.specifiers) this.declareBinding(local, "import", scope);
        return;
      case "ExportNamedDeclaration":
        if (node.declaration) this.visitNode(node.declaration, node, scope, name);
        return;
      case "RegExpLiteral":
        this.checkRegExp(node);
        return;
      case "ExportAllDeclaration":
      case "MetaProperty":
      case "PrivateName":
        return;
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
      case "ObjectMethod":
      case "ClassMethod":
      case "ClassPrivateMethod":
        this.enterFunction(node, parentNode, scope, name);
        return;
      case "VariableDeclaration":
        for (const id of node.declarations.flatMap((declarator) => listDeclaredIdentifiers(declarator.id))) {
          if (node.kind === "var") this.declareBinding(id, "var", this.getFunctionScope(scope));
          else this.declareBinding(id, node.kind === "let" ? "let" : "const", scope);
        }
        break;
      case "VariableDeclarator":
        if (node.id.type === "Identifier") name = joinNames(name, node.id.name);
        break;
      case "ClassExpression":
      case "ClassDeclaration":
      case "TSEnumDeclaration":
        if (node.type !== "TSEnumDeclaration") this.classes.push(node);
        if (node.type === "ClassExpression") scope = createScope(scope);
        if (node.id) this.declareBinding(node.id, "const", scope);
        if (node.id) name = joinNames(name, node.id.name);
        break;
      case "ClassProperty":
      case "ClassPrivateProperty":
      case "StaticBlock":
        scope = createScope(scope);
        this.declareBinding(node, "this", scope);
        break;
      case "CatchClause":
        scope = createScope(scope);
        for (const id of listDeclaredIdentifiers(node.param ?? null)) this.declareBinding(id, "let", scope);
        break;
      case "SwitchStatement":
        this.visitNode(node.discriminant, node, scope, name);
        scope = createScope(scope);
        for (const clause of node.cases) this.visitNode(clause, node, scope, name);
        return;
      case "BlockStatement":
      case "ForStatement":
        scope = createScope(scope);
        break;
      case "ForOfStatement":
      case "ForInStatement":
        scope = createScope(scope);
        this.markTargets(node.left);
        break;
      case "AssignmentExpression":
        this.markTargets(node.left);
        break;
      case "UpdateExpression":
        this.markTargets(node.argument);
        break;
      case "ObjectProperty":
        if (node.shorthand) this.shorthands.add(node.value);
        break;
    }
    this.visitChildren(node, scope, name);
  }

  /**
   * The parser does not validate regular expressions, and evaluation would reject an invalid one without a location.
   */
  private checkRegExp(node: t.RegExpLiteral): void {
    try {
      new RegExp(node.pattern, node.flags);
    } catch (error) {
      this.diagnostics.push({
        ...createSyntaxErrorDiagnostic((error as Error).message),
        source: getNodeLocation(this.file, node),
      });
    }
  }

  private visitChildren(node: t.Node, scope: Scope, name: string): void {
    const computed = "computed" in node && node.computed;
    for (const key in node) {
      const child: unknown = node[key as keyof t.Node];
      if (typeof child !== "object" || child === null || NON_CODE_KEYS.has(key)) continue;
      if (key === "id" && node.type !== "VariableDeclarator") continue;
      if (!computed && (key === "key" || key === "property")) continue;
      for (const item of (Array.isArray(child) ? child : [child]) as (t.Node | null)[]) {
        if (typeof item?.type === "string") this.visitNode(item, node, scope, name);
      }
    }
  }

  private enterFunction(node: t.Function, parentNode: t.Node, outerScope: Scope, outerName: string): void {
    const id = "id" in node ? node.id : undefined;
    const name = id ? joinNames(outerName, id.name) : outerName;
    const syntax: FunctionSyntax = {
      node,
      parentNode,
      outerFunction: outerScope.owner,
      name,
      captures: [],
      parameterBindings: new Map(),
    };
    this.functions.push(syntax);
    if ("key" in node && node.computed) this.visitNode(node.key, node, outerScope, name);
    const functionNameScope = createScope(outerScope, syntax);
    if (id && node.type === "FunctionDeclaration") this.declareBinding(id, "function", outerScope);
    else if (id) this.declareBinding(id, "self", functionNameScope);
    const scope: Scope = { parent: functionNameScope, owner: syntax, bindings: syntax.parameterBindings };
    if (node.type !== "ArrowFunctionExpression") this.declareBinding(node, "this", scope);
    const parameters = listValueParameters(node);
    for (const parameter of parameters.flatMap(listDeclaredIdentifiers))
      this.declareBinding(parameter, "parameter", scope);
    for (const child of [...parameters, node.body]) this.visitNode(child, node, scope, name);
  }

  private markTargets(pattern: t.Node | null): void {
    if (!pattern) return;
    if ("expression" in pattern && typeof pattern.expression === "object") this.markTargets(pattern.expression);
    for (const id of listDeclaredIdentifiers(pattern)) this.assignmentTargets.add(id);
  }

  private getFunctionScope(scope: Scope): Scope {
    return scope.parent &&
      scope.parent.owner === scope.owner &&
      scope.parent.bindings !== scope.owner?.parameterBindings
      ? this.getFunctionScope(scope.parent)
      : scope;
  }

  private declareBinding(node: t.Node, kind: Binding["kind"], scope: Scope): void {
    const name = node.type === "Identifier" ? node.name : "this";
    const binding = scope.bindings.get(name) ?? { name, kind, scope, node, isAssigned: false, isUsed: false };
    scope.bindings.set(name, binding);
    this.bindingsByNode.set(node, binding);
  }
}

/** Returns the parameters of `node` without TypeScript's `this: T`, which is only a type annotation. */
export const listValueParameters = (node: t.Function): t.Node[] =>
  node.params.filter((parameter) => parameter.type !== "Identifier" || parameter.name !== "this");
