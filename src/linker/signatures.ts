/** Finds another scheme's signatures in a ROM image, and the fragments whose positions create them. */
import type { Assembly } from "../m6502/assembly.ts";
import { findSequenceOffsets } from "../m6502/byte-search.ts";
import type { Expression, Statement } from "../m6502/statement.ts";
import { listLabels } from "../m6502/symbols.ts";
import type { Signature } from "../m6502/target.ts";
import type { PlacedFragment } from "./addresses.ts";

/** One occurrence of the bytes of a signature that the image matches. */
export interface SignatureOccurrence {
  readonly signature: Signature;
  readonly offset: number;
}

export const findSignatureOccurrences = (image: Uint8Array, signatures: readonly Signature[]): SignatureOccurrence[] =>
  signatures.flatMap((signature) => {
    const { bytes, minCount, companionBytes } = signature;
    const offsets = findSequenceOffsets(image, bytes);
    const isMatch =
      offsets.length >= minCount && (!companionBytes || findSequenceOffsets(image, companionBytes).length > 0);
    return isMatch ? offsets.map((offset) => ({ signature, offset })) : [];
  });

/** Returns the expression whose address determines byte `index` of `statement`, if there is one. */
function getAddressExpression(statement: Statement, index: number): Expression | undefined {
  if (statement.kind === "instruction")
    return index > 0 && statement.mode !== "relative" ? statement.operand : undefined;
  const byte = statement.kind === "data" ? statement.bytes[index] : undefined;
  return typeof byte === "object" ? byte : undefined;
}

/**
 * Returns the fragments that can be moved to change the bytes of `occurrence`: those whose addresses it contains, and
 * those that it spans if there are several.
 */
export function listFragmentsToMove(
  { signature, offset }: SignatureOccurrence,
  { lines }: Assembly,
  fragments: readonly PlacedFragment[],
  bankSize: number,
): PlacedFragment[] {
  const byteOffsets = signature.bytes.map((_, index) => offset + index);
  const symbols = new Set(
    byteOffsets.map((byteOffset) => {
      const line = lines.find(({ offset: start, size }) => byteOffset >= start && byteOffset < start + size);
      return line && getAddressExpression(line.statement, byteOffset - line.offset)?.symbol;
    }),
  );
  const countOverlap = (fragment: PlacedFragment): number => {
    const start = fragment.bank * bankSize + fragment.offset;
    return byteOffsets.filter((byteOffset) => byteOffset >= start && byteOffset < start + fragment.size).length;
  };
  return [
    ...fragments.filter(({ statements }) => listLabels(statements).some((label) => symbols.has(label))),
    ...fragments.filter((fragment) => ![0, byteOffsets.length].includes(countOverlap(fragment))),
  ].filter(({ isMovable }) => isMovable);
}
