/**
 * Finds the state bits whose omission can lead to a softlock. Any other action can be applied as soon as it is enabled
 * without hiding a softlock. This partial-order reduction keeps the search small.
 */
import { hasMinimum } from "./counters.ts";
import type { MoveEdge, StateBit } from "./graph.ts";
import {
  applyEdge,
  hasAllBits,
  isEdgeEnabled,
  isFreeAction,
  type SearchState,
  type StateBits,
  type TransitionSystem,
} from "./transitions.ts";

export interface OrderDependence {
  readonly orderDependentBits: ReadonlySet<StateBit>;
  /** Each move that may be impossible to undo without a key, with the state that is certain after it. */
  readonly irreversibleMoves: ReadonlyMap<MoveEdge, SearchState>;
}

export function analyseOrderDependence(system: TransitionSystem): OrderDependence {
  const { moveEdges, actionEdges } = system.graph;
  const obtainableBits = [...new Set(system.actionEdges.flatMap(({ setsBits }) => setsBits))];
  const boundsWithoutBit = obtainableBits.map((bit) => overapproximateReachability(system, bit));
  const keyAndLockBits = actionEdges.filter(({ keyDelta }) => keyDelta !== 0).map(({ setsBits }) => setsBits[0]);
  const counterBits = actionEdges.flatMap(({ counterRule, setsBits }) => (counterRule ? setsBits.slice(0, 1) : []));
  const saturateWithoutUnlocking = (state: SearchState): ReturnType<TransitionSystem["saturateState"]> =>
    system.saturateState(state, isFreeAction);
  const orderDependentBits = new Set<StateBit>();
  const irreversibleMoves = new Map<MoveEdge, SearchState>();

  for (const move of moveEdges) {
    // The bits that are always set when `move` is taken: those without which it cannot be enabled.
    const bits = system.start.bits.slice();
    obtainableBits.forEach((bit, i) => {
      if (!isEdgeEnabled(move, boundsWithoutBit[i].bits, boundsWithoutBit[i].reached)) bits[bit] = 1;
    });
    const targetState = { node: move.to, bits, keyCount: 0, counters: system.counters.map(() => 0) };
    if (
      system.findReachableNodes(targetState)[move.from] ||
      system.findReachableNodes(saturateWithoutUnlocking(targetState).state)[move.from]
    )
      continue;

    // `move` may be irreversible. Every bit that is required before the return to `sourceComponent` is order-dependent.
    irreversibleMoves.set(move, targetState);
    const sourceComponent = system.findComponent({ ...targetState, node: move.from });
    const detourNodes = system.floodFill(move.to, ({ to }: MoveEdge) => !sourceComponent[to]);
    const edges = [...moveEdges, ...actionEdges].filter(({ from }) => detourNodes[from]);
    const hasLock = actionEdges.some(({ from, keyDelta }) => detourNodes[from] && keyDelta < 0);
    if (actionEdges.some(({ from, counterRule }) => detourNodes[from] && hasMinimum(counterRule)))
      for (const bit of counterBits) orderDependentBits.add(bit);
    for (const bit of [...edges.flatMap(({ needs }) => needs), ...(hasLock ? keyAndLockBits : [])]) {
      if (!bits[bit]) orderDependentBits.add(bit);
    }
  }
  return { orderDependentBits, irreversibleMoves };
}

/** Returns a superset of what is reachable without `excludedBit`: keys are unlimited, and all moves are reversible. */
function overapproximateReachability(
  system: TransitionSystem,
  excludedBit: StateBit,
): { bits: StateBits; reached: Uint8Array } {
  let state = system.start;
  while (true) {
    const [reached, previousState] = [system.findReachableNodes(state), state];
    for (const actionEdge of system.actionEdges) {
      const isNew = !hasAllBits(state.bits, actionEdge.setsBits);
      if (isNew && isEdgeEnabled(actionEdge, state.bits, reached) && !actionEdge.setsBits.includes(excludedBit))
        state = applyEdge(state, actionEdge);
    }
    if (state === previousState) return { bits: state.bits, reached };
  }
}
