/** What the hero's equipment can damage and open, and whether it can be selected. */
import { getMagnitude } from "../../compiler/analysis/interval.ts";
import type { Transition } from "../../compiler/effects/model.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { BLAST_RADIUS } from "../runtime/gates.ts";
import { ACTION_NAMES, isSwordCollectable, listItemsWithTrait } from "../schema/item-traits.ts";
import type { Requirement } from "../world/index.ts";
import { combineRequirements, NO_REQUIREMENT, requireAssumption, requireItems } from "../world/proof/requirements.ts";
import { createUnselectableItemDiagnostic } from "./diagnostics.ts";
import { EffectKind } from "./effect-model.ts";
import { findRequirements, type GameContext } from "./room-context.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";

/** A weapon that is placed further from the hero may be unable to hit a target in a small space. */
const MAX_PROVED_AIM = 16;

/** Equipment with a `use`, or one of the hero's own actions. */
export interface UsableItem {
  readonly name: string;
  /** The alternatives with which the hero can start `script`. */
  readonly availability: readonly Requirement[];
  readonly script: ScriptAnalysis;
  /** Without a pause screen, an item whose pickup deselects this one for good. */
  readonly replacedBy?: string;
  /** The ammunition capacity. */
  readonly maxUseCount: number;
  /** The lowest damage of a hit. */
  readonly minPower: number;
  /** The alternatives with which it damages an enemy, and with which it opens a cracked wall. */
  readonly hits: readonly Requirement[];
  readonly blasts: readonly Requirement[];
}

function analyseAction(context: GameContext, name: string, use: object, availability: Requirement[]): UsableItem {
  const script = context.getScript(use);
  const farAim = script.effects.get(EffectKind.Aim)?.find(({ args }) => getMagnitude(args[0]) > MAX_PROVED_AIM);
  const findArmedRequirements = (minReach: number, claim: string): Requirement[] => {
    const isArmed = ({ target: { hasEnded, trackedState } }: Transition, bound: "lo" | "hi"): boolean =>
      !hasEnded && trackedState.power[bound] > 0 && trackedState.reach[bound] >= minReach;
    const goal = {
      isCertain: (next: Transition) => isArmed(next, "lo") && next.target.trackedState.isSteered.hi === 0,
      isPossible: (next: Transition) => isArmed(next, "hi"),
      ...{ tiles: [], fixedAnswers: new Map(), restart: "onUse" as const, isPermanent: true },
    };
    return combineRequirements(
      availability,
      [farAim ? requireAssumption(claim, farAim.source) : NO_REQUIREMENT],
      findRequirements(context, script, goal, claim),
    );
  };
  const powers = script.states.map(({ trackedState }) => trackedState.power).filter(({ hi }) => hi > 0);
  return {
    ...{ name, script, availability },
    maxUseCount: context.game.items?.[name]?.ammo ?? Infinity,
    minPower: powers.reduce((minimum, { lo }) => Math.min(minimum, Math.max(lo, 1)), Infinity),
    hits: findArmedRequirements(0, `the ${name} deals damage`),
    blasts: findArmedRequirements(BLAST_RADIUS, `the ${name} opens cracked walls`),
  };
}

const listSwordOwnerships = ({ game }: GameContext): Requirement[] =>
  isSwordCollectable(game) ? listItemsWithTrait(game, "isSword").map((name) => requireItems([name])) : [NO_REQUIREMENT];

function listHeroActions(context: GameContext): UsableItem[] {
  const { primaryAction, secondaryAction } = context.tables.hero;
  return [
    primaryAction && analyseAction(context, ACTION_NAMES.primary, primaryAction, listSwordOwnerships(context)),
    secondaryAction && analyseAction(context, ACTION_NAMES.secondary, secondaryAction, [NO_REQUIREMENT]),
  ].filter((action) => !!action);
}

/** Returns the equipment that has a `use`, and that the hero starts with or can find; then the hero's own actions. */
export function listUsableItems(context: GameContext): UsableItem[] {
  const { game, world, tables } = context;
  const usableItems = tables.items.equipment.filter(({ usable }) => usable);
  const isUsable = (name: string): boolean => usableItems.some((item) => item.name === name);
  const initialItems = (game.startsWith ?? []).filter(isUsable);
  const pickups = world.rooms
    .flatMap(({ objects, customObjects }) => [...objects, ...customObjects])
    .flatMap((object) => ("item" in object && object.item) || [])
    .concat(context.story.gifts.map(({ item }) => tables.items.equipment[item]?.name ?? ""))
    .filter(isUsable);
  // `grantItem` selects the usable item that was granted last.
  const finalSelections = pickups.length > 0 ? pickups : initialItems.slice(-1);
  const items = usableItems
    .filter(({ name }) => initialItems.includes(name) || pickups.includes(name))
    .map(({ name, use }) => ({
      ...analyseAction(context, name, use, [requireItems([name])]),
      replacedBy: game.pause === false ? finalSelections.find((other) => other !== name) : undefined,
    }));
  return [...items, ...listHeroActions(context)];
}

/** Returns the alternatives with which a press of fire deals damage. */
export const listSwordRequirements = (
  context: GameContext,
  usableItems: readonly UsableItem[],
): readonly Requirement[] =>
  usableItems.find(({ name }) => name === ACTION_NAMES.primary)?.hits ?? listSwordOwnerships(context);

/** Returns an error at `source`, which needs one of `candidates`, if each of them can be deselected for good. */
export function checkSelectable(candidates: readonly UsableItem[], source: SourceLocation): Diagnostic[] {
  if (!candidates.every(({ replacedBy }) => replacedBy)) return [];
  return candidates
    .slice(0, 1)
    .map(({ name, replacedBy }) => createUnselectableItemDiagnostic(source, name, `${replacedBy}`));
}
