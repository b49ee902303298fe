/** Diagnostics about the files and directories that the commands read and write. */
import { join } from "node:path";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { getFileStart, type SourceLocation } from "../diagnostics/source-location.ts";
import { GAME_FILE } from "../toolchain/project.ts";

/**
 * A diagnostic about a path, not about the text of a file. Its `source.file` is printed without the game directory as a
 * prefix, and no source line is quoted: the file may be missing, binary or outside that directory.
 */
export interface PathDiagnostic extends Diagnostic {
  readonly isAboutPath: true;
}

export const isPathDiagnostic = (diagnostic: Diagnostic): diagnostic is PathDiagnostic => "isAboutPath" in diagnostic;

const locatePath = (path: string): Pick<PathDiagnostic, "source" | "isAboutPath"> => ({
  source: getFileStart(path),
  isAboutPath: true,
});

/** Returns the message of `error` without the code and system call, as in "ENOENT: no such file or directory, open 'x'". */
const getErrorReason = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).replace(/^[A-Z]+: (.*?), \w+\b.*$/s, "$1");

export const createCannotReadDiagnostic = (path: string, error: unknown): PathDiagnostic => ({
  code: "cannot-read",
  cause: `cannot read ${path}: ${getErrorReason(error)}`,
  fix: "Check that the path names a file, and that you have read permission.",
  ...locatePath(path),
});

export const createCannotWriteDiagnostic = (path: string, error: unknown): PathDiagnostic => ({
  code: "cannot-write",
  cause: `cannot write ${path}: ${getErrorReason(error)}`,
  fix: "Check that the file and its directory have write permission, and that the disk has free space.",
  ...locatePath(path),
});

export const createWouldOverwriteDiagnostic = (directory: string, fileNames: readonly string[]): PathDiagnostic => ({
  code: "would-overwrite",
  cause: `the starter would overwrite existing files in directory ${directory}, so no file was written`,
  detail: fileNames,
  fix: "Specify another directory, or move the listed files.",
  ...locatePath(join(directory, fileNames[0])),
});

export const createOutputIsInputDiagnostic = (path: string): PathDiagnostic => ({
  code: "output-is-input",
  cause: `output path ${path} is an existing source file`,
  fix: "Specify an output path that is not an existing TypeScript or .txt file.",
  ...locatePath(path),
});

export const createNotAGameDiagnostic = (directory: string, nearbyGames: readonly string[]): PathDiagnostic => ({
  code: "not-a-game",
  cause: `there is no ${GAME_FILE} in ${directory === "." ? "the current directory" : `directory ${directory}`}`,
  fix:
    nearbyGames.length > 0
      ? `Pass the game's directory as an argument: ${nearbyGames.map((path) => `\`${path}\``).join(" or ")}.`
      : "Pass a game's directory as an argument, or create a game with `toady2600 init DIR`.",
  ...locatePath(join(directory, GAME_FILE)),
});

export const createEngineImportDiagnostic = (source: SourceLocation): Diagnostic => ({
  code: "compiles-a-game",
  cause: "this name is an export of the game engine, but `compile` supports only standalone routines",
  fix: "Run `toady2600 build` on the game's directory. It also writes the assembly source, as game.asm.",
  source,
});

export const createOutsideDirectoryDiagnostic = (path: string): PathDiagnostic => ({
  code: "outside-folder",
  cause: `${path} resolves outside the game's directory, which the \`play\` and \`studio\` servers do not allow`,
  fix: "Copy the file into the directory, or run `toady2600 export`, which follows symbolic links, and open its output.",
  ...locatePath(path),
});

export const createNotEditableDiagnostic = (path: string): PathDiagnostic => ({
  code: "not-editable",
  cause: `the studio does not write ${path}`,
  fix: "Use the path of a .txt file in rooms/, sprites/, music/ or replays/.",
  ...locatePath(path),
});

export const createNotUtf8Diagnostic = (path: string): PathDiagnostic => ({
  code: "not-utf8",
  cause: `${path} is not UTF-8, so saving it would change bytes outside the edit`,
  fix: "Convert the file to UTF-8 in a text editor.",
  ...locatePath(path),
});

export const createNotASaveKeyDiagnostic = (path: string, size: number, expectedSize: number): PathDiagnostic => ({
  code: "not-a-savekey",
  cause: `--savekey: ${path} has size ${size}; expected ${expectedSize} bytes`,
  fix: "Specify a SaveKey file written by Stella or by an earlier replay, or a new path for a blank SaveKey.",
  ...locatePath(path),
});

export const createNotAReplayDiagnostic = (path: string): PathDiagnostic => ({
  code: "not-a-replay",
  cause: `output path ${path} is an existing file that is not a replay`,
  fix: "Specify a new path, or the path of a replay to overwrite.",
  ...locatePath(path),
});

export const createNotAnAdventureDiagnostic = (command: string): Diagnostic => ({
  code: "not-an-adventure",
  cause: `\`${command}\` needs the rooms and the goal of an adventure; this game is made with defineCartridge`,
  fix: "Record a replay in the studio, and run it with `replay` or in a test.",
  source: getFileStart(GAME_FILE),
});
