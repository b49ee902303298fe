/**
 * A script's counter, such as `frameCount++`, grows for as long as the game runs. Its uses often cannot distinguish
 * large values: a mask or a remainder is periodic, and a comparison with a bounded value no longer changes. The counter
 * is then reduced to the smallest equivalent value, which is exact.
 */
import { listCalls } from "../analysis/calls.ts";
import { isBounded } from "../analysis/interval.ts";
import { findLoops } from "../analysis/loops.ts";
import type { RangeAnalysis } from "../analysis/ranges.ts";
import { appendBinary, createConstant } from "../ir/build.ts";
import { ensureEdgeBlock, findUses, type Use } from "../ir/graph.ts";
import type { BinaryOp, Block, Func, Range, Value } from "../ir/types.ts";
import { getExactLog2, isCompare } from "../ir/values.ts";

/** Two values are indistinguishable if both are at least `threshold` and they are congruent modulo `period`. */
export interface Equivalence {
  readonly threshold: number;
  readonly period: number;
}

/** A use of a value. `results` are the values into which it flows: the user, a parameter, or the results of calls. */
interface Flow extends Use {
  readonly ranges: RangeAnalysis;
  readonly results: readonly Value[];
}

/** The uses of a counter and of every value that is computed from it. */
export type CounterUses = ReadonlyMap<Value, readonly Flow[]>;

const UNUSED: Equivalence = { threshold: -Infinity, period: 1 };
const MAX_VALUE_COUNT = 0x10000;

const getCommonDivisor = (a: number, b: number): number => (b === 0 ? a : getCommonDivisor(b, a % b));
const getCommonMultiple = (a: number, b: number): number => (a / getCommonDivisor(a, b)) * b;
const createSaturation = ({ hi }: Range): Equivalence | undefined =>
  hi < Infinity ? { threshold: hi + 1, period: 1 } : undefined;

export function findCounterUses(counter: Value, analyses: readonly RangeAnalysis[]): CounterUses {
  const calls = analyses.flatMap(({ func }) => listCalls(func));
  const usesByFunc = new Map<Func, Map<Value, Use[]>>();
  const flows = new Map<Value, Flow[]>([[counter, []]]);
  for (const [value, valueFlows] of flows) {
    const ranges = analyses.find(({ func }) =>
      value.block ? func.blocks[value.block.id] === value.block : func.params.includes(value),
    ) as RangeAnalysis;
    for (const use of usesByFunc.getOrInsertComputed(ranges.func, findUses).get(value) ?? []) {
      const { user, index, block } = use;
      if (!ranges.isReachable(block)) continue;
      let results: Value[] = [];
      if ("op" in user) results = [user.op === "call" ? user.callee.params[index] : user];
      else if (user.kind === "return") results = calls.filter(({ callee }) => callee === ranges.func);
      valueFlows.push({ ...use, ranges, results });
      for (const result of results) if (!flows.has(result)) flows.set(result, []);
    }
  }
  return flows;
}

/** Returns what a use requires of its operand, given what is required of its `result`. Undefined means the exact value. */
function getOperandEquivalence({ user, index, block, ranges }: Flow, result?: Equivalence): Equivalence | undefined {
  if (!("op" in user)) {
    if (user.kind === "return") return result;
    return { threshold: Math.max(0, ...(user.kind === "switch" ? user.cases.flat() : [])) + 1, period: 1 };
  }
  if (user.op === "phi" || user.op === "call") return result;
  if (user.op === "check") return user.fault ? createSaturation(user.bounds) : result;
  if (user.op === "wrap") return { ...UNUSED, period: user.bounds.hi - user.bounds.lo + 1 };
  if (user.args.length !== 2) return undefined;
  const other = ranges.getRange(user.args[1 - index], block);
  const constant = index === 0 && other.lo === other.hi && other.lo > 0 ? other.lo : undefined;
  if (isCompare(user.op) || user.op === "min") return isBounded(other) ? createSaturation(other) : undefined;
  if (user.op === "and" && other.lo >= 0 && other.hi < MAX_VALUE_COUNT)
    return { ...UNUSED, period: 2 ** (32 - Math.clz32(other.hi)) };
  if (user.op === "rem") {
    if (index !== 0 || other.lo < 0 || other.hi - other.lo > 16) return undefined;
    const divisors = Array.from({ length: other.hi - other.lo + 1 }, (_, offset) => other.lo + offset || 1);
    return { threshold: 0, period: divisors.reduce(getCommonMultiple, 1) };
  }
  if (!result) return undefined;
  const { threshold, period } = result;
  const isPeriodic = threshold === -Infinity;
  const scaleBy = (factor: number): Equivalence => ({ threshold: threshold * factor, period: period * factor });
  switch (user.op) {
    case "add":
      return isPeriodic ? result : { threshold: threshold - other.lo, period };
    case "sub":
      return isPeriodic ? result : index === 0 ? { threshold: threshold + other.hi, period } : undefined;
    case "mul":
      return isPeriodic ? result : other.lo >= 0 ? { threshold: Math.max(0, threshold), period } : undefined;
    case "max":
      return { threshold: Math.max(threshold, other.hi), period };
    case "shl":
    case "and":
    case "or":
    case "xor":
      return isPeriodic && getExactLog2(period) !== undefined && (user.op !== "shl" || index === 0)
        ? result
        : undefined;
    // A shift truncates its operand to 32 bits, which one increment per frame exceeds after more than a year.
    case "shr":
    case "ushr":
      return index === 0 && other.lo === other.hi ? scaleBy(2 ** (other.lo & 31)) : undefined;
    case "floorDiv":
      return constant ? scaleBy(constant) : undefined;
    case "truncDiv":
      return constant ? { threshold: Math.max(0, threshold * constant), period: period * constant } : undefined;
    default:
      return undefined;
  }
}

