import { expect, test } from "vitest";
import * as displayApi from "../../../src/adventure/display/index.ts";
import { renderScreen } from "../../../src/adventure/display/render.ts";
import { buildCartridge, describeFirstDifference } from "./cartridge.ts";
import { createSeededRandom, GRAPHICS, showRandomRoom, showRandomTextScreen } from "./fixtures.ts";

test.each(["ntsc", "pal60"] as const)(
  "any sequence of text screens, rooms and blank screens matches the reference renderer on %s",
  (tv) => {
    const game = buildCartridge(GRAPHICS, { tv, space: tv === "ntsc" ? "superChip" : "zeroPage" });
    const atari = game.powerOn();
    const getRandomInt = createSeededRandom(5);
    for (let frame = 0; frame < 70; frame++) {
      const choice = getRandomInt(GRAPHICS.textScreens.length + 2);
      if (choice < GRAPHICS.textScreens.length) showRandomTextScreen(choice, getRandomInt);
      else if (choice === GRAPHICS.textScreens.length) showRandomRoom(getRandomInt);
      else displayApi.showBlankScreen();
      expect(game.showFrame(atari)).toBe(19_912);
      expect(describeFirstDifference(atari.pixels, renderScreen(GRAPHICS, tv))).toBeUndefined();
    }
  },
);

test("a text screen whose cells still hold the wall bitmap keeps the frame length", () => {
  const game = buildCartridge(GRAPHICS);
  const atari = game.powerOn();
  for (const invalidGlyph of [0x7f, 0xff]) {
    for (let cell = 0; cell < displayApi.WALL_BYTES; cell++) displayApi.display.cells[cell] = invalidGlyph;
    for (const screenIndex of GRAPHICS.textScreens.keys()) {
      displayApi.showTextScreen(screenIndex);
      expect(game.showFrame(atari)).toBe(19_912);
    }
  }
});

const createManyTextScreens = (length: number): displayApi.GraphicsData => ({
  ...GRAPHICS,
  textScreens: [
    ...Array.from({ length }, (_, screenIndex) =>
      Array.from(
        { length: 8 },
        (_, line): displayApi.Band => ({ kind: "text", text: `${screenIndex}/${line}`, colour: 0x0e }),
      ),
    ),
    ...GRAPHICS.textScreens,
  ],
});

test.each([
  [75, 4],
  [115, 5],
])(
  "%i text screens fill %i banks, and keep their position during the longest SaveKey operation",
  (screenCount, bankCount) => {
    const graphics = createManyTextScreens(screenCount);
    const game = buildCartridge(graphics);
    expect(game.fragments.filter(({ name }) => name.startsWith("text kernel"))).toHaveLength(bankCount);
    const atari = game.powerOn();
    for (const screenIndex of graphics.textScreens.keys()) {
      showRandomTextScreen(screenIndex, createSeededRandom(screenIndex));
      atari.poke(game.getAddress("saveKey_step"), displayApi.I2C.start);
      expect(game.showFrame(atari)).toBe(19_912);
      expect(describeFirstDifference(atari.pixels, renderScreen(graphics))).toBeUndefined();
    }
  },
);

test("text wraps at spaces, and inside a word only if it is longer than a line", () => {
  expect(displayApi.wrapText("  The toady sleeps by the\nwell ")).toEqual(["The toady", "sleeps by", "the well"]);
  expect(displayApi.wrapText("a abcdefghijklmn o")).toEqual(["a", "abcdefghijkl", "mn o"]);
  expect(displayApi.wrapText("")).toEqual([]);
});
