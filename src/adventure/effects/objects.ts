/** What a room's custom objects and terrain mean to the winnability proof. */
import { ACTIVE_QUERY } from "../features/custom-objects/call-models.ts";
import type {
  Condition,
  Contact,
  CustomObject,
  GameEffects,
  ObjectEffect,
  Passage,
  ProofAssumption,
  Requirement,
  ScriptEffect,
  World,
} from "../world/index.ts";
import {
  combineRequirements,
  getConditionKey,
  listSetConditions,
  NO_REQUIREMENT,
  requireAssumption,
  requireItems,
} from "../world/proof/requirements.ts";
import { hasOutcome, listObstacles, type Obstacle } from "../world/rooms/obstacles.ts";
import { listPuzzleEffects } from "./block-puzzles.ts";
import { createInactiveObjectDiagnostic } from "./diagnostics.ts";
import type { RoomContext } from "./fights.ts";
import { type IsRelevant, listOwnerEffects } from "./flag-effects.ts";
import { canRunForever } from "./hindrances.ts";
import {
  findActivationRequirements,
  getDefinition,
  listContactRegions,
  listTriggers,
  specialiseScript,
} from "./object-scripts.ts";
import { canReenterRoom } from "./room-context.ts";

export interface RoomObjectEffects {
  readonly passages: readonly (readonly Passage[])[];
  readonly effects: readonly ObjectEffect[];
  readonly scriptEffects: readonly ScriptEffect[];
  readonly assumptions: readonly ProofAssumption[];
}

/** A way to activate one or more objects. */
interface Activation extends Requirement {
  readonly interactions: readonly Contact[];
}

const requireCondition = (condition: Condition): Requirement => ({ ...NO_REQUIREMENT, conditions: [condition] });

const isSameCondition = (a?: Condition, b?: Condition): boolean =>
  !!a && !!b && getConditionKey(a) === getConditionKey(b);

const addRequirement = <Base extends Requirement>(base: Base, requirement: Requirement): Base => ({
  ...base,
  ...combineRequirements([base], [requirement])[0],
});

/** An object with `until` can disappear before the hero has used it, unless using it is what removes it. */
function requirePresence(
  { name, until, source }: CustomObject,
  results: readonly (Condition | undefined)[],
): Requirement {
  return !until || results.some((result) => isSameCondition(result, until))
    ? NO_REQUIREMENT
    : requireAssumption(`the hero uses object ${name} before it disappears`, source);
}

const listActivations = (context: RoomContext, object: CustomObject): Activation[] =>
  listTriggers(context, object).flatMap((trigger) =>
    findActivationRequirements(context, trigger, object.name).map((requirement) => ({
      ...requirement,
      interactions: [trigger.interaction],
    })),
  );

function listPassages({ object, isHazard, immuneWith }: Obstacle, activations: readonly Activation[]): Passage[] {
  if (!object) return isHazard && immuneWith ? [requireItems([immuneWith])] : [];
  const { until, vanishes, sets, to } = object;
  const passages: Passage[] = until ? [requireCondition(until)] : [];
  if (!vanishes) return passages;
  if (sets) passages.push(requireCondition(sets));
  // A pickup must be an action of its own, because it changes the hero's keys and items.
  return to || (sets && object.item) ? passages : [...passages, ...activations];
}

/** Returns the effect of activating every member of `group` in one visit, which makes their condition true. */
function listGroupEffects(
  context: RoomContext,
  group: readonly CustomObject[],
  activationsByObject: ReadonlyMap<CustomObject, readonly Activation[]>,
): ObjectEffect[] {
  const [{ name, source, sets, item }] = group;
  const regionLists = group.map((object) => listContactRegions(context, object));
  const commonRegions = regionLists[0].filter((region) => regionLists.every((regions) => regions.includes(region)));
  const extraRequirement =
    commonRegions.length > 0
      ? NO_REQUIREMENT
      : requireAssumption(`the hero can reach every object ${name} in one visit`, source);
  const activations = group.reduce<Activation[]>(
    (combined, object) =>
      combined.flatMap((first) =>
        (activationsByObject.get(object) ?? []).map((second) => ({
          ...addRequirement(addRequirement(first, second), sets ? requirePresence(object, [sets]) : NO_REQUIREMENT),
          interactions: [...first.interactions, ...second.interactions],
        })),
      ),
    [{ ...extraRequirement, interactions: [] }],
  );
  return (commonRegions.length > 0 ? commonRegions : regionLists[0]).flatMap((region) =>
    activations.map((activation) => ({
      ...{ ...activation, region, source, sets: item && sets?.kind === "flag" ? undefined : sets },
      objects: group,
      description: `activate the ${name}`,
    })),
  );
}

function listTeleportEffects(
  context: RoomContext,
  object: CustomObject,
  activations: readonly Activation[],
): ObjectEffect[] {
  const { to, name, source } = object;
  if (!to) return [];
  const presence =
    object.vanishes && object.sets
      ? requireAssumption(`object ${name} is needed only once`, source)
      : requirePresence(object, []);
  return listContactRegions(context, object).flatMap((region) =>
    activations.map((activation) => ({
      ...addRequirement(activation, presence),
      ...{ region, source, to, objects: [object], description: `use the ${name}` },
    })),
  );
}

