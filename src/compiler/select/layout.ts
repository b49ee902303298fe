/** Block layout, tail merging and tail duplication. */
import {
  computeCodeSize,
  computePredecessors,
  createJumpBlock,
  isReturnOnly,
  type MachineBlock,
  type MachineInstruction,
  mergeLinearBlocks,
} from "./machine-blocks.ts";

export type CycleCostFunction = (frequency: number) => number;
type InstructionEquality = (a: MachineInstruction, b: MachineInstruction) => boolean;

/** Merges identical block tails where the bytes saved exceed the cost of any added jump. */
export function mergeTails(
  initialBlocks: MachineBlock[],
  isSameInstruction: InstructionEquality,
  getCycleCost: CycleCostFunction,
): MachineBlock[] {
  let blocks = initialBlocks;
  for (let changed = true; changed;) {
    changed = false;
    const groups = Map.groupBy(
      blocks.filter(({ terminator }) => terminator.kind !== "table"),
      ({ successors, terminator }) => successors[0] ?? terminator.fault ?? terminator.kind,
    );
    for (const group of groups.values()) {
      const pairs = group.flatMap((a, i) =>
        group.slice(i + 1).flatMap((b) => findSharedTail(a, b, isSameInstruction, getCycleCost) ?? []),
      );
      const used = new Set<MachineBlock>();
      for (const { hot, cold, length } of pairs.sort((a, b) => b.gain - a.gain)) {
        if (used.has(cold) || used.has(hot)) continue;
        used.add(hot).add(cold);
        const tail: MachineBlock = {
          ...hot,
          instructions: hot.instructions.slice(hot.instructions.length - length),
          loop: undefined,
        };
        tail.frequency += cold.frequency;
        tail.edgeFrequencies = tail.edgeFrequencies.map((edgeFrequency, i) => edgeFrequency + cold.edgeFrequencies[i]);
        if (hot.carry !== cold.carry) tail.carry = undefined;
        for (const block of [hot, cold])
          Object.assign(
            block,
            createJumpBlock(block.instructions.slice(0, block.instructions.length - length), tail, block.frequency),
          );
        changed = true;
      }
    }
    if (changed) blocks = mergeLinearBlocks(blocks[0]);
  }
  return blocks;
}

interface SharedTail {
  readonly hot: MachineBlock;
  readonly cold: MachineBlock;
  readonly length: number;
  readonly gain: number;
}

function findSharedTail(
  a: MachineBlock,
  b: MachineBlock,
  isSameInstruction: InstructionEquality,
  getCycleCost: CycleCostFunction,
): SharedTail | undefined {
  // An iteration bound is attached to the loop header, so entry edges and back edges must not be merged.
  if (a.branch !== b.branch || a.successors[1] !== b.successors[1] || a.successors.some(({ loop }) => loop))
    return undefined;
  const [hot, cold] = a.frequency >= b.frequency ? [a, b] : [b, a];
  const getInstructionFromEnd = ({ instructions }: MachineBlock, length: number): MachineInstruction | undefined =>
    instructions[instructions.length - 1 - length];
  let length = 0;
  while (
    length < Math.min(a.instructions.length, b.instructions.length) &&
    isSameInstruction(
      getInstructionFromEnd(a, length) as MachineInstruction,
      getInstructionFromEnd(b, length) as MachineInstruction,
    )
  )
    length++;
  // A branch within a block skips the next instruction, so the two must not be separated.
  if (length > 0 && [a, b].some((block) => /^b(cc|cs|ne)$/.test(getInstructionFromEnd(block, length)?.mnemonic ?? "")))
    length--;
  if (length === 0 && a.instructions.length + b.instructions.length > 0) return undefined;
  const { kind } = a.terminator;
  const terminatorBytes = kind === "jump" ? 0 : kind === "return" ? Number(!cold.instructions.at(-1)?.callee) : 2;
  const needsJump = kind !== "jump" && length < Math.min(a.instructions.length, b.instructions.length);
  const gain =
    computeCodeSize(cold.instructions.slice(cold.instructions.length - length)) +
    terminatorBytes -
    (needsJump ? 2.5 + 3 * getCycleCost(cold.frequency) : 0);
  return gain > 0 ? { hot, cold, length, gain } : undefined;
}

