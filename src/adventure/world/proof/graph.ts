/**
 * The world as a graph: nodes that the hero can occupy, move edges between them, and action edges that set state bits.
 */

import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import { convertPointToTile, getEdgeTile, listOpenings, OPPOSITE_SIDE, SIDES } from "../geometry.ts";
import { LIMITS } from "../limits.ts";
import type {
  CellRectangle,
  Condition,
  CounterSource,
  CustomObject,
  EntryPoint,
  GameSymbols,
  Gate,
  Interaction,
  Requirement,
  Room,
  RoomObject,
  ScriptEffect,
  Side,
  World,
} from "../model.ts";
import type { RoomAnalysis } from "../spawn/safety.ts";
import { type StateChange, StateChangeFactory } from "./counter-edges.ts";
import type { GraphCounter } from "./counters.ts";
import { listPassages } from "./passages.ts";
import { getDeclaredEffects, NO_TRANSACTION, requireItems } from "./requirements.ts";

/** The index of a monotonic state bit: a flag's id, or an index above the flags for an item in the inventory. */
export type StateBit = number;

/** The player action that traverses an edge, in the form that the bot executes. */
export type PlayerAction =
  | { readonly kind: "fight" }
  | { readonly kind: "interact"; readonly interactions: readonly Interaction[]; readonly usedItem?: string }
  | { readonly kind: "leave"; readonly side: Side; readonly tiles: readonly CellRectangle[] }
  | { readonly kind: "open"; readonly gate: Gate & { readonly flag: number }; readonly usedItem?: string }
  | { readonly kind: "script"; readonly effect: ScriptEffect }
  | { readonly kind: "refill"; readonly counterSource: CounterSource }
  | { readonly kind: "touch"; readonly roomObject: RoomObject };

export interface GraphEdge {
  readonly from: number;
  readonly needs: readonly StateBit[];
  readonly room: Room;
  readonly source: SourceLocation;
  /** Describes the action in a diagnostic. */
  readonly description: string;
  /** Undefined if walking is sufficient. */
  readonly action?: PlayerAction;
}

export interface MoveEdge extends GraphEdge {
  readonly to: number;
}

export interface ActionEdge extends GraphEdge, StateChange {
  readonly roomObject?: RoomObject;
  /** The custom objects that this edge shows to be usable. */
  readonly customObjects?: readonly CustomObject[];
}

export interface WorldGraph {
  /** For each node, the rooms that it covers. */
  readonly nodes: readonly (readonly Room[])[];
  readonly moveEdges: readonly MoveEdge[];
  readonly actionEdges: readonly ActionEdge[];
  readonly start: number;
  readonly bitNames: readonly string[];
  readonly initialBits: readonly StateBit[];
  readonly initialKeyCount: number;
  /** Their `initial` values include the initial items and the prologue. */
  readonly counters?: readonly GraphCounter[];
}

/** Room-local flags, reset when the hero leaves. A node is a walkable region combined with a set of these flags. */
export const CLEARED = 1;
export const SWITCHED = 2;

export interface IndexedWorldGraph extends WorldGraph {
  /** Returns the node index, or undefined if no edge leads to that node. */
  findNode(room: number, region: number, localFlags: number): number | undefined;
}

type EdgeDetails = [source: SourceLocation, description: string, action?: PlayerAction];

const getNodeKey = (room: number, region: number, localFlags: number): number =>
  (region * LIMITS.rooms + room) * 4 + localFlags;

