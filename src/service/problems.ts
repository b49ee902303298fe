/** Converts diagnostics and exceptions to the `Problem` records that the studio displays. */

import { type Host, readFile } from "../compiler/load/host.ts";
import { CompileError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { formatDiagnostic } from "../diagnostics/format.ts";
import { getDisplayLocation } from "../diagnostics/source-location.ts";
import type { ErrorFormatter } from "./host.ts";
import type { Problem } from "./protocol.ts";

/** Returns undefined if `file` cannot be read, because that failure may be the diagnostic that is being formatted. */
function readExcerptSource(files: Host | undefined, file: string): string | undefined {
  try {
    return files && readFile(files, file);
  } catch {
    return undefined;
  }
}

/** The source line is quoted only if `files` is given. */
export const createProblem = (diagnostic: Diagnostic, isError: boolean, files?: Host): Problem => ({
  isError,
  text: formatDiagnostic(diagnostic, (file) => readExcerptSource(files, file)),
  source: getDisplayLocation(diagnostic.source),
});

/** Returns one problem for each diagnostic of a `CompileError`, or a single problem for any other `error`. */
export const createErrorProblems = (error: unknown, formatError: ErrorFormatter, files?: Host): Problem[] =>
  error instanceof CompileError
    ? error.diagnostics.map((diagnostic) => createProblem(diagnostic, true, files))
    : [{ isError: true, text: formatError(error) }];
