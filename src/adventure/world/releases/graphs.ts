/** The world graph of the current game, its record in the lock file, and queries on such a record. */
import { convertPointToTile } from "../geometry.ts";
import { LIMITS } from "../limits.ts";
import type { EntryPoint, GameSymbols, World } from "../model.ts";
import type { CounterRule } from "../proof/counters.ts";
import { buildWorldGraph } from "../proof/graph.ts";
import { contractGraph, TransitionSystem } from "../proof/transitions.ts";
import { analyseRooms } from "../spawn/safety.ts";
import { listCheckpoints } from "./checkpoints.ts";
import type { ReleasedGraph } from "./lock.ts";

/** A set of state bits or flag ids. */
export type BitSet = bigint;

export const createBitSet = (bits: readonly number[]): BitSet =>
  bits.reduce((set, bit) => set | (1n << BigInt(bit)), 0n);
export const containsAll = (set: BitSet, subset: BitSet): boolean => (set & subset) === subset;
export const FLAG_BITS: BitSet = (1n << BigInt(LIMITS.flags)) - 1n;

export interface CurrentGraph {
  readonly system: TransitionSystem;
  readonly record: ReleasedGraph;
}

/** `checkpointNames` is `SaveLayout.checkpoints`. A name that the world no longer has respawns at the start. */
export function createCurrentGraph(
  world: World,
  symbols: GameSymbols,
  checkpointNames: readonly string[],
): CurrentGraph {
  const analyses = analyseRooms(world, symbols);
  const graph = buildWorldGraph(world, analyses, symbols);
  const findNode = (point: EntryPoint): number =>
    graph.findNode(point.room, analyses[point.room].regionMap.getRegionIndex(convertPointToTile(point)), 0) ??
    graph.start;
  const points = listCheckpoints(world);
  const checkpoints = checkpointNames.map((name) => points.get(name) ?? world.start);
  // An action without effects at each checkpoint shows which node the contraction maps it to.
  const [room] = graph.nodes[graph.start];
  const marker = { needs: [], setsBits: [], keyDelta: 0, room, source: room.source, description: "" };
  const markers = checkpoints.map((point) => ({ ...marker, from: findNode(point) }));
  const system = new TransitionSystem(contractGraph({ ...graph, actionEdges: [...markers, ...graph.actionEdges] }));
  const { moveEdges, actionEdges, initialBits } = system.graph;
  const removeDuplicates = <Edge>(edges: Edge[]): Edge[] => [
    ...new Map(edges.map((edge) => [JSON.stringify(edge), edge])).values(),
  ];
  return {
    system,
    record: {
      initialBits,
      initialKeyCount: system.start.keyCount,
      checkpointNodes: actionEdges.slice(0, markers.length).map(({ from }) => from),
      moves: removeDuplicates(moveEdges.map(({ from, to, needs }) => ({ from, to, needs }))),
      actions: removeDuplicates(
        system.actionEdges.map(({ from, needs, setsBits, keyDelta, counterRule, isRepeatable }) => ({
          ...{ from, needs, setsBits, keyDelta },
          ...(counterRule && { counterRule, isRepeatable }),
        })),
      ),
      ...(system.counters.length > 0 && {
        counters: system.counters.map(({ name, initial, max }) => ({ name, initial, max })),
      }),
      stairs: removeDuplicates(
        actionEdges.flatMap(({ from, needs, roomObject }) => {
          if (roomObject?.kind !== "stairs") return [];
          const { room: index, x, y } = roomObject.to;
          const checkpoint = checkpoints.findIndex((point) => point.room === index && point.x === x && point.y === y);
          return { from, needs, checkpoint };
        }),
      ),
      goals: actionEdges.flatMap(({ from, needs, roomObject }) => (roomObject?.kind === "goal" ? { from, needs } : [])),
    },
  };
}

export interface Edge {
  readonly from: number;
  readonly needs: BitSet;
}

export interface Action extends Edge {
  readonly flags: BitSet;
  readonly bits: BitSet;
  readonly keyDelta: number;
  readonly counterRule?: CounterRule;
  readonly isRepeatable?: boolean;
}

export const hasSameEffect = (a: Action, b: Action): boolean =>
  a.flags === b.flags &&
  a.keyDelta === b.keyDelta &&
  a.isRepeatable === b.isRepeatable &&
  JSON.stringify(a.counterRule) === JSON.stringify(b.counterRule);

