/** A project's files, independent of where they are stored. */

import type { Host } from "../compiler/load/host.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { checkEncoding } from "../diagnostics/encoding.ts";
import { getFileStart } from "../diagnostics/source-location.ts";
import { createNewerFormatDiagnostic, createUnreadableFormatDiagnostic } from "./diagnostics.ts";

export interface ProjectFiles extends Host {
  /** The asset files, relative to the project directory and with `/` as the separator, in any order. */
  readonly paths: readonly string[];
}

export const GAME_FILE = "game.ts";
/** Contains `{ "format": 1 }`, and is read before the game's code runs. A project without it has format 1. */
export const FORMAT_FILE = "toady.json";
/** The highest project format that this version reads. */
export const CURRENT_FORMAT = 1;

export function checkFormat(files: ProjectFiles): void {
  const text = files.readProjectFile(FORMAT_FILE);
  checkEncoding(FORMAT_FILE, text ?? "");
  const format = text === undefined ? 1 : parseFormat(text);
  const source = getFileStart(FORMAT_FILE);
  if (typeof format !== "number" || !Number.isInteger(format) || format < 1)
    throw new CompileError([
      createUnreadableFormatDiagnostic(`\`format\` is ${JSON.stringify(format) ?? "missing"}`, CURRENT_FORMAT, source),
    ]);
  if (format > CURRENT_FORMAT) throw new CompileError([createNewerFormatDiagnostic(format, CURRENT_FORMAT, source)]);
}

function parseFormat(text: string): unknown {
  try {
    return JSON.parse(text.trim())?.format;
  } catch (error) {
    const problem = `this file is not valid JSON (${(error as SyntaxError).message.split(/, (?:\.\.\.)?"/)[0]})`;
    throw new CompileError([createUnreadableFormatDiagnostic(problem, CURRENT_FORMAT, getFileStart(FORMAT_FILE))]);
  }
}
