/** Assigns the bits of a save, so that it is as short as its content allows and extends every earlier release's. */

import type { SaveLayout } from "../../world/index.ts";
import { SYMBOL_BITS } from "./bits.ts";

/** Returns the FNV-1a hash of `text`. Existing saves depend on it, so it must never change. */
export const computeHash = (text: string): number =>
  new TextEncoder().encode(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);

/** Returns the number of symbols that hold `bitCount` bits and the salt bit. */
const countSymbols = (bitCount: number): number => Math.ceil((bitCount + 1) / SYMBOL_BITS);

export const appendMissingNames = (names: readonly string[], newNames: Iterable<string>): string[] => [
  ...new Set([...names, ...newNames]),
];

/** `previous` is the layout of the latest release whose saves must load. */
export function createSaveLayout(
  content: Pick<SaveLayout, "checkpoints" | "fields" | "readsLegacySaves">,
  flagCount: number,
  previous?: SaveLayout,
): SaveLayout {
  const bits = [...(previous?.bits ?? [])];
  for (const { name, min, max } of content.fields) {
    const width = 32 - Math.clz32(max - min);
    for (let count = bits.filter((bit) => bit === name).length; count < width; count++) bits.push(name);
  }
  // A save's length identifies its format, so a release with more field bits must have longer saves.
  const previousLength = previous?.length ?? 0;
  const formats = [...(previous?.formats ?? [])];
  if (bits.length !== previous?.bits.length)
    formats.push({ minLength: Math.max(previousLength + 1, countSymbols(bits.length)), bitCount: bits.length });
  const minima = content.fields.map(({ min }) => min);
  return {
    ...content,
    hash: previous?.hash ?? computeHash(JSON.stringify([bits, minima, content.checkpoints])) >>> 16,
    readsLegacySaves: (previous ?? content).readsLegacySaves,
    bits,
    formats,
    length: Math.max(previousLength, formats[formats.length - 1].minLength, countSymbols(flagCount + bits.length)),
  };
}
