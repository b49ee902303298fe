/** A counter as scripts see it, and the definition behind it. */
import { buildTime } from "../../lang/public.ts";

/** A saved number, such as coins or a score. Change it with `addToCounter` or `setCounter`. */
export interface Counter {
  readonly value: number;
}

export interface CounterOptions {
  /** The highest value, up to 9999. The lowest is 0. */
  readonly max: number;
  /** The value in a new game. The default is 0. */
  readonly initial?: number;
  /** The name of the sprite beside which the HUD shows the value. */
  readonly icon?: string;
}

export interface CounterDefinition extends CounterOptions {
  readonly initial: number;
  /** Adds `amount`, and clamps the result to the counter's range. */
  readonly add: (amount: number) => void;
}

export const counterDefinitions = new WeakMap<object, CounterDefinition>();

export const getCounterDefinition = buildTime(
  (counter: Counter): CounterDefinition => counterDefinitions.get(counter) as CounterDefinition,
);
