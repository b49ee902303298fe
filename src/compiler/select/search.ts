/**
 * Combined instruction selection and register allocation. A beam search finds each block's best code for a few
 * candidate entry states; `PbqpSolver` then selects one entry and one exit state per block, including edge transition
 * costs.
 */

import { BeamSearch, type SearchLimits } from "./beam-search.ts";
import type { ByteBlock, ByteFunction } from "./byte-ir.ts";
import {
  emitStateTransition,
  estimateEdgeFrequency,
  estimateTransitionCost,
  getEdgeState,
  hashExitState,
} from "./edges.ts";
import { getCandidateEntryStates } from "./entry-states.ts";
import type { Liveness } from "./liveness.ts";
import { listLoopEntryStates } from "./loop-states.ts";
import { PbqpSolver } from "./pbqp.ts";
import { hashState, InstructionEmitter, type RegisterState } from "./register-state.ts";

const MAX_LOOP_ROUNDS = 3;

/** The selected entry state, exit state and edge transitions of a block. */
export interface BlockSelection {
  readonly start: RegisterState;
  readonly end: RegisterState;
  /** For each successor, the state after the transition instructions on that edge. */
  readonly edges: readonly RegisterState[];
}

export interface SearchSettings {
  /** Returns the cost, in bytes, of one cycle in a block that executes with `frequency`. */
  readonly getCycleCost: (frequency: number) => number;
  readonly xClobberCost: number;
  readonly limits: SearchLimits;
  /** The candidate entry states of the function. The `cost` of each is its cost to callers. */
  readonly entryStates: readonly RegisterState[];
}

interface BlockCandidates {
  /** Keyed by state hash. `excessCost` is the estimated cost above that of the best candidate. */
  readonly starts: Map<number, { start: RegisterState; excessCost: number; ends: RegisterState[] }>;
  /** The exit states with the lowest estimated cost, keyed by state hash. */
  ends: Map<number, { end: RegisterState; excessCost: number }>;
}

export function searchFunction(code: ByteFunction, liveness: Liveness, settings: SearchSettings): BlockSelection[] {
  const emitter = new InstructionEmitter();
  emitter.xClobberCost = settings.xClobberCost;
  return selectCandidates(code, liveness, settings, emitter, exploreBlocks(code, liveness, settings, emitter));
}

/** Searches each block from its predecessors' exit states. Further rounds propagate states along back edges. */
function exploreBlocks(
  code: ByteFunction,
  liveness: Liveness,
  settings: SearchSettings,
  emitter: InstructionEmitter,
): BlockCandidates[] {
  const { limits } = settings;
  const beam = new BeamSearch(code, liveness, emitter, limits);
  const explored = code.blocks.map((): BlockCandidates => ({ starts: new Map(), ends: new Map() }));
  const stale = new Set(code.blocks);
  for (let round = 0; round < MAX_LOOP_ROUNDS; round++) {
    for (const block of code.blocks) {
      if (!stale.delete(block)) continue;
      emitter.cycleCost = settings.getCycleCost(block.frequency);
      const { starts } = explored[block.id];
      const entryStates =
        block.id === 0
          ? settings.entryStates.map((start) => ({ start, excessCost: 0 }))
          : getCandidateEntryStates(block, ({ id }) => explored[id].ends.values(), liveness.getLiveIn(block), code);
      let stateCount = 0;
      const loopStates =
        block.loop && round === 0 && limits.proposesLoopStates
          ? listLoopEntryStates(block, liveness.getLiveIn(block), code).map((start) => ({ start, excessCost: 0 }))
          : [];
      for (const { start, excessCost } of entryStates
        .sort((a, b) => a.excessCost - b.excessCost)
        .slice(0, limits.maxEntryStates + block.predecessors.length - 1 + round)
        .concat(loopStates)) {
        const existing = starts.get(hashState(start));
        if (existing) existing.excessCost = Math.min(existing.excessCost, excessCost);
        else
          stateCount = starts.set(hashState(start), { start, excessCost, ends: beam.searchBlock(block, start) }).size;
      }
      if (stateCount === 0) continue;
      const ranked = [...starts.values()].flatMap(({ excessCost, ends }) =>
        ends.map((end, i) => ({ end, excessCost: excessCost + beam.estimateCost(end), first: i === 0 })),
      );
      ranked.sort((a, b) => a.excessCost - b.excessCost);
      const ends: BlockCandidates["ends"] = new Map();
      for (const { end, excessCost, first } of ranked) {
        if (!ends.has(hashExitState(end)) && (first || ends.size < limits.maxExitStates))
          ends.set(hashExitState(end), { end, excessCost: excessCost - ranked[0].excessCost });
      }
      if (ends.keys().some((key) => !explored[block.id].ends.has(key)))
        for (const next of block.successors) stale.add(next);
      explored[block.id].ends = ends;
    }
  }

  return explored;
}

