/**
 * Replaces any computation on one small value, including its branches and loops, with a table of its results. The table
 * is indexed by only those bits of the value that affect the result.
 */
import { estimateCost, estimateTerminatorBytes } from "../analysis/cost.ts";
import { estimateFrequencies, MIN_FREQUENCY } from "../analysis/frequency.ts";
import { containsValue, getByteWidth, getEnclosingRange, isEmpty } from "../analysis/interval.ts";
import { findLoops, type Loop, listEnteringBlocks } from "../analysis/loops.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { evaluateSlice, findSlices, type Slice } from "../analysis/slices.ts";
import { type CostModel, getDecisionKey } from "../cost-model.ts";
import { createConstant, createValue } from "../ir/build.ts";
import {
  ensureEdgeBlock,
  findUses,
  getEdgeArgs,
  getPhis,
  insertValue,
  listValues,
  normaliseGraph,
  redirectEdge,
  type Use,
} from "../ir/graph.ts";
import type { BinaryOp, Block, Func, Operation, Range, Value } from "../ir/types.ts";
import { hasEffect, isCompare, isSameValue } from "../ir/values.ts";
import { removeDeadCode } from "./dead-code.ts";
import { mergeBlocks } from "./merge-blocks.ts";
import { ESTIMATE_TOLERANCE, LOOKUP_COST, type TableStore } from "./tabulate.ts";

const BRANCH_CYCLES = 3;

interface Plan {
  readonly slice: Slice;
  readonly table: readonly number[];
  /** The operations that compute the index from the input. */
  readonly indexSteps: readonly (readonly [BinaryOp, number])[];
  readonly gain: number;
}

/** Returns the values of `slice` that only its root and its branches use. */
function findRemovedValues({ root, values, blocks }: Slice, uses: ReadonlyMap<Value, Use[]>): Set<Value> {
  const removed = new Set(values);
  for (let previousSize = 0; removed.size !== previousSize;) {
    previousSize = removed.size;
    const hasOnlyRemoved = [...blocks].every(
      (block) =>
        block === root.block ||
        block.dominator === undefined ||
        !blocks.has(block.dominator) ||
        block.code.every((value) => removed.has(value)),
    );
    const isRemovedUse = ({ user, block }: Use): boolean =>
      "op" in user ? removed.has(user) : hasOnlyRemoved && block !== root.block && blocks.has(block);
    for (const value of removed) if (value !== root && !uses.get(value)?.every(isRemovedUse)) removed.delete(value);
  }
  return removed;
}

/** Yields each way to index `results`, which has one entry for each value of `range`. */
function* listIndexings(results: readonly number[], { lo, hi }: Range): Generator<Omit<Plan, "slice" | "gain">> {
  yield { table: results, indexSteps: lo === 0 ? [] : [["add", -lo]] };
  if (lo !== 0) return;
  let mask = 0;
  for (let bit = 1; bit <= hi; bit *= 2)
    if (results.some((result, input) => input & bit && result !== results[input - bit])) mask |= bit;
  const selectResults = (shiftCount: number): number[] =>
    Array.from({ length: (Math.min(mask, hi) >> shiftCount) + 1 }, (_, index) => results[index << shiftCount]);
  const shiftCount = 31 - Math.clz32(mask & -mask);
  if (mask > 0 && mask < hi) yield { table: selectResults(0), indexSteps: [["and", mask]] };
  if (shiftCount > 0)
    yield {
      table: selectResults(shiftCount),
      indexSteps: [
        ["shr", shiftCount],
        ["and", mask >> shiftCount],
      ],
    };
}

/** Gives each value that leaves a loop a phi after that loop, so that a slice can end there. */
function insertExitPhis(func: Func, loops: readonly Loop[]): void {
  for (const loop of loops) {
    const [exit, ...otherExits] = listExitEdges(loop);
    if (!exit || otherExits.length > 0 || exit.to.predecessors.length > 1) continue;
    const uses = findUses(func);
    for (const value of [...loop.blocks].flatMap(({ code }) => code)) {
      const outerUses = uses.get(value)?.filter(({ block }) => !loop.blocks.has(block)) ?? [];
      if (outerUses.length === 0) continue;
      const phi = insertValue(exit.to, 0, createValue({ op: "phi" }, [value], loop.header.loop, value.range));
      for (const { user, index } of outerUses) user.args[index] = phi;
    }
  }
}

const listExitEdges = ({ blocks }: Loop): { from: Block; to: Block }[] =>
  [...blocks].flatMap((from) => from.successors.filter((to) => !blocks.has(to)).map((to) => ({ from, to })));

/** Removes `loop`, which must terminate, if it has no effect and no result. */
function removeDeadLoop(func: Func, loop: Loop): void {
  const [exits, uses] = [listExitEdges(loop), findUses(func)];
  const [entry, ...otherEntries] = listEnteringBlocks(loop);
  const isInLoop = ({ user, block }: Use): boolean => loop.blocks.has("op" in user ? (user.block as Block) : block);
  const isDead = (value: Value): boolean => !hasEffect(value) && (uses.get(value)?.every(isInLoop) ?? true);
  if (exits.length === 0 || otherEntries.length > 0 || !loop.blocks.values().every(({ code }) => code.every(isDead)))
    return;
  const args = getEdgeArgs(exits[0].from, exits[0].to);
  const isSameExit = ({ from, to }: (typeof exits)[number]): boolean =>
    to === exits[0].to && getEdgeArgs(from, to).every((arg, i) => isSameValue(arg, args[i]));
  if (!exits.every(isSameExit)) return;
  redirectEdge(ensureEdgeBlock(func, entry, loop.header), loop.header, exits[0].to, args);
  normaliseGraph(func);
}

