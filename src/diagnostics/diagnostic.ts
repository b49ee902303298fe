import type { SourceLocation } from "./source-location.ts";

/** The text of a diagnostic. A factory that does not know the source location returns this, and its caller adds it. */
export interface DiagnosticMessage {
  /** A stable identifier, which appears in report.json. */
  readonly code: string;
  readonly cause: string;
  readonly fix: string;
  /** Preformatted lines, such as a room diagram or a table of memory use. */
  readonly detail?: readonly string[];
}

/** An error or warning about the user's input. */
export interface Diagnostic extends DiagnosticMessage {
  readonly source: SourceLocation;
}

export class CompileError extends Error {
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(({ cause }) => cause).join("\n"));
    this.diagnostics = diagnostics;
  }
}
