/** The flags and switches that room, enemy and item scripts set. */
import type { Transition } from "../../compiler/effects/model.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { listItems } from "../schema/item-traits.ts";
import { getConditionFlag } from "../tables/gates.ts";
import { convertPointToTile } from "../world/geometry.ts";
import type { Condition, Requirement, RoomScript, ScriptEffect } from "../world/index.ts";
import {
  combineRequirements,
  getConditionKey,
  listSetConditions,
  requireAssumption,
  requireItems,
} from "../world/proof/requirements.ts";
import { floodFillRegions, type WalkableRegion } from "../world/rooms/walkable-regions.ts";
import * as diagnostics from "./diagnostics.ts";
import { EffectKind, formatFlagQuery, parseQuery } from "./effect-model.ts";
import { listEnemyTypes, type RoomContext } from "./fights.ts";
import type { ScriptGoal } from "./goal-solver.ts";
import {
  CLEARED_QUERY,
  canReenterRoom,
  findRequirements,
  type GameContext,
  getConditionName,
  getFlagCondition,
  getRoomScript,
  listReachableTiles,
} from "./room-context.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { isRoomQuery } from "./story-model.ts";
import { type EffectGoal, isTransaction, listStoryGoals } from "./transactions.ts";
import { checkSelectable } from "./weapons.ts";

export type IsRelevant = (condition: Condition) => boolean;

interface FlagWrite {
  readonly flagIndex: number;
  readonly condition: Condition;
  readonly source: ScriptAnalysis["source"];
}

/** Returns one write for each flag that `script` can set. */
function listFlagWrites(context: GameContext, script: ScriptAnalysis): FlagWrite[] {
  const sources = new Map(
    (script.effects.get(EffectKind.SetFlag) ?? []).map(({ args, source }) => [args[0].lo, source]),
  );
  return Array.from(sources, ([flagIndex, source]) => ({
    flagIndex,
    source,
    condition: getFlagCondition(context, flagIndex) as Condition,
  }));
}

const setsFlag = ({ effects }: Transition, flagIndex: number): boolean =>
  effects.some(({ kind, args }) => kind === EffectKind.SetFlag && args[0].lo === flagIndex);

const isSetInFirstFrame = ({ states }: ScriptAnalysis, flagIndex: number): boolean =>
  states[0].transitions.every((transition) => setsFlag(transition, flagIndex));

/** Returns an error for each flag of `scripts` that belongs to a pickup, a lock, a cracked wall or a roster. */
export function checkFlagOwners(context: GameContext, scripts: readonly ScriptAnalysis[]): Diagnostic[] {
  const statements = context.world.rooms.flatMap(({ objects, customObjects, gates, roster }) => [
    ...customObjects.flatMap(({ item, sets, source }) => (item && sets?.kind === "flag" ? { ...sets, source } : [])),
    ...objects.filter(({ kind }) => kind === "item"),
    ...gates,
    roster,
  ]);
  const owners = new Map(statements.map((statement) => ["flag" in statement ? statement.flag : undefined, statement]));
  return [...new Set(scripts)]
    .flatMap((script) => listFlagWrites(context, script))
    .flatMap(({ condition, source }) => {
      const owner = condition.kind === "flag" && owners.get(condition.flag);
      return owner
        ? diagnostics.createOwnedFlagDiagnostic(source, getConditionName(context, condition), owner.source)
        : [];
    });
}

/** Returns the ids of the flags that the `take` of each item sets. Appends to `errors` what the proof cannot model. */
export function listPickupFlags(context: GameContext, errors: Diagnostic[]): Record<string, number[]> {
  const { items, getItemIndex } = context.tables.items;
  const entries = listItems(context.game).map(([name, { kind }]) => {
    const script = context.getScript(items[getItemIndex(name)].take);
    const flagIds = listFlagWrites(context, script).flatMap(({ flagIndex, condition, source }) => {
      if (kind !== "supply" && condition.kind === "flag" && isSetInFirstFrame(script, flagIndex)) return condition.flag;
      errors.push(diagnostics.createPickupEffectDiagnostic(source, name));
      return [];
    });
    return [name, flagIds];
  });
  return Object.fromEntries(entries);
}

export interface ScriptOwner {
  readonly script: ScriptAnalysis;
  /** Names the script in messages. */
  readonly name: string;
  /** An enemy's script runs only while its room is not cleared. */
  readonly isEnemy?: boolean;
  /** Whether the script runs without the hero's doing, even though it can be restarted anywhere. */
  readonly isAutomatic?: boolean;
  /** Returns how the script can be restarted from `region`. */
  readonly getRestart: (region: number) => ScriptGoal["restart"];
}

