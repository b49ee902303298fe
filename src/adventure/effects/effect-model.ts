/**
 * What the script API means to the proofs. To add an effect kind, add its function to `scriptApi`, model it here with
 * `recordEffect` or `setTrackedValue`, and turn it into requirements with `findRequirements`.
 */

import { createSingleton } from "../../compiler/analysis/interval.ts";
import type { CallModel, EffectContext, EffectModel } from "../../compiler/effects/model.ts";
import type { Range } from "../../compiler/ir/types.ts";
import { type Field, getFields } from "../../lang/index.ts";
import { MAX_HEALTH } from "../display/index.ts";
import type * as features from "../features/index.ts";
import type * as scenarios from "../tables/scenarios.ts";
import { LIMITS } from "../world/index.ts";
import type * as scriptRoots from "./script-roots.ts";
import { listStoryCallModels, readCounter, StoryEffect } from "./story-model.ts";

/** The loader's instances of these modules, whose functions and state are the ones that are compiled. */
export type EngineModule = Pick<typeof features, "state"> &
  Pick<typeof scenarios, "listScenarios" | "listScenarioWriters"> &
  typeof scriptRoots;

export const EffectKind = {
  /** [flag index] */
  SetFlag: "setFlag",
  /** [speed] */
  Move: "move",
  /** [distance] */
  Aim: "aim",
  Arm: "arm",
  Say: StoryEffect.Say,
  HurtHero: "hurtHero",
  /** A direct write that can kill the hero, or apply knockback. */
  DisableHero: "disableHero",
  /** Roots, turns or pushes the hero. */
  SteerHero: "steerHero",
  /** Writes the position of an enemy other than `self`. */
  MoveEnemy: "moveEnemy",
  /** Changes whether an enemy other than `self` can be damaged. */
  AlterEnemy: "alterEnemy",
  /** [health] of `self` */
  SetHealth: "setHealth",
  /** [invulnerable] of `self` */
  SetInvulnerable: "setInvulnerable",
  SetX: "x",
  SetY: "y",
} as const;

const SLOT_RANGES = Array.from({ length: LIMITS.enemiesInRoom }, (_, hi): Range => ({ lo: 0, hi }));

/** Returns the slot index that is passed to an enemy's script. It is recognised by identity. */
export const getSelfSlot = ({ enemies }: EngineModule["state"]): Range => SLOT_RANGES[enemies.length - 1];

/** The tracked position of an enemy that only the engine has moved. */
export const ENGINE_POSITION = createSingleton(-1);

const ZERO = createSingleton(0);

export const formatFlagQuery = (flagIndex: number): string => `flag ${flagIndex}`;
export const isFlagQuery = (query: string): boolean => query.startsWith("flag ");
export const isTileQuery = (query: string): boolean => query.startsWith("tile ");

/** Returns a flag index, a room index, the `x` and `y` of a tile, or the index of a counter and its minimum. */
export const parseQuery = (query: string): number[] => query.split(" ").slice(1).map(Number);

const isConstant = ({ lo, hi }: Range): boolean => lo === hi;

const recordArgument =
  (kind: string, position?: number): CallModel =>
  (args, context) =>
    void context.recordEffect(kind, ...(position === undefined ? [] : [args[position] ?? ZERO]));

/** A weapon that flies to a point is no longer where the player has aimed it. */
const recordSteering =
  (speedPosition: number): CallModel =>
  (args, context) => {
    context.recordEffect(EffectKind.Move, args[speedPosition] ?? ZERO);
    context.setTrackedValue("isSteered", createSingleton(1));
  };

