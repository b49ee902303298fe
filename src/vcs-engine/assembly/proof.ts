/**
 * Proves a kernel's timing by executing every path in the order of time. Paths that reach the same line on the same cycle
 * are merged, so the work is proportional to the kernel's duration.
 */
import { CompileError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Assembly } from "../../m6502/assembly.ts";
import type { CycleSpan } from "../../m6502/statement.ts";
import { LINE_CYCLES } from "../../vcs/hardware.ts";
import {
  createCycleMismatchDiagnostic,
  createLineCountDiagnostic,
  createLongScanlineDiagnostic,
} from "../diagnostics.ts";
import { type Bytes, createSingleton } from "./alu.ts";
import { KernelMachine, type MachineState } from "./machine.ts";
import type { Cells, Variable } from "./memory.ts";
import { throwAssemblyError } from "./source-lines.ts";

/** A part of the kernel that must take `lineCount` scanlines. It ends at the WSYNC after `endLabel`. */
export interface TimedPart {
  readonly name: string;
  readonly option: string;
  readonly endLabel: string;
  readonly lineCount: number;
  /** The location of `option`. */
  readonly source: SourceLocation;
}

export interface ProofResult {
  readonly stackBytes: number;
  /** The line indexes of the branches that no path falls through. */
  readonly alwaysTakenIndexes: ReadonlySet<number>;
}

/** A path that takes this many scanlines more than declared is abandoned. */
const MAX_EXTRA_LINES = 80;

/** A stretch between two WSYNCs that is at most this many cycles over whole scanlines is taken for an accident. */
const MAX_ACCIDENTAL_CYCLES = 38;

interface TimedState extends MachineState {
  readonly syncTime: number;
}

/** A cell that either state lacks has its initial contents, which include every value that can be stored in it. */
function joinCells(first: Cells, second: Cells): Cells {
  if (first === second) return first;
  return new Map(
    [...first].flatMap(([key, bytes]) => (second.has(key) ? [[key, bytes | (second.get(key) as Bytes)] as const] : [])),
  );
}

const formatSpan = ({ first, last }: CycleSpan): string =>
  first === last ? `${first}` : `${first || ""}..${last === Infinity ? "" : last}`;

