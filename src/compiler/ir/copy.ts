/** Block cloning, for inlining, unrolling and jump threading. */
import { appendValue, createBlock } from "./build.ts";
import { findUses, getPhis, resolveValue } from "./graph.ts";
import { demotePhis, demoteValue } from "./ssa.ts";
import type { Block, Func, Value } from "./types.ts";

/**
 * Copies `blocks` into `func`, and maps each original value to its copy in `values`. Outgoing edges keep their original
 * targets. Incoming edges are not copied, so their target block must have no phis.
 */
export function copyBlocks(func: Func, blocks: readonly Block[], values = new Map<Value, Value>()): Map<Block, Block> {
  const copies = new Map(blocks.map((block) => [block, createBlock(func)]));
  const mapValue = (value: Value): Value => values.get(resolveValue(value)) ?? resolveValue(value);
  for (const [block, copy] of copies) {
    for (const value of block.code) values.set(value, appendValue(copy, value, value.args, value.source, value.range));
    copy.predecessors = block.predecessors.flatMap((from) => copies.get(from) ?? []);
    copy.loop = block.loop;
  }
  for (const [block, copy] of copies) {
    for (const value of copy.code) value.args = value.args.map(mapValue);
    copy.terminator = { ...block.terminator, args: block.terminator.args.map(mapValue) };
    copy.successors = block.successors.map((next) => copies.get(next) ?? next);
    for (const next of block.successors.filter((successor) => !copies.has(successor))) {
      const index = next.predecessors.indexOf(block);
      for (const phi of getPhis(next)) phi.args.push(mapValue(phi.args[index]));
      next.predecessors.push(copy);
    }
  }
  return copies;
}

/**
 * Prepares each of `subgraphs` for copying within `func`: demotes the phis of its entry block, and the values that are
 * used outside it, to variables. Call `promoteToSsa` after copying.
 */
export function isolateSubgraphs(func: Func, subgraphs: readonly (readonly Block[])[]): void {
  for (const [entryBlock] of subgraphs) demotePhis(func, entryBlock);
  const uses = findUses(func);
  for (const subgraph of subgraphs) {
    const members = new Set(subgraph);
    for (const value of subgraph.flatMap((block) => block.code)) {
      const externalUses = uses.get(value)?.filter(({ block }) => !members.has(block)) ?? [];
      if (externalUses.length > 0) demoteValue(func, value, externalUses);
    }
  }
}
