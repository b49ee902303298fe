/**
 * Plays a game from power-on to its ending. The bot reads the cartridge's RAM, but affects it only through key input.
 */
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { CpuHaltError, type FastCpu } from "../../emulator/fast-cpu.ts";
import { createFaultDiagnostics } from "../../emulator/headless.ts";
import type { Replay } from "../../emulator/replay.ts";
import { KEY_BITS } from "../display/index.ts";
import { CLEARED_FLAG } from "../runtime/flags.ts";
import { Screen } from "../schema/state.ts";
import { LIMITS, type Room, type RoomObject } from "../world/index.ts";
import type { ActionEdge, GraphEdge, MoveEdge } from "../world/proof/graph.ts";
import { hasAllBits, type SearchState } from "../world/proof/transitions.ts";
import { chooseMenuInput, createReplay, tapKey } from "./controls.ts";
import * as diagnostics from "./diagnostics.ts";
import { chooseOption, generateAnswerKeys } from "./dialogue.ts";
import type { ExplorationModel } from "./exploration-model.ts";
import { type BotGameInfo, createBootedCpu } from "./game-info.ts";
import { createGoal, type Goal } from "./goals.ts";
import { type HumanInputModel, REACTION_FRAMES } from "./input-model.ts";
import { countHits, Lookahead } from "./lookahead.ts";
import { solvePuzzle } from "./puzzle.ts";
import { type RouteOptions, Router } from "./route.ts";
import { StateReader } from "./state-reader.ts";

export interface BotOptions {
  /** The RAM of a game in progress, to continue from. The default is the power-on state. */
  readonly startRam?: Uint8Array;
  /** Whether to visit every room and collect every item before ending the game. */
  readonly completeAll?: boolean;
  /**
   * Applies human reaction time and input errors. The bot then also fights the enemies on its first visit to a room.
   */
  readonly inputModel?: HumanInputModel;
  /** Selects routes by exploration, without prior knowledge of the world. */
  readonly explorationModel?: ExplorationModel;
  /** Called with the resulting state after each frame. */
  readonly onFrame?: (reader: StateReader, ram: Uint8Array, frame: number) => void;
}

export interface BotResult {
  /** The input up to the win or the failure. */
  readonly replay: Replay;
  readonly frames: number;
  readonly roomCount: number;
  /** The number of collected items, counting only those that room files declare. */
  readonly itemCount: number;
  readonly deathCount: number;
  /** Empty if the bot won. */
  readonly diagnostics: readonly Diagnostic[];
}

class BotStuckError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.cause);
    this.diagnostic = diagnostic;
  }
}

/**
 * Timeouts in frames without progress: after `blockedPath` the bot fights the enemies in the room, after
 * `optionalFight` it abandons an optional fight, and after `goal` it fails. `goalTotal` limits the total frames for one
 * goal.
 */
const TIMEOUT_FRAMES = { blockedPath: 150, goal: 3600, optionalFight: 240, goalTotal: 36_000 };
/** The maximum number of attempts at one step with no progress in between. */
const MAX_ATTEMPTS = 25;
/** The same limit while the bot waits for random drops. */
const MAX_REFILL_ATTEMPTS = 200;
/** The delay that keeps the title and each text screen readable in the replay. */
const READING_FRAMES = 45;
const ENDING_FRAMES = 120;

class Bot {
  readonly keys: number[] = [];
  readonly visitedRooms = new Set<Room>();
  readonly collectedItems = new Set<RoomObject>();
  deathCount = 0;
  readonly reader: StateReader;
  private readonly options: BotOptions;
  private readonly machine: FastCpu;
  private readonly lookahead: Lookahead;
  private readonly router: Router;
  /** Whether the current goal is part of a route to a renewable gain. */
  private isRefilling = false;

  constructor(gameInfo: BotGameInfo, options: BotOptions) {
    this.options = options;
    this.machine = createBootedCpu(gameInfo);
    if (options.startRam) this.machine.ram.set(options.startRam);
    this.reader = new StateReader(gameInfo, this.machine.bus);
    this.lookahead = new Lookahead(gameInfo);
    this.router = new Router(gameInfo);
  }

  /** Includes the start-up frame. */
  get frames(): number {
    return this.keys.length + 1;
  }

