import { beforeAll, expect, test } from "vitest";
import { playGame } from "../../../src/adventure/bot/bot.ts";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { buildCartridge, type Cartridge } from "../../../src/adventure/build.ts";
import { getSlots } from "../../../src/adventure/debug/debug-map.ts";
import { ROOM_LEFT_MARGIN } from "../../../src/adventure/display/encoding.ts";
import { display, screenGroup, showGroupedTextScreen } from "../../../src/adventure/display/index.ts";
import { FIRST_VISIBLE_LINE, renderScreen, SCREEN_WIDTH } from "../../../src/adventure/display/render.ts";
import { ROOM_LINE } from "../../../src/adventure/display/screen-layout.ts";
import { getPauseTables } from "../../../src/adventure/features/pause/table-types.ts";
import { Screen } from "../../../src/adventure/schema/state.ts";
import { findFeatureTables } from "../../../src/adventure/tables/feature.ts";
import { LIMITS, TABLE_LIMITS } from "../../../src/adventure/world/index.ts";
import { Atari } from "../../../src/emulator/atari.ts";
import { readCell, writeCell } from "../../../src/emulator/machine.ts";
import { computeWindowTimings } from "../../../src/toolchain/timing-check.ts";
import { BASE_FRAME_COUNT, createProjectFiles, generateLargeGame } from "../../support/large-game.ts";
import { runStella } from "../../support/stella.ts";
import { testWith } from "../../support/tools.ts";
import { describeFirstDifference } from "../display/cartridge.ts";

const NEAR_GOAL_ROOM = 49;
const SIGN_COUNT = 800;
/** In these rooms, the enemy stands still and wears the sprite of another enemy type. */
const MIMIC_ROOMS = [3, 700];

