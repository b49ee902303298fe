/** Minimises a sequence of steps that leads to a softlock. */

import type { StateBit } from "./graph.ts";
import { type EdgePath, getPathFromStart, searchStateSpace, type VisitedState } from "./search.ts";
import { applyEdge, isEdgeEnabled, isMove, type SearchState, type TransitionSystem } from "./transitions.ts";

/** The state budget of the search for a path shorter than one from which no step can be removed. */
const MAX_SEARCH_STATES = 1500;

/** Minimising takes time in the fourth power of a path's length, so a longer path is reported as it is. */
const MAX_MINIMISED_STEPS = 64;

function isSoftlocked(system: TransitionSystem, state: SearchState): boolean {
  const shouldStop = (visit: VisitedState): boolean => system.isWon(visit.state, visit.component);
  return (
    !canWinGreedily(system, state) &&
    searchStateSpace(system, state, { isOptional: () => false, allowRestore: false, shouldStop }).isComplete
  );
}

/** Returns the steps that collect everything and open only `locks`, if they end in a softlock. */
export function findSoftlockPath(system: TransitionSystem, locks: ReadonlySet<StateBit>): EdgePath | undefined {
  const { state, appliedEdges } = system.saturateState(
    system.start,
    ({ keyDelta, setsBits }) => keyDelta >= 0 || locks.has(setsBits[0]),
  );
  const hasUnlocked = appliedEdges.some(({ keyDelta }) => keyDelta < 0);
  return hasUnlocked && state.keyCount === 0 && isSoftlocked(system, state) ? appliedEdges : undefined;
}

export function minimiseCounterexample(system: TransitionSystem, path: EdgePath): EdgePath {
  if (path.length > MAX_MINIMISED_STEPS) return path;
  let best = path;
  for (let hasShrunk = true; hasShrunk;) {
    hasShrunk = listRemovalCandidates(best).some((removedIndexes) => {
      const { steps, endState } = replayPath(
        system,
        best.filter((_, i) => !removedIndexes.includes(i)),
      );
      if (!isSoftlocked(system, endState)) return false;
      best = steps;
      return true;
    });
  }
  const shouldStop = (visit: VisitedState, visitCount: number): boolean => {
    const steps = getPathFromStart(visit);
    if (steps.length < best.length && isSoftlocked(system, visit.state)) best = steps;
    return steps.length >= best.length || visitCount >= MAX_SEARCH_STATES;
  };
  searchStateSpace(system, system.start, { isOptional: () => true, allowRestore: true, shouldStop });
  return best;
}

/** Returns the index of each step, then of each pair of a key pickup and an unlock, which must be removed together. */
function listRemovalCandidates(path: EdgePath): number[][] {
  const findStepIndexes = (keyDelta: number): number[] =>
    path.flatMap((step, i) => (!isMove(step) && step.keyDelta === keyDelta ? [i] : []));
  return [
    ...path.map((_, i) => [i]),
    ...findStepIndexes(1).flatMap((key) => findStepIndexes(-1).map((lock) => [key, lock])),
  ];
}

/** A fast path that decides most states: returns true if applying every enabled action reaches the goal. */
function canWinGreedily(system: TransitionSystem, initialState: SearchState): boolean {
  const { state, component } = system.saturateState(initialState, () => true);
  return system.isWon(state, component);
}

/** Replays `path` from the start state, skipping the steps that are not enabled. */
function replayPath(system: TransitionSystem, path: EdgePath): { steps: EdgePath; endState: SearchState } {
  let endState = system.start;
  const steps = path.filter((step) => {
    const component = system.findComponent(endState);
    const isEnabled = isMove(step)
      ? !component[step.to] && (step === system.restoreEdge || isEdgeEnabled(step, endState.bits, component))
      : system.canApplyAction(step, endState, component, true);
    if (isEnabled) endState = applyEdge(endState, step);
    return isEnabled;
  });
  return { steps, endState };
}
