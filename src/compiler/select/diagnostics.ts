/** The diagnostics of the back end. */
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import {
  findLargestUserSource,
  formatLargestConsumers,
  type MemoryConsumer,
} from "../../diagnostics/memory-consumers.ts";
import { getFileStart, getLibraryFileName, type SourceLocation } from "../../diagnostics/source-location.ts";

/** The location reported for compiler-generated code and storage, which have no source location of their own. */
const GENERATED_CODE_LOCATION = getFileStart(getLibraryFileName("compiler/backend.ts"));

export const createFreeRunningCounterDiagnostic = (name: string, source: SourceLocation | undefined): Diagnostic => ({
  code: "free-running-counter",
  cause: `\`${name}\` has no limit in a loop that yields, and its whole value is used, so it would overflow during play`,
  fix: `Make it wrap, as in \`${name} = (${name} + 1) & 255\`, or stop it, as in \`${name} = Math.min(${name} + 1, 255)\`.`,
  source: source ?? GENERATED_CODE_LOCATION,
});

export const createFunctionLengthDiagnostic = (
  { name, source }: { name: string; source?: SourceLocation },
  operationCount: number,
  maxCount: number,
): Diagnostic => ({
  code: "function-too-long",
  cause: `\`${name}\` has ${operationCount} operations, with its \`yield*\` calls inlined; the limit is ${maxCount}, which is more than a bank holds`,
  fix: "Replace repeated statements by a loop over a table, or move parts into separate functions.",
  source: source ?? GENERATED_CODE_LOCATION,
});

export const createNumberTooLargeDiagnostic = (source: SourceLocation | undefined): Diagnostic => ({
  code: "number-too-large",
  cause: "this result can exceed 2^53 in magnitude; expected a value that JavaScript represents as an exact integer",
  fix: "Reduce the range of the operands, for example with `& 0xffff` or a narrower `int(lo, hi)`.",
  source: source ?? GENERATED_CODE_LOCATION,
});

export function createRamFullDiagnostic(
  excessBytes: number,
  kind: "RAM" | "zero-page RAM",
  consumers: readonly MemoryConsumer[],
): Diagnostic {
  return {
    code: "ram-full",
    cause: `${kind} is full: the program exceeds its capacity by ${excessBytes} byte${excessBytes === 1 ? "" : "s"}`,
    fix: "Shorten an array or a pool, narrow a two-byte field to one byte, or keep fewer locals live across a `yield`.",
    source: findLargestUserSource(consumers) ?? GENERATED_CODE_LOCATION,
    detail: formatLargestConsumers(consumers),
  };
}
