/**
 * Replaces a tested load by a phi if the value of its cell is known on every path to it, so that jump threading
 * can remove the test. An inlined script is the typical case: its caller tests the resume point that it has stored.
 */
import type { EffectsLookup } from "../analysis/calls.ts";
import { isCycleHeader } from "../analysis/loops.ts";
import { createValue } from "../ir/build.ts";
import { insertValue, normaliseGraph } from "../ir/graph.ts";
import type { Block, Func, Value } from "../ir/types.ts";
import { isSameValue } from "../ir/values.ts";

type Load = Value & { op: "load" };

/** The number of blocks that one search may pass through. */
const MAX_BLOCK_COUNT = 12;

/** Returns the last of `code` that accesses the region of `load`, or may write it. */
const findLastAccess = (code: readonly Value[], { region }: Load, getEffects: EffectsLookup): Value | undefined =>
  code.findLast((value) =>
    value.op === "call"
      ? getEffects(value.callee).writes.has(region)
      : (value.op === "store" || value.op === "load") && value.region === region,
  );

/** Returns the value of the cell of `load` at the start of its block, if it is known and some path stores a constant. */
function createEntryValue(load: Load, getEffects: EffectsLookup): Value | undefined {
  const exitValues = new Map<Block, Value>();
  const transparentBlocks = new Set([load.block as Block]);
  for (const block of transparentBlocks) {
    if (transparentBlocks.size > MAX_BLOCK_COUNT || block.predecessors.length === 0 || isCycleHeader(block))
      return undefined;
    for (const from of block.predecessors) {
      const access = findLastAccess(from.code, load, getEffects);
      if (!access) transparentBlocks.add(from);
      else if (access.op === "call" || !isSameValue(access.args[0], load.args[0])) return undefined;
      else exitValues.set(from, access.args[1] ?? access);
    }
  }
  if (![...exitValues.values()].some(({ op }) => op === "const" || op === "phi")) return undefined;
  const entryValues = new Map<Block, Value>();
  for (const block of [...transparentBlocks].sort((a, b) => a.id - b.id)) {
    const args = block.predecessors.map((from) => (exitValues.get(from) ?? entryValues.get(from)) as Value);
    const createPhi = (): Value =>
      insertValue(block, 0, createValue({ op: "phi" }, args, load.source, load.region.range));
    entryValues.set(block, args.length === 1 ? args[0] : createPhi());
  }
  return entryValues.get(load.block as Block);
}

export function mergeStoredConstants(func: Func, getEffects: EffectsLookup): boolean {
  let changed = false;
  for (const block of func.blocks) {
    if (block.predecessors.length < 2 || block.terminator.kind !== "branch") continue;
    const [condition] = block.terminator.args;
    const load = [condition, ...condition.args].find(
      (value): value is Load => value.op === "load" && value.block === block && value.args[0].op === "const",
    );
    if (!load || findLastAccess(block.code.slice(0, block.code.indexOf(load)), load, getEffects)) continue;
    load.replacement = createEntryValue(load, getEffects);
    changed ||= load.replacement !== undefined;
  }
  if (changed) normaliseGraph(func);
  return changed;
}
