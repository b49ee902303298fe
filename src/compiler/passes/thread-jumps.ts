/**
 * Jump threading: if an incoming edge determines the outcome of a block's branch, that edge is redirected to a copy of
 * the block without the branch. This removes booleans that are used only as conditions, and rotates counted loops.
 */
import { estimateCost } from "../analysis/cost.ts";
import { intersectRanges } from "../analysis/interval.ts";
import { findLoops, isCycleHeader, type Loop } from "../analysis/loops.ts";
import { listPossibleSuccessors, type RangeAnalysis } from "../analysis/ranges.ts";
import { applyTransferFunction } from "../analysis/transfer.ts";
import { type CostModel, getDecisionKey, isProfitable } from "../cost-model.ts";
import { copyBlocks, isolateSubgraphs } from "../ir/copy.ts";
import { ensureEdgeBlock, findUses, redirectEdge, replaceTerminator, type Use } from "../ir/graph.ts";
import { promoteToSsa } from "../ir/ssa.ts";
import type { Block, Func, Range, Value } from "../ir/types.ts";
import { hasEffect, isCompare } from "../ir/values.ts";

const MAX_BLOCK_LENGTH = 12;
const CYCLES_SAVED = 5;
/** Sentinels in a plan's `targets`, whose other entries are successor indexes. */
const [KEEP_EDGE, COPY_WITH_BRANCH] = [-1, -2];

export function threadJumps(func: Func, costModel: CostModel, ranges: RangeAnalysis): boolean {
  const candidates = func.blocks.filter(
    ({ predecessors, successors, code }) =>
      predecessors.length > 1 && successors.length > 1 && code.length <= MAX_BLOCK_LENGTH,
  );
  if (candidates.length === 0) return false;

  const loops = findLoops(func);
  const uses = findUses(func);
  const plans = candidates
    .map((block) => {
      const knownTargets = block.predecessors.map((from) =>
        ranges.isEdgeFeasible(from, block) ? findKnownTarget(from, block, ranges, uses, costModel) : undefined,
      );
      return {
        block,
        targets: knownTargets.map((target, i) => {
          if (target)
            return preservesLoopStructure(block, knownTargets, i, loops) ? block.successors.indexOf(target) : KEEP_EDGE;
          const isRotated =
            isLoopGuard(block, i, loops) && costModel.decide(getDecisionKey("rotate", block.loop), false);
          return isRotated || isBranchOnIncomingComparison(block, i) ? COPY_WITH_BRANCH : KEEP_EDGE;
        }),
      };
    })
    .filter(({ targets }) => targets.some((target) => target !== KEEP_EDGE));
  if (plans.length === 0) return false;

  // A rotated loop needs its own header, even if its body starts with a nested loop.
  for (const { block } of plans.filter((plan) => isCycleHeader(plan.block))) {
    const loop = loops.find(({ header }) => header === block);
    for (const next of block.successors) if (loop?.blocks.has(next)) next.loop ??= block.loop;
    for (const next of block.successors.filter((successor) => successor.id > block.id && isCycleHeader(successor)))
      ensureEdgeBlock(func, block, next).loop = block.loop;
  }
  isolateSubgraphs(
    func,
    plans.map(({ block }) => [block]),
  );
  const edges = plans.flatMap(({ block, targets }) =>
    targets.map((target, i) => ({ from: block.predecessors[i], block, target })),
  );
  for (const { from, block, target } of edges) {
    if (target === KEEP_EDGE) continue;
    const copy = copyBlocks(func, [block]).get(block) as Block;
    if (target !== COPY_WITH_BRANCH) {
      replaceTerminator(copy, { kind: "jump", args: [], source: block.terminator.source }, [copy.successors[target]]);
      copy.successors[0].loop ??= block.loop;
    }
    redirectEdge(from, block, copy);
  }
  promoteToSsa(func);
  return true;
}

/** Returns the only feasible successor of `block` when entered from `from`, if copying the block is profitable. */
function findKnownTarget(
  from: Block,
  block: Block,
  ranges: RangeAnalysis,
  uses: Map<Value, Use[]>,
  costModel: CostModel,
): Block | undefined {
  const knownRanges = new Map<Value, Range>();
  const getValueRange = (value: Value): Range => knownRanges.get(value) ?? ranges.getRange(value, from, block);
  const edgeIndex = block.predecessors.indexOf(from);
  let bytes = 0;
  for (const value of block.code) {
    if (value.op === "yield") return undefined;
    const edgeRange =
      value.op === "phi"
        ? ranges.getRange(value.args[edgeIndex], from, block)
        : applyTransferFunction(value, value.args.map(getValueRange));
    const range = intersectRanges(edgeRange, value.estimate);
    knownRanges.set(value, range);
    const isLiveOut =
      range.lo !== range.hi &&
      uses.get(value)?.some((use) => use.block !== block || ("op" in use.user && use.user.op === "phi"));
    if (isLiveOut || hasEffect(value)) bytes += estimateCost(value).bytes;
  }
  const targets = listPossibleSuccessors(block, getValueRange(block.terminator.args[0]));
  return targets.length === 1 && isProfitable(costModel, CYCLES_SAVED, bytes - 2) ? targets[0] : undefined;
}

/**
 * Returns whether `block` only branches on a phi whose argument at `edgeIndex` is a comparison, which can then fuse
 * with the branch.
 */
function isBranchOnIncomingComparison(block: Block, edgeIndex: number): boolean {
  const [condition] = block.terminator.args;
  const hasOnlyPhis = block.code.every(({ op }) => op === "phi") && block.code.includes(condition);
  return (
    hasOnlyPhis &&
    block.terminator.kind === "branch" &&
    !isCycleHeader(block) &&
    isCompare(condition.args[edgeIndex].op)
  );
}

/** Returns whether the edge at `edgeIndex` is the only entry of a loop that has its exit test at the top, in `block`. */
function isLoopGuard(block: Block, edgeIndex: number, loops: readonly Loop[]): boolean {
  const loop = loops.find(({ header }) => header === block);
  return (
    loop !== undefined &&
    block.predecessors.every((from, i) => loop.blocks.has(from) === (i !== edgeIndex)) &&
    block.successors.filter((next) => loop.blocks.has(next)).length === 1 &&
    !loop.latches.some((latch) => latch.successors.some((next) => !loop.blocks.has(next))) &&
    block.code.every(({ op }) => op !== "call" && op !== "yield")
  );
}

/**
 * Returns whether threading the edge at `edgeIndex` keeps every loop single-entry: an edge may bypass a header only to
 * exit the loop, or to rotate it once.
 */
function preservesLoopStructure(
  block: Block,
  knownTargets: readonly (Block | undefined)[],
  edgeIndex: number,
  loops: readonly Loop[],
): boolean {
  const target = knownTargets[edgeIndex] as Block;
  if (!isCycleHeader(block)) return true;
  const loop = loops.find(({ header }) => header === block);
  if (!loop || block.successors.includes(block)) return false;
  if (!loop.blocks.has(target)) return true;
  const areAllEntriesThreaded =
    !loop.blocks.has(block.predecessors[edgeIndex]) &&
    block.predecessors.every((from, i) => loop.blocks.has(from) || knownTargets[i]);
  const isBottomTested = loop.latches.every((latch) => latch.successors.some((next) => !loop.blocks.has(next)));
  return (
    areAllEntriesThreaded &&
    !isBottomTested &&
    block.successors.every((next) => next === target || !loop.blocks.has(next))
  );
}