function selectCandidates(
  code: ByteFunction,
  liveness: Liveness,
  settings: SearchSettings,
  emitter: InstructionEmitter,
  explored: readonly BlockCandidates[],
): BlockSelection[] {
  const emitEdgeTransition = (
    from: ByteBlock,
    successorIndex: number,
    end: RegisterState,
    start: RegisterState,
  ): RegisterState => {
    const to = from.successors[successorIndex];
    emitter.cycleCost = settings.getCycleCost(estimateEdgeFrequency(from, to));
    emitter.source = from.terminator.source;
    return emitStateTransition(
      emitter,
      getEdgeState(from, end, successorIndex, liveness.getLiveIn(to), code),
      start,
      liveness.getLiveIn(to),
      code,
    );
  };
  // Block n has two variables: 2n selects its entry state, and 2n + 1 its exit state.
  const problem = new PbqpSolver();
  const options = explored.map(({ starts, ends }, id) => {
    const [entryCandidates, keys] = [[...starts.values()], [...ends.keys()]];
    const paths = entryCandidates.map(({ ends: exitStates }) => {
      const exitKeys = exitStates.map(hashExitState);
      return keys.map((key): RegisterState | undefined => exitStates[exitKeys.indexOf(key)]);
    });
    problem.addVariable(entryCandidates.map(() => 0));
    problem.addVariable(keys.map(() => 0));
    problem.addEdgeCosts(
      2 * id,
      2 * id + 1,
      paths.map((row) => row.map((end) => end?.cost ?? Infinity)),
    );
    return { starts: entryCandidates.map(({ start }) => start), ends: [...ends.values()].map(({ end }) => end), paths };
  });
  for (const block of code.blocks) {
    block.successors.forEach((next, i) => {
      emitter.cycleCost = settings.getCycleCost(estimateEdgeFrequency(block, next));
      // Code on a critical edge needs an additional jump.
      const jumpCost = block.successors.length > 1 && next.predecessors.length > 1 ? 3 * emitter.cycleCost + 2.5 : 0;
      const costs = options[block.id].ends.map((end) => {
        const edgeState = getEdgeState(block, end, i, liveness.getLiveIn(next), code);
        return options[next.id].starts.map((start) => {
          const cost = estimateTransitionCost(edgeState, start, liveness.getLiveIn(next), emitter);
          return cost > 0 ? cost + jumpCost : 0;
        });
      });
      problem.addEdgeCosts(2 * block.id + 1, 2 * next.id, costs);
    });
  }
  const solution = problem.findSolution();
  return code.blocks.map((block) => {
    const { starts, paths } = options[block.id];
    const end = paths[solution[2 * block.id]][solution[2 * block.id + 1]] as RegisterState;
    const edges = block.successors.map((next, i) =>
      emitEdgeTransition(block, i, end, options[next.id].starts[solution[2 * next.id]]),
    );
    return { start: starts[solution[2 * block.id]], end, edges };
  });
}
