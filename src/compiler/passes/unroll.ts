import { estimateCodeBytes } from "../analysis/cost.ts";
import { estimateFrequencies } from "../analysis/frequency.ts";
import { findLoops, type Loop, listEnteringBlocks } from "../analysis/loops.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { type CostModel, getDecisionKey, isProfitable } from "../cost-model.ts";
import { createBlock } from "../ir/build.ts";
import { copyBlocks, isolateSubgraphs } from "../ir/copy.ts";
import { getPhis, normaliseGraph, redirectEdge } from "../ir/graph.ts";
import { demotePhis, promoteToSsa } from "../ir/ssa.ts";
import type { Block, Func } from "../ir/types.ts";

const MAX_TRIP_COUNT = 32;
const LOOP_CYCLES = 7;
const LOOP_BYTES = 8;

/** Fully unrolls the innermost counted loop for which that is profitable. Returns whether there was one. */
export function unrollLoop(func: Func, costModel: CostModel, maxFunctionBytes: number): boolean {
  const loops = findLoops(func);
  if (loops.length === 0) return false;
  const { blocks: frequencies, tripCounts, branchProbabilities } = estimateFrequencies(new RangeAnalysis(func));
  const availableBytes = maxFunctionBytes - estimateCodeBytes(func.blocks);
  const selectedLoop = loops.findLast(({ header, blocks }) => {
    const tripCount = tripCounts.get(header) ?? Infinity;
    if (tripCount > MAX_TRIP_COUNT || !getPhis(header).some(({ args }) => args.some(({ op }) => op === "const")))
      return false;
    const bytesAdded = (tripCount - 1) * estimateCodeBytes(blocks) - tripCount * LOOP_BYTES;
    const isRecommended = isProfitable(costModel, LOOP_CYCLES * frequencies[header.id], bytesAdded);
    // Folding the counter rarely removes more than most of the body.
    const isPlausible = isProfitable(costModel, 4 * LOOP_CYCLES * frequencies[header.id], bytesAdded / 3 - LOOP_BYTES);
    return (
      bytesAdded <= availableBytes &&
      (isPlausible ? costModel.decide(getDecisionKey("unroll", header.loop), isRecommended) : isRecommended)
    );
  });
  if (!selectedLoop) return false;

  // The copies keep the branch probabilities of the loop, so that the costs of both forms are comparable.
  for (const { id, terminator } of selectedLoop.blocks)
    if (terminator.kind === "branch") terminator.probability = branchProbabilities[id];
  const { header } = selectedLoop;
  demotePhis(func, header);
  normaliseGraph(func);
  const loop = findLoops(func).find((candidate) => candidate.header === header) as Loop;
  const blocks = [...loop.blocks];
  isolateSubgraphs(func, [blocks]);
  let edges = listEnteringBlocks(loop).map((from) => ({ from, oldTarget: header }));
  for (let iteration = 0; iteration < (tripCounts.get(header) as number); iteration++) {
    const copies = copyBlocks(func, blocks);
    const headerCopy = copies.get(header) as Block;
    headerCopy.loop = undefined;
    for (const { from, oldTarget } of edges) redirectEdge(from, oldTarget, headerCopy);
    edges = loop.latches.map((latch) => ({ from: copies.get(latch) as Block, oldTarget: headerCopy }));
  }
  for (const { from, oldTarget } of edges) redirectEdge(from, oldTarget, createBlock(func));
  promoteToSsa(func);
  return true;
}