/** Orders `blocks` so that the most frequent edges fall through and branches stay in range. */
export function orderBlocks(blocks: readonly MachineBlock[], getCycleCost: CycleCostFunction): MachineBlock[] {
  // If a return-only block exists as a branch target, another returning block can fall through into it.
  const returnBlock = blocks.find(isReturnOnly);
  for (const block of blocks) {
    if (
      returnBlock &&
      block.terminator.kind === "return" &&
      block.instructions.length > 0 &&
      !block.instructions.at(-1)?.callee
    ) {
      Object.assign(block, createJumpBlock(block.instructions, returnBlock, block.frequency), {
        terminator: { ...block.terminator, kind: "jump" },
      });
      returnBlock.frequency += block.frequency;
    }
  }
  const chains = new Map(blocks.map((block) => [block, [block]]));
  const predecessors = computePredecessors(blocks);
  const positions = new Map(blocks.map((block, position) => [block, position]));
  const edges = blocks.flatMap((from, position) =>
    (from.terminator.kind === "table" ? [] : from.successors).map((to, i) => {
      const isBackEdge = (positions.get(to) as number) <= position;
      // Fall-through eliminates a jump. For a branch it saves a cycle, plus a jump if neither successor falls through.
      const otherSuccessor = from.successors[1 - i];
      const [edgeCost, otherEdgeCost] = [
        getCycleCost(from.edgeFrequencies[i]),
        getCycleCost(from.edgeFrequencies[1 - i] ?? 0),
      ];
      const hasFallback = otherSuccessor && predecessors.get(otherSuccessor)?.length === 1;
      const isFallback = predecessors.get(to)?.length === 1;
      const benefit = !otherSuccessor
        ? isReturnOnly(to)
          ? 1
          : 3 * edgeCost + 2.5
        : hasFallback
          ? edgeCost - otherEdgeCost
          : isFallback
            ? 0
            : edgeCost + 2 * Math.min(edgeCost, otherEdgeCost) + 1.5;
      return { from, to, benefit: isBackEdge && !isReturnOnly(to) ? (from.branch ? -Infinity : benefit / 2) : benefit };
    }),
  );
  for (const { from, to } of edges.sort((a, b) => b.benefit - a.benefit)) {
    const [first, second] = [chains.get(from) as MachineBlock[], chains.get(to) as MachineBlock[]];
    if (first === second || first.at(-1) !== from || second[0] !== to || to === blocks[0]) continue;
    first.push(...second);
    for (const block of second) chains.set(block, first);
  }
  return shortenBranches([...new Set(chains.values())], getCycleCost).flat();
}

const estimateBlockSize = ({ instructions, branch, terminator }: MachineBlock): number =>
  computeCodeSize(instructions) + (branch ? 2 : terminator.kind === "jump" ? 1 : 2);

