/** The diagnostics of volatile cells, host routines, decimal arithmetic and the results of exported routines. */
import type { DiagnosticMessage } from "../../diagnostics/diagnostic.ts";

export const createStandaloneOnlyDiagnostic = (text: string): DiagnosticMessage => ({
  code: "standalone-only",
  cause: `\`${text}\` is available only in routines for \`toady2600 compile\`: in a game, the engine owns the hardware`,
  fix: "Use the engine's functions, and state declared with `ram`.",
});

export const createRegisterAccessDiagnostic = (name: string, isWrite: boolean): DiagnosticMessage => ({
  code: "register-access",
  cause: `the register ${name} cannot be ${isWrite ? "written" : "read"}`,
  fix: isWrite ? "Remove the assignment." : "Keep a copy of its value in `ram`, and read that.",
});

export const createExternalArgumentsDiagnostic = (text: string, expected: string): DiagnosticMessage => ({
  code: "external-arguments",
  cause: `\`${text}\` has invalid arguments; expected ${expected}`,
  fix: "Correct the arguments of this call.",
});

export const createRoutineResultDiagnostic = (name: string): DiagnosticMessage => ({
  code: "routine-result",
  cause: `the result of \`${name}\` does not fit in A, X and Y; expected a boolean, or an integer of at most 3 bytes, on every path`,
  fix: "Return a number with a smaller range, or store the result in an exported `ram` block.",
});