  playToEnd(): void {
    const { reader } = this;
    const { inputModel, explorationModel } = this.options;
    const attemptCounts = new Map<GraphEdge, number>();
    const progressKeys = new Set<string>();
    this.waitFrames(inputModel?.getTitleDelayFrames() ?? 0);
    for (this.resumeGameplay(); !reader.isWon; this.resumeGameplay()) {
      const isFirstVisit = !this.visitedRooms.has(reader.room);
      this.visitedRooms.add(reader.room);
      const startsFight = explorationModel?.consumePendingFight() || (inputModel && isFirstVisit);
      const goal = startsFight && reader.enemies.length > 0 ? this.createOptionalFightGoal() : this.chooseNextGoal();
      const progressKey = `${this.visitedRooms.size} ${this.collectedItems.size} ${reader.activeFlagCount} ${reader.counterValues}`;
      if (!progressKeys.has(progressKey)) attemptCounts.clear();
      progressKeys.add(progressKey);
      const attemptCount = (attemptCounts.get(goal.step) ?? 0) + 1;
      attemptCounts.set(goal.step, attemptCount);
      const maxAttempts = this.isRefilling ? MAX_REFILL_ATTEMPTS : MAX_ATTEMPTS;
      if (attemptCount > maxAttempts)
        throw this.createStuckError(
          goal,
          `no progress after ${maxAttempts} attempts (${this.deathCount} deaths in total)`,
        );
      if (goal.isPuzzle) this.solveScriptGoal(goal);
      else this.pursueGoal(goal);
    }
    this.waitFrames(ENDING_FRAMES);
  }

  private createStuckError({ step }: Goal, reason: string): BotStuckError {
    return new BotStuckError(diagnostics.createStuckDiagnostic(step, this.frames, reason));
  }

  private runFrame(intendedKeys: number, bypassInputModel = false): void {
    const { reader, machine, options } = this;
    const actualKeys = options.inputModel?.applyInputErrors(intendedKeys, reader, machine.ram) ?? intendedKeys;
    const [keys, previousScreen] = [bypassInputModel ? intendedKeys : actualKeys, reader.screen];
    this.keys.push(keys);
    machine.runFrameWithKeys(keys);
    if (reader.screen === Screen.Dying && previousScreen !== Screen.Dying) this.deathCount++;
    if (previousScreen === Screen.Play)
      for (const roomObject of reader.collectedItems) this.collectedItems.add(roomObject);
    options.explorationModel?.observeFrame(reader);
    options.onFrame?.(reader, machine.ram, this.frames);
  }

  private waitFrames(frames: number): void {
    for (let frame = 0; frame < frames; frame++) this.runFrame(0);
  }

  /** Returns to the gameplay screen, unless the game is won. Selects the item and the menu options that `goal` needs. */
  private resumeGameplay(goal?: Goal): void {
    const { reader } = this;
    for (let frames = 0; !(reader.isPlaying && reader.health > 0 && !reader.isInputLocked) && !reader.isWon; frames++) {
      if (frames > TIMEOUT_FRAMES.goal)
        throw new CpuHaltError(`no gameplay frame within ${TIMEOUT_FRAMES.goal} frames`);
      if (reader.optionCount > 0) {
        const option = chooseOption(this.lookahead, this.machine.ram.slice(), goal?.isDone ?? (() => false));
        this.waitFrames(READING_FRAMES);
        for (const keys of generateAnswerKeys(reader, option)) this.runFrame(keys, true);
        continue;
      }
      const keys = chooseMenuInput(reader, goal?.item);
      if (keys & KEY_BITS.fire) this.waitFrames(READING_FRAMES);
      this.runFrame(keys);
    }
  }

  /** Returns a goal for a fight that the route does not require. Its step has no player action. */
  private createOptionalFightGoal(): Goal {
    const { room } = this.reader;
    const step = { from: 0, needs: [], room, source: room.roster.source, description: "defeat the enemies" };
    return createGoal(step, { kind: "fight" }, this.reader);
  }

