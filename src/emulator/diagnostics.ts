/** Diagnostics for the parsing and execution of replays. */

import type { Fault } from "../compiler/ir/types.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import { MAX_PADDLE_LINES, NAMED_KEYS } from "./keys.ts";

const quoteToken = (token: string): string => JSON.stringify(token.length > 40 ? `${token.slice(0, 40)}…` : token);

export const createInvalidFrameDiagnostic = (token: string, source: SourceLocation): Diagnostic => ({
  code: "replay-not-a-frame",
  cause: `${quoteToken(token)} is not a frame number; expected a non-negative integer`,
  fix: "Start each line with a frame number, followed by the space-separated keys held from that frame: `120 right fire`.",
  source,
});

export const createFrameLimitDiagnostic = (token: string, maxFrame: number, source: SourceLocation): Diagnostic => ({
  code: "replay-too-long",
  cause: `frame number ${quoteToken(token)} exceeds the maximum of ${maxFrame}`,
  fix: "Use a smaller frame number. One second is 60 frames.",
  source,
});

export const createFrameOrderDiagnostic = (
  frame: number,
  previousFrame: number,
  source: SourceLocation,
): Diagnostic => ({
  code: "replay-out-of-order",
  cause: `frame ${frame} follows frame ${previousFrame}; expected ascending frame numbers`,
  fix: "Sort the lines by frame number. Frame numbers count from power-on, not from the previous line.",
  source,
});

export const createUnknownKeyDiagnostic = (token: string, source: SourceLocation): Diagnostic => ({
  code: "replay-unknown-key",
  cause: `${quoteToken(token)} is not a key`,
  fix: `Use the key names ${NAMED_KEYS.join(", ")}, or paddle0=N to paddle3=N with N from 0 to ${MAX_PADDLE_LINES}, separated by spaces.`,
  source,
});

export const createRangeFaultDiagnostic = (
  { claim, source, code }: Fault & { readonly code: number },
  frame: number,
): Diagnostic => ({
  code: "range-fault",
  cause: `the cartridge stopped in frame ${frame} with range fault ${code}: check failed: ${claim}`,
  fix: "Keep the value in range with a condition, Math.min or Math.max, or declare a wider range.",
  source,
});
