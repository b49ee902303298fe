/** Chooses the input for the next frames by simulating candidate plans on a second CPU. */

import type { FastCpu } from "../../emulator/fast-cpu.ts";
import { KEY_BITS } from "../display/index.ts";
import {
  chooseAttackInput,
  chooseDefaultInput,
  FACINGS,
  getAttackDistance,
  SWORD_TACTIC,
  selectTarget,
  type Tactic,
} from "./combat-policy.ts";
import { chooseMenuInput, hasJustUsedItem } from "./controls.ts";
import { getDirectionKeys, NavigationGridCache, UNREACHABLE } from "./distance-field.ts";
import { type BotGameInfo, createBootedCpu } from "./game-info.ts";
import type { Goal } from "./goals.ts";
import { type EnemySnapshot, StateReader } from "./state-reader.ts";

/** Holds `keys` for `frames` frames, or follows `tactic` until the first hit, and then follows the default policy. */
interface CandidatePlan {
  readonly keys?: number;
  readonly frames?: number;
  readonly tactic?: Tactic;
}

interface SimulationResult {
  /** The key bits of each frame to run before planning again. */
  readonly keys: number[];
  readonly score: number;
  readonly isSafe: boolean;
  readonly hitCount: number;
}

/**
 * In gameplay frames: the simulation length for a dodge and for a tactic, and the length of the prefix that is
 * committed.
 */
const HORIZON = 56;
const LONG_HORIZON = 200;
const COMMIT_FRAMES = 20;
const SHORT_COMMIT_FRAMES = 8;

/** The unit of a score is one frame of walking. */
const DAMAGE_PENALTY = 400;
const HIT_REWARD = 60;
const GOAL_REWARD = 200;
const ITEM_USE_PENALTY = 30;
const FAILURE_PENALTY = 5000;

/** The frames without progress after which the bot tries other facings, tries other items, and accepts damage. */
const STALL_THRESHOLD_FRAMES = { facings: 90, items: 360, damage: 900 };

const JOYSTICK_POSITIONS = [0, 1, -1].flatMap((stepX) => [0, 1, -1].map((stepY) => getDirectionKeys(stepX, stepY)));
const DODGE_PLANS: readonly CandidatePlan[] = [8, 20, 40].flatMap((frames) => [
  ...JOYSTICK_POSITIONS.map((keys) => ({ keys, frames })),
  ...(frames === 8 ? [1, 3].map((frames) => ({ keys: 0, frames })) : []),
]);
const ITEM_RANGES = [14, 20, 72];

/**
 * Returns the number of enemies whose health fell from `before` to `after`. If a boss is present, only bosses count.
 */
export function countHits(before: readonly EnemySnapshot[], after: readonly EnemySnapshot[]): number {
  const hasBoss = before.some(({ type }) => type.boss);
  let hitCount = 0;
  for (const { slot, type, health } of after) {
    if (hasBoss && !type.boss) continue;
    for (const previous of before)
      if (previous.slot === slot && previous.type === type && previous.health > health) hitCount++;
  }
  return hitCount;
}

export class Lookahead {
  readonly gridCache = new NavigationGridCache();
  readonly machine: FastCpu;
  readonly reader: StateReader;

  constructor(gameInfo: BotGameInfo) {
    this.machine = createBootedCpu(gameInfo);
    this.reader = new StateReader(gameInfo, this.machine.bus);
  }

  /**
   * Returns the key bits of the next frames. `stalledFrames` is the number of frames since the last progress towards
   * `goal`.
   */
  chooseInputs(startRam: Uint8Array, goal: Goal, stalledFrames: number, canDodge: boolean): number[] {
    const damagePenalty =
      stalledFrames > STALL_THRESHOLD_FRAMES.damage
        ? DAMAGE_PENALTY / (stalledFrames - STALL_THRESHOLD_FRAMES.damage)
        : DAMAGE_PENALTY;
    const simulatePlan = (plan: CandidatePlan): SimulationResult =>
      this.simulatePlan(startRam, goal, plan, damagePenalty);
    const selectBest = (results: SimulationResult[]): SimulationResult =>
      results.reduce((a, b) => (b.score > a.score ? b : a));
    const defaultResult = simulatePlan({});
    if (!goal.navigator && defaultResult.hitCount === 0) {
      this.machine.ram.set(startRam);
      const tacticResults = this.listTactics(stalledFrames).map((tactic) => simulatePlan({ tactic }));
      const successfulResults = tacticResults.filter(
        ({ hitCount, isSafe }) => hitCount > 0 && (isSafe || damagePenalty < DAMAGE_PENALTY),
      );
      if (successfulResults.length > 0) return selectBest(successfulResults).keys;
    }
    return defaultResult.isSafe || !canDodge
      ? defaultResult.keys
      : selectBest([defaultResult, ...DODGE_PLANS.map(simulatePlan)]).keys;
  }

