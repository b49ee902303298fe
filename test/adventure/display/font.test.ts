import { expect, test } from "vitest";
import { type GraphicsData, getGlyph, showTextScreen } from "../../../src/adventure/display/index.ts";
import { renderScreen } from "../../../src/adventure/display/render.ts";
import { Screen } from "../../../src/adventure/schema/state.ts";
import { normaliseText, TextRegistry } from "../../../src/adventure/tables/text-screens.ts";
import { parseString, tokeniseLines } from "../../../src/assets/lines.ts";
import { readSprites } from "../../../src/assets/sprites.ts";
import { DiagnosticCollector } from "../../../src/diagnostics/collector.ts";
import { buildCartridge, describeFirstDifference } from "./cartridge.ts";
import { createSeededRandom, GRAPHICS, showRandomTextScreen } from "./fixtures.ts";

const listCharacters = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, offset) => String.fromCodePoint(first + offset));
const ASCII = listCharacters(0x21, 0x7e);
/** The letters of Latin-1 and Latin Extended-A, and the Romanian letters with a comma. */
const LATIN_LETTERS = [...listCharacters(0xc0, 0x17f), ..."ȘșȚț"].filter((character) => /\p{L}/u.test(character));

function readFont(text: string) {
  const collector = new DiagnosticCollector();
  const { glyphs } = readSprites([tokeniseLines("sprites/font.txt", text)], collector);
  return { font: [...glyphs.values()], errors: collector.errors };
}

function createGraphics(texts: string[], font = []): GraphicsData {
  const registry = new TextRegistry({}, font);
  for (const text of texts) registry.addText(text, Screen.Redraw);
  return { ...GRAPHICS, font, textScreens: registry.screens.map(({ bands }) => bands) };
}

function expectSameAsRenderer(graphics: GraphicsData) {
  const game = buildCartridge(graphics);
  const atari = game.powerOn();
  for (const screenIndex of graphics.textScreens.keys()) {
    showRandomTextScreen(screenIndex, createSeededRandom(screenIndex));
    expect(game.showFrame(atari)).toBe(19_912);
    expect(describeFirstDifference(atari.pixels, renderScreen(graphics))).toBeUndefined();
  }
}

const describeShape = (text: string, font = []) =>
  JSON.stringify([...normaliseText(text, font)].map((character) => getGlyph(character, font)));

test("each printable ASCII character and accented capital has its own shape", () => {
  // Eth and D with a stroke are the same shape, and the ligature IJ is two letters.
  const capitals = [...ASCII, ...LATIN_LETTERS].filter((character) => !/[\p{Ll}Đ]/u.test(character));
  const charactersByShape = Map.groupBy(capitals, (character) => describeShape(character));
  expect([...charactersByShape.values()].filter(({ length }) => length > 1)).toEqual([]);
});

test("decomposed letters, lower case and typographic punctuation equal their plain forms", () => {
  expect(describeShape("e\u0301 ß “a” – b…")).toBe(describeShape('É SS "A" - B...'));
});

test("the kernel draws every character, and the other bands, in a bank with accents", () => {
  const graphics = createGraphics([ASCII.join(""), LATIN_LETTERS.join(""), "ç ".repeat(48)]);
  const accentedCells = [{ kind: "text", text: "É__ç________", colour: 0x46, firstCell: 3, inkCell: 0 } as const];
  expectSameAsRenderer({ ...graphics, textScreens: [...GRAPHICS.textScreens, accentedCells, ...graphics.textScreens] });
});

test("texts with more distinct accent rows than one bank can index are split across banks", () => {
  const getRandomInt = createSeededRandom(3);
  expectSameAsRenderer(createGraphics([Array.from({ length: 12 * 100 }, () => "éèêëe"[getRandomInt(5)]).join("")]));
});

test("a bank stores only the glyphs that its texts use", () => {
  const countGlyphs = (text: string) => {
    const { getAddress } = buildCartridge(createGraphics([text]));
    return [getAddress("text_rightFont0") - getAddress("text_leftFont0"), !Number.isNaN(getAddress("text_marks0"))];
  };
  expect(["abe", "abe%", "abeé"].map(countGlyphs)).toEqual([
    [4, false],
    [5, false],
    [4, true],
  ]);
});

const OWN_FONT = `\ufefffont "A e _ 🗝"\r
###  ...  ...  .##.
#.#  .#.  ...  .##.
###  ###  ...  .#..
#.#  #..  ...  .##.
#.#  .##  #.#  .#..
...  ...  ...  .###`;

test("a game's font replaces and adds glyphs, and accents combine with them", () => {
  const { font, errors } = readFont(OWN_FONT);
  expect(errors).toEqual([]);
  const graphics = createGraphics(["a é_🗝 Eb"], font);
  showTextScreen(0);
  const pixels = renderScreen(graphics);
  const firstLine = Math.floor(pixels.findIndex((colour) => colour > 0) / 160);
  const rows = [0, 2, 4, 6, 8, 10, 12, 14].map((line) =>
    Array.from(pixels.subarray(160 * (firstLine + line) + 64).slice(0, 32), (colour) => (colour ? "#" : " ")).join(""),
  );
  expect(rows).toEqual([
    "          #                     ",
    "         #                      ",
    "###              ##     ### ##  ",
    "# #      #       ##     #   # # ",
    "###     ###      #      ##  ##  ",
    "# #     #        ##     #   # # ",
    "# #      ## # #  #      ### ##  ",
    "                 ###            ",
  ]);
  expectSameAsRenderer({ ...graphics, textScreens: [...graphics.textScreens, ...GRAPHICS.textScreens.slice(2)] });
});

test.each([
  ['font "A"\n###\n###', "glyph-size", 1],
  [`font "AB"${"\n### ###".repeat(4)}\n###`, "glyph-size", 6],
  [`font "A"\n#####${"\n###".repeat(4)}`, "glyph-size", 2],
  [`font "A"\n#x#${"\n###".repeat(4)}`, "bad-cell", 2],
  [`font "AA"${"\n### ###".repeat(5)}`, "duplicate", 1],
])("the font %j is rejected with %s on line %i", (text, code, line) => {
  expect(readFont(text).errors).toMatchObject([{ code, source: { line } }]);
});

test("a string in a text file can contain quotes, backslashes and line breaks", () => {
  const [{ tokens }] = tokeniseLines("rooms/a.txt", String.raw`says "\"Hi\" \ a\nb\\" // comment`);
  expect(parseString(tokens[1])).toBe('"Hi" \\ a\nb\\');
});
