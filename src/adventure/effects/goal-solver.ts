/**
 * Finds what the hero needs in order to make a script reach a goal. The player controls the hero's position, and the
 * order in which flags are set. An unknown branch is adversarial in a proof, and cooperative under an assumption.
 */
import type { ScriptState, Transition } from "../../compiler/effects/model.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { ACTIVATION_RADIUS } from "../runtime/room-objects.ts";
import { isTileQuery, parseQuery } from "./effect-model.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { isCounterQuery, isRoomQuery } from "./story-model.ts";

/** Every combination of this many flag queries is solved. Further queries count as unknown branches. */
const MAX_FLAG_QUERIES = 6;

export interface ScriptGoal {
  readonly isCertain: (transition: Transition) => boolean;
  /** A superset of `isCertain`, which is its default. */
  readonly isPossible?: (transition: Transition) => boolean;
  /** The tile queries that the hero can make true. */
  readonly tiles: readonly string[];
  /** Flag queries whose answer cannot change before the goal is reached. */
  readonly fixedAnswers: ReadonlyMap<string, boolean>;
  /** `never`: the goal must stay reachable in every state. `onEntry`: by entering the room again. `onUse`: on any tile. */
  readonly restart: "never" | "onEntry" | "onUse";
  /** Returns whether the flag of `query` stays set when the script restarts. */
  readonly survivesRestart: (query: string) => boolean;
  /** Whether reaching the goal once is enough. */
  readonly isPermanent: boolean;
}

export interface Solution {
  /** The flag queries that must be true. */
  readonly queries: readonly string[];
  /** Set if the goal is only assumed to be reachable: the line whose outcome is not known. */
  readonly unprovedAt?: SourceLocation;
}

/** A tile query, or undefined for a position at which none is true. */
type Position = string | undefined;

function isTileTrue(query: string, position: Position): boolean {
  if (position === undefined) return false;
  const coordinates = parseQuery(position);
  return parseQuery(query).every((value, axis) => Math.abs(value - coordinates[axis]) <= ACTIVATION_RADIUS);
}

/** Returns the states that `initialState` leads to, through transitions that `isAllowed` accepts. */
export function findReachableStates(
  initialState: ScriptState,
  isAllowed: (transition: Transition) => boolean,
): Set<ScriptState> {
  const states = new Set([initialState]);
  for (const state of states)
    for (const transition of state.transitions) if (isAllowed(transition)) states.add(transition.target);
  return states;
}

const isConsistent = ({ answers }: Transition, getAnswer: (query: string) => boolean | undefined): boolean =>
  answers.entries().every(([query, answer]) => (getAnswer(query) ?? answer) === answer);

/** Returns the transitions that can follow each option that the player can select. It is one group if there is no menu. */
export function groupByOption(transitions: readonly Transition[]): Transition[][] {
  const options = new Set(transitions.map(({ option }) => option));
  if (options.size > 1) options.delete(undefined);
  return Array.from(options, (selected) => transitions.filter(({ option = selected }) => option === selected));
}

/** Returns, for each of `positions`, the states from which the player can force the goal: the goal's attractor. */
function findWinningStates(
  { states }: ScriptAnalysis,
  goal: ScriptGoal,
  flagAnswers: ReadonlyMap<string, boolean>,
  positions: readonly Position[],
): Set<ScriptState>[] {
  const listTransitions = (state: ScriptState, position: Position): Transition[] =>
    state.transitions.filter((transition) =>
      isConsistent(transition, (query) => (isTileQuery(query) ? isTileTrue(query, position) : flagAnswers.get(query))),
    );
  /** Walking takes time and may cross any other tile, so the script must wait in `state` on all of those. */
  const canWalkTo = (state: ScriptState, destination: Position): boolean =>
    positions
      .filter((position) => (destination === undefined ? position !== undefined : !isTileTrue(destination, position)))
      .every((position) => listTransitions(state, position).every(({ target }) => target === state));
  const winningStates = positions.map(() => new Set<ScriptState>());
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const state of states.toReversed()) {
      for (const [index, position] of positions.entries()) {
        if (winningStates[index].has(state)) continue;
        const transitions = listTransitions(state, position);
        const winsByWaiting = groupByOption(transitions).some((group) =>
          group.every((transition) => goal.isCertain(transition) || winningStates[index].has(transition.target)),
        );
        if (!winsByWaiting && !positions.some((next, i) => winningStates[i].has(state) && canWalkTo(state, next)))
          continue;
        winningStates[index].add(state);
        hasChanged = true;
      }
    }
  }
  return winningStates;
}

type Verdict = "proved" | "possible" | "impossible";

