/** Soak test: runs seeded random input from many start states, and checks invariants in every frame. */

import { CpuHaltError } from "../../emulator/fast-cpu.ts";
import { getKeyBits } from "../../emulator/keys.ts";
import { RandomBytes } from "../../emulator/random.ts";
import { getReplayLength, iterateFrameKeys, type Replay } from "../../emulator/replay.ts";
import { KEY_BITS } from "../display/index.ts";
import { Screen } from "../schema/state.ts";
import { hasWallInBox } from "../world/walls.ts";
import { createHaltDiagnostics } from "./bot.ts";
import { chooseMenuInput } from "./controls.ts";
import { getDirectionKeys } from "./distance-field.ts";
import { type BotGameInfo, createBootedCpu } from "./game-info.ts";
import { StateReader } from "./state-reader.ts";

export interface SoakResult {
  readonly frames: number;
  readonly startStateCount: number;
  /** The number of rooms that had a gameplay frame. */
  readonly roomCount: number;
  /** The first invariant violation of each type in each room. */
  readonly findings: readonly string[];
}

/** The maximum number of frames outside gameplay while the expected keys are being pressed. */
const SCREEN_TIMEOUT_FRAMES = 600;

/** Returns the RAM at each room entry of `replay`, and the RAM after restoring each distinct save state. */
function collectStartStates(gameInfo: BotGameInfo, replay: Replay): Uint8Array[] {
  const machine = createBootedCpu(gameInfo);
  const reader = new StateReader(gameInfo, machine.bus);
  const { flags, hero, game } = gameInfo.debugMap;
  const createRestoredState = (): Uint8Array => {
    const restoredMachine = createBootedCpu(gameInfo);
    for (let cell = 0; cell < (flags.cells?.length ?? 0); cell++)
      restoredMachine.writeSlot(flags.cells, reader.readSlot(flags.cells, cell), cell);
    restoredMachine.writeSlot(hero.level, reader.readHeroField("level"));
    restoredMachine.writeSlot(game.screen, Screen.Restore);
    return restoredMachine.ram;
  };
  const startStates = new Map<string, Uint8Array>();
  for (const keys of iterateFrameKeys(replay, getReplayLength(replay)).drop(1)) {
    machine.runFrameWithKeys(getKeyBits(keys));
    if (reader.screen !== Screen.SpawnEnemies) continue;
    startStates.set(`${reader.roomIndex} ${reader.activeFlagCount}`, machine.ram.slice());
    startStates.set(`${reader.activeFlagCount}`, createRestoredState());
  }
  return [...startStates.values()];
}

/** Yields random joystick and fire input, each held for 1 to 60 frames, and occasional console switch presses. */
export function* generateRandomInput(random: RandomBytes): Generator<number, never> {
  while (true) {
    const joystickBits = getDirectionKeys((random.nextByte() % 3) - 1, (random.nextByte() % 3) - 1);
    const [button, switches] = [random.nextByte() & 3, random.nextByte()];
    if (switches < 12) yield switches === 0 ? KEY_BITS.reset : KEY_BITS.select;
    for (let remainingFrames = 1 + (random.nextByte() % 60); remainingFrames > 0; remainingFrames--) {
      yield joystickBits | (button === 0 || (button === 1 && remainingFrames & 8) ? KEY_BITS.fire : 0);
    }
  }
}

/** Returns a message if the hero or an enemy overlaps a wall. */
export function findWallOverlap(reader: StateReader): string | undefined {
  const { x, y } = reader;
  if (hasWallInBox((column, row) => reader.isBlockingHero(column, row), x, y, 8, 8))
    return `the hero overlaps a wall at ${x},${y}`;
  const enemy = reader.enemies.find(({ x, y, type }) =>
    hasWallInBox((column, row) => reader.isWall(column, row), x, y, 8 + type.extraWidth, 8 + type.extraHeight),
  );
  return enemy && `${enemy.type.name} overlaps a wall at ${enemy.x},${enemy.y}`;
}

/** Runs `frames` frames in total, divided equally among the start states of `replay`. */
export function runSoakTest(gameInfo: BotGameInfo, replay: Replay, frames: number, seed: number): SoakResult {
  const startStates = collectStartStates(gameInfo, replay);
  const keys = generateRandomInput(new RandomBytes(seed));
  const visitedRooms = new Set<number>();
  const findings = new Map<string, string>();
  let frameCount = 0;
  for (const [startIndex, startState] of startStates.entries()) {
    const machine = createBootedCpu(gameInfo);
    const reader = new StateReader(gameInfo, machine.bus);
    const addFinding = (message: string): void => {
      const findingKey = `${reader.room.name} ${message.split(" ")[0]}`;
      if (!findings.has(findingKey))
        findings.set(findingKey, `room ${reader.room.name}, frame ${frameCount}: ${message}`);
    };
    machine.ram.set(startState);
    try {
      for (
        let nonGameplayFrames = 0;
        frameCount < (frames * (startIndex + 1)) / startStates.length && nonGameplayFrames <= SCREEN_TIMEOUT_FRAMES;
        frameCount++
      ) {
        // Menus receive random input for 30 frames only, so that most frames are gameplay frames.
        const shouldLeaveMenu = nonGameplayFrames > 30 && reader.screen !== Screen.Password;
        machine.runFrameWithKeys(shouldLeaveMenu ? chooseMenuInput(reader) : keys.next().value);
        nonGameplayFrames = reader.isPlaying || reader.screen === Screen.Password ? 0 : nonGameplayFrames + 1;
        if (nonGameplayFrames > SCREEN_TIMEOUT_FRAMES)
          addFinding(
            `timeout after ${SCREEN_TIMEOUT_FRAMES} frames on the screen ${Object.keys(Screen)[reader.screen]}`,
          );
        if (!reader.isPlaying) continue;
        visitedRooms.add(reader.roomIndex);
        const overlap = findWallOverlap(reader);
        if (overlap) addFinding(overlap);
      }
    } catch (error) {
      if (!(error instanceof CpuHaltError)) throw error;
      for (const { cause } of createHaltDiagnostics(error, reader, frameCount)) addFinding(cause);
    }
  }
  return {
    frames: frameCount,
    startStateCount: startStates.length,
    roomCount: visitedRooms.size,
    findings: [...findings.values()],
  };
}
