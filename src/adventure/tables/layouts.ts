/**
 * Room layout compression. The wall bitmap is four vertical strips, and the right two are stored mirrored, so the
 * halves of a symmetrical room are equal. Each distinct strip is stored once, as tokens: the low two bits are a run
 * length of 1 to 4, and the rest index a dictionary of the 47 most frequent bytes, or indicate that a literal byte
 * follows. The remaining codes stand for frequent pairs of tokens.
 *
 * Many rooms share their two outer strips, so a layout indexes a list of such pairs. It also stores the offset of its
 * second strip; its third strip is either identical or the next one in the token stream.
 */

import { InternTable } from "../../assets/intern-table.ts";
import { display, encodeWallBitmap, ROOM_ROWS } from "../display/index.ts";
import type { LayoutPack, PackedLayouts } from "../schema/table-types/rooms.ts";
import type { Layout } from "../world/index.ts";
import { buildSuperstring } from "./superstring.ts";
import { encodeTokenPairs, FIRST_PAIR_TOKEN, MAX_PAIR_COUNT } from "./token-pairs.ts";

const STRIPS = [0, 1, 2, 3];
const LITERAL = (FIRST_PAIR_TOKEN >> 2) - 1;
/** No pair contains a literal, so this token means that none is pending. */
const NO_TOKEN = LITERAL << 2;
/** Added to the two characters of a literal until pairs have been chosen. */
const UNPAIRED_FLAG = 0x100;
const MAX_RUN_LENGTH = 4;
/** The ROM bytes per layout, excluding its strips. */
export const ENTRY_BYTES = 2.5;
/** Set in a layout's `sides` if its two middle strips differ. The lower bits index the pair of outer strips. */
const ASYMMETRIC_FLAG = 128;

/**
 * Code must be in the same bank as the tables that it reads, so layouts with more token bytes than this are split into
 * packs.
 */
const PACK_BYTES = 3300;

interface Run {
  readonly byte: number;
  length: number;
}

type Strip = readonly Run[];

/** May extend `rows` to `size` rows; see preview-padding.ts. */
type TablePadder = <Row>(rows: readonly Row[], size: number) => readonly Row[];

function encodeStripRuns({ rows }: Layout): Strip[] {
  const bytes = encodeWallBitmap(rows);
  return STRIPS.map((strip) => {
    const runs: Run[] = [];
    for (const byte of bytes.slice(strip * ROOM_ROWS, (strip + 1) * ROOM_ROWS)) {
      const lastRun = runs.at(-1);
      if (lastRun?.byte === byte && lastRun.length < MAX_RUN_LENGTH) lastRun.length++;
      else runs.push({ byte, length: 1 });
    }
    return runs;
  });
}

function buildByteDictionary(strips: readonly Strip[]): number[] {
  const counts = new Map<number, number>();
  const distinctStrips = new Map(strips.map((strip) => [JSON.stringify(strip), strip]));
  for (const { byte } of [...distinctStrips.values()].flat()) counts.set(byte, (counts.get(byte) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0)).slice(0, LITERAL);
}

/** Returns one character per token byte, so that string search can find shared sequences. */
function encodeStripTokens(strip: Strip, dictionary: readonly number[]): string {
  const tokens = strip.flatMap(({ byte, length }) => {
    const index = dictionary.indexOf(byte);
    return index < 0
      ? [UNPAIRED_FLAG | (LITERAL << 2) | (length - 1), UNPAIRED_FLAG | byte]
      : [(index << 2) | (length - 1)];
  });
  return String.fromCharCode(...tokens);
}

function createLayoutPack(layouts: readonly (readonly string[])[]): LayoutPack {
  const splitLayouts = layouts.map(([left, second, third, right]) => ({
    strips: [left, second === third ? second : second + third, right],
    isAsymmetric: second !== third,
  }));
  const superstring = buildSuperstring(splitLayouts.flatMap(({ strips }) => strips));
  const sides = new InternTable<LayoutPack["sides"][number]>();
  const highNibbles = new Array<number>(Math.ceil(layouts.length / 2)).fill(0);
  const entries = splitLayouts.map(({ strips, isAsymmetric }, index) => {
    const [left, middle, right] = strips.map((strip) => superstring.indexOf(strip));
    const pair = sides.add({ left: left & 0xff, right: right & 0xff, high: (left >> 8) | ((right >> 8) << 4) });
    highNibbles[index >> 1] |= (middle >> 8) << (4 * (index & 1));
    return { sides: pair | (isAsymmetric ? ASYMMETRIC_FLAG : 0), middle: middle & 0xff };
  });
  return {
    tokens: Array.from(superstring, (token) => token.charCodeAt(0) & 0xff),
    sides: sides.entries,
    entries,
    highNibbles,
  };
}

