/** Which of a project's text files a build reads, and their size limits. */

import type { DiagnosticCollector } from "../diagnostics/collector.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { findEncodingError } from "../diagnostics/encoding.ts";
import { getFileStart } from "../diagnostics/source-location.ts";
import { createIgnoredFileDiagnostic, createOverLimitDiagnostic } from "./diagnostics.ts";
import { ASSET_LIMITS } from "./limits.ts";

/** Returns true if a build reads `path`, which is relative to the project directory and uses `/` separators. */
export const isAssetFile = (path: string): boolean =>
  /^(rooms|sprites|music)\/([^./][^/]*\/)*[^./][^/]*\.txt$/i.test(path);

/** Hidden files, editors' backup and swap files, and the folder settings of Windows. */
const AUXILIARY_FILE_PATTERN = /\/\.|~$|\.(bak|orig|sw[a-p]|tmp)$|\/(#[^/]*#|~\$[^/]*|thumbs\.db|desktop\.ini)$/i;

/** Returns a warning for each of `paths` that is in a content directory, but that a build does not read. */
export const listIgnoredFileWarnings = (paths: readonly string[]): Diagnostic[] =>
  paths
    .filter(
      (path) => /^(rooms|sprites|music)\//i.test(path) && !isAssetFile(path) && !AUXILIARY_FILE_PATTERN.test(path),
    )
    .sort()
    .map((path) => createIgnoredFileDiagnostic(getFileStart(path)));

export function checkFileSizes(texts: readonly (readonly [string, string])[], collector: DiagnosticCollector): void {
  const totalLength = texts.reduce((sum, [, text]) => sum + text.length, 0);
  // A limit on all the files together is reported at the file that first exceeds it.
  let runningLength = 0;
  for (const [index, [file, text]] of texts.entries()) {
    const source = getFileStart(file);
    if (index === ASSET_LIMITS.files) {
      collector.addError(createOverLimitDiagnostic(source, "text files", texts.length, ASSET_LIMITS.files));
    }
    if (runningLength <= ASSET_LIMITS.totalCharacters && runningLength + text.length > ASSET_LIMITS.totalCharacters) {
      const description = "characters in rooms, sprites and music";
      collector.addError(createOverLimitDiagnostic(source, description, totalLength, ASSET_LIMITS.totalCharacters));
    }
    runningLength += text.length;
    if (text.length > ASSET_LIMITS.fileCharacters) {
      collector.addError(
        createOverLimitDiagnostic(source, "characters in this file", text.length, ASSET_LIMITS.fileCharacters),
      );
    }
    const encodingError = findEncodingError(file, text);
    if (encodingError) collector.addError(encodingError);
  }
}

export function compareSourceLocations({ source: a }: Diagnostic, { source: b }: Diagnostic): number {
  return a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1;
}
