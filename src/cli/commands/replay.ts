import { existsSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Cartridge } from "../../adventure/build.ts";
import { type RunOptions, renderLastFrame, runReplay } from "../../adventure/debug/run-replay.ts";
import { CompileError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import { getDisplayLocation } from "../../diagnostics/source-location.ts";
import { powerOnConsole, recordCyclesByOffset } from "../../emulator/full-replay.ts";
import { computeCycleProfile } from "../../emulator/headless.ts";
import { readCell } from "../../emulator/machine.ts";
import { getReplayLength, iterateFrameKeys, parseReplay, type Replay } from "../../emulator/replay.ts";
import { SAVEKEY_BYTES, SaveKey } from "../../emulator/savekey.ts";
import { getCellReference } from "../../lang/index.ts";
import { formatHex } from "../../m6502/print.ts";
import { isAdventure } from "../../service/engines.ts";
import type { FunctionCycles } from "../../toolchain/cycle-profile.ts";
import type { VcsBuild } from "../../vcs-engine/engine.ts";
import { buildFromDirectory, type GameFlags } from "../cartridge.ts";
import * as diagnostics from "../diagnostics.ts";
import { encodeScreenshot } from "../png.ts";
import { createProgressBar } from "../progress.ts";
import { readRequiredFile } from "../project-files.ts";
import { formatBar } from "../summary.ts";
import { checkOutputPath, writeFiles } from "../write-files.ts";

interface ReplayFlags extends GameFlags {
  readonly json?: boolean;
  readonly frames?: number;
  readonly png?: string;
  readonly profile?: boolean;
  readonly savekey?: string;
}

const MAX_LISTED_FUNCTIONS = 20;

function loadSaveKey(file: string | undefined): SaveKey | undefined {
  if (file === undefined) return undefined;
  const saveKey = new SaveKey(existsSync(file) ? new Uint8Array(readFileSync(file)) : undefined);
  if (saveKey.memory.length === SAVEKEY_BYTES) return saveKey;
  throw new CompileError([diagnostics.createNotASaveKeyDiagnostic(file, saveKey.memory.length, SAVEKEY_BYTES)]);
}

function formatProfileTable(costs: readonly FunctionCycles[], frameCount: number): string {
  const totalCycles = costs.reduce((sum, { cycles }) => sum + cycles, 0);
  const formatRow = (cycles: number, label: string): string =>
    `${(cycles / frameCount).toFixed(1).padStart(8)} ${formatBar(cycles / totalCycles)} ${label}`;
  const rows = costs
    .slice(0, MAX_LISTED_FUNCTIONS)
    .map(({ name, cycles, source }) => formatRow(cycles, source ? `${name} (${source.file}:${source.line})` : name));
  return ["", "Mean cycles per frame:", formatRow(totalCycles, "all logic"), ...rows].join("\n");
}

interface ReplayResult {
  readonly frameCount: number;
  readonly faults: readonly Diagnostic[];
  readonly cyclesByOffset: ArrayLike<number>;
  /** The engine's keys of the JSON output, and the same as a sentence. */
  readonly outcome: object;
  readonly outcomeText: string;
  readonly renderPixels: () => Uint8Array;
}

function replayAdventure(
  cartridge: Cartridge,
  replay: Replay,
  options: RunOptions,
  saveKeyFile?: string,
): ReplayResult {
  const { machine, winFrame, faults } = runReplay(cartridge, replay, options);
  return {
    ...{ faults, frameCount: machine.frames, cyclesByOffset: machine.cyclesByOffset },
    outcome: { won: winFrame !== undefined, wonAt: winFrame },
    outcomeText: winFrame === undefined ? "The game was not won." : `The game was won in frame ${winFrame}.`,
    renderPixels: () =>
      renderLastFrame(cartridge, replay, { ...options, frames: machine.frames, saveKey: loadSaveKey(saveKeyFile) }),
  };
}

/** Such a game can read collision latches and paddles, so its kernels run too. */
function replayOnConsole({ linked, program, report }: VcsBuild, replay: Replay, options: RunOptions): ReplayResult {
  const { atari, listFaults } = powerOnConsole(linked, report.tv, options.saveKey);
  const cyclesByOffset = options.profile ? recordCyclesByOffset(atari) : [];
  for (const keys of iterateFrameKeys(replay, options.frames)) {
    atari.holdKeys(keys);
    atari.runFrame();
    options.onFrame?.(atari);
    if (listFaults().length > 0) break;
  }
  const digits = ["high", "middle", "low"].flatMap((name) => {
    const variable = linked.code.variables.find(
      ({ field }) => field === getCellReference(program.blocks.score, name)?.field,
    );
    return variable ? formatHex(readCell(atari, variable), 2) : [];
  });
  const score = digits.length === 3 ? Number(digits.join("")) : undefined;
  return {
    ...{ cyclesByOffset, frameCount: atari.frames, faults: listFaults(), outcome: { score } },
    outcomeText: score === undefined ? "" : `The score is ${score}.`,
    renderPixels: () => atari.pixels,
  };
}

export function runReplayCommand(root: string, file: string, flags: ReplayFlags): void {
  const replay = parseReplay(readRequiredFile(file), relative(root, resolve(file)));
  const saveKey = loadSaveKey(flags.savekey);
  const build = buildFromDirectory(root, flags);
  const frames = flags.frames ?? getReplayLength(replay);

  const progress = createProgressBar("Replaying", frames);
  const options: RunOptions = {
    frames,
    saveKey,
    profile: flags.profile,
    onFrame: (machine) => progress.showProgress(machine.frames),
  };
  const result = isAdventure(build)
    ? replayAdventure(build, replay, options, flags.savekey)
    : replayOnConsole(build, replay, options);
  const pixels = flags.png && result.renderPixels();
  progress.clearProgress();

  const { frameCount, faults } = result;
  if (flags.png && pixels) writeFiles({ [checkOutputPath(flags.png)]: encodeScreenshot(pixels, build.report.tv) });
  if (flags.savekey && saveKey) writeFiles({ [flags.savekey]: saveKey.memory });
  const costs = flags.profile ? computeCycleProfile(build, result) : undefined;
  if (flags.json) {
    const [fault] = faults.map(({ cause, source }) => ({ cause, ...getDisplayLocation(source) }));
    console.log(JSON.stringify({ ...result.outcome, frames: frameCount, fault, profile: costs }, null, 2));
  } else {
    console.log(`Ran ${frameCount} frames. ${result.outcomeText}`.trimEnd());
    if (flags.png) console.log(`Wrote ${flags.png}`);
    if (costs && frameCount > 0) console.log(formatProfileTable(costs, frameCount));
  }
  if (faults.length > 0) throw new CompileError(faults);
}
