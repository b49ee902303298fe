/** The scripts of custom objects, and what it takes to start them. */

import type { ScriptState } from "../../compiler/effects/model.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { ACTIVATE_EFFECT, ACTIVE_QUERY } from "../features/custom-objects/call-models.ts";
import { ACTION_NAMES } from "../schema/item-traits.ts";
import type { ObjectDefinition } from "../schema/object-definition.ts";
import { convertPointToTile } from "../world/geometry.ts";
import type { Contact, CustomObject, Requirement } from "../world/index.ts";
import { combineRequirements, NO_REQUIREMENT, requireAssumption } from "../world/proof/requirements.ts";
import { isSolid, listObstacles } from "../world/rooms/obstacles.ts";
import { createObjectApiDiagnostic } from "./diagnostics.ts";
import { parseQuery } from "./effect-model.ts";
import type { RoomContext } from "./fights.ts";
import { findReachableStates } from "./goal-solver.ts";
import type { ScriptRole } from "./hindrances.ts";
import { CLEARED_QUERY, findRequirements, type GameContext } from "./room-context.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { isRoomQuery } from "./story-model.ts";
import { listSwordRequirements } from "./weapons.ts";

export const getDefinition = ({ game: { objects = {} } }: GameContext, { name }: CustomObject): ObjectDefinition =>
  objects[name];

/** A `behave` can be interrupted, as an enemy's can. */
export const listObjectScripts = (context: GameContext, index: number): [script: object, role: ScriptRole][] =>
  context.world.rooms[index].customObjects
    .map((object) => getDefinition(context, object))
    .flatMap(({ onTouch, onHit, behave }) =>
      [onTouch, onHit, behave].flatMap((script): [object, ScriptRole][] =>
        script ? [[script, script === behave ? "enemy" : "object"]] : [],
      ),
    );

/** Returns an error for each of `scripts` that uses the current object, although no object has started it. */
export function checkObjectApiUse({ game, getScript }: GameContext, scripts: readonly ScriptAnalysis[]): Diagnostic[] {
  const handlers = Object.values(game.objects ?? {}).flatMap(({ onTouch, onHit }) =>
    [onTouch ?? [], onHit ?? []].flat(),
  );
  return scripts
    .filter((script) => !handlers.some((handler) => getScript(handler) === script))
    .filter(({ effects, queries }) => effects.has(ACTIVATE_EFFECT) || queries.includes(ACTIVE_QUERY))
    .map(({ effects, source }) => createObjectApiDiagnostic(effects.get(ACTIVATE_EFFECT)?.[0].source ?? source));
}

/** Returns `script` with only the paths on which its object starts active, or starts inactive. */
export function specialiseScript(script: ScriptAnalysis, isActive: boolean): ScriptAnalysis {
  if (!script.queries.includes(ACTIVE_QUERY)) return script;
  const isKept = ({ answers }: ScriptAnalysis["transitions"][number]): boolean =>
    answers.get(ACTIVE_QUERY) !== !isActive;
  const copies = new Map<ScriptState, ScriptState>();
  for (const state of findReachableStates(script.states[0], isKept)) copies.set(state, { ...state, transitions: [] });
  for (const [state, copy] of copies) {
    for (const transition of state.transitions.filter(isKept)) {
      const answers = new Map(transition.answers.entries().filter(([query]) => query !== ACTIVE_QUERY));
      copy.transitions.push({ ...transition, answers, target: copies.get(transition.target) as ScriptState });
    }
  }
  const states = [...copies.values()];
  const transitions = states.flatMap((state) => state.transitions);
  const effects = Map.groupBy(
    transitions.flatMap((transition) => transition.effects),
    ({ kind }) => kind,
  );
  return { ...script, states, transitions, effects, queries: script.queries.filter((query) => query !== ACTIVE_QUERY) };
}

/** A way to start one of an object's scripts. */
export interface Trigger {
  readonly interaction: Contact;
  readonly script: ScriptAnalysis;
  readonly requirements: readonly Requirement[];
}

export function listTriggers(context: RoomContext, object: CustomObject): Trigger[] {
  const { onTouch, onHit } = getDefinition(context, object);
  const presence = [{ ...NO_REQUIREMENT, conditions: object.after ? [object.after] : [] }];
  const weapons = [
    ...listSwordRequirements(context, context.usableItems),
    ...context.usableItems.flatMap(({ name, hits, replacedBy }) =>
      replacedBy || name === ACTION_NAMES.primary ? [] : hits.map((hit) => ({ ...hit, usedItem: name })),
    ),
  ];
  const createTriggers = (kind: "touch" | "hit", script: object | undefined, requirements: Requirement[]): Trigger[] =>
    script ? [{ interaction: { kind, object }, script: context.getScript(script), requirements }] : [];
  return [
    ...createTriggers("touch", onTouch, presence),
    ...createTriggers("hit", onHit, combineRequirements(presence, weapons)),
  ];
}

/** Returns the alternatives with which `trigger` activates its object, which is not yet active. */
export function findActivationRequirements(context: RoomContext, trigger: Trigger, name: string): Requirement[] {
  const hasEnemies =
    context.world.rooms[context.index].roster.enemyTypes.length > 0 || context.story.spawnsByRoom.has(context.index);
  const fixedAnswers = new Map(
    trigger.script.queries.filter(isRoomQuery).map((query) => [query, parseQuery(query)[0] === context.index]),
  );
  if (!hasEnemies) fixedAnswers.set(CLEARED_QUERY, true);
  const requirements = findRequirements(
    context,
    specialiseScript(trigger.script, false),
    {
      isCertain: ({ effects }) => effects.some(({ kind }) => kind === ACTIVATE_EFFECT),
      fixedAnswers,
      ...{ tiles: [], restart: "onUse", isPermanent: true },
    },
    `the hero can activate object ${name}`,
  );
  // An activation is an edge of its own, so the graph neither charges its price nor tests it again.
  const claim = requireAssumption(
    `the hero can afford to activate object ${name} whenever that is needed`,
    trigger.script.source,
  );
  return combineRequirements(trigger.requirements, requirements).flatMap((requirement) =>
    requirement.minimums?.some(Boolean) ? combineRequirements([requirement], [claim]) : requirement,
  );
}

/** Returns the regions in which the hero can touch `object`: those beside it if it is solid, and otherwise its own. */
export function listContactRegions({ world, analyses, index }: RoomContext, object: CustomObject): number[] {
  const [room, { regionMap }] = [world.rooms[index], analyses[index]];
  if (!isSolid(object)) return [regionMap.getRegionIndex(convertPointToTile(object))];
  const bit = 1 << (room.gates.length + listObstacles(room).findIndex((obstacle) => obstacle.object === object));
  const overlapsObject = (region: number): boolean => (regionMap.regions[region].gateMask & bit) !== 0;
  return [...regionMap.regions.keys()].filter(
    (region) => !overlapsObject(region) && regionMap.regions[region].neighbours.values().some(overlapsObject),
  );
}