function solveGoal(script: ScriptAnalysis, goal: ScriptGoal, flagAnswers: ReadonlyMap<string, boolean>): Verdict {
  const [start] = script.states;
  const { isCertain, isPossible = isCertain } = goal;
  // A flag that ends up set may have been clear while the script ran.
  const canOccur = (transition: Transition): boolean =>
    isConsistent(transition, (query) => {
      if (isTileQuery(query)) return goal.tiles.includes(query) ? undefined : false;
      return goal.fixedAnswers.get(query) ?? (flagAnswers.get(query) === false ? false : undefined);
    });
  // A counter that ends up below a minimum may have been above it.
  const canHaveOccurred = (transition: Transition): boolean =>
    canOccur({
      ...transition,
      answers: new Map(transition.answers.entries().filter(([query]) => !isCounterQuery(query))),
    });
  const canReachGoal = [...findReachableStates(start, canOccur)].some(({ transitions }) =>
    transitions.some((transition) => canOccur(transition) && isPossible(transition)),
  );
  if (!canReachGoal) return "impossible";

  const winningStates = findWinningStates(script, goal, flagAnswers, [undefined, ...goal.tiles]);
  const isWinningEverywhere = (state: ScriptState): boolean => winningStates.every((states) => states.has(state));
  const canRestart =
    goal.restart !== "never" &&
    flagAnswers
      .entries()
      .every(
        ([query, answer]) =>
          !answer || goal.fixedAnswers.has(query) || goal.restart === "onUse" || goal.survivesRestart(query),
      );
  if (goal.restart === "onUse" && winningStates.some((states) => states.has(start))) return "proved";
  if (canRestart && isWinningEverywhere(start)) return "proved";
  const pendingStates = findReachableStates(
    start,
    (next) => canHaveOccurred(next) && !(goal.isPermanent && isCertain(next)),
  );
  return pendingStates.values().every(isWinningEverywhere) ? "proved" : "possible";
}

function findUnprovedLine(script: ScriptAnalysis, goal: ScriptGoal): SourceLocation {
  const { isCertain, isPossible = isCertain } = goal;
  // The last decision before the goal: one of its outcomes reaches the goal, and the other does not.
  const goalStates = new Set<ScriptState>();
  const leadsToGoal = (transition: Transition): boolean => isPossible(transition) || goalStates.has(transition.target);
  for (let previousSize = -1; previousSize < goalStates.size;) {
    previousSize = goalStates.size;
    for (const state of script.states.toReversed())
      if (state.transitions.length > 0 && state.transitions.every(leadsToGoal)) goalStates.add(state);
  }
  const decisions = [...findReachableStates(script.states[0], (transition) => !isPossible(transition))]
    .filter((state) => !goalStates.has(state))
    .flatMap(({ transitions }) => transitions.filter(leadsToGoal));
  const candidates = [...decisions, ...script.transitions];
  return (
    candidates.find(({ unknownBranch }) => unknownBranch)?.unknownBranch ??
    candidates.flatMap(({ querySources }) => querySources).at(0) ??
    script.transitions.find(isPossible)?.effects[0]?.source ??
    script.source
  );
}

/** Returns the queries of `script`. If they are too many to solve, those nearest to the goal come first. */
function sortQueries(
  { queries, transitions }: ScriptAnalysis,
  { isCertain, isPossible = isCertain }: ScriptGoal,
): string[] {
  if (queries.length <= MAX_FLAG_QUERIES) return [...queries];
  const nearest = new Set(transitions.filter(isPossible));
  const sources = new Map<Transition, ScriptState>();
  for (const { target } of transitions) for (const next of target.transitions) sources.set(next, target);
  const predecessors = Map.groupBy(transitions, ({ target }): ScriptState | undefined => target);
  for (const transition of nearest)
    for (const previous of predecessors.get(sources.get(transition)) ?? []) nearest.add(previous);
  return [...new Set([...nearest.values().flatMap(({ answers }) => answers.keys()), ...queries])];
}

/** Returns whether `query` is true whenever `trueQuery` is: it is the same, or a lower minimum of the same counter. */
function isImpliedQuery(query: string, trueQuery: string): boolean {
  if (!isCounterQuery(query) || !isCounterQuery(trueQuery)) return query === trueQuery;
  const [[counter, minimum], [trueCounter, trueMinimum]] = [query, trueQuery].map(parseQuery);
  return counter === trueCounter && minimum <= trueMinimum;
}

/** Returns every set of flags with which `goal` is proved or assumed reachable. It is empty if there is none. */
export function listSolutions(script: ScriptAnalysis, goal: ScriptGoal): Solution[] {
  const flagQueries = sortQueries(script, goal)
    .filter((query) => !isTileQuery(query) && !isRoomQuery(query) && !goal.fixedAnswers.has(query))
    .slice(0, MAX_FLAG_QUERIES);
  const verdicts = Array.from({ length: 2 ** flagQueries.length }, (_, mask) => {
    const trueQueries = flagQueries.filter((_, bit) => mask & (1 << bit));
    const answers = flagQueries.map(
      (query) => [query, trueQueries.some((other) => isImpliedQuery(query, other))] as const,
    );
    return solveGoal(script, goal, new Map([...goal.fixedAnswers, ...answers]));
  });
  let unprovedAt: SourceLocation | undefined;
  return verdicts.flatMap((verdict, mask) => {
    if (verdict === "impossible") return [];
    const queries = flagQueries.filter((_, bit) => mask & (1 << bit));
    // Flags are never cleared, so the goal must stay reachable whichever others are set.
    if (verdicts.every((other, otherMask) => (otherMask & mask) !== mask || other === "proved")) return { queries };
    unprovedAt ??= findUnprovedLine(script, goal);
    return { queries, unprovedAt };
  });
}
