/** Route planning on the graph of the winnability proof. */
import { CLEARED_FLAG, getSavedFlagIndex, SWITCH_FLAG } from "../runtime/flags.ts";
import { LIMITS, type Room } from "../world/index.ts";
import { listShortfalls } from "../world/proof/counters.ts";
import * as proof from "../world/proof/graph.ts";
import { hasAllBits, type SearchState, TransitionSystem } from "../world/proof/transitions.ts";
import { analyseRooms, type RoomAnalysis } from "../world/spawn/safety.ts";
import { getTileIndex, type NavigationGrid, TILES, UNREACHABLE } from "./distance-field.ts";
import type { BotGameInfo } from "./game-info.ts";
import type { StateReader } from "./state-reader.ts";

/** The cost of a move with a player action, such as crossing a room. Any other move costs 1. */
const ACTION_COST = 8;

export interface RouteOptions {
  readonly isTargetAction: (action: proof.ActionEdge, state: SearchState) => boolean;
  readonly isTargetRoom?: (room: Room) => boolean;
  /** Restricts the route to the moves for which this returns true. */
  readonly isMoveAllowed?: (move: proof.MoveEdge) => boolean;
  /** Whether the route leads to a renewable gain, which may take many attempts. */
  readonly isRefill?: boolean;
  /** Returns an integer to add to the cost of `move`. */
  readonly getExtraCost?: (move: proof.MoveEdge) => number;
}

export class Router {
  readonly graph: proof.IndexedWorldGraph;
  private readonly roomAnalyses: readonly RoomAnalysis[];
  readonly rules: TransitionSystem;
  private readonly movesByNode: proof.MoveEdge[][];
  private readonly actionsByNode: proof.ActionEdge[][];

  constructor({ world, symbols }: BotGameInfo) {
    this.roomAnalyses = analyseRooms(world, symbols);
    this.graph = proof.buildWorldGraph(world, this.roomAnalyses, symbols);
    this.rules = new TransitionSystem(this.graph);
    this.movesByNode = this.graph.nodes.map(() => []);
    this.actionsByNode = this.graph.nodes.map(() => []);
    for (const move of this.graph.moveEdges) this.movesByNode[move.from].push(move);
    for (const action of this.graph.actionEdges) this.actionsByNode[action.from].push(action);
  }

  /**
   * Returns the current state in the proof's terms. The hero can overlap a closed door's cells, so the graph node is
   * that of the nearest tile outside all doors.
   */
  getProofState(reader: StateReader, grid: NavigationGrid): SearchState | undefined {
    const { regionMap } = this.roomAnalyses[reader.roomIndex];
    const heroTile = getTileIndex(reader.x, reader.y);
    const field = grid.getField(`from ${heroTile}`, (_, tile) => tile === heroTile);
    const doorMask = reader.room.gates.reduce(
      (bits, { kind }, gateIndex) => bits | (Number(kind !== "terrain") << gateIndex),
      0,
    );
    const getTileCost = (tile: number): number =>
      field[tile] + (regionMap.regions[regionMap.getRegionIndex(TILES[tile])].gateMask & doorMask ? UNREACHABLE : 0);
    const tiles = [...TILES.keys()]
      .filter((tile) => field[tile] !== UNREACHABLE)
      .sort((a, b) => getTileCost(a) - getTileCost(b));
    const roomFlags =
      (reader.isFlagSet(CLEARED_FLAG) ? proof.CLEARED : 0) | (reader.isFlagSet(SWITCH_FLAG) ? proof.SWITCHED : 0);
    const flags = Uint8Array.from(this.graph.bitNames, (name, flagIndex) =>
      Number(this.isProofFlagSet(reader, name, flagIndex)),
    );
    const counters = reader.counterValues;
    // An action that needs no input records that the counters are high enough for a move.
    for (const { action, counterRule, setsBits } of this.rules.actionEdges)
      if (!action && listShortfalls(counters, counterRule).length === 0) flags[setsBits[0]] = 1;
    for (const tile of tiles) {
      for (const knownFlags of [roomFlags, roomFlags & proof.SWITCHED, roomFlags & proof.CLEARED, 0]) {
        const nodeIndex = this.graph.findNode(reader.roomIndex, regionMap.getRegionIndex(TILES[tile]), knownFlags);
        if (nodeIndex !== undefined)
          return { node: nodeIndex, bits: flags, keyCount: reader.readHeroField("keys"), counters };
      }
    }
    return undefined;
  }

  /** An upgrade has no ownership flag, so it counts as owned once the flag of its pickup is set. */
  private isProofFlagSet(reader: StateReader, name: string, flagIndex: number): boolean {
    if (flagIndex < LIMITS.flags) return reader.isFlagSet(getSavedFlagIndex(flagIndex));
    const item = reader.getItemIndex(name);
    if (item > 0) return reader.hasItem(item);
    const { initialBits, actionEdges } = this.graph;
    return (
      initialBits.includes(flagIndex) ||
      actionEdges.some(
        ({ setsBits }) =>
          setsBits.includes(flagIndex, 1) &&
          setsBits[0] < LIMITS.flags &&
          reader.isFlagSet(getSavedFlagIndex(setsBits[0])),
      )
    );
  }

  /** Returns whether `gain` raises a counter that is too low for some other action that is still to be done. */
  isNeededGain(gain: proof.ActionEdge, { bits, counters }: SearchState): boolean {
    return this.rules.actionEdges.some(
      (edge) =>
        edge !== gain &&
        (edge.isRepeatable ? !hasAllBits(bits, edge.setsBits) : !bits[edge.setsBits[0]]) &&
        listShortfalls(counters, edge.counterRule).some((counter) => (gain.counterRule?.deltas[counter] ?? 0) > 0),
    );
  }

  /** Returns the lowest-cost route from `state` to a target of `options`, or undefined if none is reachable. */
  findRoute(state: SearchState, options: RouteOptions): proof.GraphEdge[] | undefined {
    const predecessors = new Map<number, proof.MoveEdge | undefined>();
    const getPath = (nodeIndex: number): proof.GraphEdge[] => {
      const move = predecessors.get(nodeIndex);
      return move ? [...getPath(move.from), move] : [];
    };
    const bucketQueue: { nodeIndex: number; move?: proof.MoveEdge }[][] = [[{ nodeIndex: state.node }]];
    for (const [cost, bucket = []] of bucketQueue.entries()) {
      for (const { nodeIndex, move } of bucket) {
        if (predecessors.has(nodeIndex)) continue;
        predecessors.set(nodeIndex, move);
        if (options.isTargetRoom?.(this.graph.nodes[nodeIndex][0])) return getPath(nodeIndex);
        const action = this.actionsByNode[nodeIndex].find(
          (action) =>
            hasAllBits(state.bits, action.needs) &&
            state.keyCount + action.keyDelta >= 0 &&
            listShortfalls(state.counters, action.counterRule).length === 0 &&
            options.isTargetAction(action, state),
        );
        if (action) return [...getPath(nodeIndex), action];
        for (const move of this.movesByNode[nodeIndex]) {
          if (!hasAllBits(state.bits, move.needs) || options.isMoveAllowed?.(move) === false) continue;
          const totalCost = cost + (move.action ? ACTION_COST : 1) + (options.getExtraCost?.(move) ?? 0);
          bucketQueue[totalCost] ??= [];
          bucketQueue[totalCost].push({ nodeIndex: move.to, move });
        }
      }
    }
    return undefined;
  }
}
