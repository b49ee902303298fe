/** Lowers the functions that are reachable from the entry points to IR. */

import { CompileError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { findUserLocation, getFileStart, isLibraryFile } from "../../diagnostics/source-location.ts";
import { getFields, type ScalarType } from "../../lang/index.ts";
import { createInvalidEntryDiagnostic, createInvalidSymbolDiagnostic } from "../diagnostics.ts";
import type { Program, Region } from "../ir/types.ts";
import type { ModuleLoader } from "../load/index.ts";
import { listValueParameters } from "../load/scopes.ts";
import { isObject, UNDEFINED } from "./abstract-values.ts";
import { LoweringContext } from "./context.ts";
import { checkEntryResult, createEntry } from "./entries.ts";
import { ProgramFacts } from "./facts.ts";
import { getInstance, type Instance } from "./instances.ts";
import { checkScripts, lowerScriptBodies } from "./scripts.ts";
import { generateStateReset } from "./state-reset.ts";
import { removeUnreadStorage } from "./storage.ts";

export interface ProgramRoots {
  /** Functions that assembly calls, keyed by their required symbol. */
  readonly entries: Readonly<Record<string, unknown>>;
  /** `ram` blocks and pools that assembly reads or writes. Field `x` of `m` gets the symbol `m_x`. */
  readonly exported?: Readonly<Record<string, object>>;
  /** Blocks whose RAM is allocated first, in this order. Any others follow in declaration order. */
  readonly stateOrder?: readonly object[];
  /** Symbols that the program must not define. */
  readonly reserved?: Iterable<string>;
  /** The parameters of each entry, by symbol. If present, entries keep their results, and need an adapter. */
  readonly parameters?: ReadonlyMap<string, readonly { readonly type: ScalarType }[]>;
  /** Whether the code may use volatile cells, host routines and decimal mode. */
  readonly allowsExternalCode?: boolean;
}

/** Returns the functions and the state blocks among a module's `exports`. */
export function getProgramRoots(
  exports: Readonly<Record<string, unknown>>,
): Required<Pick<ProgramRoots, "entries" | "exported">> {
  const entries: Record<string, unknown> = {};
  const exported: Record<string, object> = {};
  for (const [name, value] of Object.entries(exports)) {
    if (typeof value === "function") entries[name] = value;
    else if (isObject(value) && getFields(value)) exported[name] = value;
  }
  return { entries, exported };
}

/** Reads captured values, so all build-time code must have run. Throws a `CompileError` that lists every error. */
export function lowerToIr(loader: ModuleLoader, roots: ProgramRoots): Program {
  const facts = new ProgramFacts();
  const runRound = (): RoundResult => {
    facts.isStale = false;
    facts.ranges.startRound();
    return lowerProgram(new LoweringContext(loader, roots.reserved ?? [], facts), roots);
  };
  for (;;) {
    let result = runRound();
    if (facts.isStale) continue;
    // A diagnostic can result from a range that is not yet final.
    if (facts.ranges.isUsed && result.diagnostics.every(({ code }) => RANGE_DEPENDENT_CODES.has(code))) {
      assumeParameterRanges(result.program, roots);
      if (facts.ranges.updateRanges(result.program)) continue;
      // The analysis has transformed the functions.
      result = runRound();
    }
    if (result.diagnostics.length > 0) throw new CompileError(normaliseDiagnostics(result.diagnostics));
    return result.program;
  }
}

function assumeParameterRanges({ entries }: Program, { parameters }: ProgramRoots): void {
  for (const { name, params } of entries)
    for (const [index, { type }] of (parameters?.get(name) ?? []).entries())
      params[index].range = type.kind === "flag" ? { lo: 0, hi: 1 } : { lo: type.lo, hi: type.hi };
}

const RANGE_DEPENDENT_CODES = new Set(["too-large", "not-whole", "inexact-formula", "table-too-long"]);

interface RoundResult {
  readonly program: Program;
  readonly diagnostics: readonly Diagnostic[];
}

function lowerProgram(context: LoweringContext, roots: ProgramRoots): RoundResult {
  const { loader } = context;
  const diagnostics: Diagnostic[] = [];
  for (const { name, value, source } of loader.listDeclarations()) {
    context.regions.registerState(value, name, source);
    if (isLibraryFile(source.file) && isEnumObject(name, value)) context.enums.add(value);
  }
  const state = new Set(exportState(context, roots, diagnostics));
  context.exportedRegions.push(...state);
  context.allowsExternalCode = roots.allowsExternalCode ?? false;
  const entries = lowerEntries(context, roots, diagnostics);
  if (roots.parameters) diagnostics.push(...entries.flatMap(({ name, instance }) => checkEntryResult(name, instance)));
  lowerScriptBodies(context);

  // Excludes instances that were called only from a discarded lowering iteration.
  const liveInstances = new Set(entries.map(({ instance }) => instance));
  for (const instance of liveInstances) {
    for (const callee of instance.callees) liveInstances.add(callee);
    for (const region of instance.state) state.add(region);
    diagnostics.push(...instance.diagnostics);
    instance.script?.bodies.push({ func: instance.func, origin: instance.closure });
  }
  removeUnreadStorage(liveInstances, state);
  generateStateReset(context, state);
  const bodies = [...liveInstances].filter(({ script }) => script);
  const scripts = [...context.scripts.values()].filter(({ region }) => state.has(region));
  for (const field of scripts) diagnostics.push(...checkScripts(field, bodies));
  const program: Program = {
    entries: entries.map(({ name, instance }) => createEntry(context, name, instance, roots.parameters !== undefined)),
    state: context.regions.sortRegions(state, roots.stateOrder ?? []),
    scripts,
    createUniqueName: (hint) => context.symbols.createUniqueName(hint),
  };
  return { program, diagnostics };
}

/** The library declares its enums as `as const` objects: a PascalCase `name`, and a `value` with only numeric members. */
function isEnumObject(name: string, value: unknown): boolean {
  if (!/^[A-Z][a-z]/.test(name) || !isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return false;
  return Object.values(Object.getOwnPropertyDescriptors(value)).every((member) => typeof member.value === "number");
}

function exportState(context: LoweringContext, { exported = {} }: ProgramRoots, diagnostics: Diagnostic[]): Region[] {
  return Object.entries(exported).flatMap(([prefix, block]) =>
    (getFields(block) ?? []).map((field) => {
      const name = `${prefix}_${field.name}`;
      const region = context.regions.getStateRegion(field, name);
      if (!context.symbols.reserveName(name) || region.name !== name)
        diagnostics.push({
          ...createInvalidSymbolDiagnostic(name),
          source: region.source ?? getFileStart(context.loader.entryFile),
        });
      return region;
    }),
  );
}

function lowerEntries(
  context: LoweringContext,
  { entries, parameters }: ProgramRoots,
  diagnostics: Diagnostic[],
): { name: string; instance: Instance }[] {
  const validEntries = Object.entries(entries).flatMap(([name, closure]) => {
    const definition = context.loader.findDefinition(closure);
    const source =
      context.loader.findSourceLocation(closure) ??
      [...context.loader.listDeclarations()].find(({ value }) => value === closure)?.source ??
      getFileStart(context.loader.entryFile);
    const node = definition?.syntax.node;
    if (!context.symbols.reserveName(name)) diagnostics.push({ ...createInvalidSymbolDiagnostic(name), source });
    if (
      !definition ||
      !node ||
      node.generator ||
      node.async ||
      listValueParameters(node).length > (parameters?.get(name)?.length ?? 0)
    ) {
      diagnostics.push({ ...createInvalidEntryDiagnostic(name), source });
      return [];
    }
    if (!context.entryNames.has(closure)) context.entryNames.set(closure, name);
    return [{ name, closure: closure as object, definition }];
  });
  return validEntries.map(({ name, closure, definition }) => ({
    name,
    instance: getInstance(context, closure, definition, [
      UNDEFINED,
      ...(parameters?.get(name) ?? []).map(
        ({ type }, position) =>
          ({ kind: "parameter", shape: type.kind === "flag" ? "boolean" : "number", key: name, position }) as const,
      ),
    ]),
  }));
}

/** Deduplicates `diagnostics`, sorts them by location, and moves those in library code to the user's call site. */
function normaliseDiagnostics(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const diagnosticsByKey = new Map<string, Diagnostic>();
  for (const diagnostic of diagnostics) {
    const origin = diagnostic.source;
    const source = findUserLocation(origin) ?? origin;
    const detail = origin !== source ? [`detected in the callee at ${origin.file}:${origin.line}`] : undefined;
    const locationKey = `${source.file} ${`${source.line}`.padStart(8)} ${`${source.column}`.padStart(8)}`;
    diagnosticsByKey.set(`${locationKey} ${diagnostic.cause}`, { ...diagnostic, source, ...(detail && { detail }) });
  }
  return [...diagnosticsByKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, diagnostic]) => diagnostic);
}
