import { expect } from "vitest";
import * as displayApi from "../../../src/adventure/display/index.ts";
import { renderScreen } from "../../../src/adventure/display/render.ts";
import { asm } from "../../../src/m6502/parse.ts";
import { emitTable } from "../../../src/vcs/kernel-macros.ts";
import { runStella } from "../../support/stella.ts";
import { testWith } from "../../support/tools.ts";
import { buildCartridge, describeFirstDifference } from "./cartridge.ts";
import {
  createSeededRandom,
  EXPLORED_MAP_BAND,
  GRAPHICS,
  HUD_LAYOUTS,
  multiplexActors,
  showEmptyRoom,
  showRandomExploredMap,
  showRandomHud,
  showRandomRoom,
  showRandomTextScreen,
} from "./fixtures.ts";

const COUNTER = 0x90;
/** Stella's earlier frames run the power-on code. */
const FIRST_FRAME = 2;

/** Builds a cartridge that shows one scene per frame, and compares Stella's output with the reference renderer's. */
function expectSameInStella(scenes: readonly (() => void)[], graphics = GRAPHICS) {
  const expected: Uint8Array[] = [];
  const { rom } = buildCartridge(graphics, {
    far: true,
    routines(getSuperChipBytes) {
      const records = scenes.map((showScene) => {
        showScene();
        expected.push(renderScreen(graphics));
        return getSuperChipBytes();
      });
      const cells = [...records[0].keys()];
      const copyStatements = cells.map((cell) => asm`lda scene${cell},x\nsta ${0xf000 + cell}`);
      const tables = cells.map((cell) =>
        emitTable(
          `scene${cell}`,
          records.map((bytes) => bytes[cell]),
        ),
      );
      const onVerticalBlank = asm`
        ldx ${COUNTER}
        ${copyStatements}
        cpx #${scenes.length - 1}
        bcs .last
        inc ${COUNTER}
.last:  rts
        ${tables}`;
      return { onVerticalBlank };
    },
  });
  const snapshotFrames = scenes.map((_, index) => FIRST_FRAME + index);
  const run = runStella(rom, { frames: scenes.length + 10, snapshotFrames });
  expect(run.steadyFrames).toBe(scenes.length);
  expect(
    run.snapshots.map(({ pixels }, index) => describeFirstDifference(pixels, expected[index])).filter(Boolean),
  ).toEqual([]);
}

testWith("stella", "Stella draws an actor at every x", () => {
  expectSameInStella(
    Array.from({ length: 21 }, (_, scene) => () => {
      showEmptyRoom();
      for (let slot = 0; slot < 6; slot++)
        displayApi.showActor(slot, (scene + 21 * slot) % 121, 4 + 12 * slot, slot, false);
      multiplexActors();
    }),
  );
});

testWith("stella", "Stella draws random rooms, and every text screen", () => {
  const getRandomInt = createSeededRandom(8);
  const rooms = Array.from({ length: 16 }, () => () => showRandomRoom(getRandomInt));
  expectSameInStella([
    ...rooms,
    ...GRAPHICS.textScreens.map((_, screenIndex) => () => showRandomTextScreen(screenIndex, getRandomInt)),
    displayApi.showBlankScreen,
  ]);
});

testWith("stella", "Stella draws the most crowded HUDs, accents and the explored map", () => {
  const getRandomInt = createSeededRandom(9);
  const accentedLines = ["ÀÉÎÕÜÇŠŽŐÅĄ$", "É__Ç"].map((text) => ({ kind: "text", text, colour: 0x0e, firstCell: 1 }));
  const textScreens = [[EXPLORED_MAP_BAND, accentedLines[0]], accentedLines, GRAPHICS.textScreens[3]];
  for (const gauges of [HUD_LAYOUTS["a number and an item"], HUD_LAYOUTS["4 digits and an item"]]) {
    const scenes = [
      ...Array.from({ length: 4 }, () => () => showRandomHud(gauges, getRandomInt)),
      ...Array.from({ length: 3 }, () => () => showRandomExploredMap(0, getRandomInt)),
      ...[1, 2].map((screenIndex) => () => showRandomTextScreen(screenIndex, getRandomInt)),
    ];
    expectSameInStella(scenes, { ...GRAPHICS, textScreens, hud: { hasHealthBar: true, gauges } });
  }
});
