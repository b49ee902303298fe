/** The syntax of one module, with its imports and exports. */
import type * as t from "@babel/types";
import { analyseScopes, type Binding, listDeclaredIdentifiers, type Scopes } from "./scopes.ts";

/** A reference to an export of another module or, without `name`, to that module's namespace. */
export interface ExternalReference {
  readonly specifier: t.StringLiteral;
  readonly name?: string;
  readonly node: t.Node;
}

export interface ModuleSyntax extends Scopes {
  readonly file: string;
  readonly text: string;
  readonly program: t.Program;
  /** The modules to evaluate first, in order. As in TypeScript, a module imported only for its types is omitted. */
  readonly requests: t.StringLiteral[];
  readonly imports: Map<Binding, ExternalReference>;
  readonly exports: Map<string, Binding | ExternalReference>;
  /** The specifier of each `export * from`. */
  readonly starExports: t.StringLiteral[];
  /** The names of the exported type declarations. */
  readonly typeNames: Set<string>;
}

/** The name of the variable that holds the value of `export default EXPRESSION`. */
export const DEFAULT_EXPORT = "__toadyDefault";

const getSpecifierName = (node: t.Identifier | t.StringLiteral): string =>
  node.type === "Identifier" ? node.name : node.value;

export function analyseModule(file: string, text: string, program: t.Program): ModuleSyntax {
  const module: ModuleSyntax = {
    ...analyseScopes(file, program),
    file,
    text,
    program,
    requests: [],
    imports: new Map(),
    exports: new Map(),
    starExports: [],
    typeNames: new Set(),
  };
  for (const statement of program.body) recordExports(module, statement);
  const exported = new Set(module.exports.values());
  for (const statement of program.body) {
    if (statement.type === "ImportDeclaration") recordImports(module, statement, exported);
    else if (
      "exportKind" in statement &&
      statement.exportKind !== "type" &&
      "source" in statement &&
      statement.source
    ) {
      module.requests.push(statement.source);
    }
  }
  return module;
}

function recordImports(
  module: ModuleSyntax,
  node: t.ImportDeclaration,
  exported: ReadonlySet<Binding | ExternalReference>,
): void {
  let isRequired = node.specifiers.length === 0;
  for (const specifier of node.specifiers) {
    const binding = module.bindingsByNode.get(specifier.local);
    const isTypeOnly = node.importKind === "type" || ("importKind" in specifier && specifier.importKind === "type");
    if (!binding || isTypeOnly || !(binding.isUsed || exported.has(binding))) continue;
    const name = specifier.type === "ImportSpecifier" ? getSpecifierName(specifier.imported) : "default";
    const isNamespaceImport = specifier.type === "ImportNamespaceSpecifier";
    module.imports.set(binding, {
      specifier: node.source,
      name: isNamespaceImport ? undefined : name,
      node: specifier,
    });
    isRequired = true;
  }
  if (isRequired) module.requests.push(node.source);
}

function recordExports({ moduleScope, exports, starExports, typeNames }: ModuleSyntax, node: t.Statement): void {
  const addExport = (name: string, local: string): void => {
    const binding = moduleScope.bindings.get(local);
    if (binding) exports.set(name, binding);
  };
  if (node.type === "ExportAllDeclaration" && node.exportKind !== "type") starExports.push(node.source);
  if (node.type === "ExportDefaultDeclaration") {
    const id = "id" in node.declaration && node.declaration.type.endsWith("Declaration") && node.declaration.id;
    const name = DEFAULT_EXPORT;
    if (!id)
      moduleScope.bindings.set(name, {
        name,
        kind: "const",
        scope: moduleScope,
        node,
        isAssigned: false,
        isUsed: true,
      });
    addExport("default", id ? id.name : name);
  }
  if (node.type !== "ExportNamedDeclaration") return;
  const { declaration } = node;
  const declarations = declaration?.type === "VariableDeclaration" ? declaration.declarations : [declaration];
  for (const { name } of declarations.flatMap((declarator) =>
    declarator && "id" in declarator ? listDeclaredIdentifiers(declarator.id ?? null) : [],
  )) {
    if (node.exportKind === "type") typeNames.add(name);
    else addExport(name, name);
  }
  for (const specifier of node.exportKind === "type" ? [] : node.specifiers) {
    const namedSpecifier = specifier.type === "ExportSpecifier" ? specifier : undefined;
    if (namedSpecifier?.exportKind === "type") continue;
    const name = getSpecifierName(specifier.exported);
    if (node.source)
      exports.set(name, {
        specifier: node.source,
        name: namedSpecifier && getSpecifierName(namedSpecifier.local),
        node: specifier,
      });
    else if (namedSpecifier) addExport(name, getSpecifierName(namedSpecifier.local));
  }
}
