import type { Program } from "../../../src/compiler/ir/types.ts";
import { type Host, loadModules } from "../../../src/compiler/load/index.ts";
import { getProgramRoots, lowerToIr } from "../../../src/compiler/lower/index.ts";
import { CompileError, type Diagnostic } from "../../../src/diagnostics/diagnostic.ts";

export type Files = Readonly<Record<string, string>>;

/** Entries of `files` under `src/` act as the library files. */
export const createHost = (files: Files): Host => ({
  readProjectFile: (path) => files[path],
  packageEntries: "src/index.ts" in files ? { toady2600: "index.ts" } : undefined,
  readLibrary: "src/index.ts" in files ? (path) => files[`src/${path}`] : undefined,
});

export function lowerFiles(files: Files, reserved: string[] = [], overrides: Partial<Host> = {}): Program {
  const loader = loadModules("main.ts", { ...createHost(files), ...overrides });
  return lowerToIr(loader, { ...getProgramRoots(loader.exports), reserved });
}

export function collectDiagnostics(files: Files, overrides: Partial<Host> = {}): readonly Diagnostic[] {
  try {
    lowerFiles(files, [], overrides);
    return [];
  } catch (error) {
    if (error instanceof CompileError) return error.diagnostics;
    throw error;
  }
}

export const IMPORTS = 'import { array, buildTime, flag, int, oneOf, pool, ram, script, u8, u16 } from "toady2600";';
