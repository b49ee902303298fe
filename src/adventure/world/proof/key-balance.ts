/**
 * Decides worlds with many locks without enumerating the orders in which they can be opened.
 *
 * If every move can be undone or leads to a win, the hero can collect everything that the open locks give access to. A
 * softlock is then a set of open locks that does not reach the goal and whose key balance (keys minus locks) is 0. This
 * module computes a lower bound of that balance over the dominator tree of the locks.
 */
import type { ActionEdge, MoveEdge, StateBit } from "./graph.ts";
import { applyEdge, hasAllBits, isEdgeEnabled, type SearchState, type TransitionSystem } from "./transitions.ts";

/** The bits that can be set from a state, and in `component` the nodes that are then reachable. */
export interface Closure {
  readonly state: SearchState;
  readonly component: Uint8Array;
}

interface Lock {
  readonly bit: StateBit;
  /** The locks that must be open before this one can be. */
  readonly dominators: readonly StateBit[];
  /** The number of keys that opening it guarantees. Each key is counted for one lock only. */
  keyCount: number;
}

export type KeyBalanceResult =
  /** `closures` cover everything that is reachable. If that includes the goal, there is no softlock. */
  | { readonly kind: "proved"; readonly closures: readonly Closure[] }
  /** Opening exactly the locks of one of these sets may leave no key. */
  | { readonly kind: "undecided"; readonly suspectedLockSets: readonly ReadonlySet<StateBit>[] };

const UNDECIDED: KeyBalanceResult = { kind: "undecided", suspectedLockSets: [] };

export const listActionBits = (system: TransitionSystem, keyDelta: number): StateBit[] => [
  ...new Set(system.actionEdges.filter((edge) => edge.keyDelta === keyDelta).map(({ setsBits }) => setsBits[0])),
];

/** Applies every reachable action, whatever the key count, except the unlocks that `canUnlock` rejects. */
function computeClosure(
  system: TransitionSystem,
  initialState: SearchState,
  canUnlock: (lock: StateBit) => boolean,
  excludedMoves: ReadonlySet<MoveEdge> = new Set(),
): Closure {
  for (let state = initialState; ;) {
    const previousState = state;
    const component = system.floodFill(
      state.node,
      (move) => hasAllBits(state.bits, move.needs) && !excludedMoves.has(move),
    );
    for (const edge of system.actionEdges) {
      if (state.bits[edge.setsBits[0]] || !isEdgeEnabled(edge, state.bits, component)) continue;
      if (edge.keyDelta >= 0 || canUnlock(edge.setsBits[0])) state = applyEdge(state, edge);
    }
    if (state === previousState) return { state, component };
  }
}

/** Returns the locks, each after its dominators, and the number of keys that need no lock. */
function createLocks(system: TransitionSystem, lockBits: readonly StateBit[]): { locks: Lock[]; freeKeyCount: number } {
  const bitsWithoutLock = lockBits.map(
    (bit) => computeClosure(system, system.start, (lock) => lock !== bit).state.bits,
  );
  const locks = lockBits
    .map((bit): Lock => {
      const dominators = lockBits.filter((other, index) => other !== bit && !bitsWithoutLock[index][bit]);
      return { bit, dominators, keyCount: 0 };
    })
    .sort((a, b) => a.dominators.length - b.dominators.length);
  const root = computeClosure(system, system.start, () => false).state;
  const uncountedKeys = new Set(listActionBits(system, 1).filter((key) => !root.bits[key]));
  const guaranteedBits = new Map<StateBit, Uint8Array>();
  for (const lock of locks) {
    const bits = root.bits.map((value, bit) =>
      Number(value || bit === lock.bit || lock.dominators.some((dominator) => guaranteedBits.get(dominator)?.[bit])),
    );
    // The hero opened the lock from one of these nodes, and can return to it.
    const nodes = new Set(system.actionEdges.flatMap(({ from, setsBits }) => (setsBits[0] === lock.bit ? from : [])));
    const results = [...nodes].map((node) => computeClosure(system, { ...root, node, bits }, () => false).state.bits);
    const commonBits = bits.map((_, bit) => Number(results.every((result) => result[bit])));
    guaranteedBits.set(lock.bit, commonBits);
    for (const key of uncountedKeys) if (commonBits[key] && uncountedKeys.delete(key)) lock.keyCount++;
  }
  return { locks, freeKeyCount: root.keyCount };
}

