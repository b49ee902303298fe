/**
 * JavaScript continues after a division by zero, a read outside a constant array and a 16-bit overflow, where the
 * cartridge stops. If the compiler cannot rule those out, the game's modules are loaded again, with checks. That copy
 * shares the engine and the declared state with the modules that the test has imported. A game with undeclared state
 * also runs as a copy, because only the loader can reset a top-level variable.
 */
import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { adventureEngine } from "../../adventure/engine.ts";
import type { GameDefinition } from "../../adventure/schema/definitions.ts";
import type { ScriptResources } from "../../adventure/schema/script-resources.ts";
import { type FaultSite, listFaultSites } from "../../compiler/fault-sites.ts";
import { loadModules, type ModuleLoader } from "../../compiler/load/index.ts";
import { normaliseSourceText } from "../../compiler/load/parse.ts";
import { createSnapshot } from "../../compiler/load/snapshot.ts";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import { getLibraryFileName } from "../../diagnostics/source-location.ts";
import * as packageExports from "../../index.ts";
import { type Field, getFields, nativeRegistry, StateRegistry, setUndeclaredStateReset } from "../../lang/index.ts";
import { lowerProgram } from "../../toolchain/compile.ts";
import { loadProject } from "../../toolchain/load-project.ts";
import { GAME_FILE, type ProjectFiles } from "../../toolchain/project.ts";
import { createChecks } from "./checks.ts";
import { CHECKS_NAME, insertChecks } from "./insert-checks.ts";

interface GameAnalysis {
  readonly sites: FaultSite[];
  readonly hasUndeclaredState: boolean;
  readonly resources?: ScriptResources;
}

const analysesByRoot = new Map<string, GameAnalysis>();
const checkedGames = new WeakMap<GameDefinition, { copy: GameDefinition; restoreCopy?: () => void }>();

/** A store is left out, because declared state checks itself. */
function analyseGame(files: ProjectFiles): GameAnalysis {
  try {
    const { loader, game } = loadProject(files, adventureEngine);
    const program = adventureEngine.createProgram(game, { files, loader, options: {} });
    const loweredProgram = lowerProgram(loader, program);
    const hasUndeclaredState = loweredProgram.state.some(({ isUndeclared }) => isUndeclared);
    const sites = listFaultSites(loweredProgram).filter(({ kind }) => kind !== "store" && kind !== "throw");
    return { sites, hasUndeclaredState, resources: program.loadedGame.engine.copyScriptResources() };
  } catch (error) {
    // Code that does not compile, such as a script with a `console.log`, can still be tested. It has no cartridge.
    if (error instanceof CompileError) return { sites: [], hasUndeclaredState: false };
    throw error;
  }
}

const describeFields = (fields: readonly Field[] = []): string =>
  JSON.stringify(fields.map(({ name, type, cells }) => [name, type, cells.length]));

