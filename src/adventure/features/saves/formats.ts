/** The constants that identify a game's passwords and SaveKey records. Existing saves depend on each formula. */
import { TEXT_COLUMNS } from "../../display/index.ts";
import type { SaveOptions } from "../../schema/definitions.ts";
import type { SaveLayout } from "../../world/index.ts";
import { PAGE_BYTES } from "../save-key/driver.ts";
import { LEGACY_LENGTH, LENGTH_TAG, SYMBOL_BITS } from "./bits.ts";
import { computeHash } from "./layout.ts";
import { CHECK_SYMBOL_COUNT, multiplyByX, PAGE_LENGTH } from "./password.ts";
import type { PasswordFormat, RecordFormat } from "./table-types.ts";

const SCRATCH_PAGES = { first: 0x3000 / PAGE_BYTES, count: 0x1000 / PAGE_BYTES };

export const computeHashByte = (name: string, index: number): number => computeHash(`${index} ${name}`) >>> 24;

export function createPasswordFormat({ name, version = 1 }: SaveOptions, layout: SaveLayout): PasswordFormat {
  const entryLength = Math.max(layout.length + CHECK_SYMBOL_COUNT, layout.readsLegacySaves ? LEGACY_LENGTH + 1 : 0);
  const symbolIndexMask = -1 >>> Math.clz32(entryLength - 1);
  const xorMask = Array.from({ length: symbolIndexMask + 1 }, (_, index) => computeHashByte(name, 2 + index) & 31);
  const maskBits = xorMask
    .slice(0, entryLength)
    .reduceRight((bits, symbol) => (bits << BigInt(SYMBOL_BITS)) | BigInt(symbol), 0n);
  // It is never 0, so no password is valid in both the legacy format and the current one.
  const seedDifference = 1 + (layout.hash % 31);
  return {
    entryLength,
    symbolIndexMask,
    pageCount: entryLength > TEXT_COLUMNS ? Math.ceil(entryLength / PAGE_LENGTH) : 1,
    checksumSeed: (computeHashByte(name, 0) ^ version ^ seedDifference) & 31,
    paritySeed: ((layout.hash >> 11) ^ version) & 31,
    legacyRemainder: xorMask.slice(0, entryLength).reduce(multiplyByX, seedDifference),
    xorMask,
    xorMaskBytes: Array.from({ length: Math.ceil((SYMBOL_BITS * entryLength) / 8) }, (_, index) =>
      Number((maskBits >> BigInt(8 * index)) & 0xffn),
    ),
  };
}

export function createRecordFormat({ name, version = 1, saveKey }: SaveOptions, layout: SaveLayout): RecordFormat {
  const { first, count } = SCRATCH_PAGES;
  const [a, b, c] = [29, 30, 31].map((index) => computeHashByte(name, index));
  return {
    header: [a, b, c, LENGTH_TAG + layout.length],
    checksumSeeds: [
      { sum: (layout.hash ^ version) & 0xff, sumOfSums: layout.hash >> 8 },
      { sum: (a + b + c) & 0xff, sumOfSums: (3 * a + 2 * b + c) & 0xff },
    ],
    ...(typeof saveKey === "number"
      ? { firstPage: saveKey, pageOffset: 0, pageMask: 1 }
      : { firstPage: first, pageOffset: (2 * computeHashByte(name, 1)) % count, pageMask: count - 1 }),
  };
}
