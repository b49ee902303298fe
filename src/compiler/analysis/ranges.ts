/**
 * Range analysis of one function. It starts with every block unreachable and grows each value's `estimate` to a fixed
 * point, so it finds constants, ranges and dead branches together.
 */
import { UNBOUNDED_RANGE } from "../ir/build.ts";
import type { Block, Func, Range, Value } from "../ir/types.ts";
import { getConstant, isCompare, isPure } from "../ir/values.ts";
import type { Call } from "./calls.ts";
import { type Condition, findConditions, isConditionActive } from "./conditions.ts";
import * as I from "./interval.ts";
import { isCycleHeader } from "./loops.ts";
import { applyTransferFunction } from "./transfer.ts";
import { type RangeQueries, tightenLoopBounds } from "./trip-counts.ts";

/** Returns the range of the result of `call`, given the argument ranges `args`. */
export type CallRangeResolver = (call: Call, args: Range[]) => Range;

const WIDTH_THRESHOLDS = [8, 16, 31, 32].flatMap((bits) => [2 ** bits - 1, -(2 ** bits)]);
const NO_CONDITIONS: readonly Condition[] = [];
const WIDENING_DELAY_ROUNDS = 2;
/** After this many rounds, a growing bound is widened directly to the next of `WIDTH_THRESHOLDS`. */
const FINE_WIDENING_ROUNDS = 10;

export class RangeAnalysis implements RangeQueries {
  readonly func: Func;
  private readonly conditions: Map<Value, Condition[]>;
  private readonly getCallRange?: CallRangeResolver;
  private readonly cyclic: boolean;
  /** The feasible successors, indexed by block id. An unreachable block has no entry. */
  private feasibleSuccessors: (readonly Block[] | undefined)[] = [];
  /** Bounds on loop variables, derived from the trip counts of their loops. */
  private readonly tripCountBounds = new Map<Value, Range>();

  constructor(func: Func, params?: readonly Range[], getCallRange?: CallRangeResolver) {
    this.func = func;
    this.getCallRange = getCallRange;
    this.conditions = findConditions(func);
    this.cyclic = func.blocks.some(isCycleHeader);
    func.params.forEach((param, i) => {
      param.estimate = I.intersectRanges(param.range, params?.[i] ?? UNBOUNDED_RANGE);
    });
    this.solveRanges();
    for (let round = 0; round < 3 && this.cyclic && tightenLoopBounds(this, this.tripCountBounds); round++)
      this.solveRanges();
  }

  isReachable(block: Block): boolean {
    return this.feasibleSuccessors[block.id] !== undefined;
  }

  isEdgeFeasible(from: Block, to: Block): boolean {
    return this.feasibleSuccessors[from.id]?.includes(to) ?? false;
  }

  /** Returns the range of `value` in `block`, or on the edge from `block` to `next`. */
  getRange(value: Value, block: Block, next?: Block, depth = 2): Range {
    let range = value.estimate;
    if (range.lo >= range.hi || depth < 0) return range;
    // Re-evaluate a value that is defined before a branch on its own arguments.
    if (depth > 1 && (value.block !== block || next) && this.hasTestedArgument(value) && isPure(value))
      range = I.intersectRanges(range, this.evaluateOperation(value, block, next, 1));
    for (const condition of this.conditions.get(value) ?? NO_CONDITIONS) {
      if (!isConditionActive(condition, block, next)) continue;
      const operandRange = this.getRange(condition.operand, condition.from, undefined, Math.min(depth, 1) - 1);
      range = I.constrainRange(
        range,
        condition.relation,
        condition.offset ? I.offsetRange(operandRange, -condition.offset) : operandRange,
      );
    }
    return range;
  }

  private hasTestedArgument({ args }: Value): boolean {
    for (const arg of args) if (arg.op !== "const" && this.conditions.has(arg)) return true;
    return false;
  }

  /** Returns the range of the function's return value. */
  getReturnRange(): Range {
    const returnBlocks = this.func.blocks.filter(
      (block) => block.terminator.kind === "return" && this.isReachable(block),
    );
    return returnBlocks
      .map((block) => (this.func.returnsValue ? this.getRange(block.terminator.args[0], block) : UNBOUNDED_RANGE))
      .reduce(I.joinRanges, I.EMPTY_RANGE);
  }

  /** Copies each value's `estimate` to its `range`, for later analyses that could not derive it again. */
  commitEstimates(): void {
    for (const param of this.func.params) if (!I.isEmpty(param.estimate)) param.range = param.estimate;
    for (const block of this.func.blocks) {
      for (const value of block.code) if (!I.isEmpty(value.estimate)) value.range = value.estimate;
    }
  }

  /** Returns the range that `value` would have if it executed in `block`, or on the edge to `next`. */
  evaluateOperation(value: Value, block: Block, next?: Block, depth = 2): Range {
    const args: Range[] = new Array(value.args.length);
    for (let i = 0; i < args.length; i++) args[i] = this.getRange(value.args[i], block, next, depth);
    if (value.op === "call" && value.callee.returnsValue && this.getCallRange && !args.some(I.isEmpty)) {
      return this.getCallRange(value, args);
    }
    if ((value.op !== "sub" && !isCompare(value.op)) || value.args[1].op === "const")
      return applyTransferFunction(value, args);
    let difference = I.getBinaryRange("sub", args[0], args[1]);
    const [a, b] = value.args;
    if ((b.op === "min" && b.args.includes(a)) || (a.op === "max" && a.args.includes(b)))
      difference = I.constrainRange(difference, "ge", I.createSingleton(0));
    for (const condition of this.conditions.get(value.args[0]) ?? []) {
      if (condition.operand !== value.args[1] || !isConditionActive(condition, block, next)) continue;
      difference = I.constrainRange(difference, condition.relation, I.createSingleton(0 - condition.offset));
    }
    return value.op === "sub" ? difference : I.getBinaryRange(value.op, difference, I.createSingleton(0));
  }

