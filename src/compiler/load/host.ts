/** The loader's file access. Paths use `/` as the separator, and diagnostics show them unchanged. */
import { getLibraryPath, isLibraryFile } from "../../diagnostics/source-location.ts";
import type { ParsedModule } from "./parse-cache.ts";

export interface Host {
  /** Returns the text of the project file at `path`, or undefined if it does not exist. */
  readProjectFile(path: string): string | undefined;
  /** Returns one path for all the spellings of `path` and the links to it, which are then one module. */
  getCanonicalPath?(path: string): string;
  /** Whether the project file at `path` is one of this package's own source files or bundles. */
  isPackageFile?(path: string): boolean;
  /** Returns the project file that `importer` imports by the package name `specifier`, if it is installed. */
  resolvePackage?(specifier: string, importer: string): string | undefined;
  /** Runs the CommonJS file at `path`, and returns its `module.exports`. */
  requireModule?(path: string): unknown;
  /** The library file for each specifier of this package. By default, `"toady2600"` is the state library only. */
  readonly packageEntries?: Readonly<Record<string, string>>;
  /** Returns the text of the library file at `path`, which is relative to this package's `src`. */
  readLibrary?(path: string): string | undefined;
  /** Returns the output of `createParseCache` for the library file at `path`. It affects only the load time. */
  readParseCache?(path: string): string | undefined;
  /** The most recent parse of each file, which loads share and do not modify. It affects only the load time. */
  readonly parsedModules?: Map<string, ParsedModule>;
  /**
   * Preloaded modules, keyed by package name or by `getLibraryFileName(path)`. Their functions can run at build time
   * but cannot be compiled.
   */
  readonly modules?: Readonly<Record<string, object>>;
}

/** Reads the project or library file that `file`, a `SourceLocation.file`, names. */
export const readFile = (host: Host, file: string): string | undefined =>
  isLibraryFile(file) ? host.readLibrary?.(getLibraryPath(file)) : host.readProjectFile(file);

export const readParseCache = (host: Host, file: string): string | undefined =>
  isLibraryFile(file) ? host.readParseCache?.(getLibraryPath(file)) : undefined;

/** Returns the paths to which the relative `specifier` in `importer` can resolve, in priority order. */
export function listImportCandidates(specifier: string, importer: string): string[] {
  const segments = importer.split("/").slice(0, -1);
  for (const segment of specifier.split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "." && segment !== "") segments.push(segment);
  }
  const path = segments.join("/");
  if (/\.(m?ts|cjs|json)$/i.test(path)) return [path];
  if (/\.m?js$/.test(path)) return [path.replace(/js$/, "ts"), path];
  return [`${path}.ts`, [...segments, "index.ts"].join("/"), `${path}.js`];
}
