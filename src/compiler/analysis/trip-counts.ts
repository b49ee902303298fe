/** Loop trip counts, and the bounds that they imply for loop variables. */
import { UNBOUNDED_RANGE } from "../ir/build.ts";
import { getPhis } from "../ir/graph.ts";
import type { Block, Func, Range, Value } from "../ir/types.ts";
import { getConstant, isPure } from "../ir/values.ts";
import * as I from "./interval.ts";
import { findLoops, isCycleHeader, type Loop } from "./loops.ts";
import { applyTransferFunction } from "./transfer.ts";

/** The range analysis results from which trip counts are computed. */
export interface RangeQueries {
  readonly func: Func;
  isEdgeFeasible(from: Block, to: Block): boolean;
  getRange(value: Value, block: Block, next?: Block): Range;
}

/** Returns the maximum number of times that the header of `loop` executes per loop entry, or Infinity. */
export function computeTripCount(loop: Loop, ranges: RangeQueries): number {
  const { header, latches } = loop;
  let tripCount = Infinity;
  for (const phi of getPhis(header)) {
    const { lo, hi } = phi.estimate;
    const backEdges = latches
      .filter((latch) => ranges.isEdgeFeasible(latch, header))
      .map((latch) => ({ latch, next: phi.args[header.predecessors.indexOf(latch)] }));
    if (backEdges.length === 0) return 1;
    const step = backEdges.map(({ latch, next }) => getDeltaRange(next, phi, latch, ranges, 8)).reduce(I.joinRanges);
    const minStep = Math.max(step.lo, -step.hi);
    if (minStep > 0) tripCount = Math.min(tripCount, Math.floor((hi - lo) / minStep) + 1);
    if (
      lo >= 0 &&
      hi <= I.INT32_RANGE.hi &&
      backEdges.every(({ latch, next }) => next === backEdges[0].next && consumesBits(next, phi, latch, ranges))
    ) {
      tripCount = Math.min(tripCount, I.getBitWidth(hi) + 1);
    }
  }
  return tripCount;
}

/** Returns the range of `value - phi` in `block`. */
function getDeltaRange(value: Value, phi: Value, block: Block, ranges: RangeQueries, depth: number): Range {
  if (value === phi) return I.createSingleton(0);
  const definingBlock = value.block;
  if (!definingBlock || depth === 0) return UNBOUNDED_RANGE;
  const [a, b] = value.args;
  const getArgDelta = (arg: Value, useBlock = block): Range => getDeltaRange(arg, phi, useBlock, ranges, depth - 1);
  switch (value.op) {
    case "add": {
      const leftDelta = getArgDelta(a);
      return leftDelta === UNBOUNDED_RANGE
        ? I.getBinaryRange("add", getArgDelta(b), ranges.getRange(a, definingBlock))
        : I.getBinaryRange("add", leftDelta, ranges.getRange(b, definingBlock));
    }
    case "sub":
      return I.getBinaryRange("sub", getArgDelta(a), ranges.getRange(b, definingBlock));
    case "check":
      return getArgDelta(a);
    case "wrap":
      return I.isSubrange(ranges.getRange(a, definingBlock), value.bounds) ? getArgDelta(a) : UNBOUNDED_RANGE;
    case "phi":
      return isCycleHeader(definingBlock)
        ? UNBOUNDED_RANGE
        : value.args.map((arg, i) => getArgDelta(arg, definingBlock.predecessors[i])).reduce(I.joinRanges);
    default:
      return UNBOUNDED_RANGE;
  }
}

/** Returns whether each iteration shifts, divides or clears a bit of `phi` while it is non-zero. */
function consumesBits(next: Value, phi: Value, latch: Block, ranges: RangeQueries): boolean {
  const header = phi.block as Block;
  if (ranges.getRange(phi, latch, header).lo < 1 && ranges.getRange(next, latch, header).lo < 1) return false;
  const [a, b] = next.args;
  const amount = a === phi ? (getConstant(b) ?? 0) : 0;
  const isDecrement = (value: Value): boolean =>
    value.op === "add" && value.args[0] === phi && getConstant(value.args[1]) === -1;
  switch (next.op) {
    case "shl":
    case "shr":
    case "ushr":
      return amount >= 1 && amount <= 31;
    case "mul":
    case "floorDiv":
    case "truncDiv":
      return amount >= 2;
    case "and":
      return (a === phi && isDecrement(b)) || (b === phi && isDecrement(a)) || isMaskedShift(next, phi);
    default:
      return false;
  }
}

