/** Positions in source files, and the distinction between the author's files and the package's own. */

/** `line` and `column` start at 1. `caller` is the call site through which this location was reached. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly caller?: SourceLocation;
}

const LIBRARY_PREFIX = "<toady2600>/";

/** Returns the name that source locations use for `path`, which is relative to this package's `src`. */
export const getLibraryFileName = (path: string): string => LIBRARY_PREFIX + path;
export const isLibraryFile = (file: string): boolean => file.startsWith(LIBRARY_PREFIX);

/** The inverse of `getLibraryFileName`. */
export const getLibraryPath = (file: string): string => file.slice(LIBRARY_PREFIX.length);

/** Returns the location of a diagnostic that concerns the whole of `file`. */
export const getFileStart = (file: string): SourceLocation => ({ file, line: 1, column: 1 });

/** Returns `source` with `caller` appended to the outer end of its call chain. */
export const appendCaller = (
  source: SourceLocation | undefined,
  caller: SourceLocation | undefined,
): SourceLocation | undefined => (source ? { ...source, caller: appendCaller(source.caller, caller) } : caller);

/** Returns the innermost location of the call chain that is in one of the author's files. */
export function findUserLocation(source: SourceLocation | undefined): SourceLocation | undefined {
  let location = source;
  while (location && isLibraryFile(location.file)) location = location.caller;
  return location;
}

/** Returns the location to print, without its call chain. A location in the author's files is preferred. */
export function getDisplayLocation(source: SourceLocation): SourceLocation {
  const { file, line, column } = findUserLocation(source) ?? source;
  return { file, line, column };
}
