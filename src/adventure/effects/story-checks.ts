/** What cutscenes and the scripts of `defineGame` may do, and what `onNewGame` does. */
import type { Effect, ScriptState, Transition } from "../../compiler/effects/model.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { convertPointToTile } from "../world/geometry.ts";
import type { Condition, EntryPoint, ProofAssumption, Transaction } from "../world/index.ts";
import { NO_TRANSACTION } from "../world/proof/requirements.ts";
import * as diagnostics from "./diagnostics.ts";
import { EffectKind, isFlagQuery, parseQuery } from "./effect-model.ts";
import { findReachableStates, groupByOption } from "./goal-solver.ts";
import { isRepeatable, type ScriptRole } from "./hindrances.ts";
import { type GameContext, getConditionName, getFlagCondition } from "./room-context.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { hasEffect, StoryEffect } from "./story-model.ts";
import { summariseTransition } from "./transactions.ts";

/** Following the paths of `onNewGame` stops after this many steps. */
const MAX_PROLOGUE_STEPS = 10_000;

const ROOM_SCRIPT_FIX = "Do this in a room script or an object's script, which can wait for a flag.";

export interface CheckResult {
  readonly errors: Diagnostic[];
  readonly assumptions: ProofAssumption[];
}

/** Returns the states from which `isDone` must, or if `isCertain` is false can, become true. The player cooperates. */
function findFinishingStates(
  states: readonly ScriptState[],
  isDone: (transition: Transition) => boolean,
  isCertain: boolean,
): Set<ScriptState> {
  const finishingStates = new Set<ScriptState>();
  const isFinishing = (transition: Transition): boolean => isDone(transition) || finishingStates.has(transition.target);
  for (let previousSize = -1; previousSize < finishingStates.size;) {
    previousSize = finishingStates.size;
    for (const state of states.toReversed())
      if (
        groupByOption(state.transitions).some((group) =>
          isCertain ? group.every(isFinishing) : group.some(isFinishing),
        )
      )
        finishingStates.add(state);
  }
  return finishingStates;
}

/** Checks that the player gets control back. `isLocked` is true if input is locked for as long as `script` runs. */
function checkCutscene(
  script: ScriptAnalysis,
  isLocked: boolean,
  endsAtWarp: boolean,
  { errors, assumptions }: CheckResult,
): void {
  const unlockedWalk = script.effects.get(StoryEffect.WalkUnlocked)?.[0];
  if (unlockedWalk && !isLocked) errors.push(diagnostics.createUnlockedWalkDiagnostic(unlockedWalk.source));
  const { source } = script.effects.get(StoryEffect.StartCutscene)?.[0] ?? script;
  const isInCutscene = ({ hasEnded, trackedState }: ScriptState): boolean =>
    isLocked ? !hasEnded : !!(trackedState.isLocked?.hi || trackedState.isDark?.hi);
  const isEnding = (transition: Transition): boolean => endsAtWarp && hasEffect(transition, StoryEffect.Warp);
  const states = [...findReachableStates(script.states[0], (transition) => !isEnding(transition))].filter(isInCutscene);
  const isDone = (transition: Transition): boolean => isEnding(transition) || !isInCutscene(transition.target);
  if (findFinishingStates(states, isDone, false).size < states.length)
    errors.push(diagnostics.createEndlessCutsceneDiagnostic(source));
  else if (findFinishingStates(states, isDone, true).size < states.length)
    assumptions.push({ claim: "this cutscene ends", source });
}

/** `onFrame` runs again as soon as its text has closed, so something that it does must keep it from repeating that. */
function checkFrameMessages({ transitions }: ScriptAnalysis, { errors, assumptions }: CheckResult): void {
  for (const transition of transitions.filter((candidate) => isRepeatable(candidate, StoryEffect.Say))) {
    const { source } = transition.effects.find(({ kind }) => kind === StoryEffect.Say) as Effect;
    if (transition.unknownBranch || hasEffect(transition, StoryEffect.AddToCounter))
      assumptions.push({ claim: "this message stops repeating", source });
    else errors.push(diagnostics.createEndlessMessageDiagnostic(source));
  }
}

/** A save derives a gift from its flag, so nothing else may set that flag. */
function checkGiftFlags(context: GameContext, script: ScriptAnalysis): Diagnostic[] {
  return script.transitions.flatMap(({ effects }) =>
    effects.flatMap(({ kind, args, source }) => {
      const gift = kind === EffectKind.SetFlag && context.story.gifts.find(({ flag }) => flag === args[0].lo);
      if (!gift || effects.some((other) => other.kind === StoryEffect.GiveItem && other.args[0].lo === gift.item))
        return [];
      const flagName = getConditionName(context, getFlagCondition(context, gift.flag) as Condition);
      const action = `set the flag ${flagName} without giving the ${gift.name}, which it records`;
      return diagnostics.createMisplacedEffectDiagnostic(source, "a script", action, "Set a separate flag.");
    }),
  );
}

const ACTION_NAMES: Readonly<Record<string, string>> = {
  [StoryEffect.StartCutscene]: "lock input or fade",
  [StoryEffect.GiveItem]: "give an item",
  [StoryEffect.Spawn]: "call `spawnEnemy`",
  [StoryEffect.Warp]: "warp",
  [EffectKind.SetFlag]: "set a flag that something depends on",
};

