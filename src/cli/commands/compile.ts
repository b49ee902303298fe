import { sep } from "node:path";
import { createMissingExportDiagnostic } from "../../compiler/diagnostics.ts";
import type { OptimisationLevel } from "../../compiler/machine-code.ts";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import { compileRoutines } from "../../toolchain/compile-routines.ts";
import type { SyntaxName } from "../../toolchain/routines/syntax.ts";
import { createEngineImportDiagnostic } from "../diagnostics.ts";
import { createProjectHost, readRequiredFile } from "../project-files.ts";
import { checkOutputPath, writeFiles } from "../write-files.ts";

export interface CodeFlags {
  readonly optimize: OptimisationLevel;
  readonly unchecked?: boolean;
}

interface CompileFlags extends CodeFlags {
  readonly out: string;
  readonly syntax: SyntaxName;
}

/**
 * If `error` reports missing engine exports, returns one diagnostic that suggests `build`, instead of one for each
 * name.
 */
async function replaceEngineImportErrors(error: unknown): Promise<unknown> {
  if (!(error instanceof CompileError)) return error;
  const missingExportCauses = Object.keys(await import("../../adventure/features/public.ts")).map(
    (name) => createMissingExportDiagnostic(name, "toady2600", []).cause,
  );
  const firstDiagnostic = error.diagnostics.find(({ cause }) => missingExportCauses.includes(cause));
  return firstDiagnostic ? new CompileError([createEngineImportDiagnostic(firstDiagnostic.source)]) : error;
}

export async function runCompileCommand(file: string, flags: CompileFlags): Promise<void> {
  try {
    compileFile(file, flags);
  } catch (error) {
    throw await replaceEngineImportErrors(error);
  }
}

function compileFile(file: string, { out, syntax, optimize, unchecked }: CompileFlags): void {
  readRequiredFile(file);
  checkOutputPath(out);
  const { asm, code, omittedNames } = compileRoutines(file.split(sep).join("/"), createProjectHost("."), {
    optimize,
    syntax,
    checked: !unchecked,
  });
  writeFiles({ [out]: asm });
  for (const name of omittedNames)
    console.error(
      `warning: the export ${name} has no symbol in the output; only integers and their arrays and objects do`,
    );
  const checkCount = code.faults.length;
  console.log(
    `Wrote ${out}${checkCount > 0 ? `, with ${checkCount} range check${checkCount > 1 ? "s" : ""} listed at its top` : ""}`,
  );
}
