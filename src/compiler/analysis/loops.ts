import { isDominator } from "../ir/graph.ts";
import type { Block, Func } from "../ir/types.ts";

/** A natural loop: a cycle that is entered only through its header. */
export interface Loop {
  readonly header: Block;
  /** In reverse postorder, so the header is first. */
  readonly blocks: ReadonlySet<Block>;
  /** The blocks that have a back edge to the header. */
  readonly latches: readonly Block[];
}

/** Returns the natural loops of `func`, outer loops before the loops nested in them. */
export function findLoops(func: Func): Loop[] {
  const loops: Loop[] = [];
  for (const header of func.blocks) {
    if (!isCycleHeader(header)) continue;
    const latches = header.predecessors.filter((from) => isDominator(header, from));
    if (latches.length === 0) continue;
    const members = new Set([header, ...latches]);
    for (const block of members) if (block !== header) for (const from of block.predecessors) members.add(from);
    loops.push({ header, latches, blocks: new Set([...members].sort((a, b) => a.id - b.id)) });
  }
  return loops;
}

/**
 * Returns whether `block` is the target of a retreating edge. This includes irreducible cycles, which resuming a script
 * can create.
 */
export function isCycleHeader(block: Block): boolean {
  for (const from of block.predecessors) if (from.id >= block.id) return true;
  return false;
}

export const listEnteringBlocks = (loop: Loop): Block[] =>
  loop.header.predecessors.filter((from) => !loop.blocks.has(from));

export const findInnermostLoop = (loops: readonly Loop[], block: Block): Loop | undefined =>
  loops.findLast((loop) => loop.blocks.has(block));
