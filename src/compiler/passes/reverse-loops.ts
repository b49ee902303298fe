/**
 * Makes a loop count down if its iteration order is irrelevant: DEX sets the flags for the exit test, with no compare.
 */
import { collectEffects, type EffectsLookup } from "../analysis/calls.ts";
import { isSubrange, joinRanges } from "../analysis/interval.ts";
import { findLoops, type Loop } from "../analysis/loops.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { type CostModel, getDecisionKey } from "../cost-model.ts";
import { appendBinary, appendValue, createConstant } from "../ir/build.ts";
import { ensureEdgeBlock, findUses, getPhis, normaliseGraph, type Use } from "../ir/graph.ts";
import type { Func, Region, Value } from "../ir/types.ts";
import { getConstant, getExactLog2, isSameValue, splitBaseAndOffset } from "../ir/values.ts";
import { removeDeadCode } from "./dead-code.ts";

export function reverseLoops(func: Func, costModel: CostModel, getEffects: EffectsLookup): void {
  for (const { header } of findLoops(func)) {
    // A reversal can add a block to an enclosing loop.
    const loop = findLoops(func).find((candidate) => candidate.header === header) as Loop;
    const { latches } = loop;
    const [latch] = latches;
    const [test] = latch.terminator.args;
    if (header.predecessors.length !== 2 || latch.terminator.kind !== "branch" || latch.successors[0] !== header)
      continue;
    if (loop.blocks.has(latch.successors[1]) || (test.op !== "lt" && test.op !== "ne")) continue;
    const backEdgeIndex = header.predecessors.indexOf(latch);
    const [next, limit] = test.args;
    const { base: counter, offset } = splitBaseAndOffset(next);
    if (counter?.op !== "phi" || counter.block !== header || counter.args[backEdgeIndex] !== next || offset !== 1)
      continue;
    const startValue = getConstant(counter.args[1 - backEdgeIndex]);
    const uses = findUses(func);
    if (startValue === undefined || uses.get(next)?.length !== 2 || uses.get(test)?.length !== 1) continue;
    // The limit must be computed before the loop, and the first iteration must not pass it.
    const entryBlock = header.predecessors[1 - backEdgeIndex];
    if (limit.block && loop.blocks.has(limit.block)) continue;
    const { lo: minEndValue, hi: endValue } =
      limit.op === "const" ? limit.range : new RangeAnalysis(func).getRange(limit, entryBlock, header);
    if (minEndValue <= startValue || minEndValue > endValue) continue;

    const isCounterOnly = uses.get(counter)?.length === 1;
    const [maxCounter, minCounter] = isCounterOnly ? [endValue - startValue, 1] : [endValue - 1, startValue];
    if (!isCounterOnly) {
      if (
        !(startValue === 1 || (startValue === 0 && endValue <= 128)) ||
        !areIterationsIndependent(loop, counter, uses, getEffects)
      )
        continue;
      const reductions = getPhis(header)
        .filter((phi) => phi !== counter)
        .map((phi) => findReduction(phi, backEdgeIndex, loop, uses));
      if (!reductions.every((reduction) => reduction !== undefined)) continue;
      if (!costModel.decide(getDecisionKey("reverse", header.loop), true)) continue;
      // Reversal changes the partial sums, but they remain between the initial and the final value.
      for (const reduction of reductions) {
        const range = reduction.map((value) => value.range).reduce(joinRanges);
        for (const value of reduction) value.range = range;
      }
    }
    const decremented = appendValue(latch, { op: "add" }, [counter, createConstant(-1)], next.source);
    counter.range = { lo: minCounter, hi: maxCounter };
    counter.args[backEdgeIndex] = decremented;
    counter.args[1 - backEdgeIndex] =
      limit.op === "const"
        ? createConstant(maxCounter)
        : appendBinary(
            ensureEdgeBlock(func, entryBlock, header),
            "add",
            limit,
            createConstant(maxCounter - endValue),
            next.source,
          );
    latch.terminator.args = [appendValue(latch, { op: "le" }, [createConstant(minCounter), decremented], test.source)];
    normaliseGraph(func);
    removeDeadCode(func);
  }
}

