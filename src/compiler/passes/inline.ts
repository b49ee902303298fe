/** Replaces a call with the callee's body if the cost model finds that profitable. */

import { appendCaller } from "../../diagnostics/source-location.ts";
import { type Call, listCalls } from "../analysis/calls.ts";
import {
  estimateCodeBytes,
  estimateCost,
  estimateTerminatorBytes,
  getRegionBytes,
  listTables,
} from "../analysis/cost.ts";
import { estimateFrequencies } from "../analysis/frequency.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { type CostModel, isProfitable } from "../cost-model.ts";
import { appendValue, terminateWithJump } from "../ir/build.ts";
import { copyBlocks } from "../ir/copy.ts";
import { normaliseGraph, resolveValue, splitBlock, terminateWithJumpArgs } from "../ir/graph.ts";
import type { Block, Func, Range } from "../ir/types.ts";

export interface InlineContext {
  readonly costModel: CostModel;
  /** The estimated call count of each function per execution of the entry functions. */
  readonly callFrequencies: ReadonlyMap<Func, number>;
  /** The number of call sites of each function. `inlineCalls` updates it. */
  readonly callSiteCounts: Map<Func, number>;
  /** The size limit of a function plus its tables, in bytes. */
  readonly maxFunctionBytes: number;
}

const MAX_DUPLICATED_BYTES = 200;

export function inlineCalls(
  func: Func,
  { costModel, callFrequencies, callSiteCounts, maxFunctionBytes }: InlineContext,
): void {
  const calls = listCalls(func).filter(({ callee }) => !callee.external);
  if (calls.length === 0) return;
  const hasMultipleCallSites = ({ callee }: Call): boolean => callSiteCounts.get(callee) !== 1;
  const ranges = calls.some(
    (call) => hasMultipleCallSites(call) && estimateCodeBytes(call.callee.blocks) <= MAX_DUPLICATED_BYTES,
  )
    ? new RangeAnalysis(func)
    : undefined;
  const frequencies = ranges && estimateFrequencies(ranges).blocks;
  const tables = new Set(listTables(func));
  let functionBytes = [...tables].reduce((sum, table) => sum + getRegionBytes(table), estimateCodeBytes(func.blocks));

  const selectedCalls = calls.filter((call) => {
    const { callee } = call;
    const block = call.block as Block;
    const calleeBytes = estimateCodeBytes(callee.blocks);
    const callSiteCount = callSiteCounts.get(callee) ?? 1;
    if (callSiteCount > 1 && calleeBytes > MAX_DUPLICATED_BYTES) return false;
    const bytes =
      callSiteCount === 1 || !ranges
        ? calleeBytes
        : estimateSpecialisedBytes(
            callee,
            call.args.map((arg) => ranges.getRange(arg, block)),
          );
    const newTables = listTables(callee).filter((table) => !tables.has(table));
    const bytesAdded = newTables.reduce((sum, table) => sum + getRegionBytes(table), bytes - estimateCost(call).bytes);
    if (bytesAdded > 0 && functionBytes + bytesAdded > maxFunctionBytes) return false;
    const cyclesSaved =
      (12 + 2 * call.args.length + calleeBytes - bytes) *
      (frequencies?.[block.id] ?? 1) *
      (callFrequencies.get(func) ?? 1);
    // Inlining the last call site removes the callee, so that saving is divided among the call sites.
    const netBytes = bytes - estimateCost(call).bytes - (calleeBytes + 1) / callSiteCount;
    const isRecommended = isProfitable(costModel, cyclesSaved, netBytes);
    if (!(callSiteCount > 1 ? costModel.decide(`inline ${callee.name}`, isRecommended) : isRecommended)) return false;
    functionBytes += bytesAdded;
    for (const table of newTables) tables.add(table);
    return true;
  });
  for (const call of selectedCalls) {
    const callSiteCount = callSiteCounts.get(call.callee) ?? 1;
    callSiteCounts.set(call.callee, callSiteCount - 1);
    if (callSiteCount > 1)
      for (const { callee } of listCalls(call.callee))
        callSiteCounts.set(callee, (callSiteCounts.get(callee) ?? 0) + 1);
    inlineCall(func, call);
  }
  normaliseGraph(func);
}

/** Returns the size of `callee` after constant folding and dead-branch removal for the argument ranges `args`. */
function estimateSpecialisedBytes(callee: Func, args: Range[]): number {
  const ranges = new RangeAnalysis(callee, args);
  let bytes = 0;
  for (const block of callee.blocks.filter((candidate) => ranges.isReachable(candidate))) {
    for (const value of block.code)
      if (value.estimate.lo !== value.estimate.hi || value.op === "call") bytes += estimateCost(value).bytes;
    if (block.successors.filter((next) => ranges.isEdgeFeasible(block, next)).length > 1)
      bytes += estimateTerminatorBytes(block);
  }
  return bytes;
}

function inlineCall(func: Func, call: Call): void {
  const { callee } = call;
  const block = call.block as Block;
  const continuation = splitBlock(func, block, block.code.indexOf(call) + 1);
  block.code.pop();
  // `call.range` may be narrower than the range that the callee's code implies.
  if (callee.returnsValue) {
    call.replacement = appendValue(continuation, { op: "phi" }, [], call.source, call.range);
    continuation.code.unshift(...continuation.code.splice(-1));
  }
  const copies = copyBlocks(
    func,
    callee.blocks,
    new Map(callee.params.map((param, i) => [param, resolveValue(call.args[i])])),
  );
  for (const copy of copies.values()) {
    for (const item of [...copy.code, copy.terminator]) item.source = appendCaller(item.source, call.source);
    copy.loop &&= appendCaller(copy.loop, call.source);
  }
  terminateWithJump(block, copies.get(callee.blocks[0]) as Block);
  for (const copy of copies.values())
    if (copy.terminator.kind === "return") terminateWithJumpArgs(copy, continuation, copy.terminator.args);
}
