/** The purchases, gifts, counter changes and warps of a script, as goals for the solver. */
import type { Transition } from "../../compiler/effects/model.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { listItems } from "../schema/item-traits.ts";
import type { ScriptEffect, Transaction } from "../world/index.ts";
import { EffectKind, formatFlagQuery, isTileQuery } from "./effect-model.ts";
import { findReachableStates } from "./goal-solver.ts";
import { type GameContext, getFlagCondition } from "./room-context.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { StoryEffect } from "./story-model.ts";

/** Something that a script can do, for which the solver finds the requirements. */
export interface EffectGoal {
  readonly isReached: (transition: Transition) => boolean;
  /** The index of a flag that is clear until the goal is reached. */
  readonly clearFlag?: number;
  /** The text of the assumption that the hero can reach it. */
  readonly claim: string;
  readonly source: SourceLocation;
  readonly createEffect: (canRestart: boolean) => Partial<ScriptEffect> & Pick<ScriptEffect, "source" | "description">;
}

/** What one transition does. `deltas` excludes the gains of `items`. */
export interface TransitionSummary extends Required<Omit<Transaction, "isRepeatable">> {
  /** In the order of `flags`. */
  readonly flagIndexes: readonly number[];
}

export function summariseTransition(context: GameContext, { effects }: Pick<Transition, "effects">): TransitionSummary {
  const { counters, testedCounters } = context.story;
  const listArguments = (effectKind: string): number[] =>
    effects.flatMap(({ kind, args }) => (kind === effectKind ? args[0].lo : []));
  const savedFlags = [...new Set(listArguments(EffectKind.SetFlag))].flatMap((flagIndex) => {
    const condition = getFlagCondition(context, flagIndex);
    return condition?.kind === "flag" ? { flagIndex, flag: condition.flag } : [];
  });
  const deltas = counters.map(() => 0);
  const surplusCounters = new Set<number>();
  for (const { kind, args, isRepeated } of effects) {
    if (kind !== StoryEffect.AddToCounter || !testedCounters.has(args[0].lo)) continue;
    const [{ lo: counter }, { lo, hi }] = args;
    const { max } = counters[counter];
    // A gain before a loss may be lost to clamping.
    const earlierDelta = lo < 0 ? Math.min(deltas[counter], 0) : deltas[counter];
    if (lo < hi || isRepeated || earlierDelta !== deltas[counter]) surplusCounters.add(counter);
    deltas[counter] = Math.min(Math.max(earlierDelta + (isRepeated && lo < 0 ? -max : lo), -max), max);
  }
  const getItemName = (item: number): string[] =>
    listItems(context.game).flatMap(([name]) => (context.tables.items.getItemIndex(name) === item ? name : []));
  return {
    flags: savedFlags.map(({ flag }) => flag),
    flagIndexes: savedFlags.map(({ flagIndex }) => flagIndex),
    items: listArguments(StoryEffect.GiveItem).flatMap(getItemName),
    deltas,
    surplusCounters: [...surplusCounters],
  };
}

export const isTransaction = ({ story }: GameContext, { effects }: Transition): boolean =>
  effects.some(
    ({ kind, args }) =>
      kind === StoryEffect.GiveItem || (kind === StoryEffect.AddToCounter && story.testedCounters.has(args[0].lo)),
  );

/** Returns whether one of `goals` can follow one of `states`, through transitions that `isAllowed` accepts. */
const canReachAny = (
  states: readonly Transition["target"][],
  goals: readonly Transition[],
  isAllowed: (transition: Transition) => boolean,
): boolean =>
  states.some((state) =>
    findReachableStates(state, isAllowed)
      .values()
      .some(({ transitions }) => transitions.some((next) => isAllowed(next) && goals.includes(next))),
  );

/** Returns whether the script can take one of `goals` although the player selects no option and steps on no tile. */
const isInvoluntary = ({ states }: ScriptAnalysis, goals: readonly Transition[]): boolean =>
  canReachAny(
    states.slice(0, 1),
    goals,
    ({ option, answers }) =>
      option === undefined && !answers.entries().some(([query, answer]) => answer && isTileQuery(query)),
  );

