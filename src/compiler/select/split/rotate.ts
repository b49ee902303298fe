/** Recognises a shift that takes in one bit of another value, and moves that bit through the carry. */
import { BYTE_RANGE, isSubrange } from "../../analysis/interval.ts";
import type { Value } from "../../ir/types.ts";
import { getConstant, getExactLog2, isCompare } from "../../ir/values.ts";
import { emitConditionToCarry } from "./compare.ts";
import type { ValueWriter } from "./values.ts";
import type { ByteOperands } from "./writer.ts";

/** Returns the count of a constant shift, which is negative for a right shift. */
function getShiftCount({ op, args }: Value): number | undefined {
  const constant = getConstant(args[1]);
  if (op === "mul") return getExactLog2(constant);
  if (constant === undefined || constant < 0 || constant > 30) return undefined;
  return op === "shl" ? constant : op === "shr" ? -constant : undefined;
}

const getMask = ({ op, args }: Value): number | undefined => (op === "and" ? getConstant(args[1]) : undefined);

/** Returns whether every bit of `value` within `demandedBits` is 0, except perhaps the one at `position`. */
function hasOnlyBit(writer: ValueWriter, value: Value, position: number, demandedBits: number): boolean {
  const [mask, shiftCount] = [getMask(value), getShiftCount(value)];
  if ((demandedBits & ~(1 << position)) === 0) return true;
  if (position === 0 && isSubrange(writer.getRange(value), { lo: 0, hi: 1 })) return true;
  if (mask !== undefined) return hasOnlyBit(writer, value.args[0], position, demandedBits & mask);
  return (
    shiftCount !== undefined &&
    shiftCount > 0 &&
    shiftCount <= position &&
    hasOnlyBit(writer, value.args[0], position - shiftCount, demandedBits >> shiftCount)
  );
}

/** Moves the bit of `value` at `position` into the carry, if one instruction can. Returns whether it did. */
function emitBitToCarry(writer: ValueWriter, value: Value, position: number): boolean {
  const [mask, shiftCount] = [getMask(value), getShiftCount(value)];
  const [operand] = value.args;
  // Looking through an operation eliminates it only if this is its one use.
  if (writer.isUsedOnce(value) && value.block === writer.irBlock) {
    if (mask !== undefined && mask & (1 << position)) return emitSourceBit(writer, operand, position);
    if (shiftCount !== undefined && shiftCount <= position && position - shiftCount < 31)
      return emitSourceBit(writer, operand, position - shiftCount);
    const testedBit =
      value.op === "ne" && getConstant(value.args[1]) === 0 ? getExactLog2(getMask(operand)) : undefined;
    if (position === 0 && testedBit !== undefined && emitBitToCarry(writer, operand, testedBit)) return true;
    if (position === 0 && isCompare(value.op)) return emitConditionToCarry(writer, value) === 1;
  }
  return false;
}

function emitSourceBit(writer: ValueWriter, value: Value, position: number): boolean {
  if (emitBitToCarry(writer, value, position)) return true;
  if (position % 8 !== 0 && position % 8 !== 7) return false;
  const byteIndex = position >> 3;
  if (byteIndex >= Math.min(writer.getWidth(value), writer.getDemandedWidth(value))) return false;
  writer.emitOperation(position % 8 ? "rol" : "ror", writer.getBytes(value, byteIndex + 1)[byteIndex], undefined, 0);
  return true;
}

/** Returns the low `width` bytes of `shiftValue | bitValue`, or undefined if that is not a rotation. */
export function splitRotation(
  writer: ValueWriter,
  shiftValue: Value,
  bitValue: Value,
  width: number,
): ByteOperands | undefined {
  const isLocal = (value: Value): boolean => writer.isUsedOnce(value) && value.block === writer.irBlock;
  if (width > 3 || !isLocal(shiftValue)) return undefined;
  const demandedBits = 256 ** width - 1;
  const isTruncated = ((getMask(shiftValue) ?? 0) | 1) === demandedBits && isLocal(shiftValue.args[0]);
  const shift = isTruncated ? shiftValue.args[0] : shiftValue;
  const [count, [source]] = [getShiftCount(shift), shift.args];
  if (count === 1 && hasOnlyBit(writer, bitValue, 0, demandedBits)) {
    // Masking after the rotation keeps A free until the carry has been shifted in.
    const mask = width === 1 && writer.isUsedOnce(source) ? getMask(source) : undefined;
    const bytes = writer.getBytes(mask === undefined ? source : source.args[0], width);
    if (!emitBitToCarry(writer, bitValue, 0)) return undefined;
    const result = bytes.map((byte) => writer.emitOperation("rol", byte, undefined, "flag"));
    return mask === undefined ? result : [writer.emitBitwise("and", result[0], writer.getConstant(2 * mask + 1))];
  }
  if (count === undefined || count >= 0 || count < -5 || isTruncated) return undefined;
  const position = 8 * width + count;
  const sourceRange = count === -1 ? { lo: 0, hi: demandedBits } : BYTE_RANGE;
  if ((count < -1 && width > 1) || !isSubrange(writer.getRange(source), sourceRange)) return undefined;
  if (!hasOnlyBit(writer, bitValue, position, demandedBits)) return undefined;
  const bytes = writer.getBytes(source, width);
  if (!emitBitToCarry(writer, bitValue, position)) return undefined;
  const result = bytes.toReversed().map((byte) => writer.emitOperation("ror", byte, undefined, "flag"));
  return result.reverse().map((byte) => writer.shiftByte("ror", byte, -count - 1));
}
