import { existsSync } from "node:fs";
import { join } from "node:path";
import { playGame } from "../../adventure/bot/bot.ts";
import { createUnconfirmedWinDiagnostic } from "../../adventure/bot/diagnostics.ts";
import { createBotGameInfo } from "../../adventure/bot/game-info.ts";
import type { LinkedGame } from "../../adventure/build.ts";
import { runReplay } from "../../adventure/debug/run-replay.ts";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import { formatReplay, parseReplay } from "../../emulator/replay.ts";
import { TV_STANDARDS, type Tv } from "../../vcs/tv.ts";
import { buildAdventure, type GameFlags } from "../cartridge.ts";
import * as diagnostics from "../diagnostics.ts";
import { createProgressLine } from "../progress.ts";
import { readRequiredFile } from "../project-files.ts";
import { formatBar } from "../summary.ts";
import { writeFiles } from "../write-files.ts";

interface SolveFlags extends GameFlags {
  readonly out?: string;
  readonly all?: boolean;
}

/** Returns `path`. Throws if it names an existing file that is not a replay, which the output must not overwrite. */
function checkReplayOutput(path: string): string {
  const text = existsSync(path) ? readRequiredFile(path) : "";
  try {
    parseReplay(text, path);
    return path;
  } catch {
    throw new CompileError([diagnostics.createNotAReplayDiagnostic(path)]);
  }
}

export function formatPlayTime(frameCount: number, tv: Tv): string {
  const seconds = Math.floor(frameCount / TV_STANDARDS[tv].frameRate);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Runs the solver and writes its replay to `outputPath`. If the solver fails, `outputPath` is not modified. */
export function writeSolution(root: string, game: LinkedGame, outputPath: string, completeAll: boolean): void {
  const { flags, rooms } = game.world;
  const progress = createProgressLine();
  const run = playGame(createBotGameInfo(game), {
    completeAll,
    onFrame: (view, _, frame) =>
      progress.showProgress(
        frame,
        () =>
          `Solving ${formatBar(view.activeFlagCount / (flags.length || 1))} ${formatPlayTime(frame, game.program.tv)} in ${view.room.name}`,
      ),
  });
  progress.clearProgress();
  const text = `# Played by \`toady2600 solve${completeAll ? " --all" : ""}\`.\n${formatReplay(run.replay)}`;

  // The bot simulates the game separately, so its replay is verified with the runner that the `replay` command uses.
  const isConfirmed = (): boolean => runReplay(game, run.replay, { frames: run.frames }).winFrame !== undefined;
  const errors = run.diagnostics.length > 0 || isConfirmed() ? run.diagnostics : [createUnconfirmedWinDiagnostic()];
  if (errors.length > 0) {
    const partialReplayPath = join(root, "build", "stuck.txt");
    writeFiles({ [partialReplayPath]: text });
    console.log(
      `Wrote the partial replay to ${partialReplayPath}. Pass it to \`toady2600 replay\` with --png to see its last frame.`,
    );
    throw new CompileError(errors);
  }
  writeFiles({ [outputPath]: text });
  const itemCount = rooms.flatMap(({ objects }) => objects).filter(({ kind }) => kind === "item").length;
  console.log(`Won in ${formatPlayTime(run.frames, game.program.tv)} (${run.frames} frames).`);
  console.log(
    `Rooms: ${run.roomCount} of ${rooms.length}. Items: ${run.itemCount} of ${itemCount}. Deaths: ${run.deathCount}.`,
  );
  console.log(`Wrote ${outputPath}`);
}

export function runSolveCommand(root: string, flags: SolveFlags): void {
  const outputPath = checkReplayOutput(flags.out ?? join(root, "build", "win.txt"));
  writeSolution(root, buildAdventure("solve", root, flags), outputPath, flags.all ?? false);
}
