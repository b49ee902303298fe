/** The timing proof: in every scenario, each timing window's worst-case execution time must be within its budget. */

import type { FunctionDefinition } from "../compiler/load/index.ts";
import type { MachineCode } from "../compiler/machine-code.ts";
import { CompileError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { appendCaller, getDisplayLocation } from "../diagnostics/source-location.ts";
import type { Assumption, Scenario } from "../lang/scenario.ts";
import { getVariableBytes, type LinkedProgram } from "../linker/link.ts";
import type { LocatedStatement } from "../m6502/assembly.ts";
import type { ControlFlowGraph } from "../m6502/flow.ts";
import type { MemoryMap, TimingWindow } from "../m6502/target.ts";
import type { ByteSet } from "../m6502/timing/byte-sets.ts";
import { type CycleBound, MAX_LOOP_CYCLES, UnboundedLoopError, WcetAnalyser } from "../m6502/timing/wcet.ts";
import { attributeCyclesToFunctions, type WorstCase } from "./cycle-profile.ts";
import { createEndlessLoopDiagnostic, createLongLoopDiagnostic, createOverrunDiagnostic } from "./diagnostics.ts";
import { GAME_SOURCE } from "./load-project.ts";
import { type ByteConstraint, getDeclaredRangeConstraints, getScenarioConstraints } from "./scenario-constraints.ts";

export interface TimeReport {
  /** For each window, the scenario with the highest cycle bound. */
  readonly windows: readonly WorstCase[];
  /** The cycle bounds, by scenario name and then by window name. */
  readonly scenarios: Readonly<Record<string, Readonly<Record<string, number>>>>;
}

export interface WindowTiming {
  readonly scenario: Scenario;
  readonly window: TimingWindow;
  readonly bound: CycleBound;
}

const MAX_REPORTED_OVERRUNS = 5;
const MAX_REPORTED_FUNCTIONS = 8;

/**
 * Returns the indexes of the lines where a section calls the window's entry: directly, or through a trampoline or a
 * copy.
 */
export function findEntryCallSites({ entry }: TimingWindow, { assembly, getFragment }: LinkedProgram): number[] {
  const entrySymbolPattern = new RegExp(`^(toady_(call|copy)\\d+_)?${entry}$`);
  const isEntryCall = ({ statement }: LocatedStatement): boolean =>
    statement.kind === "instruction" &&
    statement.mnemonic === "jsr" &&
    entrySymbolPattern.test(statement.operand?.symbol ?? "");
  return [...assembly.lines.keys()].filter(
    (lineIndex) => isEntryCall(assembly.lines[lineIndex]) && getFragment(assembly.lines[lineIndex]).kind === "section",
  );
}

/**
 * Returns a function that bounds the cycles of the call at a line, with RAM in its declared ranges and within
 * `constraints`.
 */
export function createWcetAnalyser(
  flow: ControlFlowGraph,
  code: MachineCode,
  memory: MemoryMap,
  faultLabel: string,
): (lineIndex: number, constraints: readonly ByteConstraint[]) => CycleBound | UnboundedLoopError {
  const arrays = code.variables.map((variable) => ({ address: variable.address, size: getVariableBytes(variable) }));
  const analyser = new WcetAnalyser({ flow, memory, arrays, stopLabel: faultLabel });
  const createByteSets = (ram: readonly ByteConstraint[]): [number, ByteSet][] =>
    ram.map(([address, bytes]) => [address, analyser.sets.internSet(bytes)]);
  const declaredSets = createByteSets(getDeclaredRangeConstraints(code));
  return (lineIndex, constraints) => {
    try {
      return analyser.computeCallBound(lineIndex, declaredSets.concat(createByteSets(constraints)));
    } catch (error) {
      if (error instanceof UnboundedLoopError) return error;
      throw error;
    }
  };
}

/** Throws a `CompileError` that lists each unbounded loop. */
export function computeWindowTimings(linked: LinkedProgram, scenarios: readonly Scenario[]): WindowTiming[] {
  const { flow, code, target } = linked;
  const analyser = createWcetAnalyser(flow, code, target.memory, target.fault);
  const timings: WindowTiming[] = [];
  const loopDiagnostics = new Map<string, Diagnostic>();
  for (const window of target.windows) {
    const calls = findEntryCallSites(window, linked);
    const windowScenarios = scenarios.filter(({ entry }) => entry === undefined || entry === window.entry);
    if (calls.length === 0 || windowScenarios.length === 0)
      throw new Error(
        `timing window entry ${window.entry} has ${calls.length} call sites and ${windowScenarios.length} scenarios; expected at least 1 of each`,
      );
    const boundsByAssumptions = new Map<readonly Assumption[], (CycleBound | UnboundedLoopError)[]>();
    const getBounds = (scenario: Scenario, assume: readonly Assumption[]): (CycleBound | UnboundedLoopError)[] =>
      boundsByAssumptions.getOrInsertComputed(assume, () =>
        calls.map((lineIndex) => analyser(lineIndex, getScenarioConstraints({ ...scenario, assume }, code))),
      );
    for (const scenario of windowScenarios) {
      const summaryBounds = getBounds(scenario, scenario.summary ?? scenario.assume);
      const isProved = summaryBounds.every(
        (bound) => !(bound instanceof UnboundedLoopError) && bound.cycles <= window.cycles,
      );
      for (const bound of isProved ? summaryBounds : getBounds(scenario, scenario.assume)) {
        if (bound instanceof UnboundedLoopError) {
          const source = bound.callers.reduce(appendCaller, bound.source) ?? GAME_SOURCE;
          loopDiagnostics.set(
            JSON.stringify(getDisplayLocation(source)),
            bound.mayBeInfinite
              ? createEndlessLoopDiagnostic(source)
              : createLongLoopDiagnostic(MAX_LOOP_CYCLES, source),
          );
        } else {
          timings.push({ scenario, window, bound });
        }
      }
    }
  }
  if (loopDiagnostics.size > 0) throw new CompileError([...loopDiagnostics.values()]);
  return timings;
}

/** Throws a `CompileError` if a window can exceed its budget. `overrunFix` is that diagnostic's fix. */
export function checkFrameTiming(
  linked: LinkedProgram,
  scenarios: readonly Scenario[],
  definitions: readonly FunctionDefinition[],
  overrunFix: string,
): TimeReport {
  const timings = computeWindowTimings(linked, scenarios);
  const getExcessCycles = ({ bound, window }: WindowTiming): number => bound.cycles - window.cycles;
  const createWorstCase = ({ scenario: { name, source }, window, bound }: WindowTiming): WorstCase => ({
    name,
    source: source && { column: 1, ...source },
    window: window.name,
    worst: bound.cycles,
    budget: window.cycles,
    dearest: attributeCyclesToFunctions(bound.getPath(), linked, definitions).slice(0, MAX_REPORTED_FUNCTIONS),
  });
  const sortedTimings = timings.toSorted((a, b) => getExcessCycles(b) - getExcessCycles(a));
  const overruns = sortedTimings.filter((timing) => getExcessCycles(timing) > 0);
  const distinctOverruns = overruns.filter(
    (timing, index) => overruns.findIndex(({ scenario }) => scenario.name === timing.scenario.name) === index,
  );
  if (distinctOverruns.length > 0) {
    const getOmittedCount = (index: number): number =>
      index === MAX_REPORTED_OVERRUNS - 1 ? distinctOverruns.length - MAX_REPORTED_OVERRUNS : 0;
    throw new CompileError(
      distinctOverruns
        .slice(0, MAX_REPORTED_OVERRUNS)
        .map(createWorstCase)
        .map((worstCase, index) =>
          createOverrunDiagnostic(worstCase, worstCase.source ?? GAME_SOURCE, getOmittedCount(index), overrunFix),
        ),
    );
  }
  const bounds = new Map<string, Record<string, number>>();
  for (const { scenario, window, bound } of timings) {
    const windowBounds = bounds.get(scenario.name);
    bounds.set(scenario.name, {
      ...windowBounds,
      [window.name]: Math.max(windowBounds?.[window.name] ?? 0, bound.cycles),
    });
  }
  const worstTimings = linked.target.windows.flatMap(
    (window) => sortedTimings.find((timing) => timing.window === window) ?? [],
  );
  return { windows: worstTimings.map(createWorstCase), scenarios: Object.fromEntries(bounds) };
}
