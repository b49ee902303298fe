/**
 * Ranges that the source does not declare, such as that of a top-level `let`. Lowering assumes a range and emits a check
 * against it; range analysis then reports the values that reach the check. The range is widened until it includes them.
 */
import { createEffectsLookup, sortCallGraphPostorder } from "../analysis/calls.ts";
import { EMPTY_RANGE, getEnclosingRange, isBounded, isEmpty, isSubrange, joinRanges } from "../analysis/interval.ts";
import { listValues, resolveValue } from "../ir/graph.ts";
import { promoteToSsa } from "../ir/ssa.ts";
import type { Block, Fault, Func, Program, Range, Region } from "../ir/types.ts";
import { DEFAULT_LIST_CAPACITY, MAX_LIST_CAPACITY } from "../limits.ts";
import { getDefaultRange, narrowAcrossCalls } from "../passes/bound-locals.ts";
import { eliminateCommonSubexpressions } from "../passes/common-subexpressions.ts";
import { removeDeadCode } from "../passes/dead-code.ts";
import { mergeBlocks } from "../passes/merge-blocks.ts";
import { forwardStores } from "../passes/store-forwarding.ts";
import { listComparedConstants, modelLocalRegion, modelPersistentRegion } from "./storage-models.ts";

export interface RangeRequest {
  readonly key: string;
  /** A `length` is widened in smaller steps than a `number`. The ranges of the other roles need not include 0. */
  readonly role: "number" | "length" | "input" | "resting";
  readonly fractionBits?: number;
}

interface InferredRange {
  request: RangeRequest;
  /** Infinite on a side where the analysis finds no bound. */
  bounds: Range;
  /** The first bounds that were observed. The range of an unbounded value includes them. */
  firstBounds: Range;
  /** Bounds to try before the standard ones. */
  thresholds: readonly number[];
  wideningCount: number;
  observations: Range[];
}

/** Narrowing one range can narrow those that are computed from it. */
const NARROWING_PHASES = 2;
/** An observation that is at most this far inside a widened bound is assumed to derive from it, as in `count--`. */
const MAX_DERIVED_DISTANCE = 8;

const getMinimalRange = ({ role }: RangeRequest): Range =>
  role === "number" || role === "length" ? { lo: 0, hi: 0 } : EMPTY_RANGE;

function getFiniteRange({ request, bounds, firstBounds }: InferredRange): Range {
  if (isEmpty(bounds)) return { lo: 0, hi: 0 };
  const limits =
    request.role === "length"
      ? { lo: 0, hi: DEFAULT_LIST_CAPACITY }
      : getDefaultRange(bounds.lo < 0, request.fractionBits);
  const selectBound = (side: "lo" | "hi", select: (...values: number[]) => number): number =>
    Number.isFinite(bounds[side]) ? bounds[side] : select(limits[side], ...[firstBounds[side]].filter(Number.isFinite));
  return { lo: selectBound("lo", Math.min), hi: selectBound("hi", Math.max) };
}

/** Returns the least of `thresholds` that is at least `required`, or `Infinity`. */
function widenBound(current: number, required: number, thresholds: readonly number[]): number {
  if (required <= current) return current;
  // A counter exceeds any bound by a small step, and must not be given 32 bits.
  if (current >= 32767 && required <= 4 * current) return Infinity;
  return Math.min(...thresholds.filter((threshold) => threshold >= required));
}

function widenRange({ request, bounds, wideningCount, thresholds }: InferredRange, required: Range): Range {
  if (request.role === "length") {
    const lengths = [wideningCount === 0 ? Math.min(required.hi, MAX_LIST_CAPACITY) : 0, MAX_LIST_CAPACITY];
    return { lo: 0, hi: widenBound(bounds.hi, required.hi, lengths) };
  }
  if (wideningCount < (request.role === "input" ? 6 : 1) && isSubrange(required, { lo: -(2 ** 31), hi: 2 ** 32 - 1 }))
    return required;
  // 126 and 254 leave room in a byte for a sentinel.
  const upperThresholds = required.lo < 0 ? [126, 127, 255, 32767, 2 ** 31 - 1] : [254, 255, 65535, 2 ** 32 - 1];
  return {
    lo: 0 - widenBound(-bounds.lo, -required.lo, [...thresholds.map((limit) => -limit - 1), 0, 128, 32768, 2 ** 31]),
    hi: widenBound(bounds.hi, required.hi, [...thresholds.map((limit) => limit - 1), ...upperThresholds]),
  };
}

export class RangeTable {
  private readonly entries = new Map<string, InferredRange>();
  /** The checks of the current round. */
  private readonly checks = new Map<Fault, InferredRange>();
  /** The regions of the current round that hold a whole word. */
  private readonly regions = new Map<Region, RangeRequest>();
  private narrowingCount = 0;
  private isFinal = false;

  get isUsed(): boolean {
    return this.entries.size > 0;
  }

  startRound(): void {
    this.checks.clear();
    this.regions.clear();
    for (const entry of this.entries.values()) entry.observations = [];
  }