export function buildWorldGraph(
  world: World,
  analyses: readonly RoomAnalysis[],
  symbols?: GameSymbols,
): IndexedWorldGraph {
  const bitNames = Array.from(
    { length: LIMITS.flags },
    (_, id) => `the flag ${world.flags.find((f) => f.id === id)?.name}`,
  );
  const getItemBit = (item: string): StateBit =>
    bitNames.includes(item) ? bitNames.indexOf(item) : bitNames.push(item) - 1;
  const effects = symbols?.effects ?? getDeclaredEffects(world, analyses, symbols);
  const changes = new StateChangeFactory(effects, symbols, getItemBit);
  // An edge that is never enabled lets the diagnostic name what is missing.
  const blasts = effects.blasts.length > 0 ? effects.blasts : [requireItems(["an item that opens cracked walls"])];
  const [moveEdges, actionEdges]: [MoveEdge[], ActionEdge[]] = [[], []];

  // Nodes are indexed in order of discovery, so the loop below visits only the start node and the targets of edges.
  const nodeIndexes = new Map<number, number>();
  const nodes: { index: number; region: number; localFlags: number }[] = [];
  const internNode = (index: number, region: number, localFlags: number): number => {
    const key = getNodeKey(index, region, localFlags);
    if (!nodeIndexes.has(key)) nodeIndexes.set(key, nodes.push({ index, region, localFlags }) - 1);
    return nodeIndexes.get(key) as number;
  };
  const internEntryNode = (entryPoint: EntryPoint): number =>
    internNode(entryPoint.room, analyses[entryPoint.room].regionMap.getRegionIndex(convertPointToTile(entryPoint)), 0);
  const start = internEntryNode(world.start);

  for (const [from, { index, region, localFlags }] of nodes.entries()) {
    const [room, { regionMap }] = [world.rooms[index], analyses[index]];
    const { roster } = room;
    const createEdge = (
      needs: readonly StateBit[],
      source: SourceLocation,
      description: string,
      action?: PlayerAction,
    ): GraphEdge => ({
      from,
      needs,
      room,
      source,
      description,
      action,
    });

    /** Returns the bits that make `condition` true at this node, or undefined if it is unsatisfiable here. */
    const getConditionBits = (condition?: Condition): StateBit[] | undefined => {
      if (!condition) return [];
      if (condition.kind === "flag") return [condition.flag];
      if (condition.kind === "cleared" && roster.flag !== undefined) return [roster.flag];
      return localFlags & (condition.kind === "cleared" ? CLEARED : SWITCHED) ? [] : undefined;
    };
    const getGateBits = (gate: Gate): StateBit[] | undefined =>
      gate.kind === "door"
        ? getConditionBits(gate.until)
        : [gate.kind === "terrain" ? getItemBit(gate.needs) : gate.flag];
    const addMoveEdge = (edge: GraphEdge, to: number, minimums?: readonly number[]): void => {
      const threshold = changes.createThreshold(minimums);
      if (threshold) actionEdges.push({ ...edge, ...threshold, action: undefined });
      moveEdges.push({ ...edge, needs: [...edge.needs, ...(threshold?.setsBits ?? [])], to });
    };
    const addConditionEdge = (condition: Condition, edge: GraphEdge, minimums?: readonly number[]): void => {
      const flag = condition.kind === "flag" ? condition.flag : condition.kind === "cleared" ? roster.flag : undefined;
      const bit = condition.kind === "cleared" ? CLEARED : SWITCHED;
      if (flag !== undefined)
        actionEdges.push({ ...edge, ...changes.createTransaction({ ...NO_TRANSACTION, flags: [flag] }, minimums) });
      else if (!(localFlags & bit)) addMoveEdge(edge, internNode(index, region, localFlags | bit), minimums);
    };
    /** Returns undefined if a condition is unsatisfiable at this node. */
    const createRequiredEdge = ({ items, conditions }: Requirement, ...details: EdgeDetails): GraphEdge | undefined => {
      const conditionBits = conditions.map(getConditionBits);
      return conditionBits.every((bits) => bits !== undefined)
        ? createEdge([...items.map(getItemBit), ...conditionBits.flat()], ...details)
        : undefined;
    };
    const addRequiredEdge = (sets: Condition, requirement: Requirement, ...details: EdgeDetails): void => {
      const edge = createRequiredEdge(requirement, ...details);
      if (edge) addConditionEdge(sets, edge, requirement.minimums);
    };

    /** Adds a copy of `edge` for each way to pass the obstacles in `mask` of the room at `roomIndex`. */
    const addPassageEdges = (edge: GraphEdge, to: number, roomIndex: number, mask: number): void => {
      for (const passage of listPassages(world.rooms[roomIndex], effects.objects?.[roomIndex].passages, mask)) {
        const { interactions = [], usedItem, minimums, label: { source, description } = edge } = passage;
        const action = interactions.length > 0 ? ({ kind: "interact", interactions, usedItem } as const) : edge.action;
        const passageEdge = createRequiredEdge(passage, source, description, action);
        if (passageEdge) addMoveEdge({ ...passageEdge, needs: [...edge.needs, ...passageEdge.needs] }, to, minimums);
      }
    };

    for (const next of regionMap.regions[region].neighbours) {
      const enteredGates = regionMap.regions[next].gateMask & ~regionMap.regions[region].gateMask;
      const gates = room.gates.filter((_, i) => enteredGates & (1 << i));
      const needs = gates.map(getGateBits);
      if (needs.every((bits) => bits !== undefined)) {
        const description = gates[0] ? `go through the ${GATE_NAMES[gates[0].kind]}` : "walk in";
        const edge = createEdge(needs.flat(), (gates[0] ?? room).source, description);
        addPassageEdges(edge, internNode(index, next, localFlags), index, enteredGates);
      }
      for (const gate of gates) {
        if (gate.kind === "locked")
          actionEdges.push({
            ...createEdge([], gate.source, "unlock the door", { kind: "open", gate }),
            setsBits: [gate.flag],
            keyDelta: -1,
          });
        if (gate.kind !== "cracked") continue;
        for (const blast of blasts) {
          const action = { kind: "open", gate, usedItem: blast.usedItem } as const;
          addRequiredEdge({ kind: "flag", flag: gate.flag }, blast, gate.source, "bomb the cracked wall", action);
        }
      }
    }

    for (const side of SIDES) {
      const adjacentRoom = room.exits[side];
      if (adjacentRoom === undefined) continue;
      const offsets = listOpenings(world.layouts[room.layout].rows, side).filter(
        (offset) => regionMap.getRegionIndex(getEdgeTile(side, offset)) === region,
      );
      const targetNodes = offsets.map((offset) =>
        internNode(
          adjacentRoom,
          analyses[adjacentRoom].regionMap.getRegionIndex(getEdgeTile(OPPOSITE_SIDE[side], offset)),
          0,
        ),
      );
      for (const to of new Set(targetNodes)) {
        const tiles = offsets.filter((_, i) => targetNodes[i] === to).map((offset) => getEdgeTile(side, offset));
        const edge = createEdge([], room.source, `leave to the ${side}`, { kind: "leave", side, tiles });
        addPassageEdges(edge, to, adjacentRoom, analyses[adjacentRoom].regionMap.regions[nodes[to].region].gateMask);
      }
    }

    for (const fight of effects.rooms[index].fights) {
      if (fight.region === region)
        addRequiredEdge({ kind: "cleared" }, fight, roster.source, "defeat the enemies", { kind: "fight" });
    }
    for (const effect of effects.rooms[index].scriptEffects) {
      const { sets, transaction, destination, minimums, source, description } = effect;
      const edge = createRequiredEdge(effect, source, description, { kind: "script", effect });
      if (!edge || (effect.region ?? region) !== region) continue;
      if (sets) addConditionEdge(sets, edge, minimums);
      if (transaction) actionEdges.push({ ...edge, ...changes.createTransaction(transaction, minimums) });
      if (destination) addMoveEdge(edge, internEntryNode(destination), minimums);
    }
    for (const counterSource of effects.rooms[index].counterSources ?? []) {
      const { source, description, isRenewable } = counterSource;
      const edge = createRequiredEdge(counterSource, source, description, { kind: "refill", counterSource });
      if (!edge || (counterSource.region ?? region) !== region) continue;
      actionEdges.push({ ...edge, ...changes.createSurplus(counterSource), action: undefined });
      if (isRenewable) actionEdges.push({ ...edge, ...changes.createRefill(counterSource) });
    }

    for (const effect of effects.objects?.[index].effects ?? []) {
      const { sets, to, toRegion, interactions, usedItem, minimums, source, description } = effect;
      const edge = createRequiredEdge(effect, source, description, { kind: "interact", interactions, usedItem });
      if (!edge || effect.region !== region) continue;
      actionEdges.push({ ...edge, setsBits: [], keyDelta: 0, customObjects: effect.objects });
      if (sets) addConditionEdge(sets, edge, minimums);
      if (to) addMoveEdge(edge, internEntryNode(to), minimums);
      if (toRegion !== undefined) addMoveEdge(edge, internNode(index, toRegion, localFlags));
    }

    for (const roomObject of room.objects) {
      const needs = getConditionBits(roomObject.after);
      if (!needs || regionMap.getRegionIndex(convertPointToTile(roomObject)) !== region) continue;
      const touchEdge = createEdge(
        needs,
        roomObject.source,
        `${VERBS[roomObject.kind]} ${describeRoomObject(roomObject)}`,
        { kind: "touch", roomObject },
      );
      const items = roomObject.kind === "item" ? [roomObject.item] : [];
      const flags = "flag" in roomObject && roomObject.flag !== undefined ? [roomObject.flag] : [];
      // A respawning pickup is certain once. Any further gain from it is one of the room's counter sources.
      if (flags.length === 0 && items.some((item) => effects.pickupDeltas?.[item]?.some(Boolean)))
        flags.push(getItemBit(`pickup ${room.objects.indexOf(roomObject)} of ${room.name}`));
      actionEdges.push({ ...touchEdge, ...changes.createTransaction({ ...NO_TRANSACTION, flags, items }), roomObject });
      if (roomObject.kind === "switch") addConditionEdge({ kind: "switch" }, touchEdge);
      if (roomObject.kind === "stairs") moveEdges.push({ ...touchEdge, to: internEntryNode(roomObject.to) });
    }
  }
  const { prologue = NO_TRANSACTION } = effects;
  const initialItems = [...(symbols?.initialItems ?? []), ...prologue.items];
  const initialBits = [
    ...prologue.flags,
    ...initialItems.flatMap((item) => [getItemBit(item), ...(effects.pickupFlags[item] ?? [])]),
  ];
  const { keyDelta, counterRule } = changes.createTransaction({ ...prologue, flags: [], items: initialItems });
  const findNode: IndexedWorldGraph["findNode"] = (...keyParts) => nodeIndexes.get(getNodeKey(...keyParts));
  return {
    nodes: nodes.map(({ index }) => [world.rooms[index]]),
    moveEdges,
    actionEdges,
    start,
    bitNames,
    initialBits,
    initialKeyCount: keyDelta,
    counters: changes.counters.map((counter, index) => ({
      ...counter,
      initial: Math.min(Math.max(counter.initial + (counterRule?.deltas[index] ?? 0), 0), counter.max),
    })),
    findNode,
  };
}

const GATE_NAMES: Readonly<Record<Gate["kind"], string>> = {
  locked: "locked door",
  cracked: "cracked wall",
  door: "door",
  terrain: "terrain",
};

const VERBS: Readonly<Record<RoomObject["kind"], string>> = {
  item: "take",
  switch: "press",
  sign: "read",
  stairs: "take",
  goal: "touch",
};

export const describeRoomObject = (roomObject: RoomObject): string =>
  `the ${roomObject.kind === "item" ? roomObject.item : roomObject.kind}`;