/** Returns the regions of the room that the hero can occupy while `condition` is false. */
function listRegionsBefore({ world, analyses, index, story }: RoomContext, condition?: Condition): Set<number> {
  const { regionMap, entryRegions } = analyses[index];
  const closedMask = world.rooms[index].gates.reduce(
    (mask, gate, bit) =>
      mask |
      (Number(gate.kind === "door" && !!condition && getConditionKey(gate.until) === getConditionKey(condition)) <<
        bit),
    0,
  );
  const warpRegions = story.destinations.flatMap((point) =>
    point.room === index ? regionMap.getRegionIndex(convertPointToTile(point)) : [],
  );
  const isOpen = ({ gateMask }: WalkableRegion): boolean => (gateMask & closedMask) === 0;
  return floodFillRegions(
    regionMap,
    [...entryRegions, ...warpRegions].filter((region) => isOpen(regionMap.regions[region])),
    isOpen,
  );
}

function createFlagGoal(
  context: RoomContext,
  { name }: ScriptOwner,
  { flagIndex, condition, source }: FlagWrite,
): EffectGoal {
  return {
    // A saved flag that is set together with a payment or a gift is part of that transaction.
    isReached: (transition) =>
      setsFlag(transition, flagIndex) && (condition.kind !== "flag" || !isTransaction(context, transition)),
    clearFlag: flagIndex,
    claim: `the hero can make ${name} set \`${getConditionName(context, condition)}\``,
    createEffect: () => ({ sets: condition, source, description: `satisfy ${name}` }),
    source,
  };
}

/** Returns the ways in which the hero, in each region of the room, can make `owner`'s script reach `goal`. */
function deriveEffects(context: RoomContext, owner: ScriptOwner, goal: EffectGoal): ScriptEffect[] {
  const { script } = owner;
  const { isReached: isCertain, clearFlag, claim, source } = goal;
  const analysis = context.analyses[context.index];
  const fixedAnswers = new Map(
    script.queries.filter(isRoomQuery).map((query) => [query, parseQuery(query)[0] === context.index]),
  );
  if (clearFlag !== undefined) fixedAnswers.set(formatFlagQuery(clearFlag), false);
  if (
    context.world.rooms[context.index].roster.enemyTypes.length === 0 &&
    !context.story.spawnsByRoom.has(context.index)
  )
    fixedAnswers.set(CLEARED_QUERY, true);
  if (owner.isEnemy) fixedAnswers.set(CLEARED_QUERY, false);
  const solveGoal = (tiles: readonly string[], restart: ScriptGoal["restart"]): Requirement[] =>
    findRequirements(context, script, { isCertain, tiles, fixedAnswers, restart, isPermanent: true }, claim);
  const regionTiles = analysis.regionMap.regions.map((_, region) => listReachableTiles(script, analysis, region));
  const regions = listRegionsBefore(
    context,
    clearFlag === undefined ? undefined : getFlagCondition(context, clearFlag),
  );
  let alternatives = regionTiles.map((tiles, region) =>
    regions.has(region) ? solveGoal(tiles, owner.getRestart(region)) : [],
  );
  if (alternatives.flat().length === 0) {
    // The tiles lie in several regions. The script is assumed to finish on the one that it tests last.
    const tiles = script.queries.filter((query) =>
      regions.values().some((region) => regionTiles[region].includes(query)),
    );
    const requirements = combineRequirements(solveGoal(tiles, "never"), [requireAssumption(claim, source)]);
    alternatives = regionTiles.map((candidates, region) =>
      regions.has(region) && candidates.includes(`${tiles.at(-1)}`) ? requirements : [],
    );
  }
  return alternatives.flatMap((requirements, region) =>
    requirements.map((requirement) => {
      const effect = goal.createEffect(owner.getRestart(region) !== "never");
      return {
        ...requirement,
        ...effect,
        assumptions: [...requirement.assumptions, ...(effect.assumptions ?? [])],
        region,
      };
    }),
  );
}

/** Returns the transactions and warps of `owner`'s script, and its effects on the conditions that `isRelevant` accepts. */
export const listOwnerEffects = (context: RoomContext, owner: ScriptOwner, isRelevant: IsRelevant): ScriptEffect[] =>
  [
    ...listFlagWrites(context, owner.script)
      .filter(({ condition }) => isRelevant(condition))
      .map((write) => createFlagGoal(context, owner, write)),
    ...listStoryGoals(context, owner.script, owner.name, !owner.isAutomatic && owner.getRestart(0) === "onUse"),
  ].flatMap((goal) => deriveEffects(context, owner, goal));

const addRequirement = (effects: readonly ScriptEffect[], requirement: Requirement): ScriptEffect[] =>
  effects.map((effect) => ({ ...effect, ...combineRequirements([effect], [requirement])[0] }));

