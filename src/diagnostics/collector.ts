import type { Diagnostic } from "./diagnostic.ts";

/** Further errors are dropped, because they would obscure the first ones. */
const MAX_ERROR_COUNT = 50;

/** Aborts the parsing of one statement. `runWithRecovery` catches it, so that the next statement is still parsed. */
class ParseError {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    this.diagnostic = diagnostic;
  }
}

export function throwParseError(diagnostic: Diagnostic): never {
  throw new ParseError(diagnostic);
}

/** Collects the errors and warnings of one run. */
export class DiagnosticCollector {
  readonly errors: Diagnostic[] = [];
  readonly warnings: Diagnostic[] = [];

  get hasErrors(): boolean {
    return this.errors.length > 0;
  }

  addError(diagnostic: Diagnostic): void {
    if (this.errors.length < MAX_ERROR_COUNT) this.errors.push(diagnostic);
  }

  runWithRecovery<T>(action: () => T): T | undefined {
    if (this.errors.length >= MAX_ERROR_COUNT) return undefined;
    try {
      return action();
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      this.addError(error.diagnostic);
      return undefined;
    }
  }

  /** Returns the results of the calls of `action` that did not throw a `ParseError`. */
  mapWithRecovery<T, R>(items: readonly T[], action: (item: T) => R): R[] {
    return items.map((item) => this.runWithRecovery(() => action(item))).filter((result) => result !== undefined);
  }
}
