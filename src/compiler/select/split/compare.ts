/** Splits comparisons into byte tests. */
import * as I from "../../analysis/interval.ts";
import { createConstant } from "../../ir/build.ts";
import type { Range, Value } from "../../ir/types.ts";
import { getConstant, isCompare } from "../../ir/values.ts";
import { type ByteBlock, getConstantValue, type Operand } from "../byte-ir.ts";
import type { ValueWriter } from "./values.ts";
import type { ByteOperands } from "./writer.ts";

/** Terminates the current block with a branch on `condition` to `trueBlock` or `falseBlock`. */
export function emitConditionalBranch(
  writer: ValueWriter,
  condition: Value,
  trueBlock: ByteBlock,
  falseBlock: ByteBlock,
): void {
  const [a, b] = condition.args;
  if (condition.op === "eq") emitBranchIfEqual(writer, a, b, trueBlock, falseBlock);
  else if (condition.op === "ne") emitBranchIfEqual(writer, a, b, falseBlock, trueBlock);
  else if (condition.op === "le") emitBranchIfAtLeast(writer, b, a, trueBlock, falseBlock);
  else if (condition.op === "lt") emitBranchIfAtLeast(writer, a, b, falseBlock, trueBlock);
  else emitBranchIfEqual(writer, condition, createConstant(0), falseBlock, trueBlock);
}

/**
 * Evaluates `condition` into the carry if one compare suffices. Returns the carry value for true, or else undefined.
 */
export function emitConditionToCarry(writer: ValueWriter, condition: Value): 0 | 1 | undefined {
  const { op } = condition;
  if (!isCompare(op)) {
    writer.emitComparison([writer.getLowByte(condition)], [writer.getConstant(1)]);
    return 1;
  }
  const [a, b] = op === "le" ? condition.args.toReversed() : condition.args;
  const joinedRange = I.joinRanges(writer.getRange(a), writer.getRange(b));
  const isOrder = op === "lt" || op === "le";
  if (joinedRange.lo < 0 || !(isOrder || (getConstant(b) === 0 && joinedRange.hi <= 255))) return undefined;
  writer.emitComparison(
    writer.getBytes(a, I.getByteWidth(joinedRange)),
    isOrder ? writer.getBytes(b, I.getByteWidth(joinedRange)) : [writer.getConstant(1)],
  );
  return op === "le" || op === "ne" ? 1 : 0;
}

export function materialiseCondition(writer: ValueWriter, condition: Value): Operand {
  const [a, b] = condition.args;
  if (condition.op === "eq" && getConstant(b) === 0 && I.isSubrange(writer.getRange(a), I.BIT_RANGE))
    return writer.emitBitwise("eor", writer.getLowByte(a), writer.getConstant(1));
  // A non-zero byte is replaced by 1 and a zero byte is reused. For an addend, the carry form is cheaper.
  const isByteTest =
    condition.op === "ne" &&
    getConstant(b) === 0 &&
    I.isSubrange(writer.getRange(a), I.BYTE_RANGE) &&
    !writer.isUsedInAddition(condition);
  const trueCarry = isByteTest ? undefined : emitConditionToCarry(writer, condition);
  if (trueCarry !== undefined)
    return writer.emitBitwise("eor", writer.materialiseCarry(), writer.getConstant(1 - trueCarry));
  const bit = writer.copyToLocals([isByteTest ? writer.getLowByte(a) : writer.zero]);
  const [trueBlock, joinBlock] = [writer.createRelativeBlock(0.5), writer.createRelativeBlock(1)];
  emitConditionalBranch(writer, condition, trueBlock, joinBlock);
  writer.currentBlock = trueBlock;
  writer.assignBytes(bit, [writer.getConstant(1)]);
  writer.continueInBlock(joinBlock);
  return bit[0];
}

/** Calls `emitBranch` to branch to `target`, and continues in a new block on the other edge. */
function emitEarlyExit(
  writer: ValueWriter,
  target: ByteBlock,
  emitBranch: (trueBlock: ByteBlock, falseBlock: ByteBlock) => void,
): void {
  const continuation = writer.createRelativeBlock(0.6);
  emitBranch(target, continuation);
  writer.currentBlock = continuation;
}

function emitBranchIfSameByte(
  writer: ValueWriter,
  first: Operand,
  second: Operand,
  trueBlock: ByteBlock,
  falseBlock: ByteBlock,
): void {
  const [a, b] = first.kind === "number" ? [second, first] : [first, second];
  if (a.kind === "number") writer.setTerminator("jump", [a === b ? trueBlock : falseBlock]);
  else if (b === writer.zero) writer.setTerminator("zero", [trueBlock, falseBlock], { a });
  else writer.setTerminator("equal", [trueBlock, falseBlock], { a, b });
}

