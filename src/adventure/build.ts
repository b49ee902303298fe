/** The toolchain's phases, applied to the adventure engine. Each throws a `CompileError`. */
import type { BuildOptions } from "../toolchain/engine.ts";
import { type BuildOutputs, buildProject, type LinkedProject, linkProject } from "../toolchain/index.ts";
import { loadProject } from "../toolchain/load-project.ts";
import type { ProjectFiles } from "../toolchain/project.ts";
import {
  type AdventureProgram,
  adventureEngine,
  buildGameTables,
  type GameCode,
  type LoadedGame,
  loadEngineCode,
  readAssetFiles,
} from "./engine.ts";
import type { AdventureReport } from "./report.ts";

export interface LinkedGame extends LoadedGame, LinkedProject<AdventureProgram> {}

export type Cartridge = LinkedGame & BuildOutputs<AdventureReport>;

/** Runs the game's top-level code. */
export function loadCode(files: ProjectFiles): GameCode {
  const { game, loader } = loadProject(files, adventureEngine);
  return loadEngineCode(game, loader);
}

/** Runs the game's top-level code, checks its world and generates its tables, without compiling. */
export const loadGame = (files: ProjectFiles): LoadedGame => buildGameTables(loadCode(files), readAssetFiles(files));

/** Links without the timing proof. */
export function linkGame(files: ProjectFiles, options?: BuildOptions): LinkedGame {
  const project = linkProject(files, adventureEngine, options);
  return { ...project.program.loadedGame, ...project };
}

export function buildCartridge(files: ProjectFiles, options?: BuildOptions): Cartridge {
  const project = buildProject(files, adventureEngine, options);
  return { ...project.program.loadedGame, ...project };
}
