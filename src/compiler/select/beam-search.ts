/** Beam search for the lowest-cost instruction sequences of one block, from a given entry state. */

import { type ByteBlock, type ByteFunction, type Operand, REGISTERS, type Register } from "./byte-ir.ts";
import { clearDeadOperands } from "./edges.ts";
import { computeLiveSets, InstructionSelector, type OperationLiveSets } from "./instructions.ts";
import { type Liveness, type LiveSet, listLiveLocals } from "./liveness.ts";
import {
  getRegisterOperand,
  hashState,
  type InstructionEmitter,
  isDirty,
  type RegisterState,
} from "./register-state.ts";

/** Limits on the width of the search. */
export interface SearchLimits {
  /** The number of candidates kept after each operation. */
  readonly beamWidth: number;
  /** The number of entry states tried for a block in each round. */
  readonly maxEntryStates: number;
  readonly maxExitStates: number;
  /** A candidate is pruned if its estimate exceeds the best by more than the cost of this many loads. */
  readonly pruningMargin: number;
  /** Whether a loop header is also searched from the states that suit its loop. */
  readonly proposesLoopStates?: boolean;
}

export const WIDEST_SEARCH_LIMITS: SearchLimits = {
  beamWidth: 20,
  maxEntryStates: 24,
  maxExitStates: 48,
  pruningMargin: 5,
  proposesLoopStates: true,
};

/**
 * Each wider setting improves the code by under 1% and is much slower, so the limits shrink as `operationCount` grows.
 */
export function getSearchLimits(operationCount: number): SearchLimits {
  if (operationCount <= 250)
    return { beamWidth: 10, maxEntryStates: 9, maxExitStates: 20, pruningMargin: 3, proposesLoopStates: true };
  return operationCount <= 3500
    ? { beamWidth: 4, maxEntryStates: 4, maxExitStates: 7, pruningMargin: 2 }
    : { beamWidth: 3, maxEntryStates: 3, maxExitStates: 4, pruningMargin: 1.5 };
}

export class BeamSearch {
  private readonly code: ByteFunction;
  private readonly emitter: InstructionEmitter;
  private readonly limits: SearchLimits;
  /** Indexed by block id: the live sets of each operation, then of the terminator. */
  private readonly stages: OperationLiveSets[][];
  /** Indexed by operand id: a bit mask of the registers that any call clobbers while that local is live. */
  private readonly clobberMasks: number[];

  constructor(code: ByteFunction, liveness: Liveness, emitter: InstructionEmitter, limits: SearchLimits) {
    this.code = code;
    this.emitter = emitter;
    this.limits = limits;
    this.clobberMasks = new Array(code.operands.all.length).fill(0);
    this.stages = code.blocks.map((block) => {
      const stages = [computeLiveSets(block.terminator, liveness.getLiveOut(block))];
      for (const operation of block.operations.toReversed()) {
        const live = computeLiveSets(operation, stages[stages.length - 1].before);
        stages.push(live);
        if (operation.call)
          for (const { id } of listLiveLocals(live.computed, code))
            this.clobberMasks[id] |= operation.call.signature.clobberMask;
      }
      return stages.reverse();
    });
  }

  /** Returns the best exit states of `block` for the entry state `start`, in ascending order of estimated cost. */
  searchBlock(block: ByteBlock, start: RegisterState): RegisterState[] {
    const { emitter } = this;
    let beam = [start];
    this.stages[block.id].forEach((live, i) => {
      const candidates: RegisterState[] = [];
      const selector = new InstructionSelector(emitter, this.code.operands, live, candidates);
      const operation = block.operations[i];
      emitter.source = (operation ?? block.terminator).source;
      for (const state of beam) {
        if (operation) selector.selectOperation(state, operation);
        else selector.selectTerminator(state, block.terminator);
        if (operation || block.successors.length < 2 || !state.dirty) continue;
        // One spill before a branch may replace a spill in each successor.
        let spilledState = state;
        for (const register of REGISTERS)
          if (this.isClobberedWhileDirty(spilledState, register))
            spilledState = emitter.spillRegister(spilledState, register);
        if (spilledState !== state) selector.selectTerminator(spilledState, block.terminator);
      }
      beam = this.pruneCandidates(candidates, live.after);
    });
    return beam;
  }

  /**
   * Returns the cost of `state` plus a heuristic: a dirty local may need a store, and a register value may save a load.
   */
  estimateCost(state: RegisterState): number {
    const occupiedCount = (state.a ? 1 : 0) + (state.x ? 1 : 0) + (state.y ? 1 : 0);
    let spillWeight = 0;
    if (state.dirty)
      for (const register of REGISTERS)
        spillWeight += this.isClobberedWhileDirty(state, register) ? 2.5 : Number(isDirty(state, register));
    return (
      state.cost +
      this.getLoadCost() *
        (0.3 * spillWeight - 0.35 * occupiedCount - (state.flags ? 0.05 : 0) - (state.carry === undefined ? 0 : 0.05))
    );
  }

  private getLoadCost(): number {
    return 3 * this.emitter.cycleCost + 2;
  }

  private isClobberedWhileDirty(state: RegisterState, register: Register): boolean {
    return (
      isDirty(state, register) &&
      (this.clobberMasks[(getRegisterOperand(state, register) as Operand).id] & (1 << register)) !== 0
    );
  }

  private pruneCandidates(candidates: RegisterState[], live: LiveSet): RegisterState[] {
    for (const candidate of candidates) clearDeadOperands(candidate, live);
    if (candidates.length === 1) return candidates;
    const distinct: RegisterState[] = [];
    const keys: number[] = [];
    for (const candidate of candidates) {
      const key = hashState(candidate);
      const index = keys.indexOf(key);
      if (index < 0) distinct[keys.push(key) - 1] = candidate;
      else if (candidate.cost < distinct[index].cost) distinct[index] = candidate;
    }
    // Insertion sort, because there are few candidates.
    const sorted: RegisterState[] = [];
    const estimates: number[] = [];
    for (const candidate of distinct) {
      const estimate = this.estimateCost(candidate);
      let index = sorted.length;
      for (; index > 0 && estimates[index - 1] > estimate; index--) {
        sorted[index] = sorted[index - 1];
        estimates[index] = estimates[index - 1];
      }
      sorted[index] = candidate;
      estimates[index] = estimate;
    }
    const maxEstimate = estimates[0] + this.limits.pruningMargin * this.getLoadCost();
    return sorted.filter((_, i) => i < this.limits.beamWidth && estimates[i] <= maxEstimate);
  }
}
