/** Static estimates of execution frequency. */

import type { Block, Func } from "../ir/types.ts";
import { isCompare, splitBaseAndOffset } from "../ir/values.ts";
import { listCalls } from "./calls.ts";
import { findInnermostLoop, findLoops, type Loop } from "./loops.ts";
import { RangeAnalysis } from "./ranges.ts";
import { computeTripCount } from "./trip-counts.ts";

export interface Frequencies {
  /** The execution count per call of the function, indexed by block id. */
  readonly blocks: readonly number[];
  /** Returns the probability that control goes from `from` to its successor `to`. */
  readonly getProbability: (from: Block, to: Block) => number;
  /** The probability of the first successor, before trip counts are applied, indexed by block id. */
  readonly branchProbabilities: readonly number[];
  /** The maximum trip count for each loop header, or Infinity if it is unknown. */
  readonly tripCounts: ReadonlyMap<Block, number>;
}

const DEFAULT_TRIP_COUNT = 3;
const MAX_TRIP_COUNT = 32;
const RARE_WEIGHT = 0.001;

export function estimateFrequencies(ranges: RangeAnalysis): Frequencies {
  const { func } = ranges;
  const loops = findLoops(func);
  const tripCounts = new Map(loops.map((loop) => [loop.header, computeTripCount(loop, ranges)]));
  const getMaxTripCount = ({ header }: Loop): number => Math.min(tripCounts.get(header) ?? 1, MAX_TRIP_COUNT);
  const isCounterExit = (from: Block, loop: Loop): boolean =>
    tripCounts.get(loop.header) !== Infinity && isCounterTest(from, loop);
  const getEdgeWeight = (from: Block, to: Block): number => {
    const { terminator } = from;
    if (to.terminator.kind === "stop" && to.code.length === 0) return RARE_WEIGHT;
    const loop = findInnermostLoop(loops, from);
    const isExit = loop && isLoopExit(from, loop);
    if (isExit && isCounterExit(from, loop)) return loop.blocks.has(to) ? 1 : RARE_WEIGHT;
    if (terminator.kind === "branch" && terminator.probability !== undefined)
      return Math.abs(from.successors.indexOf(to) - terminator.probability);
    if (isExit) {
      const tripCount = tripCounts.get(loop.header) === Infinity ? DEFAULT_TRIP_COUNT : getMaxTripCount(loop);
      return loop.blocks.has(to) ? 1 : 1 / Math.max(1, tripCount - 1);
    }
    return terminator.kind === "branch"
      ? Math.abs(from.successors.indexOf(to) - estimateTrueProbability(from, ranges))
      : 1;
  };
  const probabilities = func.blocks.map((from) => {
    const weights = from.successors.map((to) => (from.successors.length > 1 ? getEdgeWeight(from, to) : 1));
    const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);
    return weights.map((weight) => weight / totalWeight);
  });
  const branchProbabilities = probabilities.map(([first]) => first);
  const getProbability = (from: Block, to: Block): number => probabilities[from.id][from.successors.indexOf(to)];

  const blocks: number[] = func.blocks.map(() => 0);
  const iterationCounts = new Map<Block, number>();
  /** Computes the frequencies of `region` for one execution of its first block. */
  const propagateFrequencies = ([first, ...region]: Iterable<Block>): void => {
    blocks[first.id] = 1;
    for (const block of region) {
      let inflow = 0;
      for (const from of block.predecessors)
        if (from.id < block.id) inflow += blocks[from.id] * getProbability(from, block);
      blocks[block.id] = inflow * (iterationCounts.get(block) ?? 1);
    }
  };
  for (const loop of loops.toReversed()) {
    const computeRepeatProbability = (): number => {
      propagateFrequencies(loop.blocks);
      const sum = loop.latches.reduce((sum, latch) => sum + blocks[latch.id] * getProbability(latch, loop.header), 0);
      return Math.min(sum, 1 - RARE_WEIGHT);
    };
    // The iteration count is geometrically distributed up to the trip count. The exits then absorb the remainder.
    const repeatProbability = computeRepeatProbability();
    const iterationCount = (1 - repeatProbability ** getMaxTripCount(loop)) / (1 - repeatProbability);
    const exits = [...loop.blocks].filter((from) => isLoopExit(from, loop) && findInnermostLoop(loops, from) === loop);
    const counterExits = exits.filter((from) => isCounterExit(from, loop));
    const limitingExits = counterExits.length > 0 ? counterExits : exits;
    const share = limitingExits.reduce((sum, { id }) => sum + blocks[id], 0);
    const factor = Math.min(1, (1 - 1 / iterationCount) / repeatProbability || 0) ** (1 / Math.max(1, share));
    for (const { id, successors } of limitingExits) {
      const stay = successors.reduce((sum, to, i) => sum + (loop.blocks.has(to) ? probabilities[id][i] : 0), 0);
      probabilities[id] = probabilities[id].map((probability, i) =>
        loop.blocks.has(successors[i]) ? probability * factor : (probability * (1 - stay * factor)) / (1 - stay),
      );
    }
    iterationCounts.set(loop.header, Math.min(1 / (1 - computeRepeatProbability()), MAX_TRIP_COUNT));
  }
  propagateFrequencies(func.blocks);
  return { blocks, getProbability, branchProbabilities, tripCounts };
}

