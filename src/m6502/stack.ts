/** Computes the maximum stack depth over every path through the code. */
import type { ControlFlowGraph } from "./flow.ts";
import { AssemblyError } from "./statement.ts";

export interface StackUsage {
  readonly bytes: number;
  /** The call chain at the maximum depth, outermost first. */
  readonly calls: readonly string[];
}

const STACK_DEPTH_CHANGES: Readonly<Record<string, number>> = { pha: 1, php: 1, pla: -1, plp: -1, rts: -2 };

/**
 * Analyses the code reachable from `startLabel` without passing `stopLabel`. Between a `txs` and the next call, the
 * stack pointer is assumed to be repurposed (by a loop that clears RAM, or a kernel that pushes into a hardware
 * register), so pushes there are not counted.
 */
export function computeStackUsage(flow: ControlFlowGraph, startLabel: string, stopLabel?: string): StackUsage {
  const stopIndex = stopLabel === undefined ? undefined : flow.findLabel(stopLabel);
  const usageCache = new Map<number, StackUsage | "active">();

  function analyseSubroutine(entryIndex: number): StackUsage {
    const cachedUsage = usageCache.get(entryIndex);
    if (cachedUsage === "active")
      throw new AssemblyError(
        `subroutine ${flow.getPrecedingLabel(entryIndex)} is recursive, so its stack usage is unbounded`,
      );
    if (cachedUsage) return cachedUsage;
    usageCache.set(entryIndex, "active");
    let maxUsage: StackUsage = { bytes: 0, calls: [] };
    const statesByLine = new Map([[entryIndex, { depth: 0, isPointerRepurposed: false }]]);
    for (const [lineIndex, state] of statesByLine) {
      if (lineIndex === stopIndex) continue;
      let { depth, isPointerRepurposed } = state;
      const { statement } = flow.getLine(lineIndex);
      const mnemonic = statement.kind === "instruction" ? statement.mnemonic : "";
      if (mnemonic === "jsr") {
        const [callee] = flow.getTargets(lineIndex);
        const { bytes, calls } = analyseSubroutine(callee);
        if (depth + 2 + bytes > maxUsage.bytes)
          maxUsage = { bytes: depth + 2 + bytes, calls: [flow.getPrecedingLabel(callee), ...calls] };
      }
      if (mnemonic === "txs" || mnemonic === "jsr") isPointerRepurposed = mnemonic === "txs";
      if (!isPointerRepurposed) depth += STACK_DEPTH_CHANGES[mnemonic] ?? 0;
      if (depth > maxUsage.bytes) maxUsage = { bytes: depth, calls: [] };
      const successors = flow.getSuccessors(lineIndex);
      if (mnemonic === "rts" && successors.length === 0 && flow.getBank(lineIndex) !== flow.getBank(entryIndex)) {
        throw new AssemblyError(
          `subroutine ${flow.getPrecedingLabel(entryIndex)} returns in bank ${flow.getBank(lineIndex)}; expected its entry bank ${flow.getBank(entryIndex)}`,
        );
      }
      for (const next of successors)
        if (!statesByLine.has(next)) statesByLine.set(next, { depth, isPointerRepurposed });
    }
    usageCache.set(entryIndex, maxUsage);
    return maxUsage;
  }

  return analyseSubroutine(flow.getLabelIndex(startLabel));
}
