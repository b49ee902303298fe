import { loadCode } from "../adventure/build.ts";
import { readAssetFiles } from "../adventure/engine.ts";
import { recordRelease } from "../adventure/release.ts";
import { type GameSymbols, LOCK_FILE, readWorld } from "../adventure/world/index.ts";
import { readAssets } from "../assets/read-assets.ts";
import { createMeters } from "../toolchain/meters.ts";
import type { ProjectFiles } from "../toolchain/project.ts";
import { vcsEngine } from "../vcs-engine/engine.ts";
import { createLinkResult } from "./build-result.ts";
import { buildGame, isAdventure } from "./engines.ts";
import type { BuildEnvironment } from "./host.ts";
import { createErrorProblems } from "./problems.ts";
import type { BuildResult } from "./protocol.ts";
import { type TrackedFiles, trackFiles } from "./tracked-files.ts";

type UntimedResult = Omit<BuildResult, "milliseconds">;

/** Returns the symbols and rooms that can be loaded from a game that does not build, for the editor to display. */
function loadPartialWorld(files: ProjectFiles): Pick<BuildResult, "symbols" | "world" | "assets"> {
  if (
    !files.paths.some((path) => /^rooms\//i.test(path)) &&
    files.readProjectFile("game.ts")?.includes(vcsEngine.definitionFunction)
  )
    return { assets: readAssets(files.paths, (path) => files.readProjectFile(path)).assets };
  let symbols: GameSymbols | undefined;
  try {
    symbols = loadCode(files).cast;
  } catch {
    // The failed build has already reported this error.
  }
  const { world, draft } = readWorld(readAssetFiles(files), symbols);
  return { symbols, world: world ?? draft };
}

/** Runs full builds, with all proofs. Reuses the last successful result, with its build time, if no file has changed. */
export class FullBuilder {
  private readonly environment: BuildEnvironment;
  private lastSuccess: { readonly result: BuildResult; readonly files: TrackedFiles } | undefined;

  constructor(environment: BuildEnvironment) {
    this.environment = environment;
  }

  buildFull(): BuildResult {
    const { environment, lastSuccess } = this;
    const startTime = environment.getTime();
    const addTime = (result: UntimedResult): BuildResult => ({
      ...result,
      milliseconds: Math.round(environment.getTime() - startTime),
    });
    try {
      const files = trackFiles(environment.openProject());
      if (lastSuccess?.files.listChangedPaths(files).length === 0) return lastSuccess.result;
      const result = addTime(this.buildFiles(files));
      if (result.cartridge) this.lastSuccess = { result, files };
      return result;
    } catch (error) {
      return addTime({ problems: createErrorProblems(error, environment.formatError) });
    }
  }

  private buildFiles(files: TrackedFiles): UntimedResult {
    const { options, formatError } = this.environment;
    try {
      const builtGame = buildGame(files, options);
      const { report } = builtGame;
      const linkResult = createLinkResult(builtGame, files, options.tv);
      const cartridge = { ...linkResult.cartridge, meters: createMeters(report), cycleBounds: report.time.scenarios };
      if (!isAdventure(builtGame)) return { ...linkResult, cartridge };
      const before = files.readProjectFile(LOCK_FILE) ?? null;
      const releaseRecord = { path: LOCK_FILE, before, after: recordRelease(builtGame).text };
      return { ...linkResult, cartridge: { ...cartridge, releaseRecord } };
    } catch (error) {
      return { problems: createErrorProblems(error, formatError, files), ...loadPartialWorld(files) };
    }
  }
}
