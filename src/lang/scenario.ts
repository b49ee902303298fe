/** Describes, for the timing proof, the states in which a timing window can start. */

/** `container[key]`, a cell of declared state, holds one of `values`. */
export interface Assumption {
  /** A `ram` block, a pool element or an array in RAM. */
  readonly container: object;
  readonly key: string | number;
  /** For a script field, the generator functions that it may be running; it may always have ended. */
  readonly values: readonly (number | boolean | object)[];
}

/**
 * A set of states at the start of a timing window. A cell that has no assumption may hold any value in its range.
 * Whenever a window starts, the state must match at least one scenario.
 */
export interface Scenario {
  /**
   * The display name, such as "the title screen". Scenarios that share a name are reported once, with their maximum.
   */
  readonly name: string;
  /** The location to report when the scenario exceeds a budget. */
  readonly source?: { readonly file: string; readonly line: number };
  /** The entry function that the scenario applies to. If omitted, it applies to every entry. */
  readonly entry?: string;
  readonly assume: readonly Assumption[];
  /**
   * Assumptions that every state of this scenario satisfies. Scenarios that share this array are analysed once, unless
   * that bound exceeds the budget.
   */
  readonly summary?: readonly Assumption[];
}