/** Returns whether `loop` has no early exit, and its iterations access disjoint cells of the regions that it writes. */
function areIterationsIndependent(
  loop: Loop,
  counter: Value,
  uses: Map<Value, Use[]>,
  getEffects: EffectsLookup,
): boolean {
  const blocks = [...loop.blocks];
  if (blocks.some((block) => block !== loop.latches[0] && block.successors.some((next) => !loop.blocks.has(next))))
    return false;
  const code = blocks.flatMap((block) => block.code);
  const { writes, mayFault } = collectEffects(code, getEffects);
  const loopCarriedValues = new Set(getPhis(loop.header).flatMap((phi) => (phi === counter ? [] : phi.args)));
  const offsets = new Map<Region, number>();
  const unorderedRegions = new Set(writes.values().filter((region) => areUpdatesCommutative(region, code, uses)));
  return (
    !mayFault &&
    code.every((value) => {
      if (
        !loopCarriedValues.has(value) &&
        uses
          .get(value)
          ?.some(
            ({ block, user }) =>
              !loop.blocks.has(block) || ("op" in user && !loop.blocks.has(user.block ?? loop.header)),
          )
      )
        return false;
      if (value.op === "call") {
        const callee = getEffects(value.callee);
        return callee.writes.size === 0 && [...callee.reads].every((region) => !writes.has(region));
      }
      if ((value.op !== "load" && value.op !== "store") || !writes.has(value.region)) return true;
      if (unorderedRegions.has(value.region)) return true;
      const { base, offset } = splitBaseAndOffset(value.args[0]);
      if (!offsets.has(value.region)) offsets.set(value.region, offset);
      return base === counter && offsets.get(value.region) === offset;
    })
  );
}

/**
 * Returns whether `code` only stores one constant in `region`, or only updates it with one commutative operation, as in
 * `count = (count + 1) & 255` or `bits |= bit`.
 */
function areUpdatesCommutative(region: Region, code: readonly Value[], uses: Map<Value, Use[]>): boolean {
  const { load: loads = [], store: stores = [] } = Object.groupBy(
    code.filter((value) => (value.op === "load" || value.op === "store") && value.region === region),
    ({ op }) => op,
  );
  if (stores.length === 0) return false;
  if (loads.length === 0)
    return stores.every(({ args }) => args[1].op === "const" && isSameValue(args[1], stores[0].args[1]));
  const isUsedOnce = (value: Value): boolean => uses.get(value)?.length === 1;
  const describeUpdate = (store: Value, load: Value): string | undefined => {
    const [index, result] = store.args;
    const mask = result.op === "and" ? getConstant(result.args[1]) : undefined;
    const update = mask === undefined ? result : result.args[0];
    const isUpdate =
      load.block === store.block &&
      code.indexOf(load) < code.indexOf(store) &&
      isSameValue(load.args[0], index) &&
      update.args.includes(load) &&
      [load, update, result].every(isUsedOnce) &&
      isSubrange(region.range, load.range);
    const isWrapping = update.op === "add" && mask !== undefined && getExactLog2(mask + 1) !== undefined;
    const isBitwise =
      mask === undefined &&
      (update.op === "or" || update.op === "xor") &&
      region.range.lo === 0 &&
      getExactLog2(region.range.hi + 1) !== undefined;
    return isUpdate && (isWrapping || isBitwise) ? `${update.op} ${mask}` : undefined;
  };
  // Each update must end before the next begins.
  const isSequential = stores.every((store, i) => !loads[i + 1] || code.indexOf(store) < code.indexOf(loads[i + 1]));
  if (loads.length !== stores.length || !isSequential) return false;
  const [description, ...otherDescriptions] = new Set(stores.map((store, i) => describeUpdate(store, loads[i])));
  return description !== undefined && otherDescriptions.length === 0;
}

/**
 * Returns the values of the reduction at `phi`, if `loop` only adds or ORs non-negative terms into it and has no other
 * use of it.
 */
function findReduction(phi: Value, backEdgeIndex: number, loop: Loop, uses: Map<Value, Use[]>): Value[] | undefined {
  const chain = new Set([phi]);
  const ops = new Set<string>();
  for (const value of chain) {
    for (const { user } of uses.get(value) ?? []) {
      if ("op" in user && user.block && loop.blocks.has(user.block)) chain.add(user);
      else if (
        value !== phi.args[backEdgeIndex] ||
        (!("op" in user) && [...loop.blocks].some(({ terminator }) => terminator === user))
      )
        return undefined;
    }
  }
  for (const value of chain) {
    if (value === phi) continue;
    const terms = value.args.filter((arg) => !chain.has(arg));
    if (
      value.op === "phi" ? terms.length > 0 || value.block === loop.header : terms.length !== 1 || terms[0].range.lo < 0
    )
      return undefined;
    if (value.op !== "phi") ops.add(value.op);
  }
  const isMonotone =
    ops.size === 1 &&
    (ops.has("add") || (ops.has("or") && [...chain].every(({ range }) => range.lo >= 0 && range.hi < 2 ** 31)));
  return isMonotone && chain.has(phi.args[backEdgeIndex]) ? [...chain] : undefined;
}