export function emitBranchIfEqual(
  writer: ValueWriter,
  a: Value,
  b: Value,
  trueBlock: ByteBlock,
  falseBlock: ByteBlock,
): void {
  // Values that differ by less than 256 are equal if their low bytes are equal.
  const width = I.getByteWidth({
    lo: 0,
    hi: I.getMagnitude(I.getBinaryRange("sub", writer.getRange(a), writer.getRange(b))),
  });
  let [leftBytes, rightBytes] = [writer.getBytes(a, width), writer.getBytes(b, width)];
  if (rightBytes.every((byte) => byte === writer.zero))
    [leftBytes, rightBytes] = [[leftBytes.reduce((x, y) => writer.emitBitwise("ora", x, y))], [writer.zero]];
  for (let i = 1; i < leftBytes.length; i++)
    emitEarlyExit(writer, falseBlock, (unequalBlock, equalBlock) =>
      emitBranchIfSameByte(writer, leftBytes[i - 1], rightBytes[i - 1], equalBlock, unequalBlock),
    );
  emitBranchIfSameByte(
    writer,
    leftBytes[leftBytes.length - 1],
    rightBytes[leftBytes.length - 1],
    trueBlock,
    falseBlock,
  );
}

function emitBranchIfNegative(
  writer: ValueWriter,
  bytes: ByteOperands,
  trueBlock: ByteBlock,
  falseBlock: ByteBlock,
  range?: Range,
): void {
  const highByte = bytes[bytes.length - 1];
  const constant = getConstantValue(highByte);
  // In a narrow range, the second highest byte differs between the signs, so the highest need not be computed.
  const [lo, hi] = [range?.lo ?? -Infinity, range?.hi ?? 0].map((end) => Math.floor(end / 256 ** (bytes.length - 2)));
  if (bytes.length > 2 && lo < 0 && hi >= 0 && hi - lo < 256)
    writer.setTerminator("atLeast", [trueBlock, falseBlock], { a: bytes.at(-2), b: writer.getConstant(lo) });
  else if (constant === undefined) writer.setTerminator("negative", [trueBlock, falseBlock], { a: highByte });
  else writer.setTerminator("jump", [constant > 127 ? trueBlock : falseBlock]);
}

/** Returns whether `value` is a difference of two bytes, whose sign would need a byte of its own. */
const isWidenedDifference = (writer: ValueWriter, value: Value): boolean =>
  value.op === "sub" &&
  writer.getWidth(value) > 1 &&
  value.args.every((arg) => arg.op !== "const" && I.isSubrange(arg.estimate, I.BYTE_RANGE));

const NON_NEGATIVE: Range = { lo: 0, hi: Infinity };

export function emitBranchIfAtLeast(
  writer: ValueWriter,
  a: Value,
  b: Value,
  trueBlock: ByteBlock,
  falseBlock: ByteBlock,
): void {
  const [left, right] = [writer.getRange(a), writer.getRange(b)];
  const constant = getConstant(b);
  const isDeterminedByLowByte = I.getByteWidth(left) > 1 && left.hi - left.lo < 256;
  if (left.lo >= right.hi || left.hi < right.lo)
    writer.setTerminator("jump", [left.lo >= right.hi ? trueBlock : falseBlock]);
  else if (constant !== undefined && isDeterminedByLowByte)
    emitBranchOnLowByte(writer, writer.getLowByte(a), left, constant, trueBlock, falseBlock);
  else if (
    constant === 0 &&
    isWidenedDifference(writer, a) &&
    writer.decide("compare again", a.block !== writer.irBlock)
  )
    emitBranchIfAtLeast(writer, a.args[0], a.args[1], trueBlock, falseBlock);
  else if (constant === 0) emitBranchIfNegative(writer, writer.getBytes(a), falseBlock, trueBlock, left);
  else if (constant === 1 && left.lo === 0) emitBranchIfEqual(writer, a, createConstant(0), falseBlock, trueBlock);
  else if (constant === 128 && I.isSubrange(left, I.BYTE_RANGE))
    emitBranchIfNegative(writer, writer.getBytes(a), trueBlock, falseBlock);
  else
    compareBytes(
      writer,
      { bytes: writer.getBytes(a), range: left },
      { bytes: writer.getBytes(b), range: right },
      trueBlock,
      falseBlock,
    );
}