function describeTransaction({ story }: GameContext, { items, deltas }: TransitionSummary, ownerName: string): string {
  const listAmounts = (sign: number): string[] =>
    story.counters.flatMap(({ name }, counter) =>
      sign * deltas[counter] > 0 ? `${sign * deltas[counter]} ${name}` : [],
    );
  const [gains, costs] = [
    [...items.map((item) => `the ${item}`), ...listAmounts(1)].join(" and "),
    listAmounts(-1).join(" and "),
  ];
  if (gains && costs) return `buy ${gains} from ${ownerName}`;
  return costs ? `give up ${costs} to ${ownerName}` : gains ? `get ${gains} from ${ownerName}` : `satisfy ${ownerName}`;
}

function createTransactionGoal(
  context: GameContext,
  script: ScriptAnalysis,
  goals: readonly Transition[],
  ownerName: string,
  isVoluntary: boolean,
): EffectGoal {
  const summary = summariseTransition(context, goals[0]);
  const { flagIndexes, ...transaction } = summary;
  const { source } =
    goals[0].effects.find(({ kind }) => kind === StoryEffect.GiveItem || kind === StoryEffect.AddToCounter) ?? script;
  const targets = goals.map(({ target }) => target);
  const isGuard = (flagIndex: number): boolean =>
    !canReachAny(
      [script.states[0], ...targets],
      goals,
      ({ answers }) => answers.get(formatFlagQuery(flagIndex)) !== false,
    );
  // A gift's own flag comes first, because a save derives the item from it.
  const guards = flagIndexes.filter(isGuard);
  const clearFlag =
    guards.find((flagIndex) => context.story.gifts.some(({ flag }) => flag === flagIndex)) ?? guards.at(0);
  const flags = [
    ...new Set([...transaction.flags.filter((_, index) => flagIndexes[index] === clearFlag), ...transaction.flags]),
  ];
  const isRepeatable = clearFlag === undefined;
  const description = describeTransaction(context, summary, ownerName);
  const isForcedLoss =
    isRepeatable && !isVoluntary && transaction.deltas.some((delta) => delta < 0) && isInvoluntary(script, goals);
  return {
    isReached: (transition) => goals.includes(transition),
    claim: `the hero can ${description}`,
    ...{ clearFlag, source },
    createEffect(canRestart) {
      const isUncounted = isRepeatable && !canRestart && !canReachAny(targets, goals, () => true);
      const uncounted = {
        items: [],
        deltas: transaction.deltas.map((delta) => Math.min(delta, 0)),
        surplusCounters: [...context.story.testedCounters],
      };
      return {
        ...{ source, description },
        transaction: { ...transaction, ...(isUncounted && uncounted), flags, isRepeatable },
        assumptions: isForcedLoss ? [{ claim: `the hero does not always have to ${description}`, source }] : [],
      };
    },
  };
}

/** `isVoluntary` is true if the script runs only when the player chooses to start it. */
export function listStoryGoals(
  context: GameContext,
  script: ScriptAnalysis,
  ownerName: string,
  isVoluntary: boolean,
): EffectGoal[] {
  const transactions = Map.groupBy(
    script.transitions.filter((transition) => isTransaction(context, transition)),
    (transition) => JSON.stringify(summariseTransition(context, transition)),
  );
  const warps = Map.groupBy(script.effects.get(StoryEffect.Warp) ?? [], ({ args }) => args[0].lo);
  return [
    ...transactions.values().map((goals) => createTransactionGoal(context, script, goals, ownerName, isVoluntary)),
    ...warps.entries().map(([index, effects]): EffectGoal => {
      const destination = context.story.destinations[index];
      const goals = script.transitions.filter((transition) =>
        transition.effects.some((effect) => effects.includes(effect)),
      );
      const [{ source }, roomName] = [effects[0], context.world.rooms[destination.room].name];
      const isForced = !isVoluntary && isInvoluntary(script, goals);
      const assumptions = isForced
        ? [{ claim: `the warp to room ${roomName} keeps the hero from nothing`, source }]
        : [];
      const description = `warp to room ${roomName}`;
      return {
        isReached: (transition) => goals.includes(transition),
        claim: `the hero can make ${ownerName} ${description}`,
        source,
        createEffect: () => ({ destination, source, description, assumptions }),
      };
    }),
  ];
}