/** Checks the `sets` and `needs` clauses of `declaration` against the derived `effects`. */
function checkClauses(context: GameContext, declaration: RoomScript, effects: readonly ScriptEffect[]): Diagnostic[] {
  const { name, sets, needs, source } = declaration;
  const flagEffects = effects.flatMap((effect) =>
    listSetConditions(effect).map((condition) => ({ ...effect, sets: condition })),
  );
  const effectsByCondition = Map.groupBy(flagEffects, (effect) => getConditionKey(effect.sets));
  const errors = sets
    .filter((condition) => !effectsByCondition.has(getConditionKey(condition)))
    .map((condition) => diagnostics.createUnsetConditionDiagnostic(source, name, getConditionName(context, condition)));
  for (const [key, alternatives] of effectsByCondition) {
    const [first] = alternatives;
    if (sets.length > 0 && !sets.map(getConditionKey).includes(key))
      errors.push(
        diagnostics.createIncompleteClauseDiagnostic(
          source,
          "sets",
          getConditionName(context, first.sets),
          first.source,
        ),
      );
    const missingItems = alternatives.map(({ items }) => items.find((item) => !needs.includes(item)));
    if (needs.length > 0 && missingItems.every(Boolean))
      errors.push(diagnostics.createIncompleteClauseDiagnostic(source, "needs", `${missingItems[0]}`, first.source));
  }
  return errors;
}

function listRoomScriptEffects(context: RoomContext, isRelevant: IsRelevant): ScriptEffect[] {
  const declaration = context.world.rooms[context.index].script;
  if (!declaration) return [];
  const owner: ScriptOwner = {
    script: context.getScript(getRoomScript(context, context.index)),
    name: `the script ${declaration.name}`,
    getRestart: (region) => (canReenterRoom(context, context.index, region) ? "onEntry" : "never"),
  };
  const declaredKeys = declaration.sets.map(getConditionKey);
  const effects = listOwnerEffects(
    context,
    owner,
    (condition) => isRelevant(condition) || declaredKeys.includes(getConditionKey(condition)),
  );
  context.errors.push(...checkClauses(context, declaration, effects));
  // `needs` is the author's only way to describe a condition that is assumed.
  return effects
    .flatMap((effect) =>
      effect.assumptions.length > 0 ? addRequirement([effect], requireItems(declaration.needs)) : effect,
    )
    .map((effect) => (effect.sets ? { ...effect, source: declaration.source } : effect));
}

function listEnemyEffects(context: RoomContext, isRelevant: IsRelevant): ScriptEffect[] {
  const { roster } = context.world.rooms[context.index];
  return listEnemyTypes(context, context.index).flatMap(({ name, behave }) => {
    const script = context.getScript(behave);
    const isInRoster = roster.enemyTypes.includes(name);
    const canRespawn = (region: number): boolean =>
      roster.flag === undefined && canReenterRoom(context, context.index, region);
    const owner: ScriptOwner = {
      script,
      name: `enemy "${name}"`,
      isEnemy: true,
      getRestart: (region) => (canRespawn(region) ? "onEntry" : "never"),
    };
    return listOwnerEffects(context, owner, isRelevant).flatMap((effect) => {
      // A defeat ends the script, and an enemy that is not in the roster may never appear.
      const { sets, source, description } = effect;
      const isImmediate =
        sets &&
        isSetInFirstFrame(script, getConditionFlag(sets)) &&
        (sets.kind === "flag" || roster.flag === undefined);
      if (isInRoster && (isImmediate || canRespawn(effect.region ?? 0))) return effect;
      const action = sets ? `sets \`${getConditionName(context, sets)}\`` : `lets the hero ${description}`;
      return addRequirement([effect], requireAssumption(`enemy "${name}" ${action} before it is defeated`, source));
    });
  });
}

const listItemEffects = (context: RoomContext, isRelevant: IsRelevant): ScriptEffect[] =>
  context.usableItems.flatMap((item) => {
    const owner: ScriptOwner = { script: item.script, name: `the item ${item.name}`, getRestart: () => "onUse" };
    const effects = listOwnerEffects(context, owner, isRelevant);
    for (const { sets, source } of effects) if (sets) context.errors.push(...checkSelectable([item], source));
    return item.availability
      .flatMap((requirement) => addRequirement(effects, requirement))
      .map((effect) => ({ ...effect, usedItem: item.name }));
  });

function listGameScriptEffects(context: RoomContext, isRelevant: IsRelevant): ScriptEffect[] {
  const { onRoomEnter, onFrame } = context.game;
  const getRestart = (region: number): ScriptGoal["restart"] =>
    canReenterRoom(context, context.index, region) ? "onEntry" : "never";
  const owners: (ScriptOwner | undefined)[] = [
    onRoomEnter && { script: context.getScript(onRoomEnter), name: "onRoomEnter", getRestart },
    onFrame && { script: context.getScript(onFrame), name: "onFrame", isAutomatic: true, getRestart: () => "onUse" },
  ];
  return owners.flatMap((owner) => (owner ? listOwnerEffects(context, owner, isRelevant) : []));
}

/** Returns the effects, on conditions that `isRelevant` accepts, of every script that can run in the room. */
export const listScriptEffects = (context: RoomContext, isRelevant: IsRelevant): ScriptEffect[] =>
  [listRoomScriptEffects, listEnemyEffects, listItemEffects, listGameScriptEffects].flatMap((listEffects) =>
    listEffects(context, isRelevant),
  );
