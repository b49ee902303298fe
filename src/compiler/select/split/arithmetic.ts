/** Splits each arithmetic IR operation into byte operations. */

import {
  BYTE_RANGE,
  getBinaryRange,
  getByteWidth,
  getShiftCountRange,
  INT32_RANGE,
  isSubrange,
  UINT32_RANGE,
} from "../../analysis/interval.ts";
import type { Range, Value } from "../../ir/types.ts";
import { getConstant, getExactLog2, isSameValue, splitBaseAndOffset } from "../../ir/values.ts";
import { splitDivision } from "./divide.ts";
import { splitMultiplication } from "./multiply.ts";
import { splitRotation } from "./rotate.ts";
import type { ValueWriter } from "./values.ts";
import type { ByteOperands } from "./writer.ts";

const BITWISE_OPERATIONS = { and: "and", or: "ora", xor: "eor" } as const;

export function splitArithmetic(writer: ValueWriter, value: Value): ByteOperands {
  const [a, b] = value.args;
  const width = writer.getDemandedWidth(value);
  const constant = getConstant(b);
  const shifted =
    value.op === "or" || value.op === "add"
      ? (splitRotation(writer, a, b, width) ?? splitRotation(writer, b, a, width))
      : undefined;
  if (shifted) return shifted;
  switch (value.op) {
    case "add":
    case "sub":
      return splitAddSubtract(writer, value.op, a, b, width);
    case "and":
    case "or":
    case "xor": {
      const op = BITWISE_OPERATIONS[value.op];
      const [leftBytes, rightBytes] = [writer.getBytes(a, width), writer.getBytes(b, width)];
      return leftBytes.map((byte, i) => writer.emitBitwise(op, byte, rightBytes[i]));
    }
    case "check":
    case "wrap":
      return writer.getBytes(a, width);
    case "shl":
      return constant === undefined
        ? splitVariableShift(writer, writer.getBytes(a, width), b, (bytes) => writer.shiftLeftOnce(bytes))
        : splitShiftLeft(writer, a, constant & 31, width);
    case "shr":
    case "ushr": {
      const range = writer.getRange(a);
      const fullRange = value.op === "shr" ? INT32_RANGE : UINT32_RANGE;
      const bytes = writer.getBytes(a, isSubrange(range, fullRange) ? getByteWidth(range) : 4);
      const signed = value.op === "shr" && (range.lo < 0 || !isSubrange(range, fullRange));
      return constant === undefined
        ? splitVariableShift(writer, bytes, b, (part) => writer.shiftRightOnce(part, signed))
        : splitShiftRight(writer, bytes, signed, constant & 31, width);
    }
    case "mul": {
      const power = getExactLog2(constant);
      return power === undefined ? splitMultiplication(writer, a, b, width) : splitShiftLeft(writer, a, power, width);
    }
    case "floorDiv":
    case "rem": {
      const matchingDivision = [...writer.divisions].find(
        ([candidate]) =>
          candidate.block === value.block && candidate.args.every((arg, i) => isSameValue(arg, value.args[i])),
      );
      const division = matchingDivision?.[1] ?? splitDivision(writer, a, b);
      writer.divisions.set(value, division);
      return value.op === "rem" ? division.remainder : division.quotient;
    }
    default:
      throw new Error(
        `unsupported operation ${value.op} in instruction selection; expected legalisation to replace it`,
      );
  }
}

function splitAddSubtract(writer: ValueWriter, op: "add" | "sub", a: Value, b: Value, width: number): ByteOperands {
  const [left, right] = [writer.getRange(a), writer.getRange(b)];
  const constant = getConstant(b);
  const leftBytes = writer.getBytes(a, width);
  const areBothBytes = (rightRange: Range): boolean =>
    isSubrange(left, BYTE_RANGE) && isSubrange(rightRange, BYTE_RANGE);
  const emitSubtraction = (rightBytes: ByteOperands, rightRange: Range): ByteOperands =>
    writer.emitCarryChain(
      "sbc",
      leftBytes,
      rightBytes,
      areBothBytes(rightRange) && left.lo >= rightRange.hi ? 1 : undefined,
    );
  const { base, offset } = splitBaseAndOffset(a);
  if (
    op === "sub" &&
    base &&
    offset > 0 &&
    writer.isUsedOnce(a) &&
    a.block === writer.irBlock &&
    writer.getRange(base).lo >= 0 &&
    left.hi < 255
  ) {
    // The addition clears the carry, so SBC subtracts an extra 1. Adding `offset + 1` compensates and saves a SEC.
    const adjustedBytes = writer.emitCarryChain("adc", [writer.getLowByte(base)], [writer.getConstant(offset + 1)], 0);
    const rightBytes = writer.getBytes(b, width);
    return rightBytes.map((byte, i) =>
      writer.emitOperation("sbc", adjustedBytes[i] ?? writer.zero, byte, i === 0 ? 0 : "flag"),
    );
  }
  if (op === "sub") {
    const bytes = emitSubtraction(writer.getBytes(b, width), right);
    const last = writer.currentBlock.operations.at(-1);
    const isSignedByte = isSubrange(getBinaryRange("sub", left, right), { lo: -128, hi: 127 });
    if (
      last?.destination === bytes[0] &&
      last.op === "sbc" &&
      areBothBytes(right) &&
      isSignedByte &&
      right.lo < right.hi
    )
      last.borrowsIfNegative = true;
    return bytes;
  }
  if (constant !== undefined && constant < 0)
    return emitSubtraction(writer.resizeBytes([], { lo: -constant, hi: -constant }, width), {
      lo: -constant,
      hi: -constant,
    });
  return writer.emitCarryChain(
    "adc",
    leftBytes,
    writer.getBytes(b, width),
    areBothBytes(right) && left.hi + right.hi <= 255 ? 0 : undefined,
  );
}