/** Returns the set of locks without `closedLock` whose opening lowers the key balance most, and that change. */
function minimiseBalance(locks: readonly Lock[], closedLock: StateBit): { change: number; opened: StateBit[] } {
  const createSubtree = (): { change: number; opened: StateBit[] } => ({ change: 0, opened: [] });
  const subtrees = new Map<Lock | undefined, ReturnType<typeof createSubtree>>();
  for (const lock of locks.toReversed()) {
    if (lock.bit === closedLock || lock.dominators.includes(closedLock)) continue;
    const { change, opened } = subtrees.get(lock) ?? createSubtree();
    if (change + lock.keyCount - 1 >= 0) continue;
    const parent = subtrees.getOrInsertComputed(
      locks.findLast(({ bit }) => lock.dominators.includes(bit)),
      createSubtree,
    );
    parent.change += change + lock.keyCount - 1;
    parent.opened.push(lock.bit, ...opened);
  }
  return subtrees.get(undefined) ?? createSubtree();
}

/** Opens locks while there are keys, first those that guarantee the most keys. */
function openGreedily(system: TransitionSystem, locks: readonly Lock[], oneWayMoves: ReadonlySet<MoveEdge>): Closure {
  const getKeyCount = ({ setsBits }: ActionEdge): number => locks.find(({ bit }) => bit === setsBits[0])?.keyCount ?? 0;
  const unlocks = system.actionEdges
    .filter(({ keyDelta }) => keyDelta < 0)
    .sort((a, b) => getKeyCount(b) - getKeyCount(a));
  for (let state = system.start; ;) {
    const closure = computeClosure(system, state, () => false, oneWayMoves);
    const unlock = unlocks.find((edge) => system.canApplyAction(edge, closure.state, closure.component));
    if (!unlock) return closure;
    state = applyEdge(closure.state, unlock);
  }
}

/** `irreversibleMoves` has each move that may be impossible to undo, with the state that is certain after it. */
export function checkKeyBalance(
  system: TransitionSystem,
  irreversibleMoves: ReadonlyMap<MoveEdge, SearchState>,
): KeyBalanceResult {
  const isWon = ({ state, component }: Closure): boolean => system.isWon(state, component);
  const [lockBits, keyBits] = [listActionBits(system, -1), listActionBits(system, 1)];
  const countedBits = new Set([...lockBits, ...keyBits]);
  const bypassesKeyCount = ({ keyDelta, setsBits }: ActionEdge): boolean =>
    setsBits.some((bit, index) => countedBits.has(bit) && (index > 0 || keyDelta === 0));
  const leadsToWin = (state: SearchState): boolean =>
    isWon(system.saturateState(state, ({ keyDelta }) => keyDelta >= 0));
  if (system.actionEdges.some(bypassesKeyCount) || !irreversibleMoves.values().every(leadsToWin)) return UNDECIDED;
  const unlimited = computeClosure(system, system.start, () => true);
  if (!isWon(unlimited)) return { kind: "proved", closures: [unlimited] };

  const { locks, freeKeyCount } = createLocks(
    system,
    lockBits.filter((bit) => unlimited.state.bits[bit]),
  );
  // These locks suffice to win, so a softlock leaves at least one of them closed.
  const sufficientLocks = new Set(locks.map(({ bit }) => bit));
  for (const bit of sufficientLocks) {
    if (isWon(computeClosure(system, system.start, (lock) => lock !== bit && sufficientLocks.has(lock))))
      sufficientLocks.delete(bit);
  }
  const suspectedLockSets = [...sufficientLocks]
    .map((closedLock) => minimiseBalance(locks, closedLock))
    .filter(({ change }) => freeKeyCount + change < 1)
    .map(({ opened }) => new Set(opened));
  if (suspectedLockSets.length > 0) return { kind: "undecided", suspectedLockSets };

  const closure = openGreedily(system, locks, new Set(irreversibleMoves.keys()));
  if (!locks.every(({ bit }) => closure.state.bits[bit])) return UNDECIDED;
  const closures = [closure];
  const remainingMoves = new Set(irreversibleMoves.keys());
  for (const { state, component } of closures) {
    for (const move of remainingMoves) {
      if (isEdgeEnabled(move, state.bits, component) && remainingMoves.delete(move))
        closures.push(computeClosure(system, applyEdge(state, move), () => false));
    }
  }
  return { kind: "proved", closures };
}