/** `scripts` has the role of each script that is not an option of `defineGame`. */
export function checkStoryScripts(
  context: GameContext,
  scripts: ReadonlyMap<ScriptAnalysis, ScriptRole | undefined>,
  isTested: (condition: Condition) => boolean,
): CheckResult {
  const result: CheckResult = { errors: [], assumptions: [] };
  const { onNewGame, onRoomEnter, onDeath, onFrame, onDefeat } = context.game;
  const names = new Map(
    Object.entries({ onNewGame, onRoomEnter, onDeath, onFrame, onDefeat }).flatMap(([name, script]) =>
      script ? [[context.getScript(script), name]] : [],
    ),
  );
  const { StartCutscene, GiveItem, Warp, Spawn } = StoryEffect;
  const forbiddenKinds: Record<string, [subject: string, ...kinds: string[]]> = {
    enemy: ["an enemy's script, which a defeat can end,", StartCutscene, Spawn],
    use: ["an item's `use`", StartCutscene, Warp, Spawn],
    take: ["an item's `take`", StartCutscene],
    onFrame: ["onFrame", StartCutscene],
    onDefeat: ["onDefeat", StartCutscene, EffectKind.SetFlag],
    onDeath: ["onDeath", GiveItem, Warp, EffectKind.SetFlag],
  };
  for (const [script, role] of scripts) {
    const name = names.get(script);
    const [subject = "", ...kinds] = forbiddenKinds[name ?? role ?? ""] ?? [];
    const isRelevant = ({ kind, args }: Effect): boolean =>
      kind !== EffectKind.SetFlag || isTested(getFlagCondition(context, args[0].lo) as Condition);
    const misplaced = kinds.flatMap((kind) => script.effects.get(kind) ?? []).find(isRelevant);
    if (misplaced) {
      const { source, kind } = misplaced;
      result.errors.push(
        diagnostics.createMisplacedEffectDiagnostic(source, subject, ACTION_NAMES[kind], ROOM_SCRIPT_FIX),
      );
    } else checkCutscene(script, name === "onNewGame" || name === "onDeath", !name, result);
    if (name === "onFrame") checkFrameMessages(script, result);
    if (context.story.gifts.length > 0) result.errors.push(...checkGiftFlags(context, script));
  }
  return result;
}

/** Returns what `onNewGame` does on every path, apart from the flags that `isTested` rejects. */
export function derivePrologue(
  context: GameContext,
  isTested: (condition: Condition) => boolean,
  errors: Diagnostic[],
): Transaction | undefined {
  const { game, world, story, analyses, getScript } = context;
  if (!game.onNewGame) return undefined;
  const script = getScript(game.onNewGame);
  const getRegion = (point: EntryPoint): string =>
    `${point.room} ${analyses[point.room].regionMap.getRegionIndex(convertPointToTile(point))}`;
  const queue = [{ state: script.states[0], effects: [] as readonly Effect[] }];
  const visitedKeys = new Set<string>();
  const outcomes = new Map<string, Transaction>();
  for (const { state, effects } of queue) {
    const { flags, flagIndexes, items, deltas } = summariseTransition(context, { effects });
    const warp = effects.findLast(({ kind }) => kind === StoryEffect.Warp);
    const key = JSON.stringify([script.states.indexOf(state), flags.toSorted(), items.toSorted(), deltas, warp?.args]);
    if (visitedKeys.has(key)) continue;
    visitedKeys.add(key);
    if (visitedKeys.size > MAX_PROLOGUE_STEPS) {
      errors.push(diagnostics.createScriptComplexityDiagnostic(script.source));
      return undefined;
    }
    if (state.hasEnded) {
      const isGiftFlag = (index: number): boolean => story.gifts.some(({ flag }) => flag === flagIndexes[index]);
      const keptFlags = flags.filter((flag, index) => isGiftFlag(index) || isTested({ kind: "flag", flag })).toSorted();
      const transaction = { ...NO_TRANSACTION, flags: keptFlags, items: items.toSorted(), deltas };
      outcomes.set(JSON.stringify(transaction), transaction);
      if (warp && getRegion(story.destinations[warp.args[0].lo]) !== getRegion(world.start)) {
        const fix = "Warp back before it ends, or move the `start` line to this room.";
        errors.push(
          diagnostics.createMisplacedEffectDiagnostic(warp.source, "onNewGame", "end away from the start", fix),
        );
      }
      continue;
    }
    const isPossible = ([query, answer]: [string, boolean]): boolean => {
      const [flagIndex] = parseQuery(query);
      return (
        !isFlagQuery(query) ||
        getFlagCondition(context, flagIndex)?.kind !== "flag" ||
        answer === flagIndexes.includes(flagIndex)
      );
    };
    for (const transition of state.transitions.filter(({ answers }) => answers.entries().every(isPossible)))
      queue.push({ state: transition.target, effects: [...effects, ...transition.effects] });
  }
  if (outcomes.size > 1) {
    const action = "have paths that differ in their items, counters, or flags that something depends on";
    errors.push(
      diagnostics.createMisplacedEffectDiagnostic(
        script.source,
        "onNewGame",
        action,
        "Make that choice in the start room's script.",
      ),
    );
  }
  return outcomes.values().next().value;
}
