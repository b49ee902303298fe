/** Lowers a game's scripts, rejects what they may not do to the engine, and derives the automaton of each. */

import { isSubrange } from "../../compiler/analysis/interval.ts";
import { listStateAccesses } from "../../compiler/effects/accesses.ts";
import { ScriptExplorer } from "../../compiler/effects/explore.ts";
import type { Effect, ScriptAutomaton, Transition } from "../../compiler/effects/model.ts";
import { listValues } from "../../compiler/ir/graph.ts";
import type { Func, Program, Range } from "../../compiler/ir/types.ts";
import type { ModuleLoader } from "../../compiler/load/index.ts";
import { lowerToIr } from "../../compiler/lower/index.ts";
import { CompileError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { getDisplayLocation, isLibraryFile, type SourceLocation } from "../../diagnostics/source-location.ts";
import { getCellReference, getFields } from "../../lang/index.ts";
import { GAME_SOURCE } from "../../toolchain/load-project.ts";
import { FIRE_EFFECT } from "../schema/feature.ts";
import { ENEMY_ACCESS, HERO_ACCESS, MOVER_ACCESS, WEAPON_ACCESS } from "../schema/script-access.ts";
import { CELL_WIDTH } from "../world/geometry.ts";
import * as diagnostics from "./diagnostics.ts";
import { createEffectModel, EffectKind, type EngineModule, getSelfSlot } from "./effect-model.ts";
import { joinTransitionsAtMessages } from "./message-joins.ts";

export interface ScriptAnalysis extends ScriptAutomaton {
  /** The script's definition. */
  readonly source: SourceLocation;
  readonly transitions: readonly Transition[];
  /** The queries of all transitions. */
  readonly queries: readonly string[];
  /** The effects of all transitions, by kind. */
  readonly effects: ReadonlyMap<string, readonly Effect[]>;
}

/** A faster step could cross a wall that is one cell wide. */
const SPEED_RANGE: Range = { lo: 0, hi: CELL_WIDTH };

/** Throws a `CompileError` if there are any `errors`, with one for each line and cause. */
export function throwIfAny(errors: readonly Diagnostic[]): void {
  const distinctErrors = new Map(
    errors.map((error) => [`${error.source.file} ${error.source.line} ${error.cause}`, error]),
  );
  if (distinctErrors.size > 0) throw new CompileError([...distinctErrors.values()]);
}

export function lowerScripts(loader: ModuleLoader, { listScriptStarters }: EngineModule): Program {
  try {
    return lowerToIr(loader, { entries: listScriptStarters() });
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    // `brain` is the name by which the first release exposed an enemy's script.
    const brainAccess = error.diagnostics.find(
      ({ code, cause }) => code === "unknown-property" && cause.endsWith("has no `brain`"),
    );
    throw brainAccess
      ? new CompileError([diagnostics.createInternalFieldDiagnostic(brainAccess.source, "enemy.brain", false)])
      : error;
  }
}

/** Checks every access that a script can make to the engine's state, directly or through the API. */
function checkStateAccesses(program: Program, roots: readonly Func[], engine: EngineModule): Diagnostic[] {
  const { state } = engine;
  const accessRules = new Map(
    Object.entries(state).flatMap(([blockName, block]) => {
      const access = { hero: HERO_ACCESS, enemies: ENEMY_ACCESS, weapon: WEAPON_ACCESS, movers: MOVER_ACCESS }[
        blockName
      ];
      const [writable, readOnly]: (readonly string[])[] = [access?.writable ?? [], access?.readOnly ?? []];
      return (getFields(block) ?? []).map((field) => {
        const name = `${block === state.enemies ? "enemy" : blockName}.${field.name}`;
        const isWritable = writable.includes(field.name);
        return [field, { name, isWritable, isReadable: isWritable || readOnly.includes(field.name) }] as const;
      });
    }),
  );
  for (const { counter } of engine.storyApi.listCounters())
    for (const field of getFields(counter) ?? [])
      accessRules.set(field, { name: "counter.value", isWritable: false, isReadable: true });
  const constrainedFields = new Set(
    engine
      .listScenarios()
      .flatMap(({ assume }) => assume.map(({ container, key }) => getCellReference(container, key)?.field)),
  );
  const scenarioWriters = engine.listScenarioWriters();
  const isGuarded = (func: Func): boolean => scenarioWriters.some((writer) => writer === func.origin);
  return listStateAccesses(program, roots).flatMap(({ field, isWrite, source, func }) => {
    const rule = accessRules.get(field);
    if (!rule) return [];
    if (!isLibraryFile(source.file)) {
      const isAllowed = isWrite ? rule.isWritable : rule.isReadable;
      return isAllowed
        ? []
        : diagnostics.createInternalFieldDiagnostic(getDisplayLocation(source), rule.name, rule.isReadable);
    }
    const isProtected = constrainedFields.has(field) || rule.name === "hero.x" || rule.name === "hero.y";
    return isWrite && isProtected && !isGuarded(func)
      ? diagnostics.createScenarioWriteDiagnostic(getDisplayLocation(source), rule.name)
      : [];
  });
}

const checkSpeeds = ({ effects }: ScriptAnalysis): Diagnostic[] =>
  (effects.get(EffectKind.Move) ?? [])
    .filter(({ args }) => !isSubrange(args[0], SPEED_RANGE))
    .slice(0, 1)
    .map(({ args, source }) => diagnostics.createSpeedRangeDiagnostic(source, args[0], SPEED_RANGE));

/**
 * Returns the analysis of each script of the bound tables, by its function. `program` is the result of `lowerScripts`.
 * Throws a `CompileError`.
 */
export function analyseScripts(program: Program, engine: EngineModule): ReadonlyMap<unknown, ScriptAnalysis> {
  const roots = program.entries
    .flatMap((entry) => listValues(entry))
    .flatMap((value) => (value.op === "call" ? value.callee : []));
  throwIfAny(checkStateAccesses(program, roots, engine));

  const [explorer, model] = [new ScriptExplorer(), createEffectModel(engine)];
  function analyseScript(func: Func, isExact: boolean): ScriptAnalysis {
    const source = getDisplayLocation(func.source ?? GAME_SOURCE);
    const explored = explorer.exploreScript(func, [getSelfSlot(engine.state)], model, isExact);
    if (!explored) throw new CompileError([diagnostics.createScriptComplexityDiagnostic(source)]);
    const automaton = joinTransitionsAtMessages(explored);
    const transitions = automaton.states.flatMap((state) => state.transitions);
    const queries = [...new Set(transitions.flatMap(({ answers }) => [...answers.keys()]))];
    const effects = Map.groupBy(
      transitions.flatMap((transition) => transition.effects),
      ({ kind }) => kind,
    );
    return { ...automaton, source, transitions, queries, effects };
  }
  const analyses = new Map(
    roots.map((func) => {
      // Most scripts only move an enemy at a valid speed, or fire, and then the values of their counters do not matter.
      const outline = analyseScript(func, false);
      const isSufficient =
        outline.effects.keys().every((kind) => kind === EffectKind.Move || kind === FIRE_EFFECT) &&
        checkSpeeds(outline).length === 0;
      return [func.origin, isSufficient ? outline : analyseScript(func, true)];
    }),
  );
  throwIfAny([...analyses.values()].flatMap(checkSpeeds));
  return analyses;
}
