import { findDemandedBytes } from "../../analysis/demanded-bytes.ts";
import { createSingleton, getByteWidth, isEmpty } from "../../analysis/interval.ts";
import type { RangeAnalysis } from "../../analysis/ranges.ts";
import { type CostModel, getDecisionKey, isProfitable } from "../../cost-model.ts";
import { findUses, type Use } from "../../ir/graph.ts";
import type { Block, Range, Value } from "../../ir/types.ts";
import type { Operand } from "../byte-ir.ts";
import { type ByteOperands, ByteWriter } from "./writer.ts";

/** Returns byte `index` of the values in the range if it is the same for all of them, otherwise undefined. */
function getKnownByte({ lo, hi }: Range, index: number): number | undefined {
  const [low, high] = [Math.floor(lo / 256 ** index), Math.floor(hi / 256 ** index)];
  return low === high ? ((low % 256) + 256) % 256 : undefined;
}

const COUNTER_COST = { cycles: 5, bytes: 5 };

export const replaceEmptyRange = (range: Range): Range => (isEmpty(range) ? createSingleton(0) : range);

/** A writer that maps IR values to bytes. Each value has the width of its range; unused bytes are eliminated later. */
export class ValueWriter extends ByteWriter {
  readonly ranges: RangeAnalysis;
  irBlock: Block;
  /** Defined while emitting the operations on the edge from `irBlock` to this block. */
  irSuccessor?: Block;
  /** The quotient and remainder of each emitted division, for reuse by an operation with the same operands. */
  readonly divisions = new Map<Value, { quotient: ByteOperands; remainder: ByteOperands }>();
  private readonly uses: Map<Value, Use[]>;
  private readonly bytesByValue = new Map<Value, ByteOperands>();

  private readonly demandedBytes: ReadonlyMap<Value, number>;
  /** Its `bytesPerCycle` is per call of the function. */
  private readonly costModel: CostModel;

  constructor(ranges: RangeAnalysis, costModel: CostModel) {
    super();
    this.costModel = costModel;
    this.demandedBytes = findDemandedBytes(ranges.func);
    this.ranges = ranges;
    this.uses = findUses(ranges.func);
    this.irBlock = ranges.func.blocks[0];
  }

  getRange(value: Value): Range {
    return replaceEmptyRange(this.ranges.getRange(value, this.irBlock, this.irSuccessor));
  }

  isUsedOnce(value: Value): boolean {
    return this.uses.get(value)?.length === 1;
  }

  isUsedInAddition(value: Value): boolean {
    return !!this.uses.get(value)?.some(({ user }) => "op" in user && user.op === "add");
  }

  getWidth(value: Value): number {
    return getByteWidth(replaceEmptyRange(value.estimate));
  }

  /** Returns the count of low bytes of `value` that must be correct. Only dead code reads the others. */
  getDemandedWidth(value: Value): number {
    return Math.min(this.getWidth(value), this.demandedBytes.get(value) ?? Infinity);
  }

  /** Returns whether to apply `transformation` to the current operation. */
  decide(transformation: string, isRecommended: boolean): boolean {
    return this.costModel.decide(getDecisionKey(transformation, this.source), isRecommended);
  }

  /** Returns whether to unroll the loop of `operation`, which has `count` iterations of `bodyBytes` each. */
  decideUnrolling(operation: string, count: number, bodyBytes: number): boolean {
    const cyclesSaved = COUNTER_COST.cycles * count * this.currentBlock.frequency;
    const bytesAdded = (count - 1) * bodyBytes - COUNTER_COST.bytes;
    return this.decide(`unroll ${operation}`, isProfitable(this.costModel, cyclesSaved, bytesAdded));
  }

  defineValue(value: Value, bytes: ByteOperands): void {
    this.bytesByValue.set(value, bytes.slice(0, this.getWidth(value)));
  }

  /** Returns the low `byteCount` bytes of `value` in two's complement. Sign extension may clobber the carry. */
  getBytes(value: Value, byteCount = getByteWidth(this.getRange(value))): ByteOperands {
    return this.resizeBytes(this.bytesByValue.get(value) ?? [], this.getRange(value), byteCount);
  }

  getLowByte(value: Value): Operand {
    return this.getBytes(value, 1)[0];
  }

  /** Truncates or extends `bytes`, whose value is in `range`, to `byteCount` bytes. */
  resizeBytes(bytes: ByteOperands, range: Range, byteCount: number): ByteOperands {
    let sign: Operand | undefined;
    return Array.from({ length: byteCount }, (_, i) => {
      const knownByte = getKnownByte(range, i);
      if (knownByte !== undefined) return this.getConstant(knownByte);
      if (i < bytes.length) return bytes[i];
      sign ??= this.emitSignExtension(bytes[bytes.length - 1]);
      return sign;
    });
  }
}
