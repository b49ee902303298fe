/**
 * Packs the hero's and the actors' frames into the room kernel's bank, so that no read of a frame crosses a page
 * boundary.
 */
import { collectConstants, computeByteSize, resolveAddressingModes } from "../../../m6502/assemble.ts";
import { findSequenceOffsets } from "../../../m6502/byte-search.ts";
import type { Expression, Statement } from "../../../m6502/statement.ts";
import type { Palette } from "../../../vcs/colours.ts";
import { REGISTERS } from "../../../vcs/hardware.ts";
import { emitData, getHighByte, getLowByte } from "../../../vcs/kernel-macros.ts";
import { SIGNATURE_SEQUENCES } from "../../../vcs/signatures.ts";
import { ACTOR_MIRRORED, TOP_LINE_PAIR } from "../encoding.ts";
import { HERO_HEIGHT } from "../geometry.ts";
import {
  createFlashFrame,
  type FrameOffsets,
  type GraphicsData,
  type SpriteBank,
  type SpriteFrame,
} from "../graphics.ts";
import { padFrame } from "../screen-layout.ts";
import { ROOM_KERNEL, ROOM_VARIABLES } from "./room.ts";

/** The page-aligned label to which offsets are relative. */
const ORIGIN_LABEL = "room_swordRuns";

/** The hero's pointers precede the frame data by up to this many bytes, and must be in the same page. */
const HERO_POINTER_OFFSET = TOP_LINE_PAIR - HERO_HEIGHT + 1;

const FREE = -1;
const RESERVED = -2;

/** Added to an NTSC colour byte in a page, so that the packing does not depend on the palette. */
const COLOUR_TAG = 0x100;
/** Added instead to the colour of an actor's last row, which the kernel recognises by bit 0. */
const LAST_COLOUR_TAG = 0x200;

const TABLE_NAMES = ["room_shapeLow", "room_coloursLow", "room_framePage"];

export const MAX_BANK_FRAMES = 256;

export const ROOM_KERNEL_BYTES = computeByteSize(
  resolveAddressingModes(ROOM_KERNEL, collectConstants(ROOM_VARIABLES, REGISTERS)),
);

interface ByteSequence {
  readonly bytes: readonly number[];
  readonly canStartAt: (lowByte: number) => boolean;
}

/**
 * Inserts a sequence into `page` at the offset that adds the fewest bytes, overlapping any identical bytes. Returns
 * undefined if it does not fit.
 */
function insertSequence(
  page: number[],
  { bytes, canStartAt }: ByteSequence,
): { start: number; addedBytes: number } | undefined {
  let best: { start: number; addedBytes: number } | undefined;
  for (let start = 0; start + bytes.length <= page.length; start++) {
    let index = 0;
    let addedBytes = 0;
    for (; index < bytes.length; index++) {
      if (page[start + index] === FREE) addedBytes++;
      else if (page[start + index] !== bytes[index]) break;
    }
    if (index === bytes.length && addedBytes < (best?.addedBytes ?? Infinity) && canStartAt(start))
      best = { start, addedBytes };
  }
  if (best) page.splice(best.start, bytes.length, ...bytes);
  return best;
}

/**
 * Inserts all `sequences` into the first page to which they add the fewest bytes. Returns their offsets, or undefined
 * if no page can hold them.
 */
function insertIntoOnePage(pages: (readonly number[])[], sequences: readonly ByteSequence[]): number[] | undefined {
  let best: { index: number; page: number[]; starts: number[]; addedBytes: number } | undefined;
  for (const [index, originalPage] of pages.entries()) {
    const page = [...originalPage];
    const insertions = sequences.flatMap((sequence) => insertSequence(page, sequence) ?? []);
    const addedBytes = insertions.reduce((sum, insertion) => sum + insertion.addedBytes, 0);
    if (insertions.length === sequences.length && addedBytes < (best?.addedBytes ?? Infinity))
      best = { index, page, starts: insertions.map(({ start }) => start), addedBytes };
    // All pages after an empty page are also empty.
    if (originalPage.every((byte) => byte === FREE)) break;
  }
  if (!best) return undefined;
  const { index, page, starts } = best;
  pages[index] = page;
  return starts.map((start) => 256 * index + start);
}

const isAnyStartAllowed = (): boolean => true;

/** Returns a bank with tables for `indexCount` frames, and the hero's frames. Returns undefined if they do not fit. */
export function createSpriteBank(
  heroFrames: readonly SpriteFrame[],
  indexCount: number,
  bankBytes: number,
): SpriteBank | undefined {
  const bank = Array.from({ length: bankBytes }, (_, offset): number => (offset < ROOM_KERNEL_BYTES ? RESERVED : FREE));
  const pages = Array.from({ length: Math.ceil(bankBytes / 256) }, (_, page) =>
    bank.slice(256 * page, 256 * page + 256),
  );
  const tableOffsets: number[] = [];
  for (const table of TABLE_NAMES.keys()) {
    // These placeholders reserve the table's space, and match no other data.
    const bytes = Array.from({ length: indexCount }, (_, index) => RESERVED - 1 - 256 * table - index);
    tableOffsets.push(...(insertIntoOnePage(pages, [{ bytes, canStartAt: isAnyStartAllowed }]) ?? []));
  }
  const hero: FrameOffsets[] = [];
  for (const frame of [createFlashFrame({ rows: [0], colours: [] }), ...heroFrames]) {
    const { rows, colours } = padFrame(frame);
    const canStartAt = (lowByte: number): boolean => lowByte >= HERO_POINTER_OFFSET;
    const sequences = [rows, colours.map((colour) => COLOUR_TAG + colour)].map((bytes) => ({
      bytes: bytes.toReversed(),
      canStartAt,
    }));
    const offsets = insertIntoOnePage(pages, sequences);
    if (!offsets) return undefined;
    hero.push({ shape: offsets[0], colours: offsets[1] });
  }
  return tableOffsets.length === TABLE_NAMES.length ? { pages, tableOffsets, hero, frames: [] } : undefined;
}