/**
 * In a range of at most 256 values that crosses 0 or 256, such as that of `x + dx`, the low byte determines the value.
 */
function emitBranchOnLowByte(
  writer: ValueWriter,
  byte: Operand,
  { lo, hi }: Range,
  constant: number,
  trueBlock: ByteBlock,
  falseBlock: ByteBlock,
): void {
  const emitAtLeast = (bound: number, above: ByteBlock, below: ByteBlock): void =>
    writer.setTerminator("atLeast", [above, below], { a: byte, b: writer.getConstant(bound) });
  const wrapPoint = Math.floor(hi / 256) * 256;
  if (wrapPoint <= lo) emitAtLeast(constant, trueBlock, falseBlock);
  else if (constant === wrapPoint) emitAtLeast(lo, falseBlock, trueBlock);
  else if (constant > wrapPoint) {
    emitEarlyExit(writer, falseBlock, (below, continuation) => emitAtLeast(constant, continuation, below));
    emitAtLeast(lo, falseBlock, trueBlock);
  } else {
    emitEarlyExit(writer, trueBlock, (above, continuation) => emitAtLeast(constant, above, continuation));
    emitAtLeast(lo, falseBlock, trueBlock);
  }
}

interface ComparisonOperand {
  readonly bytes: ByteOperands;
  readonly range: Range;
}

function compareBytes(
  writer: ValueWriter,
  a: ComparisonOperand,
  b: ComparisonOperand,
  trueBlock: ByteBlock,
  falseBlock: ByteBlock,
): void {
  const joinedRange = I.joinRanges(a.range, b.range);
  const width = I.getByteWidth(joinedRange);
  const compareNarrowed = (limit: Range): void => {
    const [left, right] = [a, b].map(({ bytes, range }) => ({ bytes, range: I.intersectRanges(range, limit) }));
    compareBytes(writer, left, right, trueBlock, falseBlock);
  };
  // If only one operand can be negative or have a high byte, testing that first leaves a narrower comparison.
  const isAgainstByte = width === 2 && (I.isSubrange(a.range, I.BYTE_RANGE) || I.isSubrange(b.range, I.BYTE_RANGE));
  if (
    a.range.lo < 0 !== b.range.lo < 0 &&
    (isAgainstByte || I.getByteWidth(I.intersectRanges(joinedRange, NON_NEGATIVE)) < width)
  ) {
    const [side, target] = a.range.lo < 0 ? [a, falseBlock] : [b, trueBlock];
    emitEarlyExit(writer, target, (below, continuation) =>
      emitBranchIfNegative(writer, side.bytes, below, continuation, side.range),
    );
    compareNarrowed(NON_NEGATIVE);
    return;
  }
  if (joinedRange.lo >= 0 && isAgainstByte) {
    const [side, target] = a.range.hi > 255 ? [a, trueBlock] : [b, falseBlock];
    emitEarlyExit(writer, target, (above, continuation) =>
      emitBranchIfSameByte(writer, side.bytes[1], writer.zero, continuation, above),
    );
    compareNarrowed(I.BYTE_RANGE);
    return;
  }
  const [leftBytes, rightBytes] = [a, b].map(({ bytes, range }) => writer.resizeBytes(bytes, range, width));
  const differenceFitsWidth =
    joinedRange.lo < 0 &&
    I.getByteWidth(I.joinRanges(I.getBinaryRange("sub", a.range, b.range), I.createSingleton(-1))) <= width;
  if (joinedRange.lo < 0 && !differenceFitsWidth)
    for (const bytes of [leftBytes, rightBytes])
      bytes[width - 1] = writer.emitBitwise("eor", bytes[width - 1], writer.getConstant(128));
  while (rightBytes.length > 1 && rightBytes[0] === writer.zero)
    for (const bytes of [leftBytes, rightBytes]) bytes.shift();
  if (leftBytes.length === 1)
    writer.setTerminator(
      differenceFitsWidth ? "negative" : "atLeast",
      differenceFitsWidth ? [falseBlock, trueBlock] : [trueBlock, falseBlock],
      { a: leftBytes[0], b: rightBytes[0] },
    );
  else if (differenceFitsWidth)
    emitBranchIfNegative(writer, writer.emitCarryChain("sbc", leftBytes, rightBytes), falseBlock, trueBlock);
  else {
    writer.emitComparison(leftBytes, rightBytes);
    writer.setTerminator("carry", [trueBlock, falseBlock]);
  }
}