function applyPlan(
  func: Func,
  { slice: { root, input, start, blocks }, table, indexSteps }: Plan,
  tables: TableStore,
): void {
  const block = root.block as Block;
  let position = Math.max(block.code.indexOf(root), getPhis(block).length);
  const emitValue = (operation: Operation, ...args: Value[]): Value =>
    insertValue(block, position++, createValue(operation, args, root.source ?? start.terminator.source));
  const index = indexSteps.reduce((value, [op, operand]) => emitValue({ op }, value, createConstant(operand)), input);
  root.replacement = emitValue({ op: "load", region: tables.internTable(table) }, index);
  normaliseGraph(func);
  removeDeadCode(func);
  for (const { header } of findLoops(func).reverse()) {
    const loop = header !== start && blocks.has(header) && findLoops(func).find((other) => other.header === header);
    if (loop) removeDeadLoop(func, loop);
  }
  while (mergeBlocks(func)) removeDeadCode(func);
}

/** Performs one replacement whose table fits in `maxTableBytes`. Returns whether there was one. */
export function tabulateSlice(func: Func, costModel: CostModel, tables: TableStore, maxTableBytes: number): boolean {
  const loops = findLoops(func);
  insertExitPhis(func, loops);
  const values = listValues(func);
  const positions = new Map(values.map((value, position) => [value, position]));
  // `tabulateChains` handles a slice in which each operation has one variable operand.
  const isChain = (slice: Slice): boolean =>
    slice.values.values().every(({ op, args }) => op !== "phi" && args.filter((arg) => arg.op !== "const").length < 2);
  const slicesByRoot = values
    .filter(({ op }) => !isCompare(op))
    .map((root) =>
      findSlices(root, loops, positions)
        .filter((slice) => !isChain(slice))
        .toArray(),
    )
    .filter((slices) => slices.length > 0);
  if (slicesByRoot.length === 0) return false;
  const ranges = new RangeAnalysis(func);
  const [{ blocks: frequencies }, uses] = [estimateFrequencies(ranges), findUses(func)];

  const listPlans = (slice: Slice): Plan[] => {
    const { root, input, blocks } = slice;
    const block = root.block as Block;
    const range = ranges.getRange(input, block);
    if (isEmpty(root.estimate) || isEmpty(range) || range.hi - range.lo > 255) return [];
    const removed = findRemovedValues(slice, uses);
    const branches = [...blocks].filter((from) => from !== block && removed.has(from.terminator.args[0]));
    const tests = new Set(branches.map(({ terminator }) => terminator.args[0]));
    let [totalCycles, bytes] = [0, branches.reduce((sum, from) => sum + estimateTerminatorBytes(from), 0)];
    const cyclesByValue = new Map<Value, number>();
    for (const value of removed) {
      const cost = estimateCost(value);
      bytes += cost.bytes;
      cyclesByValue.set(value, cost.cycles + (tests.has(value) ? BRANCH_CYCLES : 0));
    }
    const results = Array.from({ length: range.hi - range.lo + 1 }, (_, i) => {
      const result = evaluateSlice(slice, range.lo + i, (value) => {
        totalCycles += cyclesByValue.get(value) ?? 0;
      });
      return result !== undefined && (Number.isNaN(result) || containsValue(root.estimate, result))
        ? result
        : root.estimate.lo;
    });
    if (results.some(Number.isNaN)) return [];
    const width = getByteWidth(getEnclosingRange(results));
    const cycleCost = Math.max(frequencies[block.id], MIN_FREQUENCY) * costModel.bytesPerCycle;
    return listIndexings(results, range)
      .flatMap(({ table, indexSteps }) => {
        const stepCount = indexSteps.reduce(
          (sum, [op, operand]) => sum + (op === "shr" ? operand : Number(op === "and")),
          0,
        );
        const cyclesSaved = totalCycles / results.length - width * LOOKUP_COST.cycles - 2 * stepCount;
        const benefit = cyclesSaved * cycleCost + bytes - width * LOOKUP_COST.bytes - 1.5 * stepCount;
        const tableBytes = tables.findTable(table) ? 0 : table.length * width;
        const isCandidate = cyclesSaved > 0 && tableBytes <= Math.min(maxTableBytes, benefit * ESTIMATE_TOLERANCE);
        return isCandidate ? [{ slice, table, indexSteps, gain: benefit - tableBytes }] : [];
      })
      .toArray();
  };

  // A later root includes the earlier ones that it uses.
  for (const slices of slicesByRoot.reverse()) {
    const [plan] = slices.flatMap(listPlans).sort((a, b) => b.gain - a.gain);
    const { root, start } = slices[0];
    const key = getDecisionKey(`tabulate ${root.op}`, root.source ?? start.terminator.source);
    if (!plan || !costModel.decide(key, plan.gain > 0)) continue;
    applyPlan(func, plan, tables);
    return true;
  }
  return false;
}
