/**
 * The counters of a search state. Each value is a lower bound, because a random drop can add to it at any time.
 *
 * A win must be forced with the lower bounds. A softlock may also use the surplus: once the hero has had access to an
 * uncounted gain, the search lets the hero afford everything that the counter pays for.
 */

/** A counter that some script tests. */
export interface CounterModel {
  readonly name: string;
  readonly initial: number;
  readonly max: number;
}

export interface GraphCounter extends CounterModel {
  /** Set once the true value can exceed the lower bound. */
  readonly surplusBit: number;
  /** Set by each action that fills the counter from a renewable source. */
  readonly refillBit: number;
}

/** Each array has one entry for each counter of the graph. */
export interface CounterRule {
  readonly minimums: readonly number[];
  readonly deltas: readonly number[];
  /** The highest value of each counter. */
  readonly maximums: readonly number[];
}

/** Returns undefined if the rule neither tests nor changes a counter. A missing entry is 0. */
export function createCounterRule(
  counters: readonly CounterModel[],
  minimums: readonly number[] = [],
  deltas: readonly number[] = [],
): CounterRule | undefined {
  if ([...minimums, ...deltas].every((value) => value === 0)) return undefined;
  const padValues = (values: readonly number[]): number[] => counters.map((_, counter) => values[counter] ?? 0);
  return { minimums: padValues(minimums), deltas: padValues(deltas), maximums: counters.map(({ max }) => max) };
}

export const hasCost = (rule?: CounterRule): boolean => rule?.deltas.some((delta) => delta < 0) ?? false;

export const hasMinimum = (rule?: CounterRule): boolean => rule?.minimums.some((minimum) => minimum > 0) ?? false;

/** Returns the indexes of the counters whose `values` are too low for `rule`. */
export const listShortfalls = (values: readonly number[], rule?: CounterRule): number[] =>
  rule?.minimums.flatMap((minimum, counter) => (values[counter] < minimum ? counter : [])) ?? [];

/** A rule applies only if its minimums hold, so they raise the lower bounds. */
export const applyCounterRule = (values: readonly number[], { minimums, deltas, maximums }: CounterRule): number[] =>
  maximums.map((max, counter) =>
    Math.min(Math.max(Math.max(values[counter], minimums[counter]) + deltas[counter], 0), max),
  );
