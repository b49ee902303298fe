/** The state transition system of the world graph. */
import type { Room } from "../model.ts";
import type { StateChange } from "./counter-edges.ts";
import { applyCounterRule, type GraphCounter, hasCost, hasMinimum, listShortfalls } from "./counters.ts";
import type { ActionEdge, GraphEdge, MoveEdge, StateBit, WorldGraph } from "./graph.ts";

/** Indexed by `StateBit`; an element is 1 if that bit is set. */
export type StateBits = Uint8Array;

export interface SearchState {
  readonly node: number;
  readonly bits: StateBits;
  readonly keyCount: number;
  /** A lower bound of each of the graph's counters. */
  readonly counters: readonly number[];
}

export const hasAllBits = (bits: StateBits, needs: readonly StateBit[]): boolean =>
  needs.every((bit) => bits[bit] === 1);

export const isMove = (edge: MoveEdge | ActionEdge): edge is MoveEdge => "to" in edge;

export function applyEdge(state: SearchState, edge: MoveEdge | ActionEdge): SearchState {
  if (isMove(edge)) return { ...state, node: edge.to };
  const bits = state.bits.slice();
  for (const bit of edge.setsBits) bits[bit] = 1;
  const counters = edge.counterRule ? applyCounterRule(state.counters, edge.counterRule) : state.counters;
  return { node: state.node, bits, keyCount: state.keyCount + edge.keyDelta, counters };
}

/** Returns whether `actionEdge` is possible with no keys and empty counters, and uses up nothing. */
export const isFreeAction = ({ keyDelta, counterRule }: Omit<StateChange, "setsBits">): boolean =>
  keyDelta >= 0 && !hasCost(counterRule) && !hasMinimum(counterRule);

/** Returns whether `actionEdge` has an effect on `state`. */
function changesState({ setsBits, isRepeatable, counterRule }: ActionEdge, state: SearchState): boolean {
  if (!isRepeatable) return !state.bits[setsBits[0]];
  return (
    !hasAllBits(state.bits, setsBits) ||
    (!!counterRule &&
      applyCounterRule(state.counters, counterRule).some((value, counter) => value !== state.counters[counter]))
  );
}

export class TransitionSystem {
  readonly graph: WorldGraph;
  readonly start: SearchState;
  readonly counters: readonly GraphCounter[];
  /** The action edges that set a bit or change a counter. */
  readonly actionEdges: readonly ActionEdge[];
  /** The save restore. It is enabled at every node, but never counts as a recovery from a softlock. */
  readonly restoreEdge: MoveEdge;
  private readonly outgoingEdges: readonly MoveEdge[][];
  private readonly incomingEdges: readonly MoveEdge[][];
  private readonly goals: readonly ActionEdge[];
  private readonly neededBits: ReadonlySet<StateBit>;

  constructor(graph: WorldGraph) {
    this.graph = graph;
    const bits = Uint8Array.from(graph.bitNames, (_, bit) => Number(graph.initialBits.includes(bit)));
    this.counters = graph.counters ?? [];
    const counters = this.counters.map(({ initial }) => initial);
    this.start = { node: graph.start, bits, keyCount: graph.initialKeyCount, counters };
    const [room] = graph.nodes[graph.start];
    this.restoreEdge = {
      from: graph.start,
      to: graph.start,
      needs: [],
      room,
      source: room.source,
      description: "restore a save",
    };
    this.actionEdges = graph.actionEdges.filter(({ setsBits, isRepeatable }) => setsBits.length > 0 || isRepeatable);
    this.goals = graph.actionEdges.filter(({ roomObject }) => roomObject?.kind === "goal");
    this.neededBits = new Set([...graph.moveEdges, ...graph.actionEdges].flatMap(({ needs }) => needs));
    this.outgoingEdges = graph.nodes.map(() => []);
    this.incomingEdges = graph.nodes.map(() => []);
    for (const move of graph.moveEdges) {
      this.outgoingEdges[move.from].push(move);
      this.incomingEdges[move.to].push(move);
    }
  }

  /** Returns a mask with 1 for each node that is reachable from `node` by enabled moves. */
  findReachableNodes({ node, bits }: SearchState): Uint8Array {
    return this.floodFill(node, (move) => hasAllBits(bits, move.needs));
  }

  floodFill(node: number, isPassable: (move: MoveEdge) => boolean, isReversed = false): Uint8Array {
    const reached = new Uint8Array(this.graph.nodes.length);
    const queue = [node];
    reached[node] = 1;
    for (const currentNode of queue) {
      for (const move of (isReversed ? this.incomingEdges : this.outgoingEdges)[currentNode]) {
        const next = isReversed ? move.from : move.to;
        if (reached[next] || !isPassable(move)) continue;
        reached[next] = 1;
        queue.push(next);
      }
    }
    return reached;
  }

  /** Returns a mask of the strongly connected component of `state.node`. All nodes in a component are equivalent. */
  findComponent(state: SearchState): Uint8Array {
    const reachable = this.findReachableNodes(state);
    return this.floodFill(state.node, (move) => reachable[move.from] === 1 && hasAllBits(state.bits, move.needs), true);
  }

