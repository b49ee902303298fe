/** Builds a project's files into a cartridge, with any engine, and proves its timing. */

import type { ModuleLoader } from "../compiler/load/index.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { LinkedProgram } from "../linker/link.ts";
import { createSourceLineFormatter, formatDasmProgram, formatListing, formatSymbolTable } from "../linker/listing.ts";
import type { CartridgeScheme } from "../m6502/target.ts";
import { compileProgram, lowerProgram } from "./compile.ts";
import { type BuildOptions, type CartridgeProgram, type Engine, SchemeMismatchError } from "./engine.ts";
import { loadProject, runWithExtraDiagnostics } from "./load-project.ts";
import type { ProjectFiles } from "./project.ts";
import { createReport, type Report } from "./report.ts";
import { checkFrameTiming } from "./timing-check.ts";

export type { BuildOptions, ProjectFiles, Report };

export interface LinkedProject<Program extends CartridgeProgram = CartridgeProgram> {
  readonly loader: ModuleLoader;
  readonly program: Program;
  /** The symbols, and the addresses of routines, variables, faults and resume points. */
  readonly linked: LinkedProgram;
}

export interface BuildOutputs<Metadata = object> {
  readonly bin: Uint8Array;
  /** The text files are formatted on demand, because only the `build` command writes them. */
  readonly formatTextFiles: () => { readonly asm: string; readonly lst: string; readonly sym: string };
  readonly report: Report & Metadata;
  readonly warnings: readonly Diagnostic[];
}

/** Links without the timing proof, so the ROM may overrun its frames. Throws a `CompileError`. */
export function linkProject<Game, Program extends CartridgeProgram>(
  files: ProjectFiles,
  engine: Engine<Game, Program>,
  options: BuildOptions = {},
  firstScheme?: CartridgeScheme,
): LinkedProject<Program> {
  const { loader, game } = loadProject(files, engine);
  // A file that is not read can be the cause of an error, such as a missing sprite.
  const program = runWithExtraDiagnostics(
    () => engine.createProgram(game, { files, loader, options, firstScheme }),
    () => engine.listIgnoredFiles?.(files.paths) ?? [],
  );
  try {
    return { loader, program, linked: compileProgram(() => lowerProgram(loader, program), program, options) };
  } catch (error) {
    if (error instanceof SchemeMismatchError) return linkProject(files, engine, options, error.scheme);
    throw error;
  }
}

/** The outputs depend only on `files` and `options`. Throws a `CompileError`. */
export function buildProject<Game, Program extends CartridgeProgram>(
  files: ProjectFiles,
  engine: Engine<Game, Program>,
  options: BuildOptions = {},
): LinkedProject<Program> & BuildOutputs<Program["metadata"]> {
  const { loader, program, linked } = linkProject(files, engine, options);
  const time = checkFrameTiming(linked, program.listScenarios(), loader.definitions, program.overrunFix);
  const warnings = [...(engine.listIgnoredFiles?.(files.paths) ?? []), ...program.warnings, ...linked.warnings];
  const { assembly, code } = linked;
  return {
    loader,
    program,
    linked,
    warnings,
    bin: assembly.bytes,
    report: { ...createReport(linked, { tv: options.tv ?? "ntsc", time, warnings }), ...program.metadata },
    formatTextFiles() {
      const quote = createSourceLineFormatter(loader.texts);
      return {
        asm: formatDasmProgram(assembly, quote),
        lst: formatListing(assembly, code, quote),
        sym: formatSymbolTable(assembly),
      };
    },
  };
}
