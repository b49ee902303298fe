/** Implements `ProjectFiles` on the file system. */

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { resolve as resolveImport } from "import-meta-resolve";
import type { Host } from "../compiler/load/host.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { GAME_FILE, type ProjectFiles } from "../toolchain/project.ts";
import * as diagnostics from "./diagnostics.ts";
import { getPackagePath } from "./installation.ts";

const ASSET_DIRECTORIES = ["rooms", "sprites", "music"];

/** Returns the text of `path`. Throws a `CompileError` if it cannot be read. */
export function readRequiredFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new CompileError([diagnostics.createCannotReadDiagnostic(path, error)]);
  }
}

/** Returns the text of `path`, or undefined if it is not an existing regular file. */
export const readOptionalFile = (path: string): string | undefined =>
  existsSync(path) && statSync(path).isFile() ? readRequiredFile(path) : undefined;

/** Returns `path` with symbolic links resolved. Its trailing segments need not exist. */
const resolveRealPath = (path: string): string =>
  existsSync(path) || dirname(path) === path
    ? realpathSync.native(path)
    : join(resolveRealPath(dirname(path)), basename(path));

/** Returns `path` resolved against `root`. Throws if the result is outside `root` after resolving symbolic links. */
export function resolveInsideRoot(root: string, path: string): string {
  const absolutePath = resolve(root, path);
  const relativePath = relative(resolveRealPath(root), resolveRealPath(absolutePath));
  if (relativePath.split(sep)[0] === ".." || isAbsolute(relativePath))
    throw new CompileError([diagnostics.createOutsideDirectoryDiagnostic(isAbsolute(path) ? path : join(root, path))]);
  return absolutePath;
}

function resolvePackage(root: string, specifier: string, importer: string): string | undefined {
  try {
    const url = resolveImport(specifier, pathToFileURL(resolveRealPath(resolve(root, importer))).href);
    return relative(resolveRealPath(root), fileURLToPath(url)).split(sep).join("/");
  } catch {
    return undefined;
  }
}

const isPackageFile = (realPath: string): boolean =>
  ["src", "dist"].some((directory) => realPath.startsWith(resolveRealPath(getPackagePath(directory)) + sep));

/** A host for the project's files alone, without the engine. */
export const createProjectHost = (root: string): Host => ({
  readProjectFile: (path) => readOptionalFile(resolve(resolveRealPath(root), path)),
  getCanonicalPath: (path) => resolveRealPath(resolve(root, path)),
  isPackageFile: (path) => isPackageFile(resolveRealPath(resolve(root, path))),
  resolvePackage: (specifier, importer) => resolvePackage(root, specifier, importer),
  requireModule: (path) => createRequire(import.meta.url)(resolve(resolveRealPath(root), path)),
});

const parsedModules: NonNullable<Host["parsedModules"]> = new Map();

export const createFileHost = (root: string): Host => ({
  ...createProjectHost(root),
  packageEntries: { toady2600: "index.ts", "toady2600/vcs": "vcs-engine/index.ts" },
  readLibrary: (path) => readOptionalFile(getPackagePath("src", path)),
  // The parse cache is next to the bundle, so a run from source never reads entries written by an older loader.
  readParseCache: (path) => readOptionalFile(fileURLToPath(new URL(`prepared/${path}.json`, import.meta.url))),
  parsedModules,
});

function listFilesRecursively(
  directory: string,
  resolvePath: (path: string) => string,
  ancestors: readonly string[] = [],
): string[] {
  const absolutePath = resolvePath(directory);
  if (!statSync(absolutePath, { throwIfNoEntry: false })?.isDirectory())
    return existsSync(absolutePath) ? [directory] : [];
  const realPath = realpathSync(absolutePath);
  if (ancestors.includes(realPath)) return [];
  const names = readdirSync(absolutePath).filter((name) => !name.startsWith("."));
  return names.flatMap((name) => listFilesRecursively(`${directory}/${name}`, resolvePath, [...ancestors, realPath]));
}

const isGameDirectory = (directory: string): boolean => existsSync(join(directory, GAME_FILE));

/**
 * Returns the game directories to suggest instead of `path`: its parent or grandparent, or else up to 5 subdirectories.
 */
function findNearbyGames(path: string): string[] {
  const enclosingGame = [join(path, ".."), join(path, "..", "..")].find(isGameDirectory);
  if (enclosingGame) return [enclosingGame];
  try {
    return readdirSync(path)
      .map((name) => join(path, name))
      .filter(isGameDirectory)
      .slice(0, 5);
  } catch {
    return [];
  }
}

/** Opens the game in `root`. The servers set `isConfined`, which rejects reads outside `root`, even through a link. */
export function openProjectDirectory(root: string, isConfined = false): ProjectFiles {
  if (!isGameDirectory(root))
    throw new CompileError([diagnostics.createNotAGameDiagnostic(root, findNearbyGames(root))]);
  const resolvePath = (path: string): string =>
    isConfined ? resolveInsideRoot(root, path) : resolve(resolveRealPath(root), path);
  const directories = readdirSync(root).filter((name) => ASSET_DIRECTORIES.includes(name.toLowerCase()));
  const paths = directories.flatMap((directory) => listFilesRecursively(directory, resolvePath));
  return { ...createFileHost(root), readProjectFile: (path) => readOptionalFile(resolvePath(path)), paths };
}
