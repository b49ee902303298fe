/** The adventure engine as the toolchain sees it. Its compiled half is program.ts, which the loader runs. */

import type { ModuleLoader } from "../compiler/load/index.ts";
import { CompileError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { getLibraryFileName } from "../diagnostics/source-location.ts";
import type { CartridgeScheme } from "../m6502/target.ts";
import type { BuildOptions, CartridgeProgram, Engine } from "../toolchain/engine.ts";
import { SchemeMismatchError } from "../toolchain/engine.ts";
import { GAME_SOURCE, type LoadedProject } from "../toolchain/load-project.ts";
import type { ProjectFiles } from "../toolchain/project.ts";
import { findSchemeOption } from "../toolchain/scheme-selection.ts";
import { CARTRIDGE_SCHEMES, F4SC, parseSchemeOption } from "../vcs/cartridge-schemes.ts";
import { getKernelCapacity } from "../vcs/target.ts";
import { TV_STANDARDS, type Tv } from "../vcs/tv.ts";
import { estimateAssetSizes } from "./asset-sizes.ts";
import type { FrameEntries } from "./display/index.ts";
import { getUsedBytes } from "./display/kernels/sprite-packer.ts";
import { createDisplayTarget, type DisplayTarget } from "./display/target.ts";
import { type GameProof, proveGame } from "./effects/prove-game.ts";
import { lowerScripts } from "./effects/script-analysis.ts";
import { listExternalState } from "./external-state.ts";
import type * as programModule from "./program.ts";
import { verifyReleasedSaves } from "./release.ts";
import { type AdventureReport, createSpawnReport } from "./report.ts";
import type { GameDefinition } from "./schema/definitions.ts";
import { allocateSingleBank, allocateSpriteBanks } from "./sprite-allocation.ts";
import * as worldModule from "./world/index.ts";
import { type GameSymbols, isWorldFile, readWorld, type World } from "./world/index.ts";

export interface GameCode extends LoadedProject<GameDefinition> {
  /** The loader's instance of program.ts, whose state corresponds to the cartridge's variables. */
  readonly engine: typeof programModule;
  readonly cast: GameSymbols;
  /** The sets of room and object scripts that request no table entry, which a preview need not lower again. */
  readonly scriptSetsWithoutResources: Set<string>;
}

export interface LoadedGame extends GameCode, GameProof, ReturnType<typeof programModule.bindGameTables> {
  readonly world: World;
  /** The smallest scheme that a build tries by default. The sprites fit in its banks. */
  readonly firstScheme: CartridgeScheme;
  readonly warnings: readonly Diagnostic[];
}

export interface AdventureProgram extends CartridgeProgram<AdventureReport> {
  readonly loadedGame: LoadedGame;
  readonly tv: Tv;
}

/** Returns the room, sprite and music files and the lock file, in an order that does not depend on the file system. */
export function readAssetFiles(files: ProjectFiles): Map<string, string> {
  const paths = files.paths.filter(isWorldFile).sort();
  const texts = new Map(paths.map((path) => [path, files.readProjectFile(path) ?? ""]));
  const lockText = files.readProjectFile(worldModule.LOCK_FILE);
  return lockText === undefined ? texts : texts.set(worldModule.LOCK_FILE, lockText);
}

/** Throws a `CompileError`. */
export function loadEngineCode(game: GameDefinition, loader: ModuleLoader): GameCode {
  const engine = loader.importModule(getLibraryFileName("adventure/program.ts")) as typeof programModule;
  const cast = loader.runWithDiagnostics(() => engine.getGameSymbols(game), GAME_SOURCE);
  return { loader, engine, game, cast, scriptSetsWithoutResources: new Set() };
}

/**
 * Replaces any tables that `code.engine` has, without the winnability proof. `padding` fills the room tables of a
 * preview. Throws a `CompileError`.
 */
export function bindGame(
  code: GameCode,
  assets: ReadonlyMap<string, string>,
  padding?: number,
  firstScheme = F4SC,
  prove?: typeof proveGame,
): LoadedGame {
  const { loader, engine, game, cast } = code;
  const { world, diagnostics, warnings } = readWorld(assets, cast);
  if (!world) throw new CompileError(diagnostics);
  const bindTables = (): programModule.BoundGame => {
    const bound = engine.bindGameTables(game, world, padding);
    // Several banks are sized for every scheme, so that a move to a larger one needs no other code.
    return (
      allocateSingleBank(bound, getKernelCapacity(firstScheme)) ??
      allocateSpriteBanks(
        code,
        (padding === undefined ? bound : engine.bindGameTables(game, world)).tables,
        Math.min(...DEFAULT_SCHEMES.map(getKernelCapacity)),
      )
    );
  };
  let hasNewResources = true;
  engine.resetScriptResources(() => {
    hasNewResources = true;
  });
  // Lowering the scripts, and then the proof, can request table entries, such as the text of a message.
  const bindCurrentTables = (): LoadedGame => {
    hasNewResources = false;
    const boundGame = loader.runWithDiagnostics(bindTables, GAME_SOURCE);
    return { ...boundGame, firstScheme, ...code, world, warnings, assumptions: [] };
  };
  const scriptSet = JSON.stringify([
    ...new Set(
      world.rooms.flatMap(({ script, customObjects }) => [script?.name, ...customObjects.map(({ name }) => name)]),
    ),
  ]);
  if (!prove && code.scriptSetsWithoutResources.has(scriptSet)) return bindCurrentTables();
  for (let round = 0; ; round++) {
    const [loadedGame, program] = [bindCurrentTables(), lowerScripts(loader, engine)];
    if (hasNewResources) continue;
    if (round === 0) code.scriptSetsWithoutResources.add(scriptSet);
    const proof = prove?.({ ...loadedGame, program });
    return { ...(hasNewResources ? bindCurrentTables() : loadedGame), ...proof };
  }
}

/** Binds the game's tables and proves that it is winnable. Throws a `CompileError`. */
export const buildGameTables = (code: GameCode, assets: ReadonlyMap<string, string>, firstScheme = F4SC): LoadedGame =>
  bindGame(code, assets, undefined, firstScheme, proveGame);

/** F4SC runs on every flash cartridge, so a game moves to a larger scheme only if it does not fit. */
const DEFAULT_SCHEMES = CARTRIDGE_SCHEMES.slice(CARTRIDGE_SCHEMES.indexOf(F4SC));

export const getLeftController = ({ tables }: Pick<LoadedGame, "tables">): "genesis" | "joystick" =>
  tables.usedFeatures.features.some(({ name }) => name === "secondary-action") ? "genesis" : "joystick";

export function createAdventureProgram(loadedGame: LoadedGame, { tv = "ntsc" }: BuildOptions): AdventureProgram {
  const { loader, engine, game, artwork, saveKey, world, warnings, assumptions } = loadedGame;
  const controller = getLeftController(loadedGame);
  engine.bindTvStandard(TV_STANDARDS[tv]);
  const targets = new Map<CartridgeScheme, DisplayTarget>();
  const getDisplayTarget = (scheme: CartridgeScheme): DisplayTarget =>
    targets.getOrInsertComputed(scheme, () =>
      loader.runWithDiagnostics(
        () => createDisplayTarget(artwork, { scheme, tv, saveKey, controller, source: GAME_SOURCE }),
        GAME_SOURCE,
      ),
    );
  // The timing windows and the state blocks are the same for every scheme.
  const { target, readBlocks, writtenBlocks } = getDisplayTarget(F4SC);
  return {
    loadedGame,
    tv,
    entries: Object.fromEntries(target.windows.map(({ entry }) => [entry, engine[entry as keyof FrameEntries]])),
    state: Object.values(engine.state),
    exportedState: Object.fromEntries([...readBlocks, ...writtenBlocks].map((name) => [name, engine.state[name]])),
    externalState: listExternalState(engine.state),
    zeroPageState: writtenBlocks.map((name) => engine.state[name]),
    scheme: parseSchemeOption(game.scheme),
    schemeSource: findSchemeOption(loader),
    defaultSchemes: DEFAULT_SCHEMES.slice(Math.max(DEFAULT_SCHEMES.indexOf(loadedGame.firstScheme), 0)),
    createTarget(scheme) {
      if (artwork.spriteBanks?.some((bank) => getUsedBytes(bank) > getKernelCapacity(scheme)))
        throw new SchemeMismatchError(scheme);
      return { ...getDisplayTarget(scheme).target, listAssets: () => estimateAssetSizes(world) };
    },
    listScenarios: () => loader.runWithDiagnostics(() => engine.listScenarios(loadedGame.effectKinds), GAME_SOURCE),
    overrunFix: "Put fewer enemies in the room, or add `yield` to distribute a script's work over more frames.",
    warnings,
    metadata: { world: engine.computeWorldStatistics(), assumptions, spawns: createSpawnReport(world) },
  };
}

export const adventureEngine: Engine<GameDefinition, AdventureProgram> = {
  definitionFunction: "defineGame",
  buildTimeModules: { [getLibraryFileName("adventure/world/index.ts")]: worldModule },
  // `loadEngineCode` validates the options.
  isGame: (value): value is GameDefinition => typeof value === "object" && value !== null,
  checkAssets: (files) => readWorld(readAssetFiles(files)).diagnostics,
  listIgnoredFiles: worldModule.listIgnoredFileWarnings,
  createProgram(game, { files, loader, options, firstScheme }) {
    const loadedGame = buildGameTables(loadEngineCode(game, loader), readAssetFiles(files), firstScheme);
    verifyReleasedSaves(loadedGame);
    return createAdventureProgram(loadedGame, options);
  },
};