function isMaskedShift({ args: [shift, mask] }: Value, phi: Value): boolean {
  const shiftCount = shift.op === "shl" && shift.args[0] === phi ? (getConstant(shift.args[1]) ?? 0) : 0;
  return shiftCount >= 1 && shiftCount <= 31 && mask.op === "const";
}

/** The maximum number of operations evaluated to bound one variable. */
const MAX_EVALUATIONS = 30_000;

/**
 * Bounds accumulators and other growing variables by abstract interpretation of each loop up to its trip count. Adds
 * the results to `bounds`, and returns whether any is tighter than the current estimate.
 */
export function tightenLoopBounds(ranges: RangeQueries, bounds: Map<Value, Range>): boolean {
  const isWide = ({ estimate }: Value): boolean => !I.isEmpty(estimate) && estimate.hi - estimate.lo > 126;
  if (!ranges.func.blocks.some((block) => isCycleHeader(block) && getPhis(block).some(isWide))) return false;
  const loops = new Map(
    findLoops(ranges.func).map((loop) => [loop.header, { loop, tripCount: computeTripCount(loop, ranges) }]),
  );
  let evaluationCount = 0;

  const iteratePhi = (phi: Value, outerLoop: Loop, assumedRanges: ReadonlyMap<Value, Range>): Range => {
    const header = phi.block as Block;
    const countedLoop = loops.get(header);
    if (!countedLoop || countedLoop.tripCount > MAX_EVALUATIONS) return phi.estimate;
    const joinIncomingRanges = (isBackEdge: boolean, knownRanges: Map<Value, Range>): Range =>
      header.predecessors.reduce((range, from, i) => {
        if (countedLoop.loop.blocks.has(from) !== isBackEdge || !ranges.isEdgeFeasible(from, header)) return range;
        return I.joinRanges(
          range,
          I.intersectRanges(
            evaluateValue(phi.args[i], outerLoop, knownRanges),
            ranges.getRange(phi.args[i], from, header),
          ),
        );
      }, I.EMPTY_RANGE);
    let range = joinIncomingRanges(false, new Map(assumedRanges));
    for (let iteration = 1; iteration < countedLoop.tripCount; iteration++) {
      const next = I.intersectRanges(
        I.joinRanges(range, joinIncomingRanges(true, new Map(assumedRanges).set(phi, range))),
        phi.estimate,
      );
      if (evaluationCount > MAX_EVALUATIONS) return phi.estimate;
      if (I.isSubrange(next, range)) break;
      range = next;
    }
    return range;
  };

  const evaluateValue = (value: Value, outerLoop: Loop, knownRanges: Map<Value, Range>): Range => {
    const definingBlock = value.block;
    let range = knownRanges.get(value);
    if (range) return range;
    if (!definingBlock || !outerLoop.blocks.has(definingBlock) || ++evaluationCount > MAX_EVALUATIONS)
      return value.estimate;
    if (value.op !== "phi") {
      if (!isPure(value) && value.op !== "check") return value.estimate;
      range = applyTransferFunction(
        value,
        value.args.map((arg) =>
          I.intersectRanges(evaluateValue(arg, outerLoop, knownRanges), ranges.getRange(arg, definingBlock)),
        ),
      );
    } else if (!isCycleHeader(definingBlock))
      range = value.args.map((arg) => evaluateValue(arg, outerLoop, knownRanges)).reduce(I.joinRanges);
    else
      range =
        definingBlock === outerLoop.header || !isWide(value)
          ? value.estimate
          : iteratePhi(value, outerLoop, knownRanges);
    range = I.intersectRanges(range, value.estimate);
    knownRanges.set(value, range);
    return range;
  };

  let improved = false;
  for (const { loop } of loops.values()) {
    for (const phi of getPhis(loop.header).filter(isWide)) {
      evaluationCount = 0;
      const range = iteratePhi(phi, loop, new Map());
      if (I.isEmpty(range) || I.isSubrange(phi.estimate, range)) continue;
      bounds.set(phi, range);
      improved = true;
    }
  }
  return improved;
}
