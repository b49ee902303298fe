/** The interface between effect derivation and an engine, which says what its API functions and its state mean. */
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Field } from "../../lang/index.ts";
import type { Range } from "../ir/types.ts";

/** A part of the state that an engine follows along each path, such as whether an enemy is invulnerable. */
export type TrackedState = Readonly<Record<string, Range>>;

/** An operation that the engine has recorded on a path. `kind` is the engine's own. */
export interface Effect {
  readonly kind: string;
  readonly args: readonly Range[];
  /** Whether it occurs more than once in the transition. It is listed at its last occurrence. */
  readonly isRepeated: boolean;
  readonly source: SourceLocation;
}

/** The path that has reached a modelled operation. */
export interface EffectContext {
  /** The innermost location of the operation in the author's files, if there is one. */
  readonly source: SourceLocation;
  /** Whether the operation itself is in the library. */
  readonly isInLibrary: boolean;
  /** The effects since the last `yield`. */
  readonly effects: readonly Effect[];
  readonly trackedState: TrackedState;
  recordEffect(kind: string, ...args: Range[]): void;
  setTrackedValue(name: string, value: Range): void;
}

/** A boolean input that the engine names. Exploration follows both answers, and records the answer on each path. */
export interface Query {
  readonly query: string;
}

/** A result from 0 to `optionCount - 1` that the player selects. Exploration follows each. */
export interface Choice {
  readonly optionCount: number;
}

/**
 * The value of the integer `input` at the last `yield`, plus `offset`. Its comparison with a constant is answered by the
 * queries of `formatThresholdQuery`.
 */
export interface InputRange extends Range {
  readonly input: string;
  readonly offset: number;
}

/** Returns the query that is true if `input` is at least `minimum`. */
export const formatThresholdQuery = (input: string, minimum: number): string => `${input} ${minimum}`;

/** Replaces a call. It returns the call's result, which is unknown if undefined. */
export type CallModel = (args: readonly Range[], context: EffectContext) => Range | Query | Choice | undefined;

export interface EffectModel {
  /** Keyed by source function. A library function with no model that calls no modelled function is skipped. */
  readonly calls: ReadonlyMap<object, CallModel>;
  readonly initialState?: TrackedState;
  /** Returns the value of a cell, if it is known more precisely than by its declared range. */
  readCell?(field: Field, index: Range, context: EffectContext): Range | InputRange | undefined;
  /** `index` keeps its identity if it is a copy of one of the script's arguments. */
  writeCell?(field: Field, index: Range, value: Range, context: EffectContext): void;
}

/** One way to run from a `yield` to the next, or to the end of the script. */
export interface Transition {
  readonly target: ScriptState;
  readonly answers: ReadonlyMap<string, boolean>;
  readonly effects: readonly Effect[];
  /** The author's lines that asked each query of `answers`. */
  readonly querySources: readonly SourceLocation[];
  /** The option that the player selected, if the transition has a `Choice`. */
  readonly option?: number;
  /** The first branch whose condition was neither known nor a query. */
  readonly unknownBranch?: SourceLocation;
}

/** A suspended script, with particular values of its locals. */
export interface ScriptState {
  /** The only transition of a script that has ended leads back to this state. */
  readonly hasEnded: boolean;
  readonly trackedState: TrackedState;
  readonly transitions: Transition[];
}

/** Every execution of a script is a path from `states[0]`. A path need not be an execution if it has an unknown branch. */
export interface ScriptAutomaton {
  readonly states: readonly ScriptState[];
}