function loadCheckedCopy(root: string, files: ProjectFiles, sites: readonly FaultSite[]): ModuleLoader {
  let currentFile: string | undefined = GAME_FILE;
  const unusedBlocks = new Map(nativeRegistry.declarationStacks);
  /** Returns the block that the same module declared when Node ran it. */
  const findNativeBlock = (block: object): object => {
    const path = join(root, currentFile ?? "");
    const spellings = [path, path.replaceAll(sep, "/"), pathToFileURL(path).href];
    const [nativeBlock = block] =
      [...unusedBlocks].find(
        ([candidate, stack]) =>
          spellings.some((spelling) => stack.includes(spelling)) &&
          describeFields(getFields(candidate)) === describeFields(getFields(block)),
      ) ?? [];
    unusedBlocks.delete(nativeBlock);
    return nativeBlock;
  };
  const registry = new StateRegistry();
  const exports = {
    ...packageExports,
    ram: (...args: Parameters<typeof registry.ram>): object => findNativeBlock(registry.ram(...args)),
    pool: (...args: Parameters<typeof registry.pool>): object => findNativeBlock(registry.pool(...args)),
    defineCounter: (options: packageExports.CounterOptions): object =>
      findNativeBlock(packageExports.defineCounter(options)),
    [CHECKS_NAME]: {
      ...createChecks(sites, () => currentFile === undefined),
      enterModule(file: string): void {
        currentFile = file;
      },
    },
  };
  const savedCells = nativeRegistry.blocks.flat().map(({ cells }) => [cells, [...cells]]);
  try {
    return loadModules(GAME_FILE, {
      ...files,
      modules: { [getLibraryFileName("index.ts")]: exports },
      readProjectFile(path) {
        const text = files.readProjectFile(path);
        return text !== undefined && /\.m?[jt]s$/.test(path)
          ? insertChecks(path, normaliseSourceText(text), sites)
          : text;
      },
    });
  } finally {
    currentFile = undefined;
    // The top-level code has stored its initial values a second time.
    for (const [cells, values] of savedCells) Object.assign(cells, values);
  }
}

/** Whether `native` was written as `copy` is. A test runner may have erased its types and renamed its imports. */
function isSameFunction(loader: ModuleLoader, native: object, copy: unknown): boolean {
  const { module, syntax } = loader.findDefinition(copy) ?? {};
  if (!module || !syntax) return false;
  const [start, end] = [syntax.node.start ?? 0, syntax.node.end ?? 0];
  const listWords = (text: string): Set<string> => new Set(text.match(/\b(?!__|void\b)[a-z_]\w*/gi));
  const nativeWords = listWords(String(native));
  const usedNames = module.references.flatMap(({ node }) =>
    node.type === "Identifier" && (node.start ?? 0) >= start && (node.end ?? 0) <= end ? node.name : [],
  );
  const importedNames = new Set(module.imports.keys().map(({ name }) => name));
  return (
    listWords(usedNames.join()).difference(importedNames).isSubsetOf(nativeWords.add("undefined")) &&
    nativeWords.isSubsetOf(listWords(`${module.text} default undefined`))
  );
}

/** Returns `native` with its functions taken from `copy`. What a test has changed in the definition stays as it is. */
function substituteFunctions(loader: ModuleLoader, native: unknown, copy: unknown): unknown {
  if (typeof native === "function") return isSameFunction(loader, native, copy) ? copy : native;
  if (typeof native !== "object" || !native || Object.getPrototypeOf(native) !== Object.prototype || getFields(native))
    return native;
  return Object.fromEntries(
    Object.entries(native).map(([key, value]) => [key, substituteFunctions(loader, value, Object(copy)[key])]),
  );
}

const getAnalysis = (root: string, files: ProjectFiles): GameAnalysis =>
  analysesByRoot.getOrInsertComputed(root, () => analyseGame(files));

/** Returns the messages and gifts of the game's scripts, or undefined if they do not compile. */
export const findScriptResources = (directory: string, files: ProjectFiles): ScriptResources | undefined =>
  getAnalysis(realpathSync(directory), files).resources;

/** Returns a definition that behaves as `game` does, and throws a `RangeFault` wherever its cartridge would stop. */
export function addRangeChecks(game: GameDefinition, directory: string, files: ProjectFiles): GameDefinition {
  const root = realpathSync(directory);
  const { sites, hasUndeclaredState } = getAnalysis(root, files);
  const { copy, restoreCopy } = checkedGames.getOrInsertComputed(game, () => {
    if (sites.length === 0 && !hasUndeclaredState) return { copy: game };
    const loader = loadCheckedCopy(root, files, sites);
    return {
      copy: substituteFunctions(loader, game, loader.exports.default) as GameDefinition,
      restoreCopy: hasUndeclaredState ? createSnapshot(loader) : undefined,
    };
  });
  setUndeclaredStateReset(restoreCopy);
  return copy;
}