/** Returns a copy of `bank` that also has each frame of `entries` at its index, or undefined if they do not fit. */
export function addFrames(
  bank: SpriteBank,
  entries: Iterable<readonly [index: number, frame: SpriteFrame]>,
): SpriteBank | undefined {
  const [pages, frames] = [bank.pages.slice(), bank.frames.slice()];
  for (const [index, frame] of entries) {
    const { rows, colours, wide } = frame;
    const taggedColours = colours.map(
      (colour, row) => colour + (row === rows.length - 1 ? LAST_COLOUR_TAG : COLOUR_TAG),
    );
    const offsets = insertIntoOnePage(pages, [
      { bytes: rows, canStartAt: (lowByte) => lowByte % 8 === (wide ? 5 : 0) },
      { bytes: taggedColours, canStartAt: isAnyStartAllowed },
    ]);
    if (!offsets) return undefined;
    frames[index] = { shape: offsets[0], colours: offsets[1], frame };
  }
  return { ...bank, pages, frames };
}

/** Returns undefined if the frames do not fit in one bank. */
export function packSingleBank({ hero, actors }: GraphicsData, bankBytes: number): SpriteBank | undefined {
  const bank = actors.length <= MAX_BANK_FRAMES ? createSpriteBank(hero, actors.length, bankBytes) : undefined;
  return bank && addFrames(bank, actors.entries());
}

/** Returns the size of the room kernel and the data of `bank`. */
export const getUsedBytes = ({ pages }: SpriteBank): number => pages.flat().findLastIndex((byte) => byte !== FREE) + 1;

const reverseBits = (byte: number): number =>
  Array.from({ length: 8 }, (_, bit) => ((byte >> bit) & 1) << (7 - bit)).reduce((mask, bit) => mask | bit);

const REVERSED_BYTES = Array.from({ length: 256 }, (_, byte) => reverseBits(byte));

/** Returns the bytes of `bank`, with 0 for the kernel and the tables. */
function encodeBank({ pages }: SpriteBank, palette: Palette, isReversed: boolean): number[] {
  return pages.flat().map((value) => {
    if (value >= COLOUR_TAG) return palette(value & 0xff) | Number(value >= LAST_COLOUR_TAG);
    return value < 0 ? 0 : isReversed ? REVERSED_BYTES[value] : value;
  });
}

/**
 * Whether to store every shape with its bits reversed, because it then forms fewer signatures of other bank-switching
 * schemes. The kernels invert the reflection registers to compensate.
 */
export function shouldReverseShapes(banks: readonly SpriteBank[], palette: Palette): boolean {
  const countSignatures = (isReversed: boolean): number => {
    const bytes = banks.flatMap((bank) => encodeBank(bank, palette, isReversed));
    return SIGNATURE_SEQUENCES.flatMap((sequence) => findSequenceOffsets(bytes, sequence)).length;
  };
  const count = countSignatures(false);
  return count > 0 && countSignatures(true) < count;
}

/** Defines the values of REFP0 and REFP1 that draw a shape as authored, and mirrored. */
export const emitReflectionEquates = (isReversed: boolean): Statement[] => [
  { kind: "equate", name: "room_unmirrored", value: { offset: isReversed ? ACTOR_MIRRORED : 0 } },
  { kind: "equate", name: "room_mirrored", value: { offset: isReversed ? 0 : ACTOR_MIRRORED } },
];

/** The statements must immediately follow the room kernel. `isReversed` is the result of `shouldReverseShapes`. */
export function emitSpriteData(bank: SpriteBank, palette: Palette, isReversed: boolean): Statement[] {
  const bytes: (number | Expression)[] = encodeBank(bank, palette, isReversed);
  bank.frames.forEach(({ shape, colours }, index) => {
    const entries = [shape % 256, colours % 256, getHighByte(ORIGIN_LABEL, shape)];
    for (const [table, offset] of bank.tableOffsets.entries()) bytes[offset + index] = entries[table];
  });
  return [
    ...TABLE_NAMES.map(
      (name, table): Statement => ({
        kind: "equate",
        name,
        value: { symbol: ORIGIN_LABEL, offset: bank.tableOffsets[table] },
      }),
    ),
    { kind: "label", name: "room_spriteData" },
    ...emitData(bytes.slice(ROOM_KERNEL_BYTES, getUsedBytes(bank))),
  ];
}

/**
 * Returns, for each frame index plus 1, the pointers that draw that frame of the hero once its y is added. Entry 0 is
 * blank and white. They are the same in every bank.
 */
export const listHeroPointers = ({ hero }: SpriteBank): Readonly<Record<"shape" | "colours" | "page", Expression>>[] =>
  hero.map(({ shape, colours }) => ({
    shape: getLowByte(ORIGIN_LABEL, shape - HERO_POINTER_OFFSET),
    colours: getLowByte(ORIGIN_LABEL, colours - HERO_POINTER_OFFSET),
    page: getHighByte(ORIGIN_LABEL, shape),
  }));
