/** Breadth-first search over the action orders that can affect the outcome. */
import { LIMITS } from "../limits.ts";
import { hasMinimum } from "./counters.ts";
import type { ActionEdge, MoveEdge, StateBit } from "./graph.ts";
import { applyEdge, getStateKey, isEdgeEnabled, type SearchState, type TransitionSystem } from "./transitions.ts";

export type EdgePath = readonly (MoveEdge | ActionEdge)[];

export interface VisitedState {
  readonly state: SearchState;
  readonly component: Uint8Array;
  /** The predecessor through which this state was first reached, by `steps`. */
  readonly previous?: VisitedState;
  readonly steps: EdgePath;
  /** The states that one further choice leads to, excluding a save restore and a use of a surplus. */
  readonly successors: VisitedState[];
}

export const getPathFromStart = (visit?: VisitedState): EdgePath =>
  visit ? [...getPathFromStart(visit.previous), ...visit.steps] : [];

/** Returns `first` and all states that are reachable from it without a save restore. */
export function listReachableStates(first: VisitedState): VisitedState[] {
  const reachable = new Set([first]);
  for (const visit of reachable) for (const next of visit.successors) reachable.add(next);
  return [...reachable];
}

export interface SearchResult {
  /** In breadth-first order, and therefore sorted by the number of choices. */
  readonly visits: readonly VisitedState[];
  /** False if the search was ended by `LIMITS.searchStates` or by `shouldStop`. */
  readonly isComplete: boolean;
}

export interface SearchOptions {
  /** The search branches on actions that set an optional bit, and on unlocks while there are fewer keys than locks. */
  readonly isOptional: (bit: StateBit) => boolean;
  /** Whether the search also visits the states after a save restore, or after a use of a counter's surplus. */
  readonly allowRestore: boolean;
  readonly shouldStop?: (visit: VisitedState, visitCount: number) => boolean;
}

export function searchStateSpace(
  system: TransitionSystem,
  initialState: SearchState,
  { isOptional, allowRestore, shouldStop }: SearchOptions,
): SearchResult {
  const lockBits = [
    ...new Set(system.actionEdges.filter(({ keyDelta }) => keyDelta < 0).map(({ setsBits }) => setsBits[0])),
  ];
  const counterEdges = system.actionEdges.filter(({ counterRule }) => counterRule);
  /** Returns whether no remaining gain can be lost to clamping, or else whether every remaining cost stays affordable. */
  const isOrderIrrelevant = (counter: number, isGain: boolean, state: SearchState, component: Uint8Array): boolean => {
    const { refillBit, max } = system.counters[counter];
    const isRefill = (edge: ActionEdge): boolean =>
      edge.setsBits[0] === refillBit && !hasMinimum(edge.counterRule) && isEdgeEnabled(edge, state.bits, component);
    if (!isOptional(refillBit) && counterEdges.some(isRefill)) return true;
    const totals = new Map<unknown, number>();
    for (const edge of counterEdges) {
      const { setsBits, isRepeatable, counterRule } = edge;
      if (!counterRule || setsBits[0] === refillBit || (!isRepeatable && state.bits[setsBits[0]])) continue;
      const [gain, minimum] = [counterRule.deltas[counter], counterRule.minimums[counter]];
      const amount = isGain ? gain : Math.max(minimum, -gain);
      const key = isRepeatable ? edge : setsBits[0];
      if (amount > 0) totals.set(key, isRepeatable && gain !== 0 ? Infinity : Math.max(amount, totals.get(key) ?? 0));
    }
    const total = totals.values().reduce((sum, amount) => sum + amount, 0);
    return isGain ? state.counters[counter] + total <= max : state.counters[counter] >= total;
  };
  const isEager = (actionEdge: ActionEdge, state: SearchState, component: Uint8Array): boolean =>
    !actionEdge.setsBits.some(isOptional) &&
    (actionEdge.keyDelta >= 0 || state.keyCount >= lockBits.filter((lock) => !state.bits[lock]).length) &&
    (actionEdge.counterRule?.deltas ?? []).every(
      (delta, counter) =>
        (delta <= 0 || isOrderIrrelevant(counter, true, state, component)) &&
        ((delta >= 0 && actionEdge.counterRule?.minimums[counter] === 0) ||
          isOrderIrrelevant(counter, false, state, component)),
    );
  const visits: VisitedState[] = [];
  const visitsByKey = new Map<string, VisitedState>();
  const visitState = (
    unsaturatedState: SearchState,
    previous?: VisitedState,
    step?: MoveEdge | ActionEdge,
  ): VisitedState => {
    const unsaturatedKey = getStateKey(unsaturatedState, unsaturatedState.node);
    let visit = visitsByKey.get(unsaturatedKey);
    if (visit) return visit;
    const { state, component, appliedEdges } = system.saturateState(unsaturatedState, isEager);
    const key = getStateKey(state, component.indexOf(1));
    visit = visitsByKey.get(key);
    if (!visit) {
      visit = { state, component, previous, steps: step ? [step, ...appliedEdges] : appliedEdges, successors: [] };
      visits.push(visit);
    }
    visitsByKey.set(key, visit).set(unsaturatedKey, visit);
    return visit;
  };

  visitState(initialState);
  for (const [visitCount, visit] of visits.entries()) {
    if (shouldStop?.(visit, visitCount) || visits.length > LIMITS.searchStates) return { visits, isComplete: false };
    for (const step of system.listChoices(visit.state, visit.component)) {
      if (system.isCertainChoice(step, visit.state))
        visit.successors.push(visitState(applyEdge(visit.state, step), visit, step));
      else if (allowRestore) visitState(applyEdge(visit.state, step), visit, step);
    }
  }
  return { visits, isComplete: true };
}

/** Returns the first of `visits`, from a complete search, from which no goal is reachable. */
export function findFirstSoftlock(system: TransitionSystem, visits: readonly VisitedState[]): VisitedState | undefined {
  const predecessors = new Map<VisitedState, VisitedState[]>();
  for (const visit of visits) for (const next of visit.successors) predecessors.getOrInsert(next, []).push(visit);
  const winnableStates = new Set(visits.filter(({ state, component }) => system.isWon(state, component)));
  for (const visit of winnableStates)
    for (const previous of predecessors.get(visit) ?? []) winnableStates.add(previous);
  return visits.find((visit) => !winnableStates.has(visit));
}