function splitShiftLeft(writer: ValueWriter, a: Value, count: number, width: number): ByteOperands {
  const byteShift = Math.min(count >> 3, width);
  const bits = count & 7;
  let bytes = writer.getBytes(a, width - byteShift);
  if (bits > 1 && bytes.length > 0 && bytes.slice(1).every((byte) => byte === writer.zero)) {
    bytes = [writer.shiftByte("rol", bytes[0], bits), writer.shiftByte("ror", bytes[0], 8 - bits), ...bytes.slice(2)];
  } else if (bits > 5 && bytes.length > 1) {
    bytes = [writer.zero, ...bytes];
    for (let i = bits; i < 8; i++) bytes = writer.shiftRightOnce(bytes, false);
    bytes.pop();
  } else {
    for (let i = 0; i < bits; i++) bytes = writer.shiftLeftOnce(bytes);
    // A value below 128 shifts out 0, which saves the CLC of a following addition.
    const last = writer.currentBlock.operations.at(-1);
    if (last && bits === 1 && bytes.length === 1 && isSubrange(writer.getRange(a), { lo: 0, hi: 127 }))
      last.carryOut = 0;
  }
  return [...Array.from({ length: byteShift }, () => writer.zero), ...bytes].slice(0, width);
}

function splitShiftRight(
  writer: ValueWriter,
  source: ByteOperands,
  signed: boolean,
  count: number,
  width: number,
): ByteOperands {
  const bits = count & 7;
  let bytes = source.slice(count >> 3, (count >> 3) + width + 1);
  if (bytes.length === 0) return [signed ? writer.emitSignExtension(source[source.length - 1]) : writer.zero];
  if (bytes.length === 1 && !signed) return [writer.shiftByte("ror", bytes[0], bits)];
  if (bytes.length === 1 && bits > 1) {
    // Inverting the sign bit adds a bias of 128, which is subtracted after an unsigned shift.
    return writer.emitCarryChain(
      "sbc",
      [writer.shiftByte("ror", writer.emitBitwise("eor", bytes[0], writer.getConstant(128)), bits)],
      [writer.getConstant(128 >> bits)],
    );
  }
  const hasExtraByte = bytes.length > width;
  if (hasExtraByte && bits === 4 && width === 1)
    return [writer.emitBitwise("ora", writer.shiftByte("rol", bytes[1], 4), writer.shiftByte("ror", bytes[0], 4))];
  if (hasExtraByte && bits > 4) {
    for (let i = bits; i < 8; i++) bytes = writer.shiftLeftOnce(bytes);
    return bytes.slice(1);
  }
  for (let i = 0; i < bits; i++) bytes = writer.shiftRightOnce(bytes, signed && !hasExtraByte);
  return bytes;
}

function splitVariableShift(
  writer: ValueWriter,
  source: ByteOperands,
  count: Value,
  shiftOneBit: (bytes: ByteOperands) => ByteOperands,
): ByteOperands {
  const counts = getShiftCountRange(writer.getRange(count));
  const bytes = writer.copyToLocals(source);
  const counter = writer.copyToLocals([
    writer.emitBitwise(
      "and",
      writer.getLowByte(count),
      writer.getConstant(isSubrange(writer.getRange(count), counts) ? 255 : 31),
    ),
  ]);
  const exitBlock = writer.createRelativeBlock(1);
  if (counts.lo === 0) {
    const start = writer.createRelativeBlock(1);
    writer.setTerminator("zero", [exitBlock, start], { a: counter[0] });
    writer.currentBlock = start;
  }
  writer.emitLoop(
    counts.hi,
    () => {
      writer.assignBytes(bytes, shiftOneBit(bytes));
      return writer.decrementCounter(counter);
    },
    exitBlock,
  );
  return bytes;
}
