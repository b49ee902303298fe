/** The diagnostics of import resolution and of build-time execution. The caller adds the source location. */
import type { DiagnosticMessage } from "../../diagnostics/diagnostic.ts";

export const createInternalImportDiagnostic = (specifier: string): DiagnosticMessage => ({
  code: "internal-import",
  cause: `"${specifier}" is an internal file of toady2600; importing it would create a second copy of the engine's state`,
  fix: 'Import from "toady2600" instead.',
});

export const createEndlessCodeDiagnostic = (construct: "loop" | "function", limit: string): DiagnosticMessage => ({
  code: "build-time-timeout",
  cause: `this ${construct} runs at build time, and did not end within the limit of ${limit}`,
  fix: "Correct its exit condition. Import the result of a long computation from a JSON file instead.",
});
