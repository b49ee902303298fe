/** Reads a module and its transitive imports, and reports every error that is detectable before evaluation. */

import type * as t from "@babel/types";
import { CompileError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { checkEncoding } from "../../diagnostics/encoding.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { getFileStart, getLibraryFileName, isLibraryFile } from "../../diagnostics/source-location.ts";
import * as lang from "../../lang/index.ts";
import * as publicLang from "../../lang/public.ts";
import {
  createExceptionDiagnostic,
  createMissingExportDiagnostic,
  createMissingFileDiagnostic,
  createTypeAsValueDiagnostic,
  createUnknownPackageDiagnostic,
  createUnsupportedModuleSyntaxDiagnostic,
} from "../diagnostics.ts";
import { createInternalImportDiagnostic } from "./diagnostics.ts";
import { type Host, listImportCandidates, readFile, readParseCache } from "./host.ts";
import { convertJsonToModule } from "./json.ts";
import type { ModuleSyntax } from "./module.ts";
import { getNodeLocation, normaliseSourceText } from "./parse.ts";
import { parseWithCache } from "./parse-cache.ts";

export interface Module {
  /** Live bindings of the module's exports. */
  readonly namespace: Record<string, unknown>;
  /** Absent if the module is preloaded or has parse errors. */
  readonly syntax?: ModuleSyntax;
  /** Returns the instrumented JavaScript. */
  readonly getCode?: () => string;
  readonly hasParseErrors?: boolean;
  readonly dependencies: Map<t.StringLiteral, Module>;
}

const isDependency = (file: string): boolean => /(^|\/)node_modules\//.test(file);

const isCommonJs = (file: string, text: string): boolean =>
  file.endsWith(".cjs") ||
  (file.endsWith(".js") && /\bexports\b/.test(text) && !/(^|[;}])\s*(import|export)[\s{*"']/m.test(text));

export class ModuleGraph {
  readonly registry = new lang.StateRegistry();
  readonly texts = new Map<string, string>();
  private readonly modules = new Map<string, Module>();
  private readonly host: Host;
  private diagnostics: Diagnostic[] = [];

  constructor(host: Host) {
    this.host = host;
    // State is recognised by identity, so there must be only one copy of the state library.
    const { ram, pool, listFields } = this.registry;
    const preloadedModules: Record<string, object> = { ...host.modules };
    const publicFile = getLibraryFileName("lang/public.ts");
    preloadedModules[publicFile] = { ...preloadedModules[publicFile], ...publicLang, ram, pool };
    for (const name of ["index", "registry", "state", "types", "build-time"])
      preloadedModules[getLibraryFileName(`lang/${name}.ts`)] = { ...lang, ram, pool, listFields };
    for (const [name, namespace] of Object.entries(preloadedModules)) {
      this.modules.set(name, { namespace: { ...namespace }, dependencies: new Map() });
    }
  }

  addModule(file: string): Module {
    const previousCount = this.modules.size;
    this.diagnostics = [];
    const root = this.openModule(file);
    for (const module of [...this.modules.values()].slice(previousCount)) this.checkImports(module);
    if (!root) throw new CompileError([{ ...createMissingFileDiagnostic(file), source: getFileStart(file) }]);
    if (this.diagnostics.length > 0) throw new CompileError(this.diagnostics);
    return root;
  }

  private openModule(file: string): Module | undefined {
    const key = isLibraryFile(file) ? file : (this.host.getCanonicalPath?.(file) ?? file);
    const cachedModule = this.modules.get(key);
    const rawText = cachedModule ? undefined : readFile(this.host, file);
    if (rawText === undefined) return cachedModule;
    const text = normaliseSourceText(rawText);
    this.texts.set(file, text);
    if (this.host.requireModule && isCommonJs(file, text))
      return this.modules.getOrInsert(key, this.requireModule(file));
    const { syntax, getCode } = this.parseFile(file, text);
    const module: Module = {
      namespace: Object.create(null),
      syntax,
      getCode,
      hasParseErrors: !syntax,
      dependencies: new Map(),
    };
    this.modules.set(key, module);
    for (const request of syntax?.requests ?? []) {
      const dependency = this.resolveImport(request.value, getNodeLocation(file, request));
      if (dependency) module.dependencies.set(request, dependency);
    }
    return module;
  }

  /** A CommonJS module runs outside the loader, so its functions are available at build time only. */
  private requireModule(file: string): Module {
    try {
      const exports = this.host.requireModule?.(file);
      return { namespace: { ...Object(exports), default: exports }, dependencies: new Map() };
    } catch (error) {
      this.diagnostics.push({ ...createExceptionDiagnostic(error), source: getFileStart(file) });
      return { namespace: {}, hasParseErrors: true, dependencies: new Map() };
    }
  }

  private parseFile(file: string, text: string): Pick<Module, "syntax" | "getCode"> {
    try {
      if (!isDependency(file)) checkEncoding(file, text);
      const moduleText = /\.json$/i.test(file) ? convertJsonToModule(file, text) : text;
      const previous = this.host.parsedModules?.get(file);
      if (previous?.syntax.text === moduleText) return previous;
      const parsedModule = parseWithCache(file, moduleText, readParseCache(this.host, file));
      this.host.parsedModules?.set(file, parsedModule);
      return parsedModule;
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      this.diagnostics.push(...error.diagnostics);
      return {};
    }
  }

  private resolveImport(specifier: string, source: SourceLocation): Module | undefined {
    const { packageEntries = { toady2600: "lang/public.ts" } } = this.host;
    if (Object.hasOwn(packageEntries, specifier)) return this.openModule(getLibraryFileName(packageEntries[specifier]));
    const isRelative = /^\.\.?(\/|$)/.test(specifier);
    const isInternal = (file: string): boolean =>
      isLibraryFile(file) || /(^|\/)node_modules\/toady2600\//i.test(file) || !!this.host.isPackageFile?.(file);
    const files = isRelative
      ? listImportCandidates(specifier, source.file)
      : [this.host.resolvePackage?.(specifier, source.file) ?? []].flat();
    const importsInternals = /^<?toady2600>?\//.test(specifier) || files.some(isInternal);
    if (importsInternals && !isLibraryFile(source.file)) {
      this.diagnostics.push({ ...createInternalImportDiagnostic(specifier), source });
      return undefined;
    }
    if (!isRelative && Object.hasOwn(this.host.modules ?? {}, specifier)) return this.modules.get(specifier);
    const dataExtension = /\.(txt|png)$/i.exec(specifier);
    for (const file of files) {
      const module = this.openModule(file);
      if (module) return module;
    }
    const fileDiagnostic = dataExtension
      ? createUnsupportedModuleSyntaxDiagnostic(`importing a ${dataExtension[0]} file`)
      : isRelative && createMissingFileDiagnostic(files[0]);
    this.diagnostics.push({ ...(fileDiagnostic || createUnknownPackageDiagnostic(specifier)), source });
    return undefined;
  }

  private checkImports({ syntax, dependencies }: Module): void {
    if (!syntax) return;
    for (const [binding, { specifier, name, node }] of syntax.imports) {
      const dependency = dependencies.get(specifier);
      const names = dependency && listExportedNames(dependency);
      // A name that is only re-exported may be a type.
      if (!binding.isUsed || name === undefined || !names || names.includes(name)) continue;
      const message = dependency.syntax?.typeNames.has(name)
        ? createTypeAsValueDiagnostic(name)
        : createMissingExportDiagnostic(name, specifier.value, names);
      this.diagnostics.push({ ...message, source: getNodeLocation(syntax.file, node) });
    }
  }
}

/** Returns undefined if an earlier error makes the export list of `module` incomplete. */
export function listExportedNames(module: Module, visited = new Set<Module>()): string[] | undefined {
  if (!module.syntax) return module.hasParseErrors ? undefined : Object.keys(module.namespace);
  if (visited.has(module)) return [];
  visited.add(module);
  const names = [...module.syntax.exports.keys()];
  for (const specifier of module.syntax.starExports) {
    const dependency = module.dependencies.get(specifier);
    const reexportedNames = dependency && listExportedNames(dependency, visited);
    if (!reexportedNames) return undefined;
    names.push(...reexportedNames.filter((name) => name !== "default"));
  }
  return names;
}
