/** The inputs of effect derivation, and the translation of a script's solutions to the proof's requirements. */
import { CLEARED_FLAG, getSavedFlagIndex, SWITCH_FLAG } from "../runtime/flags.ts";
import { ACTIVATION_RADIUS } from "../runtime/room-objects.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import type { ScriptSpawn } from "../schema/script-spawns.ts";
import type { GameTables } from "../schema/tables.ts";
import {
  CELL_HEIGHT,
  CELL_WIDTH,
  COLUMNS,
  createTile,
  getEdgeTile,
  listOpenings,
  OPPOSITE_SIDE,
  SIDES,
} from "../world/geometry.ts";
import type { Condition, CounterModel, EntryPoint, Requirement, World } from "../world/index.ts";
import { removeRedundantAlternatives } from "../world/proof/requirements.ts";
import type { RoomAnalysis } from "../world/spawn/safety.ts";
import { formatFlagQuery, isFlagQuery, isTileQuery, parseQuery } from "./effect-model.ts";
import { listSolutions, type ScriptGoal } from "./goal-solver.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { isCounterQuery } from "./story-model.ts";

/** What all of a game's scripts together determine. */
export interface StoryFacts {
  /** All of the game's counters, or none if no script tests one. */
  readonly counters: readonly CounterModel[];
  /** The indexes of the counters that some script tests. Changes to the others do not matter. */
  readonly testedCounters: ReadonlySet<number>;
  /** The permanent items that scripts give, each with the index of its flag. */
  readonly gifts: readonly { readonly name: string; readonly item: number; readonly flag: number }[];
  readonly destinations: readonly EntryPoint[];
  readonly spawns: readonly ScriptSpawn[];
  /** The entries of `spawns` that can happen in each room, by its index. It is filled before any room's effects are derived. */
  readonly spawnsByRoom: Map<number, ScriptSpawn[]>;
}

export interface GameContext {
  readonly game: GameDefinition;
  readonly world: World;
  readonly tables: GameTables;
  readonly analyses: readonly RoomAnalysis[];
  readonly getScript: (script: object) => ScriptAnalysis;
  readonly story: StoryFacts;
}

/** Returns the condition that `flagIndex` stands for, or undefined if it is the ownership flag of an item. */
export function getFlagCondition({ world }: GameContext, flagIndex: number): Condition | undefined {
  if (flagIndex === CLEARED_FLAG || flagIndex === SWITCH_FLAG)
    return { kind: flagIndex === CLEARED_FLAG ? "cleared" : "switch" };
  const flag = world.flags.find(({ id }) => getSavedFlagIndex(id) === flagIndex);
  return flag && { kind: "flag", flag: flag.id };
}

export const getConditionName = ({ world }: GameContext, condition: Condition): string =>
  condition.kind === "flag" ? `${world.flags.find(({ id }) => id === condition.flag)?.name}` : condition.kind;

export const getRoomScript = ({ tables: { scripts } }: GameContext, index: number): object =>
  scripts.scripts[scripts.scriptsByRoom[index]];

export const CLEARED_QUERY = formatFlagQuery(CLEARED_FLAG);

export const isSavedQuery = (query: string): boolean =>
  query !== CLEARED_QUERY && query !== formatFlagQuery(SWITCH_FLAG);

/** Returns the alternatives with which `script` reaches `goal`. `claim` is the text of an assumption that it does. */
export function findRequirements(
  context: GameContext,
  script: ScriptAnalysis,
  goal: Omit<ScriptGoal, "survivesRestart">,
  claim: string,
): Requirement[] {
  const solutions = listSolutions(script, { ...goal, survivesRestart: isSavedQuery });
  return removeRedundantAlternatives(
    solutions.map(({ queries, unprovedAt }) => {
      const flagIndexes = queries.filter(isFlagQuery).map((query) => parseQuery(query)[0]);
      const thresholds = queries.filter(isCounterQuery).map(parseQuery);
      const getMinimum = (_: unknown, index: number): number =>
        Math.max(0, ...thresholds.flatMap(([counter, minimum]) => (counter === index ? minimum : [])));
      return {
        items: context.tables.items.equipment.flatMap(({ name, ownershipFlag }) =>
          flagIndexes.includes(ownershipFlag) ? name : [],
        ),
        conditions: flagIndexes.flatMap((flagIndex) => getFlagCondition(context, flagIndex) ?? []),
        ...(thresholds.length > 0 && { minimums: context.story.counters.map(getMinimum) }),
        assumptions: unprovedAt ? [{ claim, source: unprovedAt }] : [],
      };
    }),
  );
}

/** Returns the tile queries of `script` that the hero can make true in `region`. */
export function listReachableTiles(script: ScriptAnalysis, { regionMap }: RoomAnalysis, region: number): string[] {
  const columnRadius = Math.floor(ACTIVATION_RADIUS / CELL_WIDTH);
  return script.queries.filter((query) => {
    if (!isTileQuery(query)) return false;
    const [x, y] = parseQuery(query);
    const columns = Array.from({ length: 2 * columnRadius + 1 }, (_, offset) => x / CELL_WIDTH + offset - columnRadius);
    return columns.some((column) => {
      const tileRegion =
        column >= 0 && column < COLUMNS ? regionMap.getRegionIndex(createTile(column, y / CELL_HEIGHT)) : -1;
      return tileRegion === region;
    });
  });
}

/** Returns whether the hero can always step out of `region` of room `index`, and straight back into it. */
export function canReenterRoom({ world, analyses }: GameContext, index: number, region: number): boolean {
  const { exits, layout } = world.rooms[index];
  const findOpenRegion = (room: number, side: (typeof SIDES)[number], offset: number): number | undefined => {
    const { regionMap } = analyses[room];
    const edgeRegion = regionMap.getRegionIndex(getEdgeTile(side, offset));
    return regionMap.regions[edgeRegion]?.gateMask === 0 ? edgeRegion : undefined;
  };
  return SIDES.some((side) => {
    const adjacentRoom = exits[side];
    if (adjacentRoom === undefined || world.rooms[adjacentRoom].exits[OPPOSITE_SIDE[side]] !== index) return false;
    return listOpenings(world.layouts[layout].rows, side).some(
      (offset) =>
        findOpenRegion(index, side, offset) === region &&
        findOpenRegion(adjacentRoom, OPPOSITE_SIDE[side], offset) !== undefined,
    );
  });
}
