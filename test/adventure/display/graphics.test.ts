import { expect, test } from "vitest";
import type { Band, GraphicsData, SpriteFrame } from "../../../src/adventure/display/index.ts";
import { buildCartridge } from "./cartridge.ts";
import { createSeededRandom, GRAPHICS } from "./fixtures.ts";

const repeatItem = <T>(count: number, item: T) => new Array<T>(count).fill(item);
const createFrame = (height: number): SpriteFrame => ({
  rows: repeatItem(height, 0x3c),
  colours: repeatItem(height, 0x44),
});
const createTextBand = (text: string, firstCell = 0): Band => ({ kind: "text", text, colour: 0x0e, firstCell });
const buildWithOverrides = (overrides: Partial<GraphicsData>) => buildCartridge({ ...GRAPHICS, ...overrides });

test.each<[string, number, (size: number) => Partial<GraphicsData>, RegExp]>([
  ["frames of the hero", 63, (size) => ({ hero: repeatItem(size, createFrame(8)) }), /64 entries/],
  [
    "frames of actors",
    256,
    (size) => ({ actors: repeatItem(size, createFrame(8)) }),
    /257 sprite frames exceed one bank/,
  ],
  ["rows of the hero", 8, (size) => ({ hero: [createFrame(size)] }), /9 rows/],
  ["rows of an actor", 32, (size) => ({ actors: [createFrame(size)] }), /33 rows/],
  [
    "characters in a line",
    12,
    (size) => ({ textScreens: [[createTextBand("A".repeat(size))]] }),
    /13 characters; expected at most 12/,
  ],
  ["lines in a text screen", 8, (size) => ({ textScreens: [repeatItem(size, createTextBand("A"))] }), /207 scanlines/],
  ["cells", 41, (size) => ({ textScreens: [[createTextBand("__", size - 2)]] }), /cell 41/],
  ["rooms across a map", 16, (size) => ({ maps: [["#".repeat(size)]] }), /17 x 1 rooms/],
])("%s: %i are accepted, and one more is rejected", (_, limit, createOverrides, message) => {
  expect(buildWithOverrides(createOverrides(limit)).rom).toHaveLength(32_768);
  expect(() => buildWithOverrides(createOverrides(limit + 1))).toThrow(message);
});

test("the error for a character without a glyph names it", () => {
  expect(() => buildWithOverrides({ textScreens: [[createTextBand("50§")]] })).toThrow(/no glyph for "§"/);
});

test("the sprite bank holds 100 random frames, but not 130", () => {
  const getRandomInt = createSeededRandom(6);
  const generateBytes = () => Array.from({ length: 8 }, () => getRandomInt(256));
  const generateFrames = (length: number) =>
    Array.from({ length }, () => ({ rows: generateBytes(), colours: generateBytes() }));
  expect(buildWithOverrides({ actors: generateFrames(100) }).rom).toHaveLength(32_768);
  expect(() => buildWithOverrides({ actors: generateFrames(130) })).toThrow(/130 sprite frames exceed one bank/);
});

test("a game with no text screens has no text kernel, and only a PAL60 cartridge has the PAL60 marker", () => {
  const listFragmentNames = (overrides: Partial<GraphicsData>) =>
    buildWithOverrides(overrides).fragments.map(({ name }) => name);
  expect(listFragmentNames({})).toContain("text kernel, font and text screens");
  expect(listFragmentNames({ textScreens: [] })).not.toContain("text kernel, font and text screens");
  expect(Buffer.from(buildCartridge(GRAPHICS, { tv: "pal60" }).rom).includes("PAL60")).toBe(true);
  expect(Buffer.from(buildCartridge(GRAPHICS).rom).includes("PAL60")).toBe(false);
});
