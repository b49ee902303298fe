import { accessSync, constants, existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import type * as Atomically from "atomically";
import { CompileError } from "../diagnostics/diagnostic.ts";
import * as diagnostics from "./diagnostics.ts";

type FileEntry = readonly [path: string, content: string | Uint8Array];

/** A rename would replace a read-only file, so its permissions are checked first. */
function checkWritable(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isFile()) throw new Error("the path exists and is not a file");
  if ((stats.mode & 0o222) === 0) throw new Error("the file is read-only");
  accessSync(path, constants.W_OK);
}

/** Writes the remaining entries between the creation and the rename of the first entry's temporary file. */
function writeEntries(atomically: typeof Atomically, [entry, ...remainingEntries]: readonly FileEntry[]): void {
  if (!entry) return;
  const [path, content] = entry;
  let createdPath: string | undefined;
  try {
    checkWritable(path);
    atomically.writeFileSync(path, undefined, {
      // The leading dot hides the file from builds and from the studio's watcher.
      tmpCreate: (targetPath) => join(dirname(targetPath), `.${basename(targetPath)}.${crypto.randomUUID()}`),
      tmpPurge: false,
      tmpCreated(temporaryPath) {
        createdPath = temporaryPath;
        // The library ignores a short write, so on a full disk it would replace the file with a truncated one.
        writeFileSync(temporaryPath, content);
        writeEntries(atomically, remainingEntries);
      },
    });
  } catch (error) {
    if (createdPath) rmSync(createdPath, { force: true });
    throw error instanceof CompileError
      ? error
      : new CompileError([diagnostics.createCannotWriteDiagnostic(path, error)]);
  }
}

/**
 * Writes `files`, keyed by path. Each is written to a temporary file in its target directory before any is renamed, so
 * a full disk, a permission error or an interrupt leaves the previous files intact.
 */
export function writeFiles(files: Readonly<Record<string, string | Uint8Array>>): void {
  // Loading the library defers signals until the event loop runs, so an earlier import would disable Ctrl+C in a build.
  const atomically: typeof Atomically = createRequire(import.meta.url)("atomically");
  // The event loop always polls for signals between two consecutive iterations.
  setImmediate(() => setImmediate(() => {}));
  writeEntries(atomically, Object.entries(files));
}

/**
 * Returns `path`. Throws if it names an existing TypeScript or .txt file, so a mistyped argument cannot overwrite
 * source.
 */
export function checkOutputPath(path: string): string {
  if (/\.([cm]?ts|txt)$/i.test(path) && existsSync(path))
    throw new CompileError([diagnostics.createOutputIsInputDiagnostic(path)]);
  return path;
}
