import { createUnboundTablesError } from "../diagnostics/definition-error.ts";

/** A value that is supplied after the modules that read it have been imported. */
export interface Binding<Value> {
  /** Throws if `bind` has not been called. */
  readonly getValue: () => Value;
  /** Replaces any value that was bound before. */
  readonly bind: (value: Value) => void;
}

/** `name` identifies the binding in the error for a read before `bind`. */
export function createBinding<Value extends object>(name: string): Binding<Value> {
  let boundValue: Value | undefined;
  return {
    getValue(): Value {
      if (boundValue === undefined) throw createUnboundTablesError(name);
      return boundValue;
    },
    bind(value: Value): void {
      boundValue = value;
    },
  };
}
