/** The first phase of a build: runs the game's top-level code. */
import { loadModules, type ModuleLoader } from "../compiler/load/index.ts";
import * as definitionErrors from "../diagnostics/definition-error.ts";
import { CompileError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { getFileStart, getLibraryFileName, type SourceLocation } from "../diagnostics/source-location.ts";
import * as suggestions from "../diagnostics/suggest.ts";
import { createNoGameDiagnostic } from "./diagnostics.ts";
import type { Engine } from "./engine.ts";
import { checkFormat, GAME_FILE, type ProjectFiles } from "./project.ts";

export interface LoadedProject<Game> {
  readonly loader: ModuleLoader;
  /** The default export of game.ts. */
  readonly game: Game;
}

export const GAME_SOURCE: SourceLocation = getFileStart(GAME_FILE);

export const BUILD_TIME_MODULES = {
  [getLibraryFileName("diagnostics/definition-error.ts")]: definitionErrors,
  // It imports an npm package, which the project need not be able to resolve.
  [getLibraryFileName("diagnostics/suggest.ts")]: suggestions,
};

/** Throws a `CompileError`, which includes the errors in the asset files so that one build reports both kinds. */
export function loadProject<Game>(files: ProjectFiles, engine: Engine<Game>): LoadedProject<Game> {
  checkFormat(files);
  return runWithExtraDiagnostics(
    () => {
      const modules = { ...BUILD_TIME_MODULES, ...engine.buildTimeModules, ...files.modules };
      const loader = loadModules(GAME_FILE, { ...files, modules });
      const game = loader.exports.default;
      if (!engine.isGame(game))
        throw new CompileError([createNoGameDiagnostic(engine.definitionFunction, GAME_SOURCE)]);
      return { loader, game };
    },
    () => engine.checkAssets?.(files) ?? [],
  );
}

export function runWithExtraDiagnostics<T>(action: () => T, getExtraDiagnostics: () => readonly Diagnostic[]): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof CompileError ? new CompileError([...error.diagnostics, ...getExtraDiagnostics()]) : error;
  }
}
