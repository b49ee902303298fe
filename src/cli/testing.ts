/** The entry point of `toady2600/testing`, documented in docs/testing.md. */

import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { NativeGame } from "../adventure/debug/native-runner.ts";
import { readAssetFiles } from "../adventure/engine.ts";
import type { GameDefinition } from "../adventure/schema/definitions.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { buildProject } from "../toolchain/index.ts";
import { checkFormat } from "../toolchain/project.ts";
import { type VcsBuild, vcsEngine } from "../vcs-engine/engine.ts";
import type { Cartridge } from "../vcs-engine/runtime/definition.ts";
import { formatError } from "./format-error.ts";
import { openProjectDirectory } from "./project-files.ts";
import { addRangeChecks, findScriptResources } from "./testing/checked-game.ts";
import { TestConsole } from "./testing/test-console.ts";

export type { Key } from "../emulator/keys.ts";
export type { NativeGame, TestConsole };

const buildsByRoot = new Map<string, VcsBuild>();

/**
 * Starts a new game in its start room, running the uncompiled TypeScript. `game` is the default export of game.ts, and
 * `directory` contains that file. Resets all state, which ends any earlier game.
 */
export function startGame(game: GameDefinition, directory: string | URL): NativeGame;
/** Builds the cartridge in `directory`, once for each process, and switches on an emulated console with it. */
export function startGame(game: Cartridge, directory: string | URL): TestConsole;
export function startGame(game: GameDefinition | Cartridge, directory: string | URL): NativeGame | TestConsole {
  const root = typeof directory === "string" ? directory : fileURLToPath(directory);
  try {
    const files = openProjectDirectory(root);
    if (vcsEngine.isGame(game)) {
      const realRoot = realpathSync(root);
      return new TestConsole(
        buildsByRoot.getOrInsertComputed(realRoot, () => buildProject(files, vcsEngine)),
        realRoot,
      );
    }
    checkFormat(files);
    return new NativeGame(addRangeChecks(game, root, files), readAssetFiles(files), findScriptResources(root, files));
  } catch (error) {
    throw error instanceof CompileError ? new Error(formatError(error, root)) : error;
  }
}