  private listTactics(stalledFrames: number): Tactic[] {
    const { reader } = this;
    const requiredItem = selectTarget(reader, reader.enemies)?.type.requiredItem;
    const declaredItems = reader.room.roster.needs.map((name) => reader.getItemIndex(name));
    const items = reader.usableItems.filter((item) =>
      requiredItem
        ? item === requiredItem
        : stalledFrames >
          (declaredItems.includes(item) ? STALL_THRESHOLD_FRAMES.facings : STALL_THRESHOLD_FRAMES.items),
    );
    return [
      ...(stalledFrames > STALL_THRESHOLD_FRAMES.facings && !requiredItem
        ? FACINGS.map((facing) => ({ ...SWORD_TACTIC, facing }))
        : []),
      ...items.flatMap((item) => ITEM_RANGES.map((range) => ({ item, range }))),
      ...(stalledFrames > STALL_THRESHOLD_FRAMES.items
        ? items.flatMap((item) => FACINGS.map((facing) => ({ item, facing, range: ITEM_RANGES[1] })))
        : []),
    ];
  }

  private simulatePlan(startRam: Uint8Array, goal: Goal, plan: CandidatePlan, damagePenalty: number): SimulationResult {
    const { machine, reader, gridCache } = this;
    machine.ram.set(startRam);
    let { tactic } = plan;
    const keys: number[] = [];
    let horizon = tactic ? LONG_HORIZON : HORIZON;
    let [score, hitCount, gameplayFrames, commitFrames] = [
      0,
      0,
      0,
      plan.frames ? Math.max(plan.frames >> 1, SHORT_COMMIT_FRAMES) : COMMIT_FRAMES,
    ];
    let [isSafe, isDone, entities, health] = [true, false, reader.entities, reader.health];

    while (gameplayFrames < horizon && !isDone) {
      const { isPlaying } = reader;
      let heldKeys = plan.keys ?? 0;
      if (!isPlaying) heldKeys = chooseMenuInput(reader, tactic?.item ?? goal.item);
      else if (tactic)
        heldKeys = chooseAttackInput(
          reader,
          gridCache.getGrid(reader),
          entities.filter(({ type }) => type.isEnemy),
          tactic,
        );
      else if (gameplayFrames >= (plan.frames ?? 0))
        heldKeys = chooseDefaultInput(reader, gridCache.getGrid(reader), entities, goal);
      machine.runFrameWithKeys(heldKeys);
      keys.push(heldKeys);
      if (isPlaying) gameplayFrames++;

      const currentEntities = reader.entities;
      const newHitCount = countHits(entities, currentEntities);
      entities = currentEntities;
      score += newHitCount * (HIT_REWARD - gameplayFrames / 8);
      if (plan.tactic && hitCount === 0 && newHitCount > 0) {
        [commitFrames, horizon, tactic] = [keys.length, gameplayFrames + 2 * SHORT_COMMIT_FRAMES, undefined];
      } else if (tactic?.item && hasJustUsedItem(reader)) {
        score -= ITEM_USE_PENALTY;
        tactic = undefined;
      }
      hitCount += newHitCount;

      if (reader.health < health) {
        // Later damage has a lower penalty, because replanning can still avoid it.
        score -= damagePenalty * (health - reader.health) * (2 - gameplayFrames / horizon);
        isSafe = false;
        if (!plan.tactic) commitFrames = Math.min(commitFrames, SHORT_COMMIT_FRAMES);
      }
      health = reader.health;
      isDone = goal.isDone(reader);
      // The bot answers a menu with a search of its own.
      if (reader.optionCount > 0) break;
      if (heldKeys & KEY_BITS.reset) return { keys, score: -FAILURE_PENALTY, isSafe, hitCount };
      if (!isDone && reader.hasLeftRoom)
        return {
          keys: keys.slice(0, SHORT_COMMIT_FRAMES),
          score: score - FAILURE_PENALTY + gameplayFrames,
          isSafe: false,
          hitCount,
        };
    }
    score += isDone ? GOAL_REWARD - gameplayFrames : -Math.min(this.getRemainingDistance(goal), UNREACHABLE / 100);
    return { keys: keys.slice(0, commitFrames), score, isSafe, hitCount };
  }

  private getRemainingDistance({ navigator }: Goal): number {
    const { reader } = this;
    if (!reader.isPlaying) return 0;
    const grid = this.gridCache.getGrid(reader);
    if (navigator) return navigator.getDistance(reader, grid);
    const target = selectTarget(reader, reader.enemies);
    return target ? getAttackDistance(reader, grid, target) / 4 : 0;
  }
}
