/** Searches for the slowest frames of a linked game, and checks every frame against its static cycle bound. */

import type { linkGame } from "../../src/adventure/build.ts";
import { createDebugMap } from "../../src/adventure/debug/debug-map.ts";
import { Inspector } from "../../src/adventure/debug/inspector.ts";
import { runReplay } from "../../src/adventure/debug/run-replay.ts";
import { KEY_BITS } from "../../src/adventure/display/index.ts";
import type { PlacedVariable } from "../../src/compiler/machine-code.ts";
import { listRamAddresses } from "../../src/emulator/bus.ts";
import { createHeadlessCpu } from "../../src/emulator/headless.ts";
import { type Machine, readCell, writeCell } from "../../src/emulator/machine.ts";
import { RandomBytes } from "../../src/emulator/random.ts";
import { createRandomReplay, getReplayLength, type Replay } from "../../src/emulator/replay.ts";
import { computeWindowTimings, type WindowTiming } from "../../src/toolchain/timing-check.ts";
import { createBoundChecker, WindowRunner } from "../support/cycle-bounds.ts";

/** RAM between two frames, in the layout of `Bus.ram`. */
type Ram = Uint8Array;

export interface FrameMeasurement {
  readonly window: string;
  readonly name: string;
  readonly bound: number;
  /** The maximum reached with joystick input alone, starting from room entry. */
  playedCycles: number;
  /** The maximum when declared state may also be set to any value that the scenario allows. */
  mutatedCycles: number;
}

interface SearchRecord {
  readonly measurement: FrameMeasurement;
  readonly best: { playedCycles?: Ram; mutatedCycles?: Ram };
}

type Mode = "playedCycles" | "mutatedCycles";

/**
 * Hill-climbs from the entry of each room and from every frame of `replays`, for about `frames` frames in each mode.
 * Throws if a played frame matches no scenario, or any frame exceeds its bound.
 */