  private solveRanges(): void {
    const { blocks } = this.func;
    this.feasibleSuccessors = [];
    for (const block of blocks) for (const value of block.code) value.estimate = I.EMPTY_RANGE;
    const getLastPredecessorId = (block: Block): number =>
      block.predecessors.reduce((lastId, { id }) => Math.max(lastId, id), -1);
    for (let firstId = 0, lastId = 0; firstId < blocks.length; firstId = lastId + 1) {
      lastId = firstId;
      for (let id = firstId; id <= lastId; id++) lastId = Math.max(lastId, getLastPredecessorId(blocks[id]));
      if (isCycleHeader(blocks[firstId])) this.findFixedPoint(firstId, lastId);
      else this.updateEstimates(firstId, lastId, I.joinRanges);
    }
  }

  /** Finds a fixed point for the blocks `firstId` to `lastId`, which must contain only complete cycles. */
  private findFixedPoint(firstId: number, lastId: number): void {
    let fineThresholds: number[] | undefined;
    for (let round = 0, changed = true; changed; round++) {
      changed = this.updateEstimates(firstId, lastId, (previous, current) => {
        if (round < WIDENING_DELAY_ROUNDS || I.isEmpty(previous) || I.isSubrange(current, previous))
          return I.joinRanges(previous, current);
        fineThresholds ??= this.listWideningThresholds(firstId, lastId);
        const thresholds = round < FINE_WIDENING_ROUNDS ? fineThresholds : WIDTH_THRESHOLDS;
        return {
          lo:
            current.lo < previous.lo
              ? Math.max(...thresholds.filter((threshold) => threshold <= current.lo))
              : previous.lo,
          hi:
            current.hi > previous.hi
              ? Math.min(...thresholds.filter((threshold) => threshold >= current.hi))
              : previous.hi,
        };
      });
    }
    for (
      let round = 0;
      fineThresholds && round < 2 && this.updateEstimates(firstId, lastId, I.intersectRanges);
      round++
    );
  }

  /** Returns the widening thresholds: integer type limits, and constants compared in blocks `firstId` to `lastId`. */
  private listWideningThresholds(firstId: number, lastId: number): number[] {
    const thresholds = new Set([0, 127, -128, ...WIDTH_THRESHOLDS]);
    for (const valueConditions of this.conditions.values()) {
      for (const { from, operand, offset } of valueConditions) {
        const comparedConstant = getConstant(operand);
        if (comparedConstant === undefined || from.id < firstId || from.id > lastId) continue;
        for (const delta of [-1, 0, 1]) thresholds.add(comparedConstant - offset + delta);
      }
    }
    return [...thresholds];
  }

  /** One iteration over the blocks `firstId` to `lastId`. Returns whether any estimate or feasible edge changed. */
  private updateEstimates(
    firstId: number,
    lastId: number,
    mergeRanges: (previous: Range, current: Range) => Range,
  ): boolean {
    let changed = false;
    for (let id = firstId; id <= lastId; id++) {
      const block = this.func.blocks[id];
      const { predecessors } = block;
      if (block.id > 0 && !predecessors.some((from) => this.isEdgeFeasible(from, block))) {
        this.feasibleSuccessors[block.id] = undefined;
        continue;
      }
      let halted = false;
      for (const value of block.code) {
        const previous = value.estimate;
        let range = I.EMPTY_RANGE;
        if (value.op === "phi") {
          for (let i = 0; i < predecessors.length; i++) {
            const from = predecessors[i];
            if (this.isEdgeFeasible(from, block))
              range = I.joinRanges(range, this.getRange(value.args[i], from, block));
          }
          const provenRange = I.intersectRanges(value.range, this.tripCountBounds.get(value) ?? UNBOUNDED_RANGE);
          range = I.intersectRanges(range, provenRange);
          if (isCycleHeader(block)) range = I.intersectRanges(mergeRanges(previous, range), provenRange);
        } else if (!halted) range = I.intersectRanges(this.evaluateOperation(value, block), value.range);
        halted ||= I.isEmpty(range);
        value.estimate = range;
        changed ||= range.lo !== previous.lo || range.hi !== previous.hi;
      }
      const successors = halted ? [] : this.findFeasibleSuccessors(block);
      changed ||= successors.length !== this.feasibleSuccessors[block.id]?.length;
      this.feasibleSuccessors[block.id] = successors;
    }
    return changed;
  }

  private findFeasibleSuccessors(block: Block): readonly Block[] {
    const { terminator, successors } = block;
    if (terminator.kind !== "branch" && terminator.kind !== "switch") return successors;
    const range = this.getRange(terminator.args[0], block);
    return listPossibleSuccessors(block, range);
  }
}

/** Returns the successors that a branch or switch can take if its operand is in `range`. */
export function listPossibleSuccessors({ terminator, successors }: Block, range: Range): readonly Block[] {
  if (I.isEmpty(range)) return [];
  if (terminator.kind !== "switch") {
    if (!I.containsValue(range, 0)) return [successors[0]];
    return range.lo === range.hi ? [successors[1]] : successors;
  }
  const matchCounts = terminator.cases.map(
    (caseValues) => caseValues.filter((caseValue) => I.containsValue(range, caseValue)).length,
  );
  const isExhaustive = matchCounts.reduce((sum, count) => sum + count, 0) > range.hi - range.lo;
  return successors.filter((_, i) => (i < matchCounts.length ? matchCounts[i] > 0 : !isExhaustive));
}
