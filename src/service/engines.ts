/** Builds a project with the engine that the default export of its game.ts selects. */
import type { Cartridge } from "../adventure/build.ts";
import { adventureEngine } from "../adventure/engine.ts";
import { type BuildOptions, combineEngines } from "../toolchain/engine.ts";
import { buildProject } from "../toolchain/index.ts";
import type { ProjectFiles } from "../toolchain/project.ts";
import { type VcsBuild, vcsEngine } from "../vcs-engine/engine.ts";

export type GameBuild = Cartridge | VcsBuild;

export const anyEngine = combineEngines(vcsEngine, adventureEngine);

export const isAdventure = (build: GameBuild): build is Cartridge => "loadedGame" in build.program;

/** Throws a `CompileError`. */
export function buildGame(files: ProjectFiles, options?: BuildOptions): GameBuild {
  const project = buildProject(files, anyEngine, options);
  return { ...("loadedGame" in project.program && project.program.loadedGame), ...project } as GameBuild;
}
