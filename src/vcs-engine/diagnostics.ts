/** The diagnostics of `defineCartridge` and `defineKernel`. */
import { createError, type DefinitionError, relateToText } from "../diagnostics/definition-error.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";

export const createKernelFullError = (
  kernelName: string,
  tasks: readonly string[],
  maxCount: number,
): DefinitionError =>
  relateToText(
    createError(
      "kernel-full",
      `${kernelName} has cycles for ${maxCount} of the missiles, the ball, paddles and rowColours; the game uses ${tasks.length}: ${tasks.join(", ")}`,
      `Remove ${tasks.length - maxCount} of them, or write a kernel with defineKernel.`,
    ),
    "kernel",
  );

export const createUndrawableError = (
  text: string,
  problem: string,
  fix: string,
  source?: SourceLocation,
): DefinitionError => relateToText(createError("undrawable", `"${text}" ${problem}`, fix, source), text);

export const createInvalidAssemblyDiagnostic = (
  cause: string,
  source: SourceLocation,
  fix = "Correct the assembly. docs/kernels.md describes its syntax.",
): Diagnostic => ({
  code: "invalid-assembly",
  cause,
  fix,
  source,
});

export const createLineCountDiagnostic = (
  part: string,
  option: string,
  actual: string,
  expected: number,
  source: SourceLocation,
): Diagnostic => ({
  code: "kernel-lines",
  cause: `the kernel's ${part} takes ${actual} scanlines; \`${option}\` is ${expected}`,
  fix: `Make every path take \`${option}\` scanlines. Count them in one register, from a constant.`,
  source,
});

export const createLongScanlineDiagnostic = (cycle: number, maxCycle: number, source: SourceLocation): Diagnostic => ({
  code: "scanline-overrun",
  cause: `this instruction can end on cycle ${cycle} of its scanline; the last is ${maxCycle} (${cycle - maxCycle} over), so the kernel takes too many scanlines`,
  fix: "Shorten the code before it. An indexed read or a branch that crosses a page takes one more cycle.",
  source,
});

export const createCycleMismatchDiagnostic = (
  cycles: readonly number[],
  expected: string,
  source: SourceLocation,
): Diagnostic => ({
  code: "wrong-cycle",
  cause:
    cycles.length > 0
      ? `this line can end on cycle ${cycles.join(" or ")}; its annotation is @${expected}`
      : `this line has the annotation @${expected}, but no path reaches it`,
  fix: "Change the code before it, or the annotation. An indexed read or a branch that crosses a page takes one more cycle.",
  source,
});

export const createForeignWriteDiagnostic = (problem: string, source: SourceLocation): Diagnostic => ({
  code: "foreign-write",
  cause: `this instruction can write ${problem}`,
  fix: "Write only TIA registers, `scratch` variables, and the fields of `writes` within their ranges.",
  source,
});
