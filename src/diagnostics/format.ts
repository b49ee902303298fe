/** Formats diagnostics for a terminal. */

import type { Diagnostic } from "./diagnostic.ts";
import type { SourceLocation } from "./source-location.ts";
import { getDisplayLocation } from "./source-location.ts";

/** A longer source line is truncated to this many columns around the caret. */
const MAX_EXCERPT_WIDTH = 120;

/** A control character in a file must not reach the terminal. */
const replaceControlCharacters = (text: string): string => text.replaceAll("\t", " ").replace(/\p{Cc}/gu, "?");

function formatExcerpt({ line, column }: SourceLocation, text: string | undefined): string[] {
  const lineText = text
    ?.replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    [line - 1]?.trimEnd();
  // A binary or UTF-16 file has no readable lines.
  if (!lineText || text?.includes("\0")) return [];
  const start = lineText.length > MAX_EXCERPT_WIDTH ? Math.max(0, column - MAX_EXCERPT_WIDTH / 2) : 0;
  const visibleText = lineText.slice(start, start + MAX_EXCERPT_WIDTH);
  const indent = Math.max(0, Math.min(column - 1 - start, visibleText.length));
  const underlineLength = /^[\w$-]*\w/.exec(visibleText.slice(indent))?.[0].length ?? 1;
  return [
    `${line} | ${visibleText}`,
    `${" ".repeat(`${line}`.length)} | ${" ".repeat(indent)}${"^".repeat(underlineLength)}`,
  ];
}

/** Returns the location and cause, the source line with a caret, the detail lines and the fix. */
export function formatDiagnostic(diagnostic: Diagnostic, readFile: (file: string) => string | undefined): string {
  const { cause, fix, source, detail = [] } = diagnostic;
  const location = getDisplayLocation(source);
  const [heading, ...continuationLines] = `${location.file}:${location.line}:${location.column}: ${cause}`.split("\n");
  const body = [
    ...continuationLines,
    ...formatExcerpt(location, readFile(location.file)),
    ...detail,
    ...fix.split("\n"),
  ];
  return [heading, ...body.map((line) => `  ${line}`)].map(replaceControlCharacters).join("\n");
}
