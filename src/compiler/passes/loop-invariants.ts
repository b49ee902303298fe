/** Loop-invariant code motion: moves invariant operations to the loop's preheader. */
import { collectEffects, type EffectsLookup } from "../analysis/calls.ts";
import { estimateCost } from "../analysis/cost.ts";
import { estimateFrequencies } from "../analysis/frequency.ts";
import { isSubrange } from "../analysis/interval.ts";
import { findLoops, listEnteringBlocks } from "../analysis/loops.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { type CostModel, getDecisionKey, isProfitable } from "../cost-model.ts";
import { UNBOUNDED_RANGE } from "../ir/build.ts";
import { ensureEdgeBlock, insertValue, normaliseGraph } from "../ir/graph.ts";
import type { Block, Func, Value } from "../ir/types.ts";
import { isCompare, isPure, splitBaseAndOffset } from "../ir/values.ts";

const DIVISION_OPS: ReadonlySet<string> = new Set(["floorDiv", "truncDiv", "rem"]);
/** The cost of the store that preserves a hoisted result. */
const SPILL_COST = { cycles: 3, bytes: 2 };

export function hoistInvariants(func: Func, costModel: CostModel, getEffects: EffectsLookup): void {
  const loops = findLoops(func).filter((loop) => listEnteringBlocks(loop).length === 1);
  if (loops.length === 0) return;
  const ranges = new RangeAnalysis(func);
  const { blocks: frequencies, getProbability } = estimateFrequencies(ranges);
  const moves = new Map<Value, { from: Block; header: Block }>();
  for (const loop of loops) {
    const [from] = listEnteringBlocks(loop);
    const code = [...loop.blocks].flatMap((block) => block.code);
    const { writes } = collectEffects(code, getEffects);
    const invariants = new Set<Value>();
    const isOutside = (value: Value): boolean => !value.block || !loop.blocks.has(value.block);
    const scheduleHoist = (value: Value): void => {
      if (isOutside(value) || moves.has(value)) return;
      value.args.forEach(scheduleHoist);
      moves.set(value, { from, header: loop.header });
    };
    const indexValues = new Set(code.flatMap(({ op, args }) => (op === "load" || op === "store" ? [args[0]] : [])));
    for (const value of code) {
      if (!value.args.every((arg) => isOutside(arg) || invariants.has(arg))) continue;
      if (value.op === "load") {
        // An out-of-bounds index could read a port or a hotspot, even if the result is unused.
        const [index] = value.args;
        const indexRange = isOutside(index)
          ? ranges.getRange(index, from)
          : index.op === "load"
            ? index.region.range
            : UNBOUNDED_RANGE;
        if (writes.has(value.region) || !isSubrange(indexRange, { lo: 0, hi: value.region.values.length - 1 }))
          continue;
      } else if (!isPure(value) || isCompare(value.op) || (DIVISION_OPS.has(value.op) && value.args[1].op !== "const"))
        continue;
      if (value.op === "mul" && value.args[1].op !== "const") continue;
      invariants.add(value);
      if (
        (indexValues.has(value) && splitBaseAndOffset(value).base !== value) ||
        value.args.every(({ op }) => op === "const")
      )
        continue;
      const { cycles } = estimateCost(value);
      const entryFrequency = frequencies[from.id] * getProbability(from, loop.header);
      const cyclesSaved =
        cycles * frequencies[(value.block as Block).id] - (cycles + SPILL_COST.cycles) * entryFrequency;
      // Hoisting a load also frees its index register in every iteration.
      const isRecommended = isProfitable(costModel, cyclesSaved, value.op === "load" ? 0 : SPILL_COST.bytes);
      if (costModel.decide(getDecisionKey(`hoist ${value.op}`, value.source), isRecommended)) scheduleHoist(value);
    }
  }
  const preheaders = new Map<Block, Block>();
  for (const [value, { from, header }] of moves) {
    const definingBlock = value.block as Block;
    const preheader = preheaders.get(header) ?? ensureEdgeBlock(func, from, header);
    preheaders.set(header, preheader);
    definingBlock.code.splice(definingBlock.code.indexOf(value), 1);
    // `value.range` may have depended on conditions inside the loop.
    value.range = UNBOUNDED_RANGE;
    insertValue(preheader, preheader.code.length, value);
  }
  normaliseGraph(func);
}
