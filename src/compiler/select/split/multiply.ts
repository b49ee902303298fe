/** Shift-and-add multiplication. Two's complement handles signed factors. */
import { BYTE_RANGE, getBitWidth, getByteWidth, isSubrange } from "../../analysis/interval.ts";
import type { Value } from "../../ir/types.ts";
import type { ValueWriter } from "./values.ts";
import type { ByteOperands } from "./writer.ts";

/** Returns the low `width` bytes of `a * b`. */
export function splitMultiplication(writer: ValueWriter, a: Value, b: Value, width: number): ByteOperands {
  const getBitCount = (factor: Value): number =>
    writer.getRange(factor).lo < 0 ? 8 * width : Math.min(8 * width, getBitWidth(writer.getRange(factor).hi));
  const [multiplicand, multiplier] = getBitCount(a) < getBitCount(b) ? [b, a] : [a, b];
  const bitCount = getBitCount(multiplier);
  if (bitCount > 8 || !writer.decide("count the bits of a factor", width > 1))
    return multiplyUntilZero(writer, multiplicand, multiplier, bitCount, width);
  const isUnrolled = writer.decideUnrolling("multiplication", bitCount, 6 + 4 * width);
  const isByteProduct = width === 2 && isSubrange(writer.getRange(multiplicand), BYTE_RANGE);
  return isByteProduct && writer.decide("multiply from the low bit", bitCount >= 7)
    ? multiplyFromLowBit(writer, multiplicand, multiplier, bitCount, isUnrolled)
    : multiplyFromHighBit(writer, multiplicand, multiplier, bitCount, width, isUnrolled);
}

/** Doubles the multiplicand in each iteration, and exits as soon as the multiplier has no bit left. */
function multiplyUntilZero(
  writer: ValueWriter,
  multiplicand: Value,
  multiplier: Value,
  bitCount: number,
  width: number,
): ByteOperands {
  const term = writer.copyToLocals(writer.getBytes(multiplicand, width));
  const factor = writer.copyToLocals(writer.getBytes(multiplier, Math.ceil(bitCount / 8)));
  const product = writer.copyToLocals(term.map(() => writer.zero));
  writer.emitLoop(bitCount, () => {
    writer.assignBytes(factor, writer.shiftRightOnce(factor, false));
    writer.emitIfCarry(() => writer.assignBytes(product, writer.emitCarryChain("adc", product, term)));
    writer.assignBytes(term, writer.shiftLeftOnce(term));
    return factor;
  });
  return product;
}

/** Horner's rule. A product with a byte more than the multiplicand shifts that byte into the multiplier's. */
function multiplyFromHighBit(
  writer: ValueWriter,
  multiplicand: Value,
  multiplier: Value,
  bitCount: number,
  width: number,
  isUnrolled: boolean,
): ByteOperands {
  const term = writer.getBytes(multiplicand, width);
  const range = writer.getRange(multiplicand);
  const [factor] = writer.copyToLocals([writer.shiftByte("rol", writer.getLowByte(multiplier), 8 - bitCount)]);
  const isShared = range.lo >= 0 && getByteWidth(range) === width - 1;
  const ownBytes = writer.copyToLocals(term.slice(Number(isShared)).map(() => writer.zero));
  const product = isShared ? [...ownBytes, factor] : ownBytes;
  writer.emitRepetitions(bitCount, isUnrolled, (iteration) => {
    // The product is 0 in the first iteration.
    if (iteration !== 0) writer.assignBytes(product, writer.shiftLeftOnce(product));
    if (iteration === 0 || !isShared) writer.assignBytes([factor], writer.shiftLeftOnce([factor]));
    writer.emitIfCarry(() =>
      iteration === 0
        ? writer.assignBytes(ownBytes, term)
        : writer.assignBytes(product, writer.emitCarryChain("adc", product, term)),
    );
  });
  return product;
}

/** Adds a byte to the product's high byte, and shifts the product right, so that no addition has a second byte. */
function multiplyFromLowBit(
  writer: ValueWriter,
  multiplicand: Value,
  multiplier: Value,
  bitCount: number,
  isUnrolled: boolean,
): ByteOperands {
  const term = writer.getLowByte(multiplicand);
  const [factor, low, high] = writer.copyToLocals([writer.getLowByte(multiplier), writer.zero, writer.zero]);
  const shiftProduct = (carry: 0 | "flag"): void => {
    writer.appendOperation("ror", high, high, undefined, carry);
    writer.appendOperation("ror", low, low, undefined, "flag");
  };
  writer.emitRepetitions(bitCount, isUnrolled, () => {
    writer.appendOperation("ror", factor, factor, undefined, 0);
    writer.emitIfCarry(() => writer.appendOperation("adc", high, high, term, 0));
    shiftProduct("flag");
  });
  for (let bit = bitCount; bit < 8; bit++) shiftProduct(0);
  return [low, high];
}
