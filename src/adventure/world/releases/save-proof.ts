/**
 * Proves that every save of a release can be won in the current game.
 *
 * The search enumerates the release's states. It does not branch on a flag that the hero of a restored save can set in
 * the current game without a key and return from, because the saves with and without that flag are equivalent.
 */
import { LIMITS } from "../limits.ts";
import { searchStateSpace } from "../proof/search.ts";
import { isFreeAction, type SearchState, type TransitionSystem } from "../proof/transitions.ts";
import {
  type Action,
  type BitSet,
  type CurrentGraph,
  containsAll,
  createBitSet,
  FlagGraph,
  hasSameEffect,
} from "./graphs.ts";
import type { ReleasedGraph } from "./lock.ts";
import { allowsEveryStep } from "./simulation.ts";

export type SaveProofResult =
  | { readonly kind: "proved" | "over-limit" }
  | { readonly kind: "stranded"; readonly flags: BitSet; readonly checkpoint: number; readonly state: SearchState };

function decideWinnability(system: TransitionSystem, state: SearchState): "won" | "stranded" | "over-limit" {
  const greedyEnd = system.saturateState(state, () => true);
  if (system.isWon(greedyEnd.state, greedyEnd.component)) return "won";
  let isWon = false;
  const { isComplete } = searchStateSpace(system, state, {
    isOptional: () => false,
    allowRestore: false,
    shouldStop(visit): boolean {
      isWon ||= system.isWon(visit.state, visit.component);
      return isWon;
    },
  });
  return isWon ? "won" : isComplete ? "stranded" : "over-limit";
}

export function proveSavesWinnable(releasedGraph: ReleasedGraph, { system, record }: CurrentGraph): SaveProofResult {
  if (JSON.stringify(releasedGraph) === JSON.stringify(record)) return { kind: "proved" };
  const [released, current] = [new FlagGraph(releasedGraph, true), new FlagGraph(record, false)];
  const findRequiredFlags = released.createRequirementFinder();
  if (allowsEveryStep(released, current, findRequiredFlags)) return { kind: "proved" };

  const unusedFlags = ~current.actions.reduce((set, { flags }) => set | flags, 0n);
  let stateCount = 0;
  for (const checkpoint of new Set([0, ...released.stairs.map((edge) => edge.checkpoint)])) {
    const stairs = released.stairs.filter((edge) => edge.checkpoint === checkpoint);
    const requiredFlags = checkpoint === 0 ? 0n : findRequiredFlags(stairs);
    const restoreSave = (flags: BitSet): SearchState => {
      const bits = current.getBits(flags);
      return {
        ...system.start,
        node: record.checkpointNodes[checkpoint],
        bits: system.start.bits.map((_, bit) => Number((bits >> BigInt(bit)) & 1n)),
        keyCount: Math.max(current.countKeys(flags), 0),
        counters: system.counters.map(({ name }) => released.getCounterMinimum(name, flags) ?? 0),
      };
    };
    const collectWithoutKeys = (flags: BitSet): SearchState =>
      system.saturateState(restoreSave(flags | requiredFlags), isFreeAction).state;
    // A hero who can always walk to the start is covered by the saves that respawn there.
    if (checkpoint !== 0 && system.findReachableNodes(collectWithoutKeys(0n))[system.start.node]) continue;

    const addEquivalentFlags = (flags: BitSet): BitSet => {
      const { bits } = collectWithoutKeys(flags);
      const freeFlags = createBitSet([...bits.keys()].filter((bit) => bits[bit])) | unusedFlags;
      // A gain is equivalent only if the current game makes the same one.
      const isEquivalent = (action: Action): boolean =>
        action.keyDelta >= 0 &&
        containsAll(freeFlags, action.flags) &&
        (!action.counterRule ||
          (isFreeAction(action) && current.actions.some((other) => hasSameEffect(action, other))));
      return released.saturateFlags(flags, isEquivalent);
    };
    const saves = new Set([addEquivalentFlags(0n)]);
    for (const flags of saves) {
      if (++stateCount > LIMITS.searchStates) return { kind: "over-limit" };
      const isEnabled = released.createEdgeTest(flags);
      if (checkpoint === 0 || stairs.some(isEnabled)) {
        const state = restoreSave(flags);
        const kind = decideWinnability(system, state);
        if (kind !== "won") return { kind, flags, checkpoint, state };
      }
      const keyCount = released.countKeys(flags);
      for (const action of released.actions) {
        if (containsAll(flags, action.flags) || keyCount + action.keyDelta < 0 || !isEnabled(action)) continue;
        saves.add(addEquivalentFlags(flags | action.flags));
      }
    }
  }
  return { kind: "proved" };
}