/** Moves chains at either end of an out-of-range branch if that lowers the cost. The entry chain stays first. */
function shortenBranches(initialChains: MachineBlock[][], getCycleCost: CycleCostFunction): MachineBlock[][] {
  const sizes = new Map(initialChains.flat().map((block) => [block, estimateBlockSize(block)]));
  const evaluateLayout = (chains: MachineBlock[][]): { cost: number; involved: Set<MachineBlock> } => {
    const addresses = new Map<MachineBlock, number>();
    let [address, cost] = [0, 0];
    for (const chain of chains)
      for (const block of chain)
        address = (addresses.set(block, address).get(block) as number) + (sizes.get(block) as number);
    const involved = new Set<MachineBlock>();
    for (const [from, blockAddress] of addresses) {
      from.successors.forEach((to, i) => {
        if (
          Math.abs((addresses.get(to) as number) - blockAddress - (sizes.get(from) as number)) < 122 ||
          from.terminator.kind === "table" ||
          isReturnOnly(to)
        )
          return;
        cost += from.branch ? 3 + getCycleCost(from.frequency + from.edgeFrequencies[i]) : 0.5;
        involved.add(from).add(to);
      });
    }
    return { cost, involved };
  };
  let [chains, best] = [initialChains, evaluateLayout(initialChains)];
  // Each trial evaluates the whole function, so the trial count is inversely proportional to the block count.
  let remainingTrials = MAX_TRIAL_BLOCK_VISITS / sizes.size;
  for (const chain of initialChains.slice(1).sort((a, b) => a.length - b.length)) {
    if (remainingTrials < 0 || !chain.some((block) => best.involved.has(block))) continue;
    const otherChains = chains.filter((otherChain) => otherChain !== chain);
    const isNeighbour = (otherChain: MachineBlock[]): boolean =>
      otherChain.some((a) => chain.some((b) => a.successors.includes(b) || b.successors.includes(a)));
    for (const position of new Set(
      otherChains.flatMap((otherChain, i) => (isNeighbour(otherChain) ? [Math.max(i, 1), i + 1] : [])),
    )) {
      if (remainingTrials-- < 0) break;
      const moved = otherChains.toSpliced(position, 0, chain);
      const result = evaluateLayout(moved);
      if (result.cost < best.cost) [chains, best] = [moved, result];
    }
  }
  // A chain that is too long to branch out of is split: the target's chain directly follows the inverted branch.
  for (const from of [...best.involved].filter(({ branch }) => branch).slice(0, MAX_SPLIT_TRIALS)) {
    const outerChain = chains.find((chain) => chain.includes(from)) as MachineBlock[];
    const innerChain = chains.slice(1).find((chain) => chain !== outerChain && from.successors.includes(chain[0]));
    if (!innerChain || !best.involved.has(from)) continue;
    const splitChains = chains
      .filter((chain) => chain !== innerChain)
      .map((chain) => (chain === outerChain ? chain.toSpliced(chain.indexOf(from) + 1, 0, ...innerChain) : chain));
    const result = evaluateLayout(splitChains);
    if (result.cost < best.cost) [chains, best] = [splitChains, result];
  }
  return chains;
}

const MAX_SPLIT_TRIALS = 64;
const MAX_TRIAL_BLOCK_VISITS = 20_000;

/**
 * Replaces frequent jumps to short blocks with copies of them. Returns the blocks unordered, or undefined if unchanged.
 */
export function duplicateTails(
  order: readonly MachineBlock[],
  getCycleCost: CycleCostFunction,
): MachineBlock[] | undefined {
  const predecessors = computePredecessors(order);
  let changed = false;
  order.forEach((block, position) => {
    const [next] = block.successors;
    if (
      block.terminator.kind !== "jump" ||
      next === order[position + 1] ||
      next === block ||
      next.loop?.maxIterations ||
      next.terminator.table ||
      isReturnOnly(next)
    )
      return;
    if (next.terminator.kind === "jump" && next.successors[0] !== order[position + 1]) return;
    // A duplicated branch still needs a jump, unless one of its successors is next in the layout.
    const stillJumps = next.branch !== undefined && !next.successors.includes(order[position + 1]);
    const jumpFrequency = stillJumps ? (block.frequency * Math.min(...next.edgeFrequencies)) / next.frequency : 0;
    const addedBytes = computeCodeSize(next.instructions) + (next.branch ? 2 : 1) + (stillJumps ? 0 : -2.5);
    if (
      3 * getCycleCost(block.frequency) -
        (stillJumps ? 3 * getCycleCost(jumpFrequency) + getCycleCost(block.frequency) / 2 : 0) <=
      addedBytes
    )
      return;
    if (predecessors.get(next)?.length === 1) return;
    const frequencyFraction = Math.min(1, block.frequency / next.frequency || 0);
    const { terminator, branch, carry } = next;
    Object.assign(block, {
      instructions: [...block.instructions, ...next.instructions],
      terminator,
      branch,
      carry,
      successors: [...next.successors],
      edgeFrequencies: next.edgeFrequencies.map((edgeFrequency) => edgeFrequency * frequencyFraction),
    });
    next.frequency *= 1 - frequencyFraction;
    next.edgeFrequencies = next.edgeFrequencies.map((edgeFrequency) => edgeFrequency * (1 - frequencyFraction));
    changed = true;
  });
  return changed ? mergeLinearBlocks(order[0]) : undefined;
}