const isLoopExit = ({ successors }: Block, { blocks }: Loop): boolean => successors.some((next) => !blocks.has(next));

/** Returns whether `block` branches on a comparison of a constant with a counter that starts at a constant. */
function isCounterTest({ terminator }: Block, { header }: Loop): boolean {
  if (terminator.kind !== "branch") return false;
  const [test] = terminator.args;
  const operands = (isCompare(test.op) ? test.args : [test]).filter(({ op }) => op !== "const");
  const counter = operands.length === 1 ? splitBaseAndOffset(operands[0]).base : undefined;
  return (
    counter?.op === "phi" &&
    counter.block === header &&
    counter.args.every((arg) => arg.op === "const" || (arg !== counter && splitBaseAndOffset(arg).base === counter))
  );
}

/**
 * Assumes that a value compared with a constant is uniformly distributed over its range, and clamps the probability to
 * 0.2..0.8.
 */
function estimateTrueProbability(block: Block, ranges: RangeAnalysis): number {
  const { op, args } = block.terminator.args[0];
  const constantIndex = args.findIndex((arg) => arg.op === "const");
  if (!isCompare(op) || constantIndex < 0) return 0.5;
  const { lo, hi } = ranges.getRange(args[1 - constantIndex], block);
  const threshold = args[constantIndex].range.lo;
  const belowProbability = (threshold - lo) / (hi - lo + 1);
  const equalProbability = threshold === 0 ? 0.4 : 1 / (hi - lo + 1);
  const probability = {
    eq: equalProbability,
    ne: 1 - equalProbability,
    lt: belowProbability,
    le: 1 - belowProbability,
  }[op];
  return Number.isFinite(probability) ? Math.min(0.8, Math.max(0.2, probability)) : 0.5;
}

/** The lower bound of frequency estimates: rarely executed code can still be on the worst-case path. */
export const MIN_FREQUENCY = 0.1;

/**
 * Returns the call count of each function per execution of the entry functions, scaled by their `weights`. `funcs` must
 * list callees first.
 */
export function estimateCallFrequencies(
  funcs: readonly Func[],
  weights?: ReadonlyMap<string, number>,
): Map<Func, number> {
  const frequencies = new Map<Func, number>();
  const minFrequencies = new Map<Func, number>();
  for (const func of funcs.toReversed()) {
    const weight = weights?.get(func.name) ?? 1;
    const minFrequency = minFrequencies.get(func) ?? MIN_FREQUENCY * weight;
    const callerFrequency = Math.max(frequencies.get(func) ?? weight, minFrequency);
    frequencies.set(func, callerFrequency);
    const calls = listCalls(func);
    const blocks = calls.length > 0 ? estimateFrequencies(new RangeAnalysis(func)).blocks : [];
    for (const { callee, block } of calls) {
      frequencies.set(callee, (frequencies.get(callee) ?? 0) + callerFrequency * blocks[(block as Block).id]);
      minFrequencies.set(callee, Math.max(minFrequencies.get(callee) ?? 0, minFrequency));
    }
  }
  return frequencies;
}
