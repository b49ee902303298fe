/** Errors in the lock file, and changes that would break the saves of a recorded release. */
import type { Diagnostic } from "../../../diagnostics/diagnostic.ts";
import { getFileStart, type SourceLocation } from "../../../diagnostics/source-location.ts";

const DISCARD_HINT = "To reject all earlier saves instead, raise `saves.version`.";

export const createInvalidLockDiagnostic = (file: string, reason: string): Diagnostic => ({
  code: "invalid-lock",
  source: getFileStart(file),
  cause: `the record of the game's releases is not valid: ${reason}`,
  fix: "Restore the file from version control. Without it, players' saves may not load.",
});

export const createIncompatibleSavesDiagnostic = (source: SourceLocation, cause: string, fix: string): Diagnostic => ({
  code: "incompatible-saves",
  source,
  cause,
  fix: `${fix} ${DISCARD_HINT}`,
});

export const createStrandedSaveDiagnostic = (
  source: SourceLocation,
  releaseNumber: number,
  detail: readonly string[],
): Diagnostic => ({
  code: "stranded-save",
  source,
  cause: `a save of release ${releaseNumber} cannot be won in this version of the game`,
  detail,
  fix: `Put what the listed steps require within reach of that save, or remove the obstacle. ${DISCARD_HINT}`,
});

export const createSaveSearchLimitDiagnostic = (
  source: SourceLocation,
  releaseNumber: number,
  limit: number,
): Diagnostic => ({
  code: "save-search-limit",
  source,
  cause: `the proof that the saves of release ${releaseNumber} are winnable needs more than ${limit} states`,
  fix: `Restore the gates and items on that release's routes, and add new content beside them. ${DISCARD_HINT}`,
});
