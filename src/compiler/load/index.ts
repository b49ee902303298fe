/** Evaluates TypeScript modules at build time, so that the functions they create can be compiled. */

import type { Node } from "@babel/types";
import { CompileError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { getFileStart, isLibraryFile } from "../../diagnostics/source-location.ts";
import type { StateRegistry } from "../../lang/index.ts";
import { createExceptionDiagnostic, createUnknownNameDiagnostic } from "../diagnostics.ts";
import { ClassRegistry } from "./classes.ts";
import { findCallOnLine, findTextLocation } from "./find-text.ts";
import { listExportedNames, type Module, ModuleGraph } from "./graph.ts";
import type { Host } from "./host.ts";
import {
  type Getters,
  getFunctionId,
  listCountedNodes,
  listOwnBindings,
  offsetFunctionIds,
  RUNTIME_NAME,
  type Runtime,
} from "./instrument.ts";
import type { ExternalReference, ModuleSyntax } from "./module.ts";
import { getNodeLocation } from "./parse.ts";
import { type Binding, type FunctionSyntax, listNamesInScope } from "./scopes.ts";
import { Watchdog } from "./watchdog.ts";

export { type Host, readFile } from "./host.ts";

/** The syntax of a function, and the module that contains it. */
export interface FunctionDefinition {
  readonly syntax: FunctionSyntax;
  readonly module: ModuleSyntax;
}

/** Loads and evaluates `file`. Throws a `CompileError` for any error in it, its imports or their top-level code. */
export const loadModules = (file: string, host: Host): ModuleLoader => new ModuleLoader(file, host);

/** The properties by which an exception from loaded code can locate its cause. */
interface ErrorHints {
  readonly stack?: string;
  readonly source?: SourceLocation;
  /** A loaded function. */
  readonly relatedFunction?: unknown;
  /** A string or a property key in the author's code, and the part of it that is invalid. */
  readonly relatedText?: { readonly text: string; readonly requiredText?: string };
}

/** `new Function` inserts two lines before the body. */
const HEADER_LINE_COUNT = 2;
const STACK_TRACE_LIMIT = 100;

export class ModuleLoader {
  /** The file that was loaded first. Diagnostics without a more precise location point at its start. */
  readonly entryFile: string;
  /** The exports of the entry file. */
  readonly exports: Readonly<Record<string, unknown>>;
  /** The text of every loaded file, with LF line endings and no BOM. */
  readonly texts: ReadonlyMap<string, string>;
  /** Every function in the evaluated modules, indexed by function ID. */
  readonly definitions: FunctionDefinition[] = [];
  /** The state that the loaded modules have declared. */
  readonly registry: StateRegistry;
  readonly classes = new ClassRegistry();
  readonly watchdog = new Watchdog();
  private readonly graph: ModuleGraph;
  private readonly startedModules: ModuleSyntax[] = [];
  private readonly linkedModules = new Set<Module>();
  private readonly topLevelGetters = new Map<Binding, () => unknown>();
  private readonly captures = new WeakMap<object, () => Getters>();

  constructor(file: string, host: Host) {
    this.entryFile = file;
    this.graph = new ModuleGraph(host);
    this.texts = this.graph.texts;
    this.registry = this.graph.registry;
    this.exports = this.importModule(file);
  }

  /** Loads `file` into the same module graph, and returns its exports. */
  importModule(file: string): Readonly<Record<string, unknown>> {
    const module = this.graph.addModule(file);
    this.linkModule(module);
    this.runWithDiagnostics(() => this.evaluateModule(module), getFileStart(file));
    return module.namespace;
  }

  /**
   * Runs `action`, which calls loaded code. An exception becomes a `CompileError` at the innermost user stack frame, or
   * at `fallback` if there is none. The thrown error can supply its own `fix`, and its own location: see `ErrorHints`.
   */
  runWithDiagnostics<T>(action: () => T, fallback?: SourceLocation): T {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = STACK_TRACE_LIMIT;
    try {
      return this.watchdog.runWithLimits(action);
    } catch (error) {
      throw error instanceof CompileError ? error : new CompileError([this.createErrorDiagnostic(error, fallback)]);
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
  }

  /** Returns undefined unless `value` is a function defined in a loaded file. */
  findDefinition(value: unknown): FunctionDefinition | undefined {
    return typeof value === "function" ? this.definitions[getFunctionId(value) ?? -1] : undefined;
  }

  /** Returns the location of the definition of `value`, if it is a loaded function. */
  findSourceLocation(value: unknown): SourceLocation | undefined {
    const definition = this.findDefinition(value);
    return definition && getNodeLocation(definition.module.file, definition.syntax.node);
  }

  /** Returns a getter for the current value of `binding`, a free variable of `closure`. */
  findGetter(closure: object, binding: Binding): (() => unknown) | undefined {
    const topLevelGetter = this.topLevelGetters.get(binding);
    if (topLevelGetter) return topLevelGetter;
    const index = this.findDefinition(closure)?.syntax.captures.indexOf(binding) ?? -1;
    return this.captures.get(closure)?.()[index];
  }

  /** Returns an accessor for each top-level variable or, with `closure`, for each other variable that it captures. */
  listAccessors(closure?: object): Getters {
    if (closure) return this.captures.get(closure)?.() ?? [];
    return this.startedModules.flatMap(listOwnBindings).flatMap((binding) => this.topLevelGetters.get(binding) ?? []);
  }

  /** Yields the top-level declarations of all modules, in the order in which their evaluation started. */
  *listDeclarations(): Generator<{ name: string; value: unknown; source: SourceLocation }> {
    for (const module of this.startedModules) {
      for (const binding of listOwnBindings(module)) {
        const value = this.topLevelGetters.get(binding)?.();
        yield { name: binding.name, value, source: getNodeLocation(module.file, binding.node) };
      }
    }
  }

  /** Returns the location of the entry file's default export, or else the start of that file. */
  private locateDefaultExport(): SourceLocation {
    const node = this.startedModules[0]?.exports.get("default")?.node;
    return node ? getNodeLocation(this.entryFile, node) : getFileStart(this.entryFile);
  }

  private linkModule(module: Module): void {
    const { syntax, dependencies, namespace } = module;
    if (!syntax || this.linkedModules.has(module)) return;
    this.linkedModules.add(module);
    const createLinkGetter = ({ specifier, name }: ExternalReference): (() => unknown) => {
      const targetNamespace = dependencies.get(specifier)?.namespace;
      return name === undefined ? () => targetNamespace : () => targetNamespace?.[name];
    };
    for (const [binding, link] of syntax.imports) this.topLevelGetters.set(binding, createLinkGetter(link));
    const defineExport = (name: string, getter: () => unknown): void => {
      if (!(name in namespace)) Object.defineProperty(namespace, name, { enumerable: true, get: getter });
    };
    for (const [name, target] of syntax.exports) {
      defineExport(name, "specifier" in target ? createLinkGetter(target) : () => this.topLevelGetters.get(target)?.());
    }
    for (const [from, dependency] of dependencies) {
      this.linkModule(dependency);
      for (const name of syntax.starExports.includes(from) ? (listExportedNames(dependency) ?? []) : []) {
        if (name !== "default") defineExport(name, createLinkGetter({ specifier: from, name, node: from }));
      }
    }
  }

  private evaluateModule({ syntax, getCode, dependencies }: Module): void {
    if (!syntax || !getCode || this.startedModules.includes(syntax)) return;
    const moduleIndex = this.startedModules.push(syntax) - 1;
    const firstFunctionId = this.definitions.length;
    for (const functionSyntax of syntax.functions) this.definitions.push({ syntax: functionSyntax, module: syntax });
    // Property reads are slow on an object with a null prototype, so this is a plain object.
    const imports = {};
    for (const binding of syntax.imports.keys()) {
      Object.defineProperty(imports, binding.name, { get: this.topLevelGetters.get(binding) });
    }
    const counters = listCountedNodes(syntax).map(({ node, statement }) =>
      this.watchdog.createCounter(statement ? "loop" : "function", getNodeLocation(syntax.file, node)),
    );
    const runtime: Runtime = {
      imports,
      enterLoop: (index) => {
        counters[index].stepCount = 0;
      },
      countStep: (index) => this.watchdog.countStep(counters[index]),
      startModule: (getters) => {
        for (const [index, binding] of listOwnBindings(syntax).entries())
          this.topLevelGetters.set(binding, getters[index]);
        for (const dependency of dependencies.values()) this.evaluateModule(dependency);
      },
      registerClass: (value, index, readers) =>
        this.classes.registerClass(value, { module: syntax, node: syntax.classes[index] }, readers),
      registerClosure: (closure, captures) => {
        this.captures.set(closure, captures);
        return closure;
      },
      registerMethod: (owner, localFunctionId, captures) => {
        for (const { value, get, set } of Object.values(Object.getOwnPropertyDescriptors(owner))) {
          for (const method of [value, get, set]) {
            const isRequestedMethod =
              typeof method === "function" &&
              getFunctionId(method) === firstFunctionId + localFunctionId &&
              !this.captures.has(method);
            if (isRequestedMethod) this.captures.set(method, captures);
          }
        }
        return owner;
      },
    };
    new Function(
      RUNTIME_NAME,
      `${offsetFunctionIds(getCode(), firstFunctionId)}\n//# sourceURL=toady-module-${moduleIndex}`,
    )(runtime);
  }

  private createErrorDiagnostic(error: unknown, fallback: SourceLocation | undefined): Diagnostic {
    const { stack = "", source, relatedFunction, relatedText } = Object(error) as ErrorHints;
    const frames = [...stack.matchAll(/toady-module-(\d+):(\d+)/g)].flatMap(([, moduleIndex, line]) => {
      const module = this.startedModules[Number(moduleIndex)];
      return module ? [{ module, line: Number(line) - HEADER_LINE_COUNT }] : [];
    });
    const frame = frames.find(({ module }) => !isLibraryFile(module.file)) ?? (fallback ? undefined : frames[0]);
    const message = createExceptionDiagnostic(error);
    if (typeof source?.file === "string" && !isLibraryFile(source.file)) return { ...message, source };
    const findText = (module: ModuleSyntax, root: Node | undefined): SourceLocation | undefined =>
      relatedText && root && findTextLocation([{ module, root }], { ...relatedText, message: message.cause });
    const relatedModule = this.findDefinition(relatedFunction)?.module;
    if (relatedModule && !isLibraryFile(relatedModule.file)) {
      const functionSource = this.findSourceLocation(relatedFunction) as SourceLocation;
      return { ...message, source: findText(relatedModule, relatedModule.program) ?? functionSource };
    }
    if (!frame) {
      if (fallback && (fallback.line > 1 || fallback.column > 1)) return { ...message, source: fallback };
      const areas = this.startedModules
        .filter(({ file }) => !isLibraryFile(file))
        .map((module) => ({ module, root: module.program }));
      const textSource = relatedText && findTextLocation(areas, { ...relatedText, message: message.cause });
      return { ...message, source: textSource ?? this.locateDefaultExport() };
    }
    const { module, line } = frame;
    const textSource = findText(module, findCallOnLine(module.program, line));
    if (textSource) return { ...message, source: textSource };
    const name = error instanceof ReferenceError ? /^(\S+) is not defined$/.exec(message.cause)?.[1] : undefined;
    const reference = module.references.find(
      ({ node }) => node.type === "Identifier" && node.name === name && node.loc?.start.line === line,
    );
    if (name && reference)
      return {
        ...createUnknownNameDiagnostic(name, listNamesInScope(reference.scope)),
        source: getNodeLocation(module.file, reference.node),
      };
    // Instrumentation shifts columns, so the diagnostic points at the first non-blank character of the line.
    const column = Math.max(0, module.text.split("\n")[line - 1]?.search(/\S/) ?? 0) + 1;
    return { ...message, source: { file: module.file, line, column } };
  }
}
