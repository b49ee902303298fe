/** Errors that an engine throws from loaded code. The module loader reports each as a `Diagnostic`. */
import type { DiagnosticMessage } from "./diagnostic.ts";
import type { SourceLocation } from "./source-location.ts";
import { suggestName } from "./suggest.ts";

/** A location in a text file, or a function of the invalid definition, which the loader resolves to its location. */
export type ErrorLocation = SourceLocation | ((...args: never[]) => unknown) | undefined;

/**
 * Carries a `DiagnosticMessage` out of loaded code. If it has no `location`, the diagnostic's source is the innermost
 * stack frame in the game's own files.
 */
export class DefinitionError extends Error implements DiagnosticMessage {
  override readonly name = "DefinitionError";
  override readonly cause: string;
  readonly code: string;
  readonly fix: string;
  readonly source?: SourceLocation;
  /** The function whose location the loader reports if there is no `source`. */
  readonly relatedFunction?: object;
  /** A string or a property key, which the loader searches for in the game's code if there is no `source`. */
  relatedText?: { readonly text: string; readonly requiredText?: string };

  constructor({ code, cause, fix }: DiagnosticMessage, location?: ErrorLocation) {
    super(cause);
    this.code = code;
    this.cause = cause;
    this.fix = fix;
    if (typeof location === "function") this.relatedFunction = location;
    else this.source = location;
  }
}

export const createError = (code: string, cause: string, fix: string, location?: ErrorLocation): DefinitionError =>
  new DefinitionError({ code, cause, fix }, location);

export const relateToText = (error: DefinitionError, text: string, requiredText?: string): DefinitionError =>
  Object.assign(error, { relatedText: { text, requiredText } });

export function formatValue(value: unknown): string {
  if (typeof value === "function") return "a function";
  if (Array.isArray(value))
    return `[${value.map((element) => (Array.isArray(element) ? "an array" : formatValue(element))).join(", ")}]`;
  if (typeof value === "object" && value !== null) return "an object";
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

export function createUnknownNameError(
  description: string,
  name: string,
  knownNames: readonly string[],
  location?: ErrorLocation,
): DefinitionError {
  const suggestion = suggestName(name, knownNames);
  // A `description` with "in" or "among" refers to one of the game's own collections, to which `name` can be added.
  const action = / (in|among) /.test(description) ? "Add it there, or use" : "Use";
  const choices = knownNames.length > 0 ? `${action} one of: ${knownNames.join(", ")}.` : `Define "${name}" there.`;
  const fix = suggestion ? `Did you mean "${suggestion}"?` : choices;
  return relateToText(createError("unknown-name", `there is no ${description} named "${name}"`, fix, location), name);
}

export const createInvalidOptionError = (
  owner: string,
  option: string,
  value: unknown,
  expected: string,
): DefinitionError =>
  relateToText(
    createError(
      "invalid-option",
      `${owner}: ${option} is ${formatValue(value)}; expected ${expected}`,
      `Change ${option} of ${owner}.`,
    ),
    /`(.*)`/.exec(option)?.[1] ?? option,
  );

export const createUnboundTablesError = (group: string): DefinitionError =>
  createError(
    "unbound-tables",
    `the table group "${group}" was read before the game's tables were bound`,
    "Call engine functions from a script instead of top-level code. In a test, call `startGame` first.",
  );
