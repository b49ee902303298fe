import { createError, type DefinitionError } from "../../../diagnostics/definition-error.ts";

export const createUnlistedCounterError = (): DefinitionError =>
  createError(
    "unlisted-counter",
    "a script or an item changes a counter that the `counters` option of defineGame does not list",
    "Add it to that option, as in `counters: { coins }`.",
  );