export function createEffectModel({ scriptApi, state, listFeatureCallModels, storyApi }: EngineModule): EffectModel {
  const selfSlot = getSelfSlot(state);
  const counters = storyApi.listCounters();
  const [enemyFields, heroFields] = [state.enemies, state.hero].map((block) => getFields(block) ?? []);

  function writeEnemyCell({ name }: Field, index: Range, value: Range, context: EffectContext): void {
    if (!["x", "y", "health", "invulnerable"].includes(name)) return;
    if (index !== selfSlot && (name === "x" || name === "y")) context.recordEffect(EffectKind.MoveEnemy);
    else if (index !== selfSlot) {
      const isHelpful = value.hi === 0;
      context.recordEffect(EffectKind.AlterEnemy, createSingleton(Number(isHelpful)));
    } else if (name === "health") context.recordEffect(EffectKind.SetHealth, value);
    else if (name === "invulnerable") {
      context.recordEffect(EffectKind.SetInvulnerable, value);
      context.setTrackedValue(name, value);
    } else {
      // Knockback can change the other coordinate between frames, and `step` within one.
      const otherAxis = name === "x" ? "y" : "x";
      const lastChange = context.effects.findLast(({ kind }) => kind === otherAxis || kind === EffectKind.Move);
      const { type } = enemyFields.find((field) => field.name === otherAxis) as Field;
      if (lastChange?.kind !== otherAxis && type.kind === "integer")
        context.setTrackedValue(otherAxis, { lo: type.lo, hi: type.hi });
      context.setTrackedValue(name, value);
      context.recordEffect(name);
    }
  }

  return {
    initialState: {
      invulnerable: ZERO,
      x: ENGINE_POSITION,
      y: ENGINE_POSITION,
      power: ZERO,
      reach: ZERO,
      isSteered: ZERO,
    },
    calls: new Map<object, CallModel>([
      ...listFeatureCallModels(),
      ...listStoryCallModels(storyApi),
      [
        scriptApi.isFlagSet,
        ([flag], { effects }) => {
          if (!isConstant(flag)) return undefined;
          const isSet = effects.some(({ kind, args }) => kind === EffectKind.SetFlag && args[0].lo === flag.lo);
          return isSet ? createSingleton(1) : { query: formatFlagQuery(flag.lo) };
        },
      ],
      [
        scriptApi.isHeroNear,
        (args) => (args.every(isConstant) ? { query: `tile ${args[0].lo} ${args[1].lo}` } : undefined),
      ],
      [scriptApi.random, () => ({ lo: 0, hi: 255 })],
      [scriptApi.setFlagAndRedraw, recordArgument(EffectKind.SetFlag, 0)],
      [scriptApi.step, recordArgument(EffectKind.Move, 1)],
      [scriptApi.move, recordArgument(EffectKind.Move, 2)],
      [scriptApi.fly, recordArgument(EffectKind.Move, 0)],
      [scriptApi.flyToPoint, recordSteering(2)],
      [scriptApi.flyToHero, recordSteering(0)],
      [
        scriptApi.aim,
        ([distance = ZERO], context) => {
          context.recordEffect(EffectKind.Aim, distance);
          context.setTrackedValue("isSteered", ZERO);
        },
      ],
      [
        scriptApi.pushHero,
        ([, speed = ZERO], context) => {
          context.recordEffect(EffectKind.Move, speed);
          context.recordEffect(EffectKind.SteerHero);
        },
      ],
      [scriptApi.hurtHero, recordArgument(EffectKind.HurtHero)],
      [
        scriptApi.arm,
        ([power = ZERO, reach = ZERO], context) => {
          context.recordEffect(EffectKind.Arm);
          context.setTrackedValue("power", power);
          context.setTrackedValue("reach", reach);
        },
      ],
    ]),
    readCell(field, index, context): Range | undefined {
      const { effects, trackedState } = context;
      const counterIndex = counters.findIndex(({ counter }) => getFields(counter)?.includes(field));
      if (counterIndex >= 0) return readCounter(counterIndex, counters[counterIndex].max, context);
      // A write of 0 to `maxHealth` is an effect of its own.
      if (field.name === "maxHealth" && heroFields.includes(field)) return { lo: 1, hi: MAX_HEALTH };
      if (index !== selfSlot || !enemyFields.includes(field)) return undefined;
      if (field.name === "invulnerable") return trackedState.invulnerable;
      // The engine does not resume an enemy whose health is 0.
      const isAlive = field.name === "health" && !effects.some(({ kind }) => kind === EffectKind.SetHealth);
      return isAlive && field.type.kind === "integer" ? { lo: 1, hi: field.type.hi } : undefined;
    },
    writeCell(field, index, value, context): void {
      if (enemyFields.includes(field)) writeEnemyCell(field, index, value, context);
      else if (heroFields.includes(field) && !context.isInLibrary) {
        const { name } = field;
        // A high count of invulnerable frames applies knockback, which overrides the joystick.
        if (((name === "health" || name === "maxHealth") && value.lo === 0) || name === "invulnerableFrames")
          context.recordEffect(EffectKind.DisableHero);
        else if ((name === "rooted" && value.hi !== 0) || name === "facing") context.recordEffect(EffectKind.SteerHero);
      }
    },
  };
}
