/** Implements the build service's `FileStore` on a game directory. */
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { readAssetFiles } from "../../adventure/engine.ts";
import { isWorldFile, LOCK_FILE } from "../../adventure/world/index.ts";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import type { FileStore } from "../../service/host.ts";
import { createNotEditableDiagnostic, createNotUtf8Diagnostic } from "../diagnostics.ts";
import { openProjectDirectory, readOptionalFile, resolveInsideRoot } from "../project-files.ts";
import { writeFiles } from "../write-files.ts";

/** Returns `path` resolved against `root`. Throws unless it is an asset, replay or lock file: the studio never writes code. */
function resolveEditablePath(root: string, path: string): string {
  const isEditable = isWorldFile(path) || path === LOCK_FILE || /^replays\/[^./][^/]*\.txt$/.test(path);
  if (!isEditable || /[\\:\0]/.test(path)) throw new CompileError([createNotEditableDiagnostic(path)]);
  const absolutePath = resolveInsideRoot(root, path);
  // Decoding and re-encoding would replace every byte sequence that is not valid UTF-8.
  if (existsSync(absolutePath) && !isUtf8(readFileSync(absolutePath))) {
    throw new CompileError([createNotUtf8Diagnostic(path)]);
  }
  return absolutePath;
}

export const createFileStore = (root: string): FileStore => ({
  readSnapshot: () => ({
    title: basename(resolve(root)),
    time: performance.timeOrigin + performance.now(),
    files: Object.fromEntries(readAssetFiles(openProjectDirectory(root, true))),
  }),
  readEditableFile: (path) => readOptionalFile(resolveEditablePath(root, path)) ?? null,
  writeChanges(changes) {
    const entries = changes.map(({ path, after }) => [resolveEditablePath(root, path), after] as const);
    writeFiles(Object.fromEntries(entries.flatMap(([path, text]) => (text === null ? [] : [[path, text]]))));
    for (const [path, text] of entries) if (text === null) rmSync(path, { force: true });
  },
});
