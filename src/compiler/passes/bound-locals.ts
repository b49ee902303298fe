/**
 * Assigns a finite range to every value. A script's counter is reduced exactly or rejected, and any other unbounded
 * loop variable is limited to 16 bits with an overflow check. This runs before any optimisation, so that program
 * semantics do not depend on the optimisation level.
 */

import { CompileError, type Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { listCalls, sortCallGraphPostorder } from "../analysis/calls.ts";
import { EMPTY_RANGE, intersectRanges, isBounded, isEmpty, joinRanges } from "../analysis/interval.ts";
import { isCycleHeader } from "../analysis/loops.ts";
import { type CallRangeResolver, RangeAnalysis } from "../analysis/ranges.ts";
import { appendValue, UNBOUNDED_RANGE } from "../ir/build.ts";
import { isBinary } from "../ir/fold.ts";
import { ensureEdgeBlock, getPhis, listValues, normaliseGraph } from "../ir/graph.ts";
import type { Block, Func, Range, Value } from "../ir/types.ts";
import { createFreeRunningCounterDiagnostic, createNumberTooLargeDiagnostic } from "../select/diagnostics.ts";
import {
  findCounterUses,
  findEquivalence,
  findYieldingLoop,
  isFreeRunning,
  reduceCounter,
} from "./free-running-counters.ts";

export function boundLocals(entries: readonly Func[]): void {
  const funcs = sortCallGraphPostorder(entries).reverse();
  for (;;) {
    const analyses = narrowAcrossCalls(funcs);
    const unbounded = analyses.flatMap((ranges) => findUnboundedLoopVariables(ranges));
    if (unbounded.length === 0) break;
    const rootCauses = unbounded.filter(({ initialRange }) => isBounded(initialRange));
    const variables = rootCauses.length > 0 ? rootCauses : unbounded;
    // One counter is reduced per analysis, because that changes the uses and the ranges of the others.
    if (!variables.some(({ func, phi }) => reduceScriptCounter(func, phi, analyses))) {
      const freeRunning = variables.filter(({ func, phi }) => {
        const loop = findYieldingLoop(func, phi);
        return loop && isFreeRunning(phi, loop, findCounterUses(phi, analyses));
      });
      if (freeRunning.length > 0) throw new CompileError(freeRunning.map(({ phi }) => describeCounter(phi)));
      for (const { func, phi, initialRange } of variables) insertOverflowChecks(func, phi, initialRange);
    }
    for (const { func } of unbounded) normaliseGraph(func);
  }
  const inexactValues = funcs
    .flatMap(listValues)
    .filter(
      ({ op, estimate, args }) =>
        isBinary(op) && !isEmpty(estimate) && !isBounded(estimate) && args.every((arg) => isBounded(arg.estimate)),
    );
  if (inexactValues.length > 0)
    throw new CompileError(inexactValues.map(({ source }) => createNumberTooLargeDiagnostic(source)));
}

function reduceScriptCounter(func: Func, phi: Value, analyses: readonly RangeAnalysis[]): boolean {
  const equivalence = findYieldingLoop(func, phi) && findEquivalence(phi, findCounterUses(phi, analyses));
  return equivalence !== undefined && reduceCounter(func, phi, equivalence);
}

const getVariableName = (phi: Value): string => (phi.op === "phi" && phi.variable?.name) || "a local";

function describeCounter(phi: Value): Diagnostic {
  const update = phi.args.findLast(({ op }) => op !== "const" && op !== "phi");
  const source = update?.source ?? (phi.op === "phi" ? phi.variable?.source : undefined) ?? phi.block?.loop;
  return createFreeRunningCounterDiagnostic(getVariableName(phi), source);
}

/**
 * The maximum number of distinct argument ranges for which a function is analysed. Further calls share one analysis
 * with unbounded arguments, which limits the time spent on deep call chains.
 */
const MAX_CONTEXTS = 500;
const getContextKey = (args: readonly Range[]): string => args.map(({ lo, hi }) => `${lo} ${hi}`).join();

/**
 * Narrows each parameter to the range of its arguments, and each call's result to the range for those arguments.
 * `funcs` must list callers first.
 */
export function narrowAcrossCalls(funcs: readonly Func[]): RangeAnalysis[] {
  const results = new Map<Func, Map<string, Range>>();
  const getCallRange: CallRangeResolver = ({ callee }, args) => {
    const cache = results.get(callee) ?? new Map<string, Range>();
    results.set(callee, cache);
    const context = cache.size < MAX_CONTEXTS ? args : args.map(() => UNBOUNDED_RANGE);
    const key = getContextKey(context);
    const result =
      cache.get(getContextKey(args)) ??
      cache.get(key) ??
      new RangeAnalysis(callee, context, getCallRange).getReturnRange();
    cache.set(key, result);
    return result;
  };
  const argRanges = new Map<Func, Range[]>();
  return funcs.map((func) => {
    const ranges = new RangeAnalysis(func, argRanges.get(func), getCallRange);
    ranges.commitEstimates();
    for (const { callee, args, block } of listCalls(func)) {
      const previousRanges = argRanges.get(callee);
      const callSiteRanges = args.map((arg) =>
        ranges.isReachable(block as Block) ? ranges.getRange(arg, block as Block) : EMPTY_RANGE,
      );
      argRanges.set(
        callee,
        callSiteRanges.map((range, i) => joinRanges(range, previousRanges?.[i] ?? EMPTY_RANGE)),
      );
    }
    return ranges;
  });
}

function findUnboundedLoopVariables(ranges: RangeAnalysis): { func: Func; phi: Value; initialRange: Range }[] {
  const { func } = ranges;
  return func.blocks.filter(isCycleHeader).flatMap((header) =>
    getPhis(header)
      .filter(({ estimate }) => !isBounded(estimate))
      .map((phi) => {
        const entryRanges = header.predecessors.map((from, i) =>
          from.id < header.id ? ranges.getRange(phi.args[i], from, header) : EMPTY_RANGE,
        );
        return { func, phi, initialRange: entryRanges.reduce(joinRanges) };
      }),
  );
}

/** An unbounded value with more fraction bits than this gets 16 integer bits, instead of 16 bits in total. */
const MAX_SHARED_FRACTION_BITS = 4;

/** Returns the range of a value that the analysis cannot bound. */
export function getDefaultRange(isSigned: boolean, fractionBits = 0): Range {
  const span = 2 ** (16 + (fractionBits > MAX_SHARED_FRACTION_BITS ? fractionBits : 0));
  return isSigned ? { lo: -span / 2, hi: span / 2 - 1 } : { lo: 0, hi: span - 1 };
}

function insertOverflowChecks(func: Func, phi: Value, initialRange: Range): void {
  const { lo, hi } = phi.estimate;
  const limits = getDefaultRange(lo < 0, phi.op === "phi" ? phi.variable?.fractionBits : 0);
  const wordRange = { lo: lo > -Infinity ? lo : limits.lo, hi: hi < Infinity ? hi : limits.hi };
  const bounds = isBounded(initialRange) ? joinRanges(wordRange, initialRange) : wordRange;
  const header = phi.block as Block;
  const claim = `${getVariableName(phi)} stays within ${bounds.lo}..${bounds.hi}`;
  [...header.predecessors].forEach((from, i) => {
    const source = (phi.args[i].source ?? phi.source ?? header.loop ?? func.source) as SourceLocation;
    const fault = { kind: "overflow", claim, source } as const;
    phi.args[i] = appendValue(
      ensureEdgeBlock(func, from, header),
      { op: "check", bounds, fault },
      [phi.args[i]],
      source,
    );
  });
  phi.range = intersectRanges(phi.range, bounds);
}