  getRange(request: RangeRequest): Range {
    return getFiniteRange(this.getEntry(request));
  }

  /** Whether the analysis has shown that no value is outside the range, which then needs no run-time check. */
  isProved(request: RangeRequest): boolean {
    const { bounds } = this.getEntry(request);
    return this.isFinal && isBounded(bounds) && !isEmpty(bounds);
  }

  addRegion(request: RangeRequest, region: Region): void {
    this.regions.set(region, request);
  }

  /** Requires the range to include `range`. */
  addObservation(request: RangeRequest, range: Range): void {
    this.getEntry(request).observations.push(range);
  }

  /** Requires the range to include the operand of the check that has `fault`. */
  addCheck(request: RangeRequest, fault: Fault): void {
    this.checks.set(fault, this.getEntry(request));
  }

  /** Analyses `program`, which it destroys. Returns whether the ranges have changed. */
  updateRanges(program: Program): boolean {
    this.observeChecks(program);
    let isWidened = false;
    for (const entry of this.entries.values()) {
      const required = this.getRequiredRange(entry, entry.observations);
      if (isEmpty(required) || isSubrange(required, entry.bounds)) continue;
      entry.bounds = widenRange(entry, joinRanges(entry.bounds, required));
      if (entry.wideningCount++ === 0 && isEmpty(entry.firstBounds)) entry.firstBounds = entry.bounds;
      isWidened = true;
    }
    this.isFinal = !isWidened && !(this.narrowingCount++ < NARROWING_PHASES && this.narrowRanges());
    return !this.isFinal;
  }

  private getEntry(request: RangeRequest): InferredRange {
    const entry = this.entries.getOrInsertComputed(request.key, () => ({
      request,
      bounds: getMinimalRange(request),
      firstBounds: EMPTY_RANGE,
      thresholds: [],
      wideningCount: 0,
      observations: [],
    }));
    entry.request = request;
    return entry;
  }

  private getRequiredRange({ request }: InferredRange, observations: readonly Range[]): Range {
    const range = observations.reduce(joinRanges, getMinimalRange(request));
    return request.role === "length" ? { lo: 0, hi: range.hi } : range;
  }

  /** Replaces each widened range by an estimate. If that is too narrow, the next round widens it again. */
  private narrowRanges(): boolean {
    let isNarrowed = false;
    for (const entry of this.entries.values()) {
      const { bounds, observations } = entry;
      if (!Number.isFinite(bounds.hi - bounds.lo)) continue;
      const isDerived = (distance: number): boolean =>
        entry.wideningCount > 1 && this.narrowingCount === 1 && distance > 0 && distance <= MAX_DERIVED_DISTANCE;
      const independentObservations = observations.map(({ lo, hi }) => ({
        lo: bounds.lo < 0 && isDerived(lo - bounds.lo) ? 0 : lo,
        hi: isDerived(bounds.hi - hi) ? 0 : hi,
      }));
      const estimate = this.getRequiredRange(entry, independentObservations);
      if (isEmpty(estimate) || isSubrange(bounds, estimate)) continue;
      entry.bounds = estimate;
      isNarrowed = true;
    }
    return isNarrowed;
  }

  private modelStorage(program: Program, funcs: readonly Func[]): void {
    for (const [region, { key }] of this.regions) {
      if (!region.isUndeclared) {
        for (const func of funcs) modelLocalRegion(func, region);
        continue;
      }
      const entry = this.getEntry({ key: `${key} resting`, role: "resting" });
      const fault = { kind: "overflow", claim: key, source: region.source } as Fault;
      const initialRange = getEnclosingRange(region.values);
      if (isEmpty(entry.bounds)) entry.bounds = initialRange;
      entry.observations.push(initialRange);
      entry.thresholds = listComparedConstants(funcs, region);
      this.checks.set(fault, entry);
      modelPersistentRegion(program, funcs, region, { bounds: entry.bounds, fault });
    }
  }

  private observeChecks(program: Program): void {
    const funcs = sortCallGraphPostorder(program.entries);
    this.modelStorage(program, funcs);
    for (const func of funcs) {
      promoteToSsa(func);
      removeDeadCode(func);
      mergeBlocks(func);
    }
    const checksByFunc = new Map(funcs.map((func) => [func, listValues(func).filter(({ op }) => op === "check")]));
    const getEffects = createEffectsLookup();
    for (const func of funcs) {
      // A guard such as `if (lives > 0) lives--` bounds the stored value only if both loads are one value.
      eliminateCommonSubexpressions(func);
      forwardStores(func, getEffects);
    }
    for (const ranges of narrowAcrossCalls(funcs.toReversed())) {
      for (const check of checksByFunc.get(ranges.func) ?? []) {
        const entry = check.op === "check" && check.fault && this.checks.get(check.fault);
        // A check that duplicates another has been eliminated, but its range must still be observed.
        const operand = resolveValue(check.args[0]);
        const block = check.block as Block;
        if (entry && ranges.isReachable(block)) entry.observations.push(ranges.getRange(operand, block));
      }
    }
  }
}
