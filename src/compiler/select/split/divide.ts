import { getBitWidth, getByteWidth } from "../../analysis/interval.ts";
import type { Value } from "../../ir/types.ts";
import { getConstant } from "../../ir/values.ts";
import type { ValueWriter } from "./values.ts";
import type { ByteOperands } from "./writer.ts";

export interface Division {
  readonly quotient: ByteOperands;
  readonly remainder: ByteOperands;
}

/** Up to this quotient, repeated subtraction is as fast as long division, and smaller. */
const MAX_SUBTRACTIONS = 9;
const MAX_UNROLLED_QUOTIENT_BITS = 5;

/** Emits the long division of `a` by `b`, which must both be non-negative. */
export function splitDivision(writer: ValueWriter, a: Value, b: Value): Division {
  const [dividendRange, divisorRange] = [writer.getRange(a), writer.getRange(b)];
  const constantDivisor = getConstant(b) ?? 0;
  const maxQuotient = Math.floor(dividendRange.hi / Math.max(1, divisorRange.lo));
  if (dividendRange.hi <= 255 && constantDivisor > 0 && maxQuotient > 1 && maxQuotient <= MAX_SUBTRACTIONS) {
    const [remainder, quotient] = writer.copyToLocals([writer.getLowByte(a), writer.getConstant(255)]);
    const [head, exitBlock] = [writer.createRelativeBlock(maxQuotient / 2 + 1), writer.createRelativeBlock(1)];
    head.loop = { maxIterations: maxQuotient + 1, source: writer.source };
    writer.continueInBlock(head);
    writer.appendOperation("adc", quotient, quotient, writer.getConstant(1), 0);
    writer.appendOperation("sbc", remainder, remainder, writer.getConstant(constantDivisor), 1);
    writer.setTerminator("carry", [head, exitBlock]);
    writer.currentBlock = exitBlock;
    return {
      quotient: [quotient],
      remainder: [writer.emitOperation("adc", remainder, writer.getConstant(constantDivisor), 0)],
    };
  }
  if (
    dividendRange.hi <= 255 &&
    constantDivisor > 0 &&
    constantDivisor <= dividendRange.hi &&
    getBitWidth(maxQuotient) <= MAX_UNROLLED_QUOTIENT_BITS
  ) {
    const [remainder, quotient] = writer.copyToLocals([writer.getLowByte(a), writer.zero]);
    for (let bit = getBitWidth(maxQuotient) - 1; bit >= 0; bit--) {
      writer.emitComparison([remainder], [writer.getConstant(constantDivisor << bit)]);
      writer.emitIfCarry(() =>
        writer.appendOperation("sbc", remainder, remainder, writer.getConstant(constantDivisor << bit), "flag"),
      );
      writer.appendOperation("rol", quotient, quotient, undefined, "flag");
    }
    return { quotient: [quotient], remainder: [remainder] };
  }
  if (divisorRange.hi <= 255) return divideByByte(writer, a, b, getBitWidth(maxQuotient));
  // The dividend's bytes above `quotientWidth` are less than the divisor, so they are the initial remainder.
  const [width, quotientWidth] = [
    getByteWidth({ lo: 0, hi: divisorRange.hi }),
    getByteWidth({ lo: 0, hi: maxQuotient }),
  ];
  const divisor = writer.getBytes(b, width);
  const shiftRegister = writer.copyToLocals(writer.getBytes(a, quotientWidth + width));
  const [quotient, remainder] = [shiftRegister.slice(0, quotientWidth), shiftRegister.slice(quotientWidth)];
  const counter = writer.copyToLocals([writer.getConstant(8 * quotientWidth)]);
  writer.emitLoop(8 * quotientWidth, () => {
    const [subtractBlock, next] = [writer.createRelativeBlock(0.5), writer.createRelativeBlock(1)];
    writer.assignBytes(shiftRegister, writer.shiftLeftOnce(shiftRegister));
    if (Math.min(dividendRange.hi, 2 * divisorRange.hi - 1) >= 256 ** width) {
      const compareBlock = writer.createRelativeBlock(0.9);
      writer.setTerminator("carry", [subtractBlock, compareBlock]);
      writer.currentBlock = compareBlock;
    }
    writer.emitComparison(remainder, divisor);
    writer.setTerminator("carry", [subtractBlock, next]);
    writer.currentBlock = subtractBlock;
    writer.assignBytes(remainder, writer.emitCarryChain("sbc", remainder, divisor));
    writer.appendOperation("adc", quotient[0], quotient[0], writer.getConstant(1), 0);
    writer.continueInBlock(next);
    return writer.decrementCounter(counter);
  });
  return { quotient, remainder };
}

/** Divides one byte of `a` at a time, so that each of the `bitCount` steps shifts only that byte and the remainder. */
function divideByByte(writer: ValueWriter, a: Value, b: Value, bitCount: number): Division {
  const divisor = writer.getLowByte(b);
  const quotientWidth = Math.ceil(bitCount / 8);
  const dividend = writer.getBytes(a, quotientWidth + 1);
  const canOverflow = Math.min(writer.getRange(a).hi, 2 * writer.getRange(b).hi - 1) > 255;
  const isUnrolled = writer.decideUnrolling("division", bitCount, 9);
  // The bits above the quotient's are less than the divisor, so they are the initial remainder.
  const skippedCount = writer.decide("skip leading steps", true) ? 8 * quotientWidth - bitCount : 0;
  let [topByte, initialRemainder] = dividend.slice(-2);
  if (initialRemainder === writer.zero)
    [topByte, initialRemainder] = [
      writer.shiftByte("rol", topByte, skippedCount),
      skippedCount > 0 ? writer.shiftByte("ror", topByte, 8 - skippedCount) : writer.zero,
    ];
  else
    for (let step = 0; step < skippedCount; step++)
      [topByte, initialRemainder] = writer.shiftLeftOnce([topByte, initialRemainder]);
  const [remainder] = writer.copyToLocals([initialRemainder]);
  const quotient: ByteOperands = [];
  for (let index = quotientWidth - 1; index >= 0; index--) {
    const isTop = index === quotientWidth - 1;
    const [byte] = writer.copyToLocals([isTop ? topByte : dividend[index]]);
    // With no counter between the steps, one rotation takes in a quotient bit and gives the next dividend bit.
    const isChained = isUnrolled && !canOverflow;
    if (isChained) writer.appendOperation("rol", byte, byte, undefined, 0);
    writer.emitRepetitions(isTop ? 8 - skippedCount : 8, isUnrolled, () => {
      const [subtractBlock, next] = [writer.createRelativeBlock(0.5), writer.createRelativeBlock(1)];
      if (!isChained) writer.appendOperation("rol", byte, byte, undefined, 0);
      writer.appendOperation("rol", remainder, remainder, undefined, "flag");
      if (canOverflow) {
        const compareBlock = writer.createRelativeBlock(0.9);
        writer.setTerminator("carry", [subtractBlock, compareBlock]);
        writer.currentBlock = compareBlock;
      }
      writer.emitComparison([remainder], [divisor]);
      writer.setTerminator("carry", [subtractBlock, next]);
      writer.currentBlock = subtractBlock;
      writer.appendOperation("sbc", remainder, remainder, divisor, "flag");
      if (!isChained) writer.appendOperation("adc", byte, byte, writer.getConstant(1), 0);
      writer.continueInBlock(next);
      if (isChained) writer.appendOperation("rol", byte, byte, undefined, "flag");
    });
    quotient.unshift(byte);
  }
  return { quotient, remainder: [remainder] };
}