  /**
   * Returns true if `actionEdge` is in `component`, has an effect, and has its required bits, keys and counter values.
   * With `allowSurplus`, a counter that can exceed its lower bound is always sufficient.
   */
  canApplyAction(actionEdge: ActionEdge, state: SearchState, component: Uint8Array, allowSurplus = false): boolean {
    const { bits, keyCount, counters } = state;
    return (
      changesState(actionEdge, state) &&
      keyCount + actionEdge.keyDelta >= 0 &&
      isEdgeEnabled(actionEdge, bits, component) &&
      (!actionEdge.counterRule ||
        listShortfalls(counters, actionEdge.counterRule).every(
          (counter) => allowSurplus && bits[this.counters[counter].surplusBit],
        ))
    );
  }

  /** Returns false for a save restore, and for an action that the hero can afford only with a surplus. */
  isCertainChoice(step: MoveEdge | ActionEdge, { counters }: SearchState): boolean {
    return isMove(step) ? step !== this.restoreEdge : listShortfalls(counters, step.counterRule).length === 0;
  }

  /** Keeps one of each set of actions that make the same gain and have no other consequence, such as coin pickups. */
  private removeSymmetricActions(actionEdges: readonly ActionEdge[]): ActionEdge[] {
    const getSymmetryKey = (edge: ActionEdge): unknown =>
      edge.counterRule &&
      !edge.isRepeatable &&
      edge.keyDelta === 0 &&
      isFreeAction(edge) &&
      !edge.setsBits.some((bit) => this.neededBits.has(bit))
        ? edge.counterRule.deltas.join()
        : edge;
    return Array.from(Map.groupBy(actionEdges, getSymmetryKey).values(), ([edge]) => edge);
  }

  /**
   * Returns the edges that change `state`: the actions in `component`, the moves that leave it, and the save restore.
   */
  listChoices(state: SearchState, component: Uint8Array): (MoveEdge | ActionEdge)[] {
    return [
      ...this.removeSymmetricActions(
        this.actionEdges.filter((edge) => this.canApplyAction(edge, state, component, true)),
      ),
      ...this.graph.moveEdges.filter((move) => !component[move.to] && isEdgeEnabled(move, state.bits, component)),
      ...(component[this.graph.start] ? [] : [this.restoreEdge]),
    ];
  }

  isWon({ bits }: SearchState, component: Uint8Array): boolean {
    return this.goals.some((goal) => isEdgeEnabled(goal, bits, component));
  }

  /** Applies the enabled actions that `isEager` accepts, until a fixed point is reached. None pays twice. */
  saturateState(
    initialState: SearchState,
    isEager: (actionEdge: ActionEdge, state: SearchState, component: Uint8Array) => boolean,
  ): { state: SearchState; component: Uint8Array; appliedEdges: ActionEdge[] } {
    const appliedEdges: ActionEdge[] = [];
    let state = initialState;
    while (true) {
      const [component, previousState] = [this.findComponent(state), state];
      for (const actionEdge of this.actionEdges) {
        if (!this.canApplyAction(actionEdge, state, component) || !isEager(actionEdge, state, component)) continue;
        if (hasCost(actionEdge.counterRule) && hasAllBits(state.bits, actionEdge.setsBits)) continue;
        state = applyEdge(state, actionEdge);
        appliedEdges.push(actionEdge);
      }
      if (state === previousState) return { state, component, appliedEdges };
    }
  }
}

export const isEdgeEnabled = ({ from, needs }: GraphEdge, bits: StateBits, component: Uint8Array): boolean =>
  component[from] === 1 && hasAllBits(bits, needs);

export const getStateKey = ({ bits, counters }: SearchState, node: number): string =>
  `${Reflect.apply(String.fromCharCode, undefined, bits)}${node} ${counters}`;

/** Returns `graph` with each strongly connected component of the initially enabled moves contracted to one node. */
export function contractGraph(graph: WorldGraph): WorldGraph {
  const system = new TransitionSystem(graph);
  const componentIndexes = new Int32Array(graph.nodes.length).fill(-1);
  const nodes: Room[][] = [];
  componentIndexes.forEach((_, node) => {
    if (componentIndexes[node] >= 0) return;
    const rooms: Room[] = [];
    system.findComponent({ ...system.start, node }).forEach((isMember, member) => {
      if (!isMember) return;
      componentIndexes[member] = nodes.length;
      rooms.push(...graph.nodes[member]);
    });
    nodes.push(rooms);
  });
  return {
    ...graph,
    nodes,
    start: componentIndexes[graph.start],
    moveEdges: graph.moveEdges
      .map((move) => ({ ...move, from: componentIndexes[move.from], to: componentIndexes[move.to] }))
      .filter(({ from, to }) => from !== to),
    actionEdges: graph.actionEdges.map((actionEdge) => ({ ...actionEdge, from: componentIndexes[actionEdge.from] })),
  };
}
