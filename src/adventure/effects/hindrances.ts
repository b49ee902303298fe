/** Scripts that could keep the hero from walking or attacking, which the world graph does not model. */
import type { Effect, Transition } from "../../compiler/effects/model.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { ProofAssumption } from "../world/index.ts";
import { createEndlessMessageDiagnostic } from "./diagnostics.ts";
import { EffectKind, formatFlagQuery } from "./effect-model.ts";
import { findReachableStates, groupByOption } from "./goal-solver.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";

/** Returns whether `transition` has an effect of `kind`, and can be taken again: it sets no flag that it found clear. */
export const isRepeatable = ({ effects, answers }: Transition, kind: string): boolean =>
  effects.some((effect) => effect.kind === kind) &&
  !effects.some(({ kind, args }) => kind === EffectKind.SetFlag && answers.get(formatFlagQuery(args[0].lo)) === false);

/** Returns the first effect of `kind` that can recur in every frame. */
function findContinuousEffect({ states }: ScriptAnalysis, kind: string): Effect | undefined {
  // The states from which the effect can go on, whichever options the player selects.
  const trappedStates = new Set(states);
  const isRepeating = (transition: Transition): boolean =>
    isRepeatable(transition, kind) && trappedStates.has(transition.target);
  const hasMenus = states.some(({ transitions }) => transitions.some(({ option }) => option !== undefined));
  for (let previousSize = Infinity; hasMenus && previousSize > trappedStates.size;) {
    previousSize = trappedStates.size;
    for (const state of trappedStates)
      if (!groupByOption(state.transitions).every((group) => group.some(isRepeating))) trappedStates.delete(state);
  }
  return [...trappedStates]
    .flatMap((state) =>
      state.transitions.filter((next) => isRepeating(next) && findReachableStates(next.target, isRepeating).has(state)),
    )
    .at(0)
    ?.effects.find((effect) => effect.kind === kind);
}

/** Room and enemy scripts resume before the hero can move, so a message that is repeated at once never ends. */
export const checkEndlessMessages = ({ states }: ScriptAnalysis): Diagnostic[] =>
  states
    .flatMap((state) =>
      state.transitions.filter(
        (next) =>
          next.target === state &&
          !next.unknownBranch &&
          next.option === undefined &&
          isRepeatable(next, EffectKind.Say),
      ),
    )
    .flatMap(({ effects }) => effects.filter(({ kind }) => kind === EffectKind.Say))
    .map(({ source }) => createEndlessMessageDiagnostic(source));

/** Returns whether the script can reach a state from which it cannot end, or in which it waits for a rooted hero. */
export function canRunForever({ states, effects }: ScriptAnalysis): boolean {
  const endingStates = new Set(states.filter(({ hasEnded }) => hasEnded));
  for (let previousSize = 0; previousSize < endingStates.size;) {
    previousSize = endingStates.size;
    for (const state of states.toReversed())
      if (state.transitions.some(({ target }) => endingStates.has(target))) endingStates.add(state);
  }
  const canWait = states.some((state) =>
    state.transitions.some((next) => next.target === state && next.answers.size > 0),
  );
  return endingStates.size < states.length || (canWait && effects.has(EffectKind.SteerHero));
}

export type ScriptRole = "room" | "enemy" | "object" | "use" | "take";

/** An enemy's intermittent attacks are a matter of skill, and an item's `use` steers the hero only until it ends. */
export function listHindrances(script: ScriptAnalysis, role: ScriptRole): ProofAssumption[] {
  const findEffect = (kind: string): Effect | undefined => script.effects.get(kind)?.[0];
  const hindrance =
    findEffect(EffectKind.DisableHero) ??
    (role === "use" ? undefined : findEffect(EffectKind.SteerHero)) ??
    (role === "room" ? findEffect(EffectKind.HurtHero) : findContinuousEffect(script, EffectKind.HurtHero));
  const message = findContinuousEffect(script, EffectKind.Say);
  const endlessUse = role === "use" && canRunForever(script) ? script : undefined;
  return [
    hindrance && { claim: "the hero can get past this effect", source: hindrance.source },
    message && { claim: "this message stops repeating", source: message.source },
    endlessUse && { claim: "the hero can leave the room if this `use` never ends", source: endlessUse.source },
  ].filter((assumption) => assumption !== undefined);
}
