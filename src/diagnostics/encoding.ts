/** Recognises text that was decoded as UTF-8 from a file in another encoding. */
import { CompileError, type Diagnostic } from "./diagnostic.ts";

/** A decoder substitutes U+FFFD for an invalid byte, and ASCII text in UTF-16 has a NUL in every character. */
export function findEncodingError(file: string, text: string): Diagnostic | undefined {
  const offset = text.search(/[\0\uFFFD]/);
  if (offset < 0) return undefined;
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return {
    code: "not-text",
    cause: `this file is not UTF-8 text: it contains ${text.includes("\0") ? "NUL bytes, as UTF-16 does" : "a character in another encoding"}`,
    fix: "Save the file with the UTF-8 encoding.",
    source: { file, line: lines.length, column: lines[lines.length - 1].length + 1 },
  };
}

/** Throws a `CompileError` unless `text` was decoded from valid UTF-8. */
export function checkEncoding(file: string, text: string): void {
  const diagnostic = findEncodingError(file, text);
  if (diagnostic) throw new CompileError([diagnostic]);
}