function createPackReader(
  pack: LayoutPack,
  { dictionary, pairs }: Pick<PackedLayouts, "dictionary" | "pairs">,
  size: number,
  padTable: TablePadder,
): (index: number) => void {
  const tokens = padTable(pack.tokens, PACK_BYTES);
  const [sides, entries, highNibbles] = [
    padTable(pack.sides, ASYMMETRIC_FLAG),
    padTable(pack.entries, size),
    padTable(pack.highNibbles, size / 2),
  ];
  const lastOffset = tokens.length - 1;
  const dictionarySize = Math.min(dictionary.length, LITERAL);

  /**
   * Decodes the tokens at `start` into `display.cells` at offset `strip`. Returns the offset of the next strip's
   * tokens.
   */
  function readStrip(strip: number, start: number): number {
    let offset = start;
    let byte = 0;
    let repeats = 0;
    let pendingToken = NO_TOKEN;
    for (let row = 0; row < ROOM_ROWS; row++) {
      if (repeats > 0) repeats--;
      else {
        let token = pendingToken;
        pendingToken = NO_TOKEN;
        if (token === NO_TOKEN) token = tokens[Math.min(offset++, lastOffset)];
        if (pairs.length > 0 && token >= FIRST_PAIR_TOKEN) {
          const pair = pairs[Math.min(token - FIRST_PAIR_TOKEN, pairs.length - 1)];
          pendingToken = pair.second;
          token = pair.first;
        }
        repeats = token & 3;
        byte = token >> 2 < dictionarySize ? dictionary[token >> 2] : tokens[Math.min(offset++, lastOffset)];
      }
      display.cells[strip + row] = byte;
    }
    return offset;
  }

  return (index): void => {
    const entryIndex = Math.min(index, entries.length - 1);
    const entry = entries[entryIndex];
    const nibblePair = highNibbles[entryIndex >> 1];
    const middle = ((entryIndex & 1 ? nibblePair >> 4 : nibblePair & 15) << 8) | entry.middle;
    const nextOffset = readStrip(ROOM_ROWS, middle);
    readStrip(2 * ROOM_ROWS, entry.sides & ASYMMETRIC_FLAG ? nextOffset : middle);
    const { left, right, high } = sides[Math.min(entry.sides & (ASYMMETRIC_FLAG - 1), sides.length - 1)];
    readStrip(0, ((high & 15) << 8) | left);
    readStrip(3 * ROOM_ROWS, ((high >> 4) << 8) | right);
  };
}

export function packLayouts(layouts: readonly Layout[]): PackedLayouts {
  const strips = layouts.map(encodeStripRuns);
  const dictionary = buildByteDictionary(strips.flat());
  const unpairedLayouts = strips.map((layout) => layout.map((strip) => encodeStripTokens(strip, dictionary)));
  const { pairs, encodedWords } = encodeTokenPairs(unpairedLayouts.flat());
  const encodedLayouts = unpairedLayouts.map((layout) => layout.map((strip) => encodedWords.get(strip) as string));
  for (let indexBits = 8; ; indexBits--) {
    const size = 1 << indexBits;
    const packs = Array.from({ length: Math.ceil(encodedLayouts.length / size) }, (_, index) =>
      createLayoutPack(encodedLayouts.slice(index * size, (index + 1) * size)),
    );
    const isWithinLimits = ({ tokens, sides }: LayoutPack): boolean =>
      tokens.length <= PACK_BYTES && sides.length <= ASYMMETRIC_FLAG;
    if (packs.every(isWithinLimits)) return { dictionary, pairs, indexBits, packs };
  }
}

/** Returns a function that decodes a layout into the wall bitmap. */
export function createLayoutUnpacker(
  { dictionary, pairs, indexBits, packs }: PackedLayouts,
  padTable: TablePadder = (rows) => rows,
): (layout: number) => void {
  const size = 1 << indexBits;
  const codes = { dictionary: padTable(dictionary, LITERAL + 1), pairs: padTable(pairs, MAX_PAIR_COUNT + 1) };
  const readers = packs.map((pack) => createPackReader(pack, codes, size, padTable));
  return (layout): void => readers[layout >> indexBits](layout & (size - 1));
}
