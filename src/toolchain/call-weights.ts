/** Analyses the code's timing before linking, so that bank assignment avoids far calls on worst-case paths. */

import { FAULT_LABEL, type MachineCode, type RamAllocator } from "../compiler/machine-code.ts";
import { createOverlaidProgram } from "../linker/flat.ts";
import { type LinkedProgram, linkProgram } from "../linker/link.ts";
import { assembleStatements } from "../m6502/assemble.ts";
import { ControlFlowGraph } from "../m6502/flow.ts";
import { asm } from "../m6502/parse.ts";
import { getWindowWeight, type Target } from "../m6502/target.ts";
import { type PathStep, UnboundedLoopError } from "../m6502/timing/wcet.ts";
import { createWcetAnalyser } from "./timing-check.ts";

/** By caller, then callee. */
type CallCounts = Map<string, Map<string, number>>;

/** The factor for the compiler's estimated call frequency, which ranks the calls that are on no worst-case path. */
const ESTIMATE_WEIGHT = 0.1;

/** The weight of a critical routine's other calls, which could join the worst-case path if they became far calls. */
const NEAR_CRITICAL_WEIGHT = 0.3;

/** The linker treats a call with a weight of 1 or more as being on a worst-case path. */
const MAX_OTHER_WEIGHT = 0.9;

/** A routine at this origin overlaps no mirror of RAM that the code can address. */
const FLAT_ORIGIN = 0x2000;

/** Returns a function that links the code for any target that has the memory map and the windows of `firstTarget`. */
export function createWeightedLinker(
  allocateRam: RamAllocator,
  firstTarget: Target,
): (target: Target) => LinkedProgram {
  const code = allocateRam(0);
  const counts = countCriticalPathCalls(code, firstTarget);
  return (target) =>
    linkProgram((stackBytes) => applyCallWeights(stackBytes === 0 ? code : allocateRam(stackBytes), counts), target);
}

/** Returns the maximum count of each call on a worst-case path, for unbanked code with no scenario constraints. */
function countCriticalPathCalls(code: MachineCode, target: Target): CallCounts {
  const counts: CallCounts = new Map();
  const windows = target.windows.filter((window) => getWindowWeight(window, target) === 1);
  const drivers = windows.flatMap(({ entry }) => asm`toady_time_${entry}: jsr ${entry}`);
  // The linker reports a routine that exceeds a bank.
  if (code.routines.some(({ tables }) => tables.flatMap(({ bytes }) => bytes).length > target.scheme.bankSize))
    return counts;
  const flow = new ControlFlowGraph(
    assembleStatements(createOverlaidProgram(code, FLAT_ORIGIN, drivers)),
    code.routines.map(({ name }) => name),
  );
  const computeBound = createWcetAnalyser(flow, code, target.memory, FAULT_LABEL);
  for (const { entry } of windows) {
    const bound = computeBound(flow.getLabelIndex(`toady_time_${entry}`) + 1, []);
    // The timing proof reports an unbounded loop if a scenario can reach it.
    if (bound instanceof UnboundedLoopError) continue;
    for (const [caller, callees] of countCallsOnPath(bound.getPath(), flow)) {
      const maxCounts = counts.get(caller) ?? new Map<string, number>();
      for (const [callee, count] of callees) maxCounts.set(callee, Math.max(count, maxCounts.get(callee) ?? 0));
      counts.set(caller, maxCounts);
    }
  }
  return counts;
}

function countCallsOnPath(path: readonly PathStep[], flow: ControlFlowGraph): CallCounts {
  const counts: CallCounts = new Map();
  const starts = [...flow.routineStarts];
  for (const { lineIndex } of path) {
    const { statement } = flow.getLine(lineIndex);
    const isCall = statement.kind === "instruction" && (statement.mnemonic === "jsr" || statement.mnemonic === "jmp");
    const callee = isCall ? statement.operand?.symbol : undefined;
    if (callee === undefined) continue;
    const caller = flow.getPrecedingLabel(starts.findLast((start) => start < lineIndex) ?? 0);
    const callees = counts.get(caller) ?? new Map<string, number>();
    counts.set(caller, callees.set(callee, (callees.get(callee) ?? 0) + 1));
  }
  return counts;
}

function applyCallWeights(code: MachineCode, counts: CallCounts): MachineCode {
  const routines = code.routines.map((routine) => {
    const callerCount = Math.max(0, ...[...counts.values()].map((callees) => callees.get(routine.name) ?? 0));
    const getCallWeight = ([callee, estimate]: [string, number]): [string, number] => [
      callee,
      counts.get(routine.name)?.get(callee) ??
        Math.min(MAX_OTHER_WEIGHT, callerCount * NEAR_CRITICAL_WEIGHT + estimate * ESTIMATE_WEIGHT),
    ];
    return { ...routine, calls: new Map([...routine.calls].map(getCallWeight)) };
  });
  return { ...code, routines };
}
