/** Orders the instructions of a scanline so that each timed store is on a valid cycle. */
import { asm } from "../../../m6502/parse.ts";
import type { Statement } from "../../../m6502/statement.ts";
import { emitDelay } from "../../../vcs/kernel-macros.ts";

export interface Step {
  readonly code: Statement[];
  readonly cycles: number;
  /** The first cycle of the scanline on which the step may end. */
  readonly minCycle?: number;
}

export const createStep = (cycles: number, code: Statement[]): Step => ({ code, cycles });

/** Returns a store of `register` that ends between `minCycle` and `maxCycle`. The assembler verifies that range. */
export const createTimedStore = (register: "a" | "x", address: string, minCycle: number, maxCycle: number): Step => ({
  code: asm`st${register} ${address} ; @${minCycle}..${maxCycle}`,
  cycles: 3,
  minCycle,
});

/** Returns the subset of `steps` that fills most of `cycleCount`. No delay takes 1 cycle, so it never leaves that. */
function selectFillers(steps: readonly Step[], cycleCount: number): readonly Step[] {
  const subsetsByCycles = new Map<number, readonly Step[]>([[0, []]]);
  for (const step of steps.toSorted((a, b) => b.cycles - a.cycles)) {
    for (const [cycles, subset] of [...subsetsByCycles])
      subsetsByCycles.getOrInsert(cycles + step.cycles, [...subset, step]);
  }
  const totals = [...subsetsByCycles.keys()].filter((cycles) => cycles === cycleCount || cycles < cycleCount - 1);
  return subsetsByCycles.get(Math.max(...totals)) ?? [];
}

/**
 * Emits `steps` in order from cycle 0. Before a step that would be early, it emits as many of `untimedSteps` as fit,
 * then a delay. The remaining ones are last.
 */
export function emitSchedule(steps: readonly Step[], untimedSteps: readonly Step[] = []): Statement[] {
  const pending = new Set(untimedSteps);
  const statements: Statement[] = [];
  let cycle = 0;
  const emitStep = (step: Step): void => {
    statements.push(...step.code);
    cycle += step.cycles;
    pending.delete(step);
  };
  for (const step of steps) {
    const startCycle = (step.minCycle ?? 0) - step.cycles;
    selectFillers([...pending], startCycle - cycle).forEach(emitStep);
    const delay = Math.max(startCycle - cycle, 2);
    if (cycle < startCycle) emitStep(createStep(delay, emitDelay(delay)));
    emitStep(step);
  }
  pending.forEach(emitStep);
  return statements;
}