/** Returns the pickup of the item that `object` holds. Without a flag, it is there again on each visit. */
function listPickupEffects(
  context: RoomContext,
  object: CustomObject,
  activations: readonly Activation[],
): ScriptEffect[] {
  const { item, sets, name, source } = object;
  if (!item) return [];
  const { counters, testedCounters } = context.story;
  const flags = sets?.kind === "flag" ? [sets.flag] : [];
  return listContactRegions(context, object).flatMap((region) => {
    const isCertain = flags.length > 0 || (!object.until && canReenterRoom(context, context.index, region));
    const gains = isCertain ? { items: [item] } : { items: [], surplusCounters: [...testedCounters] };
    const transaction = { ...gains, flags, isRepeatable: flags.length === 0, deltas: counters.map(() => 0) };
    return activations.map((activation) => ({
      ...addRequirement(activation, flags.length > 0 ? requirePresence(object, [sets]) : NO_REQUIREMENT),
      ...{ region, source, transaction, interaction: activation.interactions[0] },
      description: `take the ${item} from the ${name}`,
    }));
  });
}

const getResultKey = ({ sets, transaction, destination }: ScriptEffect): string =>
  JSON.stringify([sets, transaction, destination]);

/** Returns what the scripts of `object` do besides activating it. */
function listScriptEffects(
  context: RoomContext,
  object: CustomObject,
  activations: readonly Activation[],
  isRelevant: IsRelevant,
): ScriptEffect[] {
  const { source, after } = object;
  const name = `object ${object.name}`;
  const regions = listContactRegions(context, object);
  const triggeredEffects = listTriggers(context, object).flatMap(({ script, interaction, requirements }) => {
    const [inactiveEffects, activeEffects] = [false, true].map((isActive) =>
      listOwnerEffects(
        context,
        { script: specialiseScript(script, isActive), name, getRestart: () => "onUse" },
        isRelevant,
      ),
    );
    const canReset =
      object.sets?.kind !== "flag" && regions.every((region) => canReenterRoom(context, context.index, region));
    const isMissable = (effect: ScriptEffect): boolean =>
      activations.length > 0 &&
      !canReset &&
      (object.vanishes || !activeEffects.map(getResultKey).includes(getResultKey(effect)));
    const missedClaim = requireAssumption(`the hero gets this effect of ${name} before it stays active`, source);
    return [
      ...inactiveEffects.map((effect) => (isMissable(effect) ? addRequirement(effect, missedClaim) : effect)),
      ...(object.vanishes || !script.queries.includes(ACTIVE_QUERY) ? [] : activeEffects).flatMap((effect) =>
        activations.map((activation) => addRequirement(effect, activation)),
      ),
    ]
      .filter(({ region = regions[0] }) => regions.includes(region))
      .flatMap((effect) =>
        requirements.map((requirement) => ({ ...addRequirement(effect, requirement), interaction })),
      );
  });
  const { behave } = getDefinition(context, object);
  const getRestart = (region: number): "onEntry" | "never" =>
    canReenterRoom(context, context.index, region) ? "onEntry" : "never";
  const behaviourEffects = (
    behave ? listOwnerEffects(context, { script: context.getScript(behave), name, getRestart }, isRelevant) : []
  ).map((effect) => (after ? addRequirement(effect, requireCondition(after)) : effect));
  return [...triggeredEffects, ...behaviourEffects].map((effect) =>
    addRequirement(effect, requirePresence(object, listSetConditions(effect))),
  );
}

export function deriveObjectEffects(context: RoomContext, isRelevant: IsRelevant): RoomObjectEffects {
  const room = context.world.rooms[context.index];
  const objects = room.customObjects.filter(({ pushable, activatedByBlock }) => !pushable && !activatedByBlock);
  const activationsByObject = new Map(objects.map((object) => [object, listActivations(context, object)]));
  for (const [object, { length }] of activationsByObject)
    if (length === 0 && hasOutcome(object))
      context.errors.push(createInactiveObjectDiagnostic(object.source, object.name));

  const groups = Map.groupBy(objects.filter(hasOutcome), (object) =>
    object.sets ? getConditionKey(object.sets) : object,
  );
  const passages = listObstacles(room).map((obstacle) =>
    listPassages(obstacle, (obstacle.object && activationsByObject.get(obstacle.object)) ?? []),
  );
  const effects = [
    ...groups.values().flatMap((group) => listGroupEffects(context, group, activationsByObject)),
    ...activationsByObject.entries().flatMap((entry) => listTeleportEffects(context, ...entry)),
    ...listPuzzleEffects(context),
  ];
  const endlessScripts = objects
    .flatMap((object) => listTriggers(context, object))
    .filter(({ script }) => canRunForever(script));
  return {
    passages,
    effects,
    scriptEffects: [...activationsByObject].flatMap((entry) => [
      ...listPickupEffects(context, ...entry),
      ...listScriptEffects(context, ...entry, isRelevant),
    ]),
    assumptions: [
      ...[...effects, ...passages.flat()].flatMap(({ assumptions }) => assumptions),
      ...endlessScripts.map(({ script: { source } }) => ({
        claim: "no other object is needed while this script runs",
        source,
      })),
    ],
  };
}

/**
 * Returns `effects` with every hazard as floor, or undefined if the world has none. No route may depend on crossing a
 * hazard, but the player can cross one, and that must not lead to a softlock.
 */
export function removeHazards({ rooms }: World, effects: GameEffects): GameEffects | undefined {
  const obstaclesByRoom = rooms.map(listObstacles);
  if (!obstaclesByRoom.flat().some(({ isHazard }) => isHazard)) return undefined;
  const objects = effects.objects?.map((roomEffects, index) => ({
    ...roomEffects,
    passages: roomEffects.passages.map((passages, obstacle) =>
      obstaclesByRoom[index][obstacle].isHazard ? [NO_REQUIREMENT] : passages,
    ),
  }));
  return { ...effects, objects };
}