/** A `ReleasedGraph` in which a state is a set of flags, from which the items and keys follow as in a save. */
export class FlagGraph {
  readonly record: ReleasedGraph;
  readonly actions: readonly Action[];
  readonly stairs: readonly (Edge & { readonly checkpoint: number })[];
  readonly movesByNode: ReadonlyMap<number, readonly (Edge & { readonly to: number })[]>;
  readonly initialBits: BitSet;

  /** A save does not record the bits of an action that sets no flag. They are all set if `isOptimistic`, or else none. */
  constructor(record: ReleasedGraph, isOptimistic: boolean) {
    this.record = record;
    this.actions = record.actions.map(({ needs, setsBits, ...action }) => {
      const bits = createBitSet(setsBits);
      return { ...action, needs: createBitSet(needs), flags: bits & FLAG_BITS, bits: bits & FLAG_BITS ? bits : 0n };
    });
    const unrecordedBits = record.actions.flatMap(({ setsBits }, index) => (this.actions[index].flags ? [] : setsBits));
    this.initialBits = createBitSet([...record.initialBits, ...(isOptimistic ? unrecordedBits : [])]);
    this.stairs = record.stairs.map((edge) => ({ ...edge, needs: createBitSet(edge.needs) }));
    const moves = record.moves.map((move) => ({ ...move, needs: createBitSet(move.needs) }));
    this.movesByNode = Map.groupBy(moves, ({ from }) => from);
  }

  getBits(flags: BitSet): BitSet {
    const appliedActions = this.actions.filter((action) => containsAll(flags, action.flags));
    return appliedActions.reduce((bits, action) => bits | action.bits, flags | this.initialBits);
  }

  countKeys(flags: BitSet): number {
    const appliedActions = this.actions.filter((action) => containsAll(flags, action.flags));
    const deltas = new Map(appliedActions.map((action) => [action.flags, action.keyDelta]));
    return deltas.values().reduce((count, delta) => count + delta, this.record.initialKeyCount);
  }

  /** Returns a lower bound of the counter `name` in a save with `flags`, or undefined if the graph has no such counter. */
  getCounterMinimum(name: string, flags: BitSet): number | undefined {
    const { counters = [] } = this.record;
    const counter = counters.findIndex((candidate) => candidate.name === name);
    if (counter < 0) return undefined;
    const deltas = new Map<BitSet, number>();
    for (const action of this.actions.filter((candidate) => containsAll(flags, candidate.flags))) {
      const delta = action.counterRule?.deltas[counter] ?? 0;
      if (action.isRepeatable && delta < 0) return 0;
      if (action.flags && !action.isRepeatable)
        deltas.set(action.flags, Math.min(delta, deltas.get(action.flags) ?? delta));
    }
    const sumDeltas = (sign: number): number =>
      deltas.values().reduce((sum, delta) => sum + Math.max(sign * delta, 0), 0);
    return Math.max(Math.min(counters[counter].initial + sumDeltas(1), counters[counter].max) - sumDeltas(-1), 0);
  }

  /** Returns a function that is true for the edges that the hero can use with `flags`, apart from needing a key. */
  createEdgeTest(flags: BitSet): (edge: Edge) => boolean {
    const bits = this.getBits(flags);
    const nodes = new Set([this.record.checkpointNodes[0]]);
    for (const node of nodes)
      for (const { to, needs } of this.movesByNode.get(node) ?? []) if (containsAll(bits, needs)) nodes.add(to);
    return ({ from, needs }) => nodes.has(from) && containsAll(bits, needs);
  }

  /** Applies the enabled actions that `isEager` accepts, until a fixed point is reached. */
  saturateFlags(initialFlags: BitSet, isEager: (action: Action) => boolean): BitSet {
    const eagerActions = this.actions.filter(isEager);
    for (let flags = initialFlags; ;) {
      const enabledActions = eagerActions.filter(this.createEdgeTest(flags));
      const nextFlags = enabledActions.reduce((set, action) => set | action.flags, flags);
      if (nextFlags === flags) return flags;
      flags = nextFlags;
    }
  }

  /** Returns a function that gives the flags without which none of some edges can be used. */
  createRequirementFinder(): (edges: readonly Edge[]) => BitSet {
    const tests = [...new Set(this.actions.map(({ flags }) => flags))].map((flags) => ({
      flags,
      isEnabledWithout: this.createEdgeTest(this.saturateFlags(0n, (action) => action.flags !== flags)),
    }));
    return (edges) => tests.reduce((set, test) => (edges.some(test.isEnabledWithout) ? set : set | test.flags), 0n);
  }
}
