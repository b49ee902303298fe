/** Replaces a chain of operations on one small value, such as `1 << i` or `x % 10`, with a table of its results. */
import { estimateCodeBytes, estimateCost, getRegionBytes } from "../analysis/cost.ts";
import { estimateFrequencies, MIN_FREQUENCY } from "../analysis/frequency.ts";
import { createSingleton, getByteWidth, getEnclosingRange, intersectRanges, isEmpty } from "../analysis/interval.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { isIndependentOfPatching } from "../analysis/slices.ts";
import { applyTransferFunction } from "../analysis/transfer.ts";
import { type CostModel, getDecisionKey } from "../cost-model.ts";
import { findUses, normaliseGraph } from "../ir/graph.ts";
import type { Func, Region, Value } from "../ir/types.ts";
import { isCompare, isPure } from "../ir/values.ts";
import { rewriteValues } from "./rewrite.ts";

/** Interns ROM tables by their `values`: `internTable` creates a table only if `findTable` returns none. */
export interface TableStore {
  findTable(values: readonly number[]): Region | undefined;
  internTable(values: readonly number[]): Region;
}

export function createTableStore(createUniqueName: (hint: string) => string): TableStore {
  const tables = new Map<string, Region>();
  const findTable = (values: readonly number[]): Region | undefined => tables.get(values.join());
  return {
    findTable,
    internTable(values): Region {
      const table = findTable(values) ?? {
        name: createUniqueName("results"),
        space: "rom",
        values,
        range: getEnclosingRange(values),
      };
      tables.set(values.join(), table);
      return table;
    },
  };
}

/** An unprofitable table costs nothing if it already exists. Only tables up to this length are searched for. */
const MAX_SHARED_TABLE_LENGTH = 32;
/** Costs are estimates, so a table is a candidate if this multiple of its benefit exceeds its size. */
export const ESTIMATE_TOLERANCE = 2;
export const LOOKUP_COST = { cycles: 5, bytes: 4 };

/** Every prefix of a chain is evaluated for every input, which takes quadratic time. */
const MAX_CHAIN_LENGTH = 16;

export function tabulateChains(func: Func, costModel: CostModel, tables: TableStore, maxFunctionBytes: number): void {
  const ranges = new RangeAnalysis(func);
  ranges.commitEstimates();
  const { blocks: frequencies } = estimateFrequencies(ranges);
  const uses = findUses(func);
  const getSoleInput = (value: Value): Value | undefined => {
    const inputs = value.args.filter(({ op }) => op !== "const");

    return isPure(value) && isIndependentOfPatching(value) && !isCompare(value.op) && inputs.length === 1
      ? inputs[0]
      : undefined;
  };
  const plans = new Map<Value, { input: Value; firstInput: number; values: number[] }>();
  const absorbed = new Set<Value>();
  let availableBytes = 2 * maxFunctionBytes - estimateCodeBytes(func.blocks);

  for (const block of func.blocks.toReversed()) {
    for (const root of block.code.toReversed()) {
      if (absorbed.has(root) || !ranges.isReachable(block)) continue;
      const chain: Value[] = [];
      let [cycles, bytes, bestGain, bestLength] = [-LOOKUP_COST.cycles, -LOOKUP_COST.bytes, -Infinity, 0];
      for (
        let operation = root, input = getSoleInput(operation);
        input && chain.length < MAX_CHAIN_LENGTH;
        operation = input, input = getSoleInput(operation)
      ) {
        if (operation !== root && (uses.get(operation)?.length !== 1 || operation.block !== block)) break;
        chain.unshift(operation);
        const cost = estimateCost(
          operation,
          chain.some(({ op }) => /shr|Div|rem|load/.test(op)) ? 2 : getByteWidth(root.estimate),
        );
        cycles += cost.cycles + Number(operation.op === "load");
        bytes += cost.bytes;
        const { lo, hi } = ranges.getRange(input, block);
        const firstInput = lo > 0 && lo <= 4 ? 0 : lo;
        // Loading a cell into an index register costs the same as loading it into A.
        const cyclesSaved = cycles + Number(input.op === "load");
        const benefit = cyclesSaved * Math.max(frequencies[block.id], MIN_FREQUENCY) * costModel.bytesPerCycle + bytes;
        if (
          hi - firstInput > 255 ||
          lo > hi ||
          cyclesSaved <= 0 ||
          chain.every(({ op }) => op === "add" || op === "wrap") ||
          benefit <= bestGain
        )
          continue;
        if (benefit * ESTIMATE_TOLERANCE < hi - firstInput && hi - firstInput > MAX_SHARED_TABLE_LENGTH) continue;
        const values = Array.from({ length: hi - firstInput + 1 }, (_, i) =>
          evaluateChain(chain, Math.max(lo, firstInput + i), root),
        );
        const tableBytes = tables.findTable(values) ? 0 : values.length * getByteWidth(getEnclosingRange(values));
        if (benefit - tableBytes <= bestGain || tableBytes > Math.min(availableBytes, benefit * ESTIMATE_TOLERANCE))
          continue;
        [bestGain, bestLength] = [benefit - tableBytes, chain.length];
        plans.set(root, { input, firstInput, values });
      }
      const plan = plans.get(root);
      if (!plan) continue;
      if (!costModel.decide(getDecisionKey(`tabulate ${root.op}`, root.source), bestGain > 0)) {
        plans.delete(root);
        continue;
      }
      availableBytes -= getRegionBytes(tables.internTable(plan.values));
      for (const operation of chain.slice(-bestLength)) absorbed.add(operation);
    }
  }
  rewriteValues(ranges, (value, { emitValue }) => {
    const plan = plans.get(value);
    return (
      plan &&
      emitValue({ op: "load", region: tables.internTable(plan.values) }, emitValue("add", plan.input, -plan.firstInput))
    );
  });
  normaliseGraph(func);
}

/** Returns the result of `chain` for `input`. For an impossible input, returns any value in `root.estimate`. */
function evaluateChain(chain: readonly Value[], input: number, root: Value): number {
  let range = createSingleton(input);
  for (const operation of chain)
    range = applyTransferFunction(
      operation,
      operation.args.map((arg) => (arg.op === "const" ? arg.range : range)),
    );
  return isEmpty(intersectRanges(range, root.estimate)) ? root.estimate.lo : range.lo;
}
