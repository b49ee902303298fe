/**
 * Proves that every room and room object is reachable, and that no order of actions leads to a softlock.
 *
 * A save restore moves the hero to the start and keeps all progress, so it can remove a key from the region that
 * requires it. Death needs no separate search: it moves the hero to a visited position, which is also reachable after a
 * restore. Both refill the bombs, so bombs cannot run out permanently. Neither counts as a recovery from a softlock.
 */

import type { Diagnostic } from "../../../diagnostics/diagnostic.ts";
import { createSearchLimitDiagnostic, createSoftlockDiagnostic, createUnreachableDiagnostic } from "../diagnostics.ts";
import { LIMITS } from "../limits.ts";
import type { GameSymbols, World } from "../model.ts";
import { hasOutcome } from "../rooms/obstacles.ts";
import type { RoomAnalysis } from "../spawn/safety.ts";
import { findSoftlockPath, minimiseCounterexample } from "./counterexample.ts";
import { listShortfalls } from "./counters.ts";
import { buildWorldGraph, describeRoomObject, type GraphEdge } from "./graph.ts";
import { type Closure, checkKeyBalance, listActionBits } from "./key-balance.ts";
import { analyseOrderDependence } from "./order-dependence.ts";
import {
  type EdgePath,
  findFirstSoftlock,
  getPathFromStart,
  listReachableStates,
  searchStateSpace,
  type VisitedState,
} from "./search.ts";
import { applyEdge, contractGraph, isEdgeEnabled, isMove, TransitionSystem } from "./transitions.ts";

/** With fewer locks, the search is fast, and its counterexample is the shortest. */
const MIN_LOCKS_FOR_KEY_BALANCE = 11;

export function checkWinnability(world: World, analyses: readonly RoomAnalysis[], symbols?: GameSymbols): Diagnostic[] {
  const system = new TransitionSystem(contractGraph(buildWorldGraph(world, analyses, symbols)));
  const { orderDependentBits, irreversibleMoves } = analyseOrderDependence(system);
  const hasManyLocks = listActionBits(system, -1).length >= MIN_LOCKS_FOR_KEY_BALANCE;
  const keyBalance =
    hasManyLocks && system.counters.length === 0 ? checkKeyBalance(system, irreversibleMoves) : undefined;
  if (keyBalance?.kind === "proved") return checkReachability(world, system, keyBalance.closures);
  for (const locks of keyBalance?.suspectedLockSets ?? []) {
    const path = findSoftlockPath(system, locks);
    if (path) return [describeSoftlock(system, path)];
  }
  // The round with no optional bit reaches everything that is reachable. Most softlocks depend on one omitted bit, so
  // the single-bit rounds find them faster. The last round, in which every order-dependent bit is optional, is the
  // proof.
  const rounds = [
    [],
    ...[...orderDependentBits].map((bit) => [bit]),
    ...(orderDependentBits.size > 1 ? [[...orderDependentBits]] : []),
  ];
  let visitedStateCount = 0;
  for (const optionalBits of rounds) {
    if (visitedStateCount > LIMITS.searchStates && optionalBits.length < orderDependentBits.size) continue;
    const { visits, isComplete } = searchStateSpace(system, system.start, {
      isOptional: (bit) => optionalBits.includes(bit),
      allowRestore: true,
    });
    if (!isComplete) return [createSearchLimitDiagnostic(world.rooms[world.start.room].source, LIMITS.searchStates)];
    visitedStateCount += visits.length;
    const diagnostics =
      optionalBits.length === 0 ? checkReachability(world, system, listReachableStates(visits[0])) : [];
    if (diagnostics.length > 0) return diagnostics;
    const visit = findFirstSoftlock(system, visits);
    if (visit) return [describeSoftlock(system, getPathFromStart(visit))];
  }
  return [];
}

function describeSoftlock(system: TransitionSystem, fullPath: EdgePath): Diagnostic {
  const path = minimiseCounterexample(system, fullPath);
  const lastEdge = path[path.length - 1];
  const room = isMove(lastEdge) ? system.graph.nodes[lastEdge.to][0] : lastEdge.room;
  return createSoftlockDiagnostic(lastEdge.source, room.name, describePath(system, path));
}

/** Returns a numbered line for each step, with the counters that it changes. Repetitions of a step share a line. */
function describePath(system: TransitionSystem, path: EdgePath): string[] {
  const lines: string[] = [];
  let [state, repeatCount] = [system.start, 0];
  for (const [index, step] of path.entries()) {
    state = applyEdge(state, step);
    repeatCount++;
    if (step === path[index + 1]) continue;
    const deltas = isMove(step) ? [] : (step.counterRule?.deltas ?? []);
    const parts = [
      step === system.restoreEdge ? "Restore a save" : describeEdge(step),
      ...(repeatCount > 1 ? [`${repeatCount} times`] : []),
      ...system.counters.flatMap(({ name }, counter) =>
        deltas[counter] ? `leaving ${state.counters[counter]} ${name}` : [],
      ),
    ];
    lines.push(`${lines.length + 1}. ${parts.join(", ")}`);
    repeatCount = 0;
  }
  return lines;
}

