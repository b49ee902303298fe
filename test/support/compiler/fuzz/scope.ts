/** The names that are in scope at one point of a random program. */
import type { Range } from "../../../../src/compiler/ir/types.ts";
import type { Random } from "../random.ts";

/** Each program uses a random subset (swarm testing), because some bugs are masked when all features are mixed. */
export const FEATURES = [
  "signed",
  "wide",
  "multiply",
  "divide",
  "bits",
  "effects",
  "arrays",
  "tables",
  "pools",
  "choices",
  "calls",
  "loops",
  "switches",
  "scripts",
  "idioms",
  "faults",
  "collections",
  "objects",
  "fractions",
] as const;
export type Feature = (typeof FEATURES)[number];

export interface NamedRange extends Range {
  readonly name: string;
}

/** A field or a local. With `lengths` it is an array. */
export interface Slot extends NamedRange {
  readonly lengths: readonly number[];
  readonly store: "wraps" | "ranged" | "never";
}

export interface Flag {
  readonly name: string;
  readonly mutable: boolean;
}

export interface Signature {
  readonly takesElement: boolean;
  readonly params: readonly Range[];
  readonly result: Range | "boolean" | "void";
}

export interface Callable extends Signature {
  readonly name: string;
  /** The number of entries, if this is a table of functions. */
  readonly tableLength?: number;
  /** The approximate number of statements that one call executes. */
  readonly cost: number;
}

/** A pool, or a constant array of objects. */
export interface Collection {
  readonly name: string;
  readonly length: number;
  readonly slots: readonly Slot[];
  readonly flags: readonly Flag[];
  /** Locals that hold one of its elements. */
  readonly elements: readonly string[];
}

export interface Scope {
  readonly random: Random;
  readonly features: ReadonlySet<Feature>;
  readonly allocateName: (prefix: string) => string;
  readonly slots: readonly Slot[];
  readonly flags: readonly Flag[];
  readonly pool?: Collection;
  readonly kinds?: Collection;
  readonly functions: readonly Callable[];
  /** The generators that `yield*` may call. Absent outside a generator. */
  readonly generators?: readonly Callable[];
  readonly result: Signature["result"];
  /** The `break` and `continue` statements that are legal here. */
  readonly jumps: readonly string[];
  /** The maximum number of times that this point executes in one call. */
  readonly executionCount: number;
  /**
   * Shared by the scopes of one function: the number of statements left to generate, and the cost of those generated.
   */
  readonly budget: { statements: number; cost: number };
}

/** Limits the number of statements that one call of `run` executes. */
export const COST_LIMIT = 300;

type WeightedOption<T> = readonly [weight: number, make: () => T | undefined];

/** Samples `options` by weight until one returns a value. At least one option must always return one. */
export function pickWeighted<T>(random: Random, options: readonly WeightedOption<T>[]): T {
  const total = options.reduce((sum, [weight]) => sum + weight, 0);
  while (true) {
    let remainingWeight = random(total);
    for (const [weight, generateValue] of options) {
      remainingWeight -= weight;
      if (remainingWeight >= 0) continue;
      const value = generateValue();
      if (value !== undefined) return value;
      break;
    }
  }
}

export const getFeatureWeight = (scope: Scope, feature: Feature, weight: number): number =>
  scope.features.has(feature) ? weight : 0;

/** Picks an element of `list`, biased towards the end, so that recently declared locals are used. */
export const pickRecent = <T>({ random }: Scope, list: readonly T[]): T | undefined =>
  list.length ? list[Math.max(random(list.length), random(list.length))] : undefined;

export const extendWithSlot = (scope: Scope, name: string, { lo, hi }: Range, store: Slot["store"]): Scope => ({
  ...scope,
  slots: [...scope.slots, { name, lo, hi, lengths: [], store }],
});

export function extendWithElement(scope: Scope, collectionKey: "pool" | "kinds", name: string): Scope {
  const collection = scope[collectionKey];
  return collection
    ? { ...scope, [collectionKey]: { ...collection, elements: [...collection.elements, name] } }
    : scope;
}
