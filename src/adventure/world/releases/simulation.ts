/**
 * A fast sufficient condition for the saves of a release: if the current game allows every step that the release did,
 * each of its saves is a state of the current game, which the winnability proof covers.
 */
import { type BitSet, containsAll, type Edge, FLAG_BITS, type FlagGraph, hasSameEffect } from "./graphs.ts";

/** The most minimal flag sets to keep for one node. */
const MAX_ALTERNATIVES = 64;

/** Returns the flag sets that each provide all of `needs`. */
function listProviders(graph: FlagGraph, needs: BitSet): BitSet[] {
  const items = needs & ~FLAG_BITS & ~graph.initialBits;
  if (items === 0n) return [needs & FLAG_BITS];
  const item = items & -items;
  const providers = graph.actions.filter(({ bits }) => bits & item);
  return listProviders(graph, needs & ~item).flatMap((set) => providers.map(({ flags }) => set | flags));
}

/** Returns the minimal flag sets with which each node is reachable, or undefined if there are too many. */
function findMinimalSets(graph: FlagGraph): Map<number, BitSet[]> | undefined {
  const setsByNode = new Map<number, BitSet[]>();
  const queue = [{ node: graph.record.checkpointNodes[0], set: 0n }];
  for (const { node, set } of queue) {
    const knownSets = setsByNode.get(node) ?? [];
    if (knownSets.some((knownSet) => containsAll(set, knownSet))) continue;
    if (knownSets.length === MAX_ALTERNATIVES) return undefined;
    setsByNode.set(node, [...knownSets.filter((knownSet) => !containsAll(knownSet, set)), set]);
    for (const { to, needs } of graph.movesByNode.get(node) ?? [])
      queue.push(...listProviders(graph, needs).map((flags) => ({ node: to, set: set | flags })));
  }
  return setsByNode;
}

export function allowsEveryStep(
  released: FlagGraph,
  current: FlagGraph,
  findRequiredFlags: (edges: readonly Edge[]) => BitSet,
): boolean {
  const setsByNode = findMinimalSets(released);
  if (!setsByNode || current.record.initialKeyCount < released.record.initialKeyCount) return false;
  if (JSON.stringify(released.record.counters) !== JSON.stringify(current.record.counters)) return false;
  const isMatched = (edge: Edge, counterparts: readonly Edge[]): boolean => {
    const requiredFlags = findRequiredFlags([edge]);
    const providers = listProviders(released, edge.needs);
    return (setsByNode.get(edge.from) ?? []).every((set) =>
      providers.every((flags) => counterparts.some(current.createEdgeTest(set | flags | requiredFlags))),
    );
  };
  return (
    released.actions.every((action) =>
      isMatched(
        action,
        current.actions.filter((other) => hasSameEffect(action, other)),
      ),
    ) &&
    released.stairs.every((edge) =>
      isMatched(edge, [{ from: current.record.checkpointNodes[edge.checkpoint], needs: 0n }]),
    )
  );
}