export function searchSlowFrames(
  game: ReturnType<typeof linkGame>,
  frames: number,
  replays: readonly Replay[] = [],
): FrameMeasurement[] {
  const { code, target } = game.linked;
  const random = new RandomBytes(1);
  const getRandomBelow = (count: number): number => (random.nextByte() * 256 + random.nextByte()) % count;
  const pickRandom = <T>(items: readonly T[]): T => items[getRandomBelow(items.length)];
  const board = new WindowRunner(game);
  const machine = board as unknown as Machine;
  const findVariable = (name: string): PlacedVariable => {
    const variable = code.variables.find((candidate) => candidate.name === name);
    if (!variable) throw new Error(`the game has no variable ${name}`);
    return variable;
  };
  const keys = findVariable("input_keys");
  const numbers = code.variables.filter(({ field }) => field && field.type.kind !== "script");

  const records = new Map<string, SearchRecord>();
  const timings = computeWindowTimings(game.linked, game.program.listScenarios());
  const getRecord = ({ window, scenario: { name } }: WindowTiming): SearchRecord => {
    const same = timings.filter((timing) => timing.window === window && timing.scenario.name === name);
    const bound = Math.max(...same.map((timing) => timing.bound.cycles));
    const key = `${window.name} ${name}`;
    const record = records.get(key) ?? {
      measurement: { window: window.name, name, bound, playedCycles: 0, mutatedCycles: 0 },
      best: {},
    };
    records.set(key, record);
    return record;
  };
  const recordsByTiming = new Map(timings.map((timing) => [timing, getRecord(timing)]));
  const checkFrame = createBoundChecker(game, board, timings);

  /** Returns false if a mutated state matches no scenario. */
  function runFrame(mode: Mode): boolean {
    const start = board.ram.slice();
    const mismatch = checkFrame((timing, cycles) => {
      const { measurement, best } = recordsByTiming.get(timing) as SearchRecord;
      for (const recordedMode of mode === "playedCycles" ? (["playedCycles", "mutatedCycles"] as const) : [mode]) {
        if (cycles < measurement[recordedMode]) continue;
        measurement[recordedMode] = cycles;
        best[recordedMode] = start;
      }
    });
    if (mismatch && mode === "playedCycles") throw new Error(mismatch());
    return !mismatch;
  }

  function pressKeys(): void {
    const { left: remainingFrames, right, up, down, fire, select } = KEY_BITS;
    writeCell(
      machine,
      keys,
      0,
      pickRandom([0, remainingFrames, right]) |
        pickRandom([0, up, down]) |
        pickRandom([0, fire]) |
        (getRandomBelow(200) === 0 ? select : 0),
    );
  }

  /** A value near that of a similar variable causes collisions, and copying a pool slot repeats an expensive state. */
  function mutateState(): void {
    const variable = pickRandom(numbers);
    const { range, length } = variable;
    const [index, other] = [getRandomBelow(length), getRandomBelow(length)];
    if (getRandomBelow(8) === 0) {
      for (const candidate of code.variables)
        if (candidate.length === length) writeCell(machine, candidate, index, readCell(machine, candidate, other));
      return;
    }
    const similarVariable = pickRandom(numbers.filter((candidate) => candidate.range.hi === range.hi));
    const near = readCell(machine, similarVariable, getRandomBelow(similarVariable.length)) + getRandomBelow(17) - 8;
    const value = pickRandom([range.lo, range.hi, near, near, range.lo + getRandomBelow(range.hi - range.lo + 1)]);
    writeCell(machine, variable, index, Math.min(Math.max(value, range.lo), range.hi));
  }

  for (const ram of collectStartStates(game, [createRandomReplay(1, 300), ...replays])) {
    board.ram.set(ram);
    runFrame("playedCycles");
  }
  for (const mode of ["playedCycles", "mutatedCycles"] as const) {
    const ranked = target.windows.map(({ name }) =>
      [...records.values()]
        .filter(({ measurement, best }) => measurement.window === name && best[mode])
        .sort((a, b) => b.measurement.bound - a.measurement.bound),
    );
    for (let remainingFrames = frames; remainingFrames > 0;) {
      // The cases with the highest bounds get most of the frames, because they determine whether a game builds.
      const windowRecords = pickRandom(ranked);
      const { best } = pickRandom(windowRecords.slice(0, pickRandom([1, 1, 3, Infinity])));
      board.ram.set(best[mode] ?? []);
      if (mode === "mutatedCycles") for (let edits = 1 + getRandomBelow(4); edits > 0; edits--) mutateState();
      const count = mode === "playedCycles" ? 1 + getRandomBelow(120) : pickRandom([1, 1, 1, 2, 3]);
      try {
        for (let frame = 0; frame < count; frame++) {
          if (getRandomBelow(frame === 0 ? 4 : 12) === 0) pressKeys();
          if (!runFrame(mode)) break;
        }
      } catch (error) {
        if (mode === "playedCycles" || !(error instanceof RangeError)) throw error;
      }
      remainingFrames -= count;
    }
  }
  return [...records.values()].map(({ measurement }) => measurement);
}

/** Returns the RAM of every frame of `replays`, and of entering each room with all the equipment. */
function collectStartStates(game: ReturnType<typeof linkGame>, replays: readonly Replay[]): Ram[] {
  const states: Ram[] = [];
  const ramAddresses = listRamAddresses(game.linked.target.scheme);
  const recordState = (machine: Machine): void =>
    void states.push(Uint8Array.from(ramAddresses, (address) => machine.peek(address)));
  for (const replay of replays) runReplay(game, replay, { frames: getReplayLength(replay), onFrame: recordState });
  const map = createDebugMap(game);
  const items = map.equipment.slice(1).map(({ name }) => name);
  for (const { name, area, spawnMask } of game.world.rooms) {
    const machine = createHeadlessCpu(game);
    const runFrame = machine.runFrame.bind(machine);
    machine.runFrame = (): void => {
      if (machine.frames > 0) recordState(machine);
      runFrame();
    };
    const point = game.world.areas[area].spawnPoints[Math.max(0, 31 - Math.clz32(spawnMask))];
    new Inspector(machine, map).startGameAt({ room: name, ...point, items, keys: 0 });
  }
  return states;
}

/** Returns, for each window, the highest bound and the slowest frames found in any scenario. */
export function summariseMeasurements(measurements: readonly FrameMeasurement[]): Omit<FrameMeasurement, "name">[] {
  return [...new Set(measurements.map(({ window }) => window))].map((window) => {
    const getMaximum = (key: Mode | "bound"): number =>
      Math.max(
        ...measurements.filter((measurement) => measurement.window === window).map((measurement) => measurement[key]),
      );
    return {
      window,
      bound: getMaximum("bound"),
      playedCycles: getMaximum("playedCycles"),
      mutatedCycles: getMaximum("mutatedCycles"),
    };
  });
}
