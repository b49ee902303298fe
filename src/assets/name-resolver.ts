import type { ErrorLocation } from "../diagnostics/definition-error.ts";

/** Returns the value for `name`. For an unknown `name`, throws a `DefinitionError` at `location`. */
export type NameResolver<T> = (name: string, location?: ErrorLocation) => T;
