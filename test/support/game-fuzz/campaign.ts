/** Generates, builds and plays the game of one seed. */

import { createReplay } from "../../../src/adventure/bot/controls.ts";
import { buildCartridge } from "../../../src/adventure/build.ts";
import { CompileError } from "../../../src/diagnostics/diagnostic.ts";
import { formatReplay } from "../../../src/emulator/replay.ts";
import type { ProjectFiles } from "../../../src/toolchain/project.ts";
import { CACHED_LIBRARY_HOST } from "../projects.ts";
import { GameDraft } from "./game-draft.ts";
import { GENERATORS } from "./generators/index.ts";
import { ReportedFault } from "./lockstep.ts";
import { PlaySession, UnprovedLoss } from "./play-session.ts";

export interface GameResult {
  /**
   * - `won`: the game passed every stage.
   * - `faulted`: it stopped at a check that the build reports.
   * - `unproved`: the bot lost, and the build lists assumptions instead of claiming that it can be won.
   * - `rejected`: the build refused it with a diagnostic that one of its generators permits.
   */
  readonly outcome: "won" | "faulted" | "unproved" | "rejected" | "failed";
  readonly detail?: string;
  /** For `failed`, the input since the last power-on. */
  readonly replay?: string;
}

export interface RandomGame {
  readonly files: Readonly<Record<string, string>>;
  readonly permittedErrors: readonly string[];
}

/** The generators that `requiredNames` lists always run. */
export function generateGame(seed: number, requiredNames: readonly string[] = []): RandomGame {
  const draft = new GameDraft(seed);
  const generators = GENERATORS.filter(
    ({ name, percentage }) => draft.rollPercentage(percentage) || requiredNames.includes(name),
  );
  for (const generator of generators) generator.addFeature(draft);
  return {
    files: draft.formatFiles(),
    permittedErrors: GENERATORS.flatMap(({ permittedErrors = [] }) => permittedErrors),
  };
}

const createProject = (files: RandomGame["files"]): ProjectFiles => ({
  ...CACHED_LIBRARY_HOST,
  paths: Object.keys(files),
  readProjectFile: (path) => files[path],
});

/** `seed` selects the random input. */
export function checkGame({ files, permittedErrors }: RandomGame, seed: number): GameResult {
  let session: PlaySession | undefined;
  try {
    session = new PlaySession(buildCartridge(createProject(files)), seed);
    session.playAllStages();
    return { outcome: "won" };
  } catch (error) {
    if (error instanceof CompileError) {
      const unexpected = error.diagnostics.find(({ code }) => !permittedErrors.includes(code));
      if (!unexpected) return { outcome: "rejected", detail: error.diagnostics[0].code };
      const { code, source, cause } = unexpected;
      return { outcome: "failed", detail: `${code} at ${source.file}:${source.line}: ${cause}` };
    }
    if (error instanceof ReportedFault) return { outcome: "faulted", detail: error.message };
    if (error instanceof UnprovedLoss) return { outcome: "unproved", detail: error.message };
    const { name, message, stack } = error as Error;
    if (!session) return { outcome: "failed", detail: stack };
    const { stage, machine } = session;
    const detail = `${stage}, frame ${machine.frames}: ${name === "Error" ? message : stack}`;
    return { outcome: "failed", detail, replay: formatReplay(createReplay(machine.keyLog)) };
  }
}
