/** Runs a replay on an adventure game's ROM. */

import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import { Atari } from "../../emulator/atari.ts";
import { CpuHaltError, FastCpu } from "../../emulator/fast-cpu.ts";
import { copyRamToConsole, createFaultDiagnostics, getHeadlessProgram } from "../../emulator/headless.ts";
import { type Machine, readCell } from "../../emulator/machine.ts";
import { iterateFrameKeys, type Replay } from "../../emulator/replay.ts";
import type { SaveKey } from "../../emulator/savekey.ts";
import type { LinkedGame } from "../build.ts";
import { getEngineModule, getSlots } from "./debug-map.ts";

export interface RunOptions {
  readonly frames: number;
  readonly saveKey?: SaveKey;
  /** Whether to record `cyclesByOffset` for `computeCycleProfile`. The default is false, which is faster. */
  readonly profile?: boolean;
  readonly onFrame?: (machine: Machine) => void;
}

export interface RunResult {
  readonly machine: FastCpu;
  /** The first frame that ended with the game won. */
  readonly winFrame?: number;
  /** Empty unless a range fault ended the run. */
  readonly faults: readonly Diagnostic[];
}

/** Runs `replay` headless for `frames` frames, or until a range fault. Throws a `CpuHaltError` if the CPU jams or hangs. */
export function runReplay(game: LinkedGame, replay: Replay, options: RunOptions): RunResult {
  const { frames, saveKey, profile = false, onFrame } = options;
  const machine = new FastCpu(getHeadlessProgram(game.linked), { saveKey, profile });
  const wonSlot = getSlots(game, getEngineModule(game).state.game).won;
  let winFrame: number | undefined;
  try {
    for (const keys of iterateFrameKeys(replay, frames)) {
      machine.holdKeys(keys);
      machine.runFrame();
      if (wonSlot && readCell(machine, wonSlot)) winFrame ??= machine.frames;
      onFrame?.(machine);
    }
  } catch (error) {
    if (!(error instanceof CpuHaltError) || error.faultCode === undefined) throw error;
    return { machine, winFrame, faults: createFaultDiagnostics(game.linked.code.faults, error, machine.frames) };
  }
  return { machine, winFrame, faults: [] };
}

/** The number of final frames that `renderLastFrame` runs on the complete console. */
const RENDERED_FRAME_COUNT = 2;

/**
 * Returns the pixels of frame `options.frames` of `replay`. All but the final frames run headless, unless there is a
 * SaveKey: its timing depends on the console's clock, so then every frame runs on the complete console.
 */
export function renderLastFrame(game: LinkedGame, replay: Replay, options: RunOptions): Uint8Array {
  const { frames, saveKey, onFrame } = options;
  const { assembly, target } = game.linked;
  const atari = new Atari(assembly.bytes, { scheme: target.scheme, tv: game.program.tv, saveKey });
  if (!saveKey && frames > RENDERED_FRAME_COUNT) {
    const { machine } = runReplay(game, replay, { ...options, frames: frames - RENDERED_FRAME_COUNT });
    copyRamToConsole(machine, atari);
  }
  for (const keys of iterateFrameKeys(replay, frames).drop(atari.frames)) {
    atari.holdKeys(keys);
    atari.runFrame();
    onFrame?.(atari);
  }
  return atari.pixels;
}
