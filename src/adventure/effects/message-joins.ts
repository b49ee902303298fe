/** The hero cannot act while a message is open, so a payment before it and a reward after it are one step. */
import type { ScriptAutomaton, Transition } from "../../compiler/effects/model.ts";
import { EffectKind, formatFlagQuery, isFlagQuery } from "./effect-model.ts";
import { hasEffect, StoryEffect } from "./story-model.ts";

/** Returns the one of `candidates` that must follow `parts`, if the flags that those tested or set determine it. */
function findCertainSuccessor(parts: readonly Transition[], candidates: readonly Transition[]): Transition | undefined {
  const knownAnswers = new Map(
    parts.flatMap(({ answers, effects }) => [
      ...answers.entries().filter(([query]) => isFlagQuery(query)),
      ...effects.flatMap(({ kind, args }) =>
        kind === EffectKind.SetFlag ? [[formatFlagQuery(args[0].lo), true] as const] : [],
      ),
    ]),
  );
  const [next, ...others] = candidates.filter(({ answers }) =>
    answers.entries().every(([query, answer]) => (knownAnswers.get(query) ?? answer) === answer),
  );
  return others.length === 0 && next?.option === undefined ? next : undefined;
}

/** Joins each transition that ends in a message to the next, if that is certain. */
export function joinTransitionsAtMessages(automaton: ScriptAutomaton): ScriptAutomaton {
  if (!automaton.states.some(({ transitions }) => transitions.some((next) => hasEffect(next, StoryEffect.Block))))
    return automaton;
  const originals = new Map(automaton.states.map((state) => [state, [...state.transitions]]));
  const states = new Set(automaton.states.slice(0, 1));
  for (const state of states) {
    for (const [index, first] of state.transitions.entries()) {
      const parts = [first];
      for (const part of parts) {
        const next =
          hasEffect(part, StoryEffect.Block) && findCertainSuccessor(parts, originals.get(part.target) ?? []);
        if (next && !parts.includes(next)) parts.push(next);
      }
      const { target } = parts[parts.length - 1];
      state.transitions[index] = { ...first, target, effects: parts.flatMap(({ effects }) => effects) };
      states.add(target);
    }
  }
  return { states: [...states] };
}
