/** Parses source text into a syntax tree. */
import { type ParseError, parse } from "@babel/parser";
import type { Node, Program } from "@babel/types";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import { getFileStart, type SourceLocation } from "../../diagnostics/source-location.ts";
import {
  createFileLengthDiagnostic,
  createNestingDepthDiagnostic,
  createSyntaxErrorDiagnostic,
} from "../diagnostics.ts";
import { MAX_FILE_LENGTH } from "../limits.ts";

export const normaliseSourceText = (text: string): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

export function getNodeLocation(file: string, node: Node, caller?: SourceLocation): SourceLocation {
  const { line = 1, column = 0 } = node.loc?.start ?? {};
  return caller ? { file, line, column: column + 1, caller } : { file, line, column: column + 1 };
}

export function parseModule(file: string, text: string): Program {
  const fileStart = getFileStart(file);
  if (text.length > MAX_FILE_LENGTH)
    throw new CompileError([{ ...createFileLengthDiagnostic(text.length), source: fileStart }]);
  let errors: readonly ParseError[];
  try {
    const tree = parse(text, {
      sourceType: "module",
      plugins: ["typescript"],
      errorRecovery: true,
      attachComment: false,
    });
    errors = tree.errors ?? [];
    if (errors.length === 0) return tree.program;
  } catch (error) {
    // The parser is recursive, so extreme nesting overflows the stack before the `MAX_NESTING` check runs.
    if (error instanceof RangeError) throw new CompileError([{ ...createNestingDepthDiagnostic(), source: fileStart }]);
    errors = [error as ParseError];
  }
  throw new CompileError(
    errors.map(({ message, loc }) => ({
      ...createSyntaxErrorDiagnostic(message.replace(/\.? \(\d+:\d+\)$/, "")),
      source: { file, line: loc.line, column: loc.column + 1 },
    })),
  );
}