/** A game at every limit at once. The first areas have more than 8 rows, so the maps need several pause screens. */
function createGameFiles() {
  const texts = generateLargeGame({
    roomCount: LIMITS.rooms,
    areaCount: LIMITS.areas,
    columnCount: 1,
    lockCount: 100,
    enemyTypeCount: TABLE_LIMITS.enemyTypes - 1,
    frameCount: TABLE_LIMITS.spriteFrames - BASE_FRAME_COUNT,
    signCount: SIGN_COUNT,
  });
  const mimic = `mimic: defineEnemy({ sprite: "enemy-0", health: 1, damage: 1, *behave(self) { wear(self, "enemy-60"); } }),`;
  // Each further screen has 8 lines, and so has the first, which is not counted.
  const ending = `ending: Array.from({ length: ${8 * (TABLE_LIMITS.textScreens - SIGN_COUNT + 1)} }, (_, line) => line).join("\\n"),`;
  texts["game.ts"] = texts["game.ts"]
    .replace("wander }", "wander, wear }")
    .replace("enemies: {", `${ending} enemies: { ${mimic}`);
  for (const path of Object.keys(texts).filter((name) => name.startsWith("rooms/"))) {
    texts[path] = texts[path].replace(
      /^(room r(\d+) .*\n(?:[#.]{32}\n)+)(enemies .*\n)/gm,
      (_, heading, index, enemies) => {
        const floor =
          index % 10 === 5 && index < 950 ? `floor $${(2 * Math.floor(index / 10) + 16).toString(16)}\n` : "";
        const goal = Number(index) === NEAR_GOAL_ROOM ? "goal at 4,5\n" : "";
        return heading + floor + goal + (MIMIC_ROOMS.includes(Number(index)) ? "enemies mimic\n" : enemies);
      },
    );
  }
  return createProjectFiles(texts);
}

let cartridge: Cartridge;
beforeAll(() => {
  cartridge = buildCartridge(createGameFiles());
}, 300_000);

function startGame() {
  const atari = new Atari(cartridge.bin);
  const { state } = cartridge.engine;
  const getSlot = (block, field) => getSlots(cartridge, state[block])[field];
  const readField = (block, field) => readCell(atari, getSlot(block, field));
  const writeField = (block, field, value) => writeCell(atari, getSlot(block, field), 0, value);
  const runFrames = (count) => {
    for (let frame = 0; frame < count; frame++) expect(atari.runFrame()).toBe(19_912);
  };
  atari.runFrames(3);
  writeField("game", "screen", Screen.Restore);
  runFrames(6);
  const enterRoom = (index) => {
    writeField("room", "index", index);
    writeField("hero", "x", 8);
    writeField("hero", "y", 56);
    writeField("game", "screen", Screen.Enter);
    runFrames(4);
  };
  return { atari, readField, writeField, runFrames, enterRoom };
}

/** Returns whether `pixels` show one of the frames of the sprite `name` at `x`, `y`, in either direction. */
function isSpriteVisible(pixels, name, x, y) {
  const { frames } = cartridge.world.sprites.find((sprite) => sprite.name === name).poses[0];
  const getColour = (row, column) =>
    pixels[(ROOM_LINE - FIRST_VISIBLE_LINE + 2 * (y + row)) * SCREEN_WIDTH + ROOM_LEFT_MARGIN + x + column];
  return frames.some(({ rows, colours }) =>
    [0, 7].some((mirror) =>
      rows.every((bits, row) =>
        [0, 1, 2, 3, 4, 5, 6, 7].every(
          (bit) => (getColour(row, bit ^ mirror) === colours[row]) === ((bits >> bit) % 2 === 1),
        ),
      ),
    ),
  );
}

test("every sprite bank shows the signs and the enemies of its rooms as their files draw them", () => {
  const { atari, readField, runFrames, enterRoom } = startGame();
  const { rooms } = cartridge.world;
  const { bankByRoom, bankCount } = cartridge.tables.animations.banks;
  const signRooms = [...rooms.keys()].filter(
    (index) => rooms[index].objects[0]?.kind === "sign" && rooms[index].roster.enemyTypes.length > 0,
  );
  const roomByBank = new Map(signRooms.map((index) => [bankByRoom[index], index]));
  expect(roomByBank.size).toBe(bankCount);
  const mimicRooms = MIMIC_ROOMS.map((number) => rooms.findIndex(({ name }) => name === `r${number}`));
  for (const index of [...roomByBank.values(), ...mimicRooms]) {
    enterRoom(index);
    const { name, objects, roster } = rooms[index];
    const signs = objects.filter(({ kind }) => kind === "sign");
    const enemySprite = roster.enemyTypes[0] === "mimic" ? "enemy-60" : roster.enemyTypes[0];
    const missingSprites = new Set([enemySprite, ...signs.map(({ sprite }) => sprite)]);
    for (let frame = 0; frame < 16 && missingSprites.size > 0; frame++) {
      const enemy = { sprite: enemySprite, x: readField("enemies", "x"), y: readField("enemies", "y") };
      runFrames(1);
      for (const { sprite, x, y } of [enemy, ...signs])
        if (isSpriteVisible(atari.pixels, sprite, x, y)) missingSprites.delete(sprite);
    }
    expect([...missingSprites], `room ${name}`).toEqual([]);
  }
});

test("text screens in every bank, and the pause maps of the first and last areas, match the reference renderer", () => {
  const { atari, readField, writeField, runFrames, enterRoom } = startGame();
  const { texts, firstTextScreen } = cartridge.tables.screens;
  const { pauseScreens } = findFeatureTables(cartridge.tables.usedFeatures, getPauseTables);
  const expectScreen = (screenIndex) => {
    showGroupedTextScreen(screenIndex);
    expect(describeFirstDifference(atari.pixels, renderScreen(cartridge.artwork))).toBeUndefined();
  };
  expect(texts).toHaveLength(TABLE_LIMITS.textScreens + 2);
  for (let text = texts.length - 1; text >= 0; text -= 23) {
    writeField("game", "text", text);
    writeField("game", "screen", Screen.Text);
    runFrames(1);
    expectScreen(firstTextScreen + text);
  }
  expect(pauseScreens).toHaveLength(4);
  for (const [index, screenIndex] of [
    [0, pauseScreens[0]],
    [LIMITS.rooms - 2, pauseScreens[3]],
  ]) {
    enterRoom(index);
    writeField("game", "screen", Screen.Pausing);
    runFrames(3);
    expect(readField("room", "area")).toBe(cartridge.world.rooms[index].area);
    const { cells } = getSlots(cartridge, cartridge.engine.state.display);
    for (const cell of Array.from(display.cells).keys()) display.cells[cell] = readCell(atari, cells, cell);
    expectScreen(screenIndex);
  }
  screenGroup.index = 0;
});

test("the bot reaches a goal through locks and stairs, in another page of rooms", () => {
  const { diagnostics, roomCount } = playGame(createBotGameInfo(cartridge));
  expect({ diagnostics, roomCount }).toEqual({ diagnostics: [], roomCount: NEAR_GOAL_ROOM + 1 });
});

testWith("stella", "the game holds 262 lines in Stella from a random start bank", () => {
  const frames = 300;
  const replay = [
    { frame: 20, keys: ["fire"] },
    { frame: 24, keys: ["right", "up"] },
  ];
  const { scheme, steadyFrames, portFaults } = runStella(cartridge.bin, { frames, replay });
  expect({ scheme, steadyFrames, faultCount: portFaults.length }).toEqual({
    scheme: "BFSC",
    steadyFrames: frames - 10,
    faultCount: 0,
  });
});

test("the bound that similar rooms share is at least that of each room alone", () => {
  const scenarios = cartridge.program.listScenarios();
  expect(new Set(scenarios.map(({ summary, assume }) => summary ?? assume)).size).toBeLessThan(scenarios.length / 2);
  const samples = scenarios.filter(({ summary }, index) => (!summary ? index < 8 : index % 41 === 0));
  const separateScenarios = samples.map((scenario) => ({ ...scenario, summary: undefined }));
  for (const { scenario, window, bound } of computeWindowTimings(cartridge.linked, separateScenarios))
    expect(cartridge.report.time.scenarios[scenario.name][window.name]).toBeGreaterThanOrEqual(bound.cycles);
});