/** Describes each action that is enabled but never affordable, after the steps that come closest to affording it. */
function describeShortfalls(system: TransitionSystem, visits: readonly (Closure | VisitedState)[]): string[] {
  const shortfalls = system.actionEdges.flatMap((edge) => {
    const candidates = visits.filter(({ state, component }) => isEdgeEnabled(edge, state.bits, component));
    const isPossible = visits.some(
      ({ state, component }) => state.bits[edge.setsBits[0]] || system.canApplyAction(edge, state, component),
    );
    const [counter] = candidates.length > 0 ? listShortfalls(candidates[0].state.counters, edge.counterRule) : [];
    if (isPossible || counter === undefined) return [];
    const best = candidates.reduce((a, b) => (b.state.counters[counter] > a.state.counters[counter] ? b : a));
    const amount = `${edge.counterRule?.minimums[counter]} ${system.counters[counter].name}`;
    const line = `${describeEdge(edge)}: requires ${amount}, but the hero can be sure of only ${best.state.counters[counter]}`;
    return [{ best, line }];
  });
  const best = shortfalls.at(0)?.best;
  const path = best && "steps" in best ? getPathFromStart(best) : [];
  return [
    ...describePath(
      system,
      path.filter((step) => !isMove(step) && step.counterRule),
    ),
    ...new Set(shortfalls.map(({ line }) => line)),
  ];
}

const describeEdge = ({ room, description, source }: GraphEdge): string =>
  `In ${room.name}, ${description} (${source.file}:${source.line})`;

function checkReachability(world: World, system: TransitionSystem, visits: readonly Closure[]): Diagnostic[] {
  const { graph } = system;
  const isEverEnabled = (step: GraphEdge): boolean =>
    visits.some(({ state, component }) => isEdgeEnabled(step, state.bits, component));
  const isReached = (node: number): boolean => visits.some(({ component }) => component[node]);
  const reachedRooms = new Set(graph.nodes.filter((_, node) => isReached(node)).flat());
  const reachedObjects = new Set(graph.actionEdges.filter(isEverEnabled).map(({ roomObject }) => roomObject));
  const usedObjects = new Set(
    graph.actionEdges.filter((edge) => edge.customObjects && isEverEnabled(edge)).flatMap((edge) => edge.customObjects),
  );

  const unreachedRooms = world.rooms.filter((room) => !reachedRooms.has(room));
  const roomList =
    unreachedRooms
      .slice(0, 6)
      .map(({ name }) => name)
      .join(", ") + (unreachedRooms.length > 6 ? ` and ${unreachedRooms.length - 6} more` : "");
  const unreachableTargets = [
    ...unreachedRooms
      .slice(0, 1)
      .map(({ source }) => ({ source, description: `${unreachedRooms.length > 1 ? "rooms" : "room"} ${roomList}` })),
    ...[...reachedRooms].flatMap(({ customObjects, name }) =>
      customObjects
        .filter((object) => hasOutcome(object) && !usedObjects.has(object))
        .map((object) => ({ source: object.source, description: `object ${object.name} in room ${name}` })),
    ),
    ...world.rooms.flatMap((room) =>
      room.objects
        .filter(
          (roomObject) => !reachedObjects.has(roomObject) && (reachedRooms.has(room) || roomObject.kind === "goal"),
        )
        .map((roomObject) => ({
          source: roomObject.source,
          description: `${describeRoomObject(roomObject)} in room ${room.name}`,
        })),
    ),
  ];
  if (unreachableTargets.length === 0) return [];

  const lockBits = new Set(graph.actionEdges.filter(({ keyDelta }) => keyDelta < 0).map(({ setsBits }) => setsBits[0]));
  const blockedEdges = [...graph.moveEdges, ...graph.actionEdges].flatMap((step) => {
    const missingBit = step.needs.find((bit) => !visits.some(({ state }) => state.bits[bit]));
    if (missingBit === undefined || !isReached(step.from)) return [];
    return `${describeEdge(step)}: requires ${lockBits.has(missingBit) ? "a key" : graph.bitNames[missingBit]}, which is unobtainable`;
  });
  const reasons = [...describeShortfalls(system, visits), ...[...new Set(blockedEdges)].slice(0, 8)];
  return unreachableTargets.map(({ source, description }) => createUnreachableDiagnostic(source, description, reasons));
}
