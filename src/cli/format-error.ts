import { join } from "node:path";
import { readFile } from "../compiler/load/host.ts";
import { CompileError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { formatDiagnostic } from "../diagnostics/format.ts";
import { getDisplayLocation, isLibraryFile } from "../diagnostics/source-location.ts";
import { isPathDiagnostic } from "./diagnostics.ts";
import { createFileHost } from "./project-files.ts";

/** Formats `diagnostic`, whose file is relative to `root`, with a path that is valid in the current directory. */
export function formatTerminalDiagnostic(diagnostic: Diagnostic, root: string): string {
  if (isPathDiagnostic(diagnostic)) return formatDiagnostic(diagnostic, () => undefined);
  const location = getDisplayLocation(diagnostic.source);
  const source = isLibraryFile(location.file) ? location : { ...location, file: join(root, location.file) };
  return formatDiagnostic({ ...diagnostic, source }, (file) => readFile(createFileHost("."), file));
}

/** Formats an exception that is not a `CompileError`: a system error as its message, and any other with its stack. */
export function formatUnexpectedError(error: unknown): string {
  if (error instanceof Error && "syscall" in error) return error.message;
  return `Internal error in toady2600, not caused by your files:\n${error instanceof Error ? error.stack : error}`;
}

/** Formats any exception that terminates a command. File names in its diagnostics are relative to `root`. */
export function formatError(error: unknown, root: string): string {
  if (!(error instanceof CompileError)) return formatUnexpectedError(error);
  const messages = error.diagnostics.map((diagnostic) => formatTerminalDiagnostic(diagnostic, root));
  return [...messages, ...(messages.length > 1 ? [`${messages.length} errors`] : [])].join("\n\n");
}
