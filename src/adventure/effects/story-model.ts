/** What counters, dialogue, gifts and cutscenes mean to the proofs. */
import { createSingleton } from "../../compiler/analysis/interval.ts";
import type { CallModel, EffectContext, InputRange, Transition } from "../../compiler/effects/model.ts";
import type { Range } from "../../compiler/ir/types.ts";
import type { StoryApi } from "./story-roots.ts";

export const StoryEffect = {
  /** [text index], of `say` or of a message */
  Say: "say",
  /** Accompanies the `Say` of a text that suspends the script. */
  Block: "block",
  /** [counter index, amount] */
  AddToCounter: "addToCounter",
  /** [item index] */
  GiveItem: "giveItem",
  /** [destination index] */
  Warp: "warp",
  /** [spawn index] */
  Spawn: "spawn",
  /** A call of `lockInput` or `fadeOut`. */
  StartCutscene: "startCutscene",
  /** A call of `walkHeroTo` while input is not locked. */
  WalkUnlocked: "walkUnlocked",
} as const;

const [ZERO, ONE] = [createSingleton(0), createSingleton(1)];

export const isCounterQuery = (query: string): boolean => query.startsWith("counter ");
export const isRoomQuery = (query: string): boolean => query.startsWith("room ");

export const hasEffect = ({ effects }: Transition, kind: string): boolean =>
  effects.some((effect) => effect.kind === kind);

/** Returns the value of counter `index`. It stands for the value at the last `yield` if at most one constant was added. */
export function readCounter(index: number, max: number, { effects }: EffectContext): Range | InputRange {
  const changes = effects.filter(({ kind, args }) => kind === StoryEffect.AddToCounter && args[0].lo === index);
  const [change] = changes;
  const isExact = changes.length <= 1 && !change?.isRepeated && change?.args[1].lo === change?.args[1].hi;
  if (!isExact || effects.some(({ kind }) => kind === StoryEffect.GiveItem)) return { lo: 0, hi: max };
  const offset = change?.args[1].lo ?? 0;
  const clamp = (value: number): number => Math.min(Math.max(value, 0), max);
  return { lo: clamp(offset), hi: clamp(max + offset), input: `counter ${index}`, offset };
}

export function listStoryCallModels({ functions, listCounters }: StoryApi): [object, CallModel][] {
  const trackCutscene =
    (name: string): CallModel =>
    ([isActive], context) => {
      if (isActive.hi > 0) context.recordEffect(StoryEffect.StartCutscene);
      context.setTrackedValue(name, isActive);
      return undefined;
    };
  // A call that waits for another text, or for a walk to end, is modelled as if it did not have to.
  const models: Record<keyof typeof functions, CallModel> = {
    requestText: ([text], context) => void context.recordEffect(StoryEffect.Say, text),
    tryOpenMessage([text], context) {
      context.recordEffect(StoryEffect.Say, text);
      context.recordEffect(StoryEffect.Block, text);
      return ONE;
    },
    readSelectedOption: ([optionCount]) => ({ optionCount: optionCount.hi }),
    receiveItem: ([item], context) => void context.recordEffect(StoryEffect.GiveItem, item),
    tryWarp([destination], context) {
      context.recordEffect(StoryEffect.Warp, destination);
      return ONE;
    },
    tryRequestSpawn([spawn], context) {
      context.recordEffect(StoryEffect.Spawn, spawn);
      return ONE;
    },
    isCurrentRoom: ([index]) => ({ query: `room ${index.lo}` }),
    setInputLock: trackCutscene("isLocked"),
    setFadeTarget: trackCutscene("isDark"),
    steerHero(_, context) {
      if (!context.trackedState.isLocked?.lo) context.recordEffect(StoryEffect.WalkUnlocked);
      return ZERO;
    },
    stepTowards: () => ZERO,
  };
  return [
    ...Object.entries(functions).map(([name, func]): [object, CallModel] => [
      func,
      models[name as keyof typeof models],
    ]),
    ...listCounters().map(({ add }, index): [object, CallModel] => [
      add,
      ([amount], context) => void context.recordEffect(StoryEffect.AddToCounter, createSingleton(index), amount),
    ]),
  ];
}
