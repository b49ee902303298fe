/** Rejects code that cannot fit before it is optimised, because the passes take more than linear time. */
import { CompileError } from "../diagnostics/diagnostic.ts";
import type { Func } from "./ir/types.ts";
import { MAX_FUNCTION_OPERATIONS } from "./limits.ts";
import { createFunctionLengthDiagnostic } from "./select/diagnostics.ts";

/** Reads and writes of locals mostly compile to nothing. A terminator counts as one operation. */
const countOperations = ({ blocks }: Func): number =>
  blocks.reduce((sum, { code }) => sum + 1 + code.filter(({ op }) => op !== "get" && op !== "set").length, 0);

export function checkFunctionSizes(funcs: readonly Func[]): void {
  const diagnostics = funcs.flatMap((func) => {
    const count = countOperations(func);
    return count > MAX_FUNCTION_OPERATIONS ? createFunctionLengthDiagnostic(func, count, MAX_FUNCTION_OPERATIONS) : [];
  });
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
}