/** `assembly` starts with a label and a WSYNC, and the stack is empty. Throws a `CompileError`. */
export function proveKernel(
  assembly: Assembly,
  origin: number,
  variables: ReadonlyMap<string, Variable>,
  parts: readonly TimedPart[],
): ProofResult {
  const { lines } = assembly;
  const machine = new KernelMachine(assembly, origin, variables);
  const observedCycles = new Map<number, Set<number>>();
  const fallThroughIndexes = new Set<number>();
  let states = machine.listFlagCombinations({
    index: 2,
    time: 0,
    flags: 0,
    returnIndexes: [],
    cells: new Map([["s", createSingleton(0xff)]]),
  });
  for (const part of parts) states = provePart(part, states);
  const mismatches = lines.flatMap(({ statement }, index) => {
    const span =
      statement.kind === "instruction"
        ? statement.endCycle
        : statement.kind === "label"
          ? statement.expectedCycle
          : undefined;
    const cycles = [...(observedCycles.get(index) ?? [])].sort((a, b) => a - b);
    if (!span || (cycles.length > 0 && cycles.every((cycle) => cycle >= span.first && cycle <= span.last))) return [];
    return [createCycleMismatchDiagnostic(cycles, formatSpan(span), Object(statement).source)];
  });
  if (mismatches.length > 0) throw new CompileError(mismatches.slice(0, 5));
  return {
    stackBytes: machine.stackBytes,
    alwaysTakenIndexes: new Set(lines.keys().filter((index) => !fallThroughIndexes.has(index))),
  };

  /** Returns the states after the part's final WSYNC, with their time reset to 0. */
  function provePart(part: TimedPart, entryStates: readonly MachineState[]): MachineState[] {
    const endIndex =
      lines.findIndex(({ statement }) => statement.kind === "label" && statement.name === part.endLabel) + 1;
    const maxTime = (part.lineCount + MAX_EXTRA_LINES) * LINE_CYCLES;
    const statesByTime: (Map<string, TimedState> | undefined)[] = [];
    const exitStates: MachineState[] = [];
    const lineCounts = new Set<number>();
    let overrun: { cycles: number; source: SourceLocation } | undefined;
    let lastSource = part.source;

    const enqueueState = (state: TimedState): void => {
      let { index } = state;
      for (; lines[index] && lines[index].statement.kind !== "instruction"; index++) {
        if (lines[index].size > 0)
          throwAssemblyError(
            "execution can continue from this line into data",
            lastSource,
            "Put data after the last instruction, or jump over it.",
          );
        observedCycles.getOrInsertComputed(index, () => new Set()).add(state.time % LINE_CYCLES);
      }
      if (state.time > maxTime) return void lineCounts.add(Infinity);
      const flags = state.flags & machine.liveFlags[index];
      const key = `${index} ${flags} ${state.returnIndexes}`;
      const bucket = statesByTime[state.time] ?? new Map<string, TimedState>();
      const other = bucket.get(key) ?? state;
      statesByTime[state.time] = bucket.set(key, {
        ...state,
        index,
        flags,
        cells: joinCells(state.cells, other.cells),
        syncTime: Math.max(state.syncTime, other.syncTime),
      });
    };

    for (const state of entryStates) enqueueState({ ...state, syncTime: 0 });
    for (let time = 0; time < statesByTime.length; time++) {
      for (const state of statesByTime[time]?.values() ?? []) {
        const { statement } = lines[state.index];
        if (statement.kind !== "instruction") continue;
        lastSource = statement.source ?? part.source;
        for (const { isSync, ...successor } of machine.executeInstruction(state, statement)) {
          const elapsedCycles = successor.time - state.syncTime;
          const cycle = ((successor.time - 1) % LINE_CYCLES) + 1;
          observedCycles.getOrInsertComputed(state.index, () => new Set()).add(isSync ? elapsedCycles : cycle);
          if (successor.index === state.index + 1) fallThroughIndexes.add(state.index);
          if (!isSync) {
            enqueueState({ ...successor, syncTime: state.syncTime });
            continue;
          }
          const isAccident =
            elapsedCycles > LINE_CYCLES && cycle <= MAX_ACCIDENTAL_CYCLES && (state.index !== endIndex || cycle <= 3);
          if (isAccident && (!overrun || cycle < overrun.cycles % LINE_CYCLES))
            overrun = { cycles: elapsedCycles, source: lastSource };
          const syncTime = successor.time + LINE_CYCLES - cycle;
          if (state.index !== endIndex) enqueueState({ ...successor, time: syncTime, syncTime });
          else {
            lineCounts.add(syncTime / LINE_CYCLES - 1);
            exitStates.push({ ...successor, time: 0 });
          }
        }
      }
      statesByTime[time] = undefined;
    }
    if (lineCounts.size === 1 && lineCounts.has(part.lineCount)) return exitStates;
    throw new CompileError([describeLineCounts(part, lineCounts, overrun)]);
  }
}

function describeLineCounts(
  part: TimedPart,
  lineCounts: ReadonlySet<number>,
  overrun?: { cycles: number; source: SourceLocation },
): Diagnostic {
  const [min, max] = [Math.min(...lineCounts), Math.max(...lineCounts)];
  if (overrun && max > part.lineCount)
    return createLongScanlineDiagnostic(
      overrun.cycles,
      overrun.cycles - (overrun.cycles % LINE_CYCLES),
      overrun.source,
    );
  const formatCount = (count: number): string =>
    count === Infinity ? `over ${part.lineCount + MAX_EXTRA_LINES}` : `${count}`;
  return createLineCountDiagnostic(
    part.name,
    part.option,
    min === max ? formatCount(min) : `${min} to ${formatCount(max)}`,
    part.lineCount,
    part.source,
  );
}
