import { expect, test } from "vitest";
import { renderScreen } from "../../../src/adventure/display/render.ts";
import { buildCartridge, describeFirstDifference } from "./cartridge.ts";
import {
  createSeededRandom,
  EXPLORED_MAP_BAND,
  GRAPHICS,
  HUD_LAYOUTS,
  showRandomExploredMap,
  showRandomHud,
} from "./fixtures.ts";

const SMALL_GRAPHICS = { ...GRAPHICS, textScreens: [] };

function expectSameAsRenderer(graphics, frameCount, showScene) {
  const game = buildCartridge(graphics);
  const atari = game.powerOn();
  const getRandomInt = createSeededRandom(4);
  for (let frame = 0; frame < frameCount; frame++) {
    showScene(getRandomInt);
    expect(game.showFrame(atari)).toBe(19_912);
    expect(describeFirstDifference(atari.pixels, renderScreen(graphics))).toBeUndefined();
  }
}

test.each(Object.entries(HUD_LAYOUTS))("a HUD with %s matches the reference renderer", (_, gauges) => {
  for (const hasHealthBar of [true, false])
    expectSameAsRenderer({ ...SMALL_GRAPHICS, hud: { hasHealthBar, gauges } }, 5, (getRandomInt) =>
      showRandomHud(gauges, getRandomInt),
    );
});

test("the slowest HUD keeps its timing outside the frame loop's bank", () => {
  const gauges = HUD_LAYOUTS["a number and an item"];
  const colourSchemes = Array.from({ length: 130 }, (_, index) => GRAPHICS.colourSchemes[index % 7]);
  const graphics = { ...SMALL_GRAPHICS, colourSchemes, hud: { hasHealthBar: true, gauges } };
  expect(buildCartridge(graphics).fragments.find(({ name }) => name.startsWith("HUD")).bank).toBe(6);
  expectSameAsRenderer(graphics, 5, (getRandomInt) => showRandomHud(gauges, getRandomInt));
});

test("the explored map matches the reference renderer", () => {
  const textScreens = [[EXPLORED_MAP_BAND, { kind: "text", text: "BELOW", colour: 0x0e }]];
  expectSameAsRenderer({ ...GRAPHICS, textScreens }, 12, (getRandomInt) => showRandomExploredMap(0, getRandomInt));
});
