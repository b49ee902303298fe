/** Diagnostics for the project's format and for the timing proof. */
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import type { WorstCase } from "./cycle-profile.ts";

export const createUnreadableFormatDiagnostic = (
  problem: string,
  maxFormat: number,
  source: SourceLocation,
): Diagnostic => ({
  code: "unreadable-format",
  cause: `${problem}; expected a JSON object whose \`format\` is a positive integer`,
  fix: `Write { "format": ${maxFormat} } in it.`,
  source,
});

export const createNewerFormatDiagnostic = (format: number, maxFormat: number, source: SourceLocation): Diagnostic => ({
  code: "newer-format",
  cause: `\`format\` is ${format}; this version of toady2600 supports at most ${maxFormat}`,
  fix: "Install a newer toady2600.",
  source,
});

export const createNoGameDiagnostic = (definitionFunction: string, source: SourceLocation): Diagnostic => ({
  code: "no-game",
  cause: "the default export of this file is not a game definition",
  fix: `End it with \`export default ${definitionFunction}({ ... })\`.`,
  source,
});

export const createNoCartridgeRamDiagnostic = (schemeName: string, source: SourceLocation): Diagnostic => ({
  code: "no-cartridge-ram",
  cause: `scheme ${schemeName} has no SuperChip; this game's engine needs the SuperChip's 128 bytes of RAM`,
  fix: 'Select a scheme whose name ends in "SC", or "auto".',
  source,
});

export const createOverrunDiagnostic = (
  { name, window, worst, budget, dearest }: WorstCase,
  source: SourceLocation,
  omittedCount: number,
  fix: string,
): Diagnostic => ({
  code: "overrun",
  cause: `${name}: worst-case ${window} time is ${worst} cycles; the budget is ${budget} (${worst - budget} over)`,
  source,
  detail: [
    "Cycles per function on the worst-case path:",
    ...dearest.map(
      ({ cycles, name, source }) =>
        `${`${cycles}`.padStart(7)}  ${name}${source ? ` (${source.file}:${source.line})` : ""}`,
    ),
    ...(omittedCount > 0 ? [`${omittedCount} more scenarios exceed a budget by fewer cycles.`] : []),
  ],
  fix,
});

export const createEndlessLoopDiagnostic = (source: SourceLocation): Diagnostic => ({
  code: "endless-loop",
  cause: "loop has no iteration bound and no `yield` on every path",
  fix: "In a script, add `yield` to the loop body, so that it resumes in the next frame. Elsewhere, use a counted `for` loop.",
  source,
});

export const createLongLoopDiagnostic = (cycleLimit: number, source: SourceLocation): Diagnostic => ({
  code: "long-loop",
  cause: `loop can take more than ${cycleLimit} cycles within one frame`,
  fix: "In a script, add `yield` to the loop body, so that it runs over several frames. Elsewhere, reduce its iteration count.",
  source,
});
