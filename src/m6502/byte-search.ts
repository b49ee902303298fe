/** Searches ROM data for byte sequences. */

/** Returns the offset of every occurrence of `sequence` in `bytes`. */
export function findSequenceOffsets(bytes: Uint8Array | readonly number[], sequence: readonly number[]): number[] {
  const offsets: number[] = [];
  for (let offset = bytes.indexOf(sequence[0]); offset >= 0; offset = bytes.indexOf(sequence[0], offset + 1))
    if (sequence.every((byte, index) => bytes[offset + index] === byte)) offsets.push(offset);
  return offsets;
}

export const containsAnySequence = (bytes: readonly number[], sequences: readonly (readonly number[])[]): boolean =>
  sequences.some((sequence) => findSequenceOffsets(bytes, sequence).length > 0);