/** Returns the equivalence that all uses of `counter` respect, or undefined if it has more classes than 16 bits hold. */
export function findEquivalence(counter: Value, uses: CounterUses): Equivalence | undefined {
  const equivalences = new Map<Value, Equivalence | undefined>([...uses.keys()].map((value) => [value, UNUSED]));
  const combine = (a?: Equivalence, b?: Equivalence): Equivalence | undefined => {
    const threshold = a && b ? Math.max(a.threshold, b.threshold) : Infinity;
    const period = a && b ? getCommonMultiple(a.period, b.period) : Infinity;
    return Math.max(threshold, 0) + period <= MAX_VALUE_COUNT ? { threshold, period } : undefined;
  };
  // A threshold that still rises after every use has been visited belongs to a counter that can also fall.
  for (let round = 0, changed = true; changed; round++) {
    changed = false;
    for (const [value, flows] of [...uses].reverse()) {
      const previous = equivalences.get(value);
      const next = flows.reduce((equivalence: Equivalence | undefined, flow) => {
        const result = flow.results.map((user) => equivalences.get(user)).reduce(combine, UNUSED);
        const required = combine(getOperandEquivalence(flow, result), UNUSED);
        return combine(equivalence, required ?? createSaturation(flow.ranges.getRange(value, flow.block)));
      }, previous);
      if (next?.threshold === previous?.threshold && next?.period === previous?.period) continue;
      equivalences.set(value, round > uses.size ? undefined : next);
      changed = true;
    }
  }
  return equivalences.get(counter);
}

/** Returns false, and changes nothing, if `equivalence` leaves `counter` unbounded. */
export function reduceCounter(func: Func, counter: Value, { threshold, period }: Equivalence): boolean {
  const { lo, hi } = counter.estimate;
  const isMask = getExactLog2(period) !== undefined && threshold <= lo;
  if (!isMask && lo === -Infinity) return false;
  // The result stays within the counter's range, from which the ranges of other values have been derived.
  const base = lo > -Infinity ? Math.max(lo, threshold) : Math.min(0, hi - period + 1);
  const header = counter.block as Block;
  for (const [index, from] of [...header.predecessors].entries()) {
    const value = counter.args[index];
    const block = ensureEdgeBlock(func, from, header);
    const emit = (op: BinaryOp, a: Value, b: Value | number): Value =>
      appendBinary(block, op, a, typeof b === "number" ? createConstant(b) : b, value.source ?? header.loop);
    const emitOffset = (): Value => emit("add", value, -base);
    if (isMask) counter.args[index] = emit("add", emit("and", emitOffset(), period - 1), base);
    else if (period === 1) counter.args[index] = emit("min", value, base);
    else {
      const cyclicValue = emit("add", emit("rem", emit("max", emitOffset(), 0), period), base);
      counter.args[index] = base === lo ? cyclicValue : emit("min", value, cyclicValue);
    }
  }
  counter.range = { lo: lo > -Infinity ? lo : base, hi: base + period - 1 };
  return true;
}

/** Returns the blocks of the loop that `phi` heads, if that loop continues over several frames. */
export function findYieldingLoop(func: Func, phi: Value): Block[] | undefined {
  const blocks = [...(findLoops(func).find(({ header }) => header === phi.block)?.blocks ?? [])];
  return blocks.some(({ code }) => code.some(({ op }) => op === "yield")) ? blocks : undefined;
}

/** Whether `counter` only rises or only falls, and no test of it can end its `loop` or reset it. */
export function isFreeRunning(counter: Value, loop: readonly Block[], uses: CounterUses): boolean {
  const { lo, hi } = counter.estimate;
  if (lo === -Infinity && hi === Infinity) return false;
  const values = [...uses.keys()];
  const isReset = ({ op, args, block }: Value): boolean =>
    op === "phi" && args.some((arg, index) => !uses.has(arg) && loop.includes((block as Block).predecessors[index]));
  const hasExit = loop.some(({ successors }) => successors.some((next) => !loop.includes(next)));
  const unboundedValues = values.filter(({ estimate }) => !isBounded(estimate));
  // A store can affect the exit condition, as a speed that is added to a position does.
  const mayAffectControl = values.some(({ op }) => isCompare(op) || (hasExit && op === "store"));
  return !(mayAffectControl && (hasExit || unboundedValues.some(isReset)));
}