  /**
   * Returns route options in order of preference. The winnability proof excludes softlocks, so the nearest target is
   * always safe.
   */
  private listRouteOptions(state: SearchState): RouteOptions[] {
    const { reader, router, collectedItems, visitedRooms } = this;
    const { completeAll, explorationModel } = this.options;
    const isUseful = ({ setsBits, roomObject, room, action, isRepeatable }: ActionEdge): boolean => {
      if (!action || action.kind === "refill") return false;
      if (isRepeatable) return !hasAllBits(state.bits, setsBits);
      // A respawning pickup has a bit that no flag records.
      if (roomObject && setsBits[0] >= LIMITS.flags) return !collectedItems.has(roomObject);
      if (setsBits.length > 0) return !state.bits[setsBits[0]];
      if (roomObject?.kind !== "item") return false;
      return (
        (!!completeAll && !collectedItems.has(roomObject)) ||
        (room === reader.room && reader.needsSupplies && !reader.collectedItems.includes(roomObject))
      );
    };
    const isGoal = ({ roomObject }: ActionEdge): boolean => roomObject?.kind === "goal";
    const isUsefulOrGoal = (action: ActionEdge): boolean => isGoal(action) || isUseful(action);
    const refillOptions = this.listRefillOptions(state);
    if (explorationModel) return [...explorationModel.listRouteOptions(reader, isUsefulOrGoal), ...refillOptions];

    const baseOptions: RouteOptions = completeAll
      ? { isTargetAction: isUseful, isTargetRoom: (room) => !visitedRooms.has(room) }
      : { isTargetAction: isUsefulOrGoal };
    // The bot completes a dungeon before leaving it, and defers one-way moves while any target is reachable without
    // one.
    const { rooms, start } = reader.gameInfo.world;
    const getArea = (nodeIndex: number): number => router.graph.nodes[nodeIndex][0].area;
    const isInArea = ({ to }: MoveEdge): boolean => getArea(to) === reader.room.area;
    const component = router.rules.findComponent(state);
    const isInComponent = ({ to }: MoveEdge): boolean => component[to] === 1;
    const dungeonFilters =
      reader.room.area === rooms[start.room].area
        ? []
        : [(move: MoveEdge) => isInArea(move) && isInComponent(move), isInArea];
    return [
      ...[...dungeonFilters, isInComponent].map((isMoveAllowed): RouteOptions => ({ ...baseOptions, isMoveAllowed })),
      baseOptions,
      ...refillOptions,
      { isTargetAction: isGoal },
    ];
  }

  /** Returns routes to a gain that some action needs, and then out of the room, which makes its gains respawn. */
  private listRefillOptions(state: SearchState): RouteOptions[] {
    const { reader, router } = this;
    const isTargetAction = (edge: ActionEdge): boolean => !!edge.isRepeatable && router.isNeededGain(edge, state);
    if (!router.rules.actionEdges.some(isTargetAction) || !router.findRoute(state, { isTargetAction })) return [];
    const component = router.rules.findComponent(state);
    const isMoveAllowed = ({ to }: MoveEdge): boolean => component[to] === 1;
    return [
      { isTargetAction, isRefill: true },
      { isTargetAction: () => false, isTargetRoom: (room) => room !== reader.room, isMoveAllowed, isRefill: true },
    ];
  }

  private chooseNextGoal(): Goal {
    const { reader, router } = this;
    const state = router.getProofState(reader, this.lookahead.gridCache.getGrid(reader));
    for (const routeOptions of state ? this.listRouteOptions(state) : []) {
      const route = (state && router.findRoute(state, routeOptions)) ?? [];
      for (const step of route) {
        const goal = step.action && createGoal(step, step.action, reader);
        if (!goal || goal.isDone(reader)) continue;
        this.options.explorationModel?.recordRoute(route);
        this.isRefilling = !!routeOptions.isRefill;
        return goal;
      }
    }
    throw new BotStuckError(diagnostics.createNoRouteDiagnostic(reader.room, this.frames));
  }

  private solveScriptGoal(goal: Goal): void {
    const { reader } = this;
    // If the script spawns enemies, the route must be planned again, with a fight.
    const wasCleared = reader.isFlagSet(CLEARED_FLAG);
    const isDone = (candidate: StateReader): boolean =>
      goal.isDone(candidate) || (wasCleared && candidate.isPlaying && !candidate.isFlagSet(CLEARED_FLAG));
    const keys = solvePuzzle(this.lookahead, this.machine.ram.slice(), { ...goal, isDone });
    if (keys) for (const heldKeys of keys) this.runFrame(heldKeys, true);
    else if ((goal.item && reader.getAmmo(goal.item) === 0) || reader.isOutOfAmmo(reader.room.script?.needs ?? []))
      this.restartFromCheckpoint();
    else throw this.createStuckError(goal, "no input sequence in the search sets the flag");
  }

  /** Presses reset, because respawning refills the ammunition. */
  private restartFromCheckpoint(): void {
    while (this.reader.isPlaying) this.runFrame(tapKey(this.reader, KEY_BITS.reset), true);
  }

  /** Returns when `goal` is achieved, or when the hero leaves the room or dies. */
  private pursueGoal(goal: Goal): void {
    const { reader, lookahead, machine } = this;
    const { inputModel, explorationModel } = this.options;
    const [isOptional, startFrame] = [!goal.step.action, this.frames];
    let [minDistance, lastProgressFrame, hasFought] = [Infinity, startFrame, false];
    while (true) {
      const stalledFrames = this.frames - lastProgressFrame;
      if (
        isOptional &&
        (stalledFrames > TIMEOUT_FRAMES.optionalFight || this.frames - startFrame > TIMEOUT_FRAMES.goal)
      )
        return;
      if (
        stalledFrames > TIMEOUT_FRAMES.optionalFight &&
        !goal.navigator &&
        reader.isOutOfAmmo(reader.requiredWeapons)
      ) {
        this.restartFromCheckpoint();
        return;
      }
      if (stalledFrames > TIMEOUT_FRAMES.goal || this.frames - startFrame > TIMEOUT_FRAMES.goalTotal) {
        const enemyNames = reader.enemies.map(({ type }) => type.name).join(", ");
        throw this.createStuckError(
          goal,
          goal.navigator ? `the path is blocked at position ${reader.x},${reader.y}` : `it cannot defeat ${enemyNames}`,
        );
      }
      if (goal.navigator && stalledFrames > TIMEOUT_FRAMES.blockedPath && !hasFought && reader.enemies.length > 0) {
        hasFought = true;
        this.pursueGoal(this.createOptionalFightGoal());
        if (reader.hasLeftRoom || goal.isDone(reader)) return;
        this.resumeGameplay();
      }
      const estimatedRam = inputModel ? inputModel.estimateState(lookahead) : machine.ram.slice();
      const canDodge = explorationModel?.canDodge(reader) ?? true;
      const plannedKeys = estimatedRam ? lookahead.chooseInputs(estimatedRam, goal, stalledFrames, canDodge) : [0];
      for (const [frameIndex, keys] of plannedKeys.entries()) {
        if (inputModel && frameIndex > REACTION_FRAMES && reader.isPlaying) break;
        const previousEnemies = reader.entities;
        this.runFrame(keys);
        if (goal.isDone(reader) || reader.hasLeftRoom) return;
        if (!goal.navigator && countHits(previousEnemies, reader.entities) > 0) lastProgressFrame = this.frames;
        if (reader.screen === Screen.Text) break;
      }
      const { room } = reader;
      this.resumeGameplay(goal);
      if (reader.isWon || reader.room !== room || goal.isDone(reader)) return;
      const distance = goal.navigator?.getDistance(reader, lookahead.gridCache.getGrid(reader)) ?? Infinity;
      if (distance < minDistance) [minDistance, lastProgressFrame] = [distance, this.frames];
    }
  }
}

export function playGame(gameInfo: BotGameInfo, options: BotOptions = {}): BotResult {
  const bot = new Bot(gameInfo, options);
  let failures: Diagnostic[] = [];
  try {
    bot.playToEnd();
  } catch (error) {
    if (error instanceof BotStuckError) failures = [error.diagnostic];
    else if (error instanceof CpuHaltError) failures = createHaltDiagnostics(error, bot.reader, bot.frames);
    else throw error;
  }
  const { keys, frames, visitedRooms, collectedItems, deathCount } = bot;
  return {
    replay: createReplay(keys),
    frames,
    roomCount: visitedRooms.size,
    itemCount: collectedItems.size,
    deathCount,
    diagnostics: failures,
  };
}

export function createHaltDiagnostics(
  haltError: CpuHaltError,
  { gameInfo, room }: StateReader,
  frame: number,
): Diagnostic[] {
  const faults = createFaultDiagnostics(gameInfo.faults, haltError, frame);
  return faults.length > 0 ? faults : [diagnostics.createHangDiagnostic(room, frame)];
}
