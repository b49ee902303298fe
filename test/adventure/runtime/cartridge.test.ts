import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { buildCartridge, type Cartridge } from "../../../src/adventure/build.ts";
import { findFirstDifference } from "../../../src/adventure/debug/compare.ts";
import { getEngineModule, getSlots } from "../../../src/adventure/debug/debug-map.ts";
import { renderLastFrame, runReplay } from "../../../src/adventure/debug/run-replay.ts";
import { SaveStatus } from "../../../src/adventure/features/pause/screen.ts";
import { SaveKeyStatus } from "../../../src/adventure/features/save-key/driver.ts";
import { Screen, state } from "../../../src/adventure/program.ts";
import { FIRST_SAVED_CELL } from "../../../src/adventure/schema/state.ts";
import { getWorld } from "../../../src/adventure/schema/tables.ts";
import { openProjectDirectory } from "../../../src/cli/project-files.ts";
import { Atari } from "../../../src/emulator/atari.ts";
import { createHeadlessCpu } from "../../../src/emulator/headless.ts";
import type { Key } from "../../../src/emulator/keys.ts";
import { readCell, writeCell } from "../../../src/emulator/machine.ts";
import { createRandomReplay, getReplayLength, iterateFrameKeys, parseReplay } from "../../../src/emulator/replay.ts";
import { SAVEKEY_PAGE_BYTES, SaveKey } from "../../../src/emulator/savekey.ts";
import { getMirewoodCartridge } from "../../support/mirewood.ts";
import { runStella } from "../../support/stella.ts";
import { testWith } from "../../support/tools.ts";
import { enterPassword, FIXTURE_DIRECTORY, InputDriver, isPlaying, startInRoom } from "./support.ts";

let cartridge: Cartridge;
beforeAll(() => {
  cartridge = buildCartridge(openProjectDirectory(FIXTURE_DIRECTORY));
});

/** Records a replay through every room and feature to the ending, followed by a game restored from a password. */
function recordTour() {
  const play = startInRoom("hall", 56, 40);
  play.switchOn();
  const driver = new InputDriver(play);
  const stops: number[] = [];
  const visitPositions = (...positions: number[][]) => {
    for (const [x, y] of positions) driver.walkTo(x, y);
    stops.push(play.frames);
  };
  const openPauseScreen = (...keys: Key[]) => {
    for (const key of ["select", ...keys] as const) driver.pressKey(key, 5);
    stops.push(play.frames);
    driver.pressKey("select", 5);
  };
  const walkEastTo = (room: string) => {
    while (play.room !== room) driver.exitRoom("right");
  };
  driver.holdKeys([], 20);
  driver.pressKey("fire", 10);
  visitPositions([104, 8], [104, 40], [16, 40], [16, 64]);
  visitPositions([56, 64]);
  walkEastTo("cave");
  driver.pressKey("reset", 100);
  driver.runUntil(isPlaying, () => []);
  visitPositions([30, 64], [16, 64]);
  walkEastTo("arena");
  visitPositions([96, 8]);
  walkEastTo("trap");
  driver.defeatEnemies();
  visitPositions([56, 16]);
  walkEastTo("armoury");
  visitPositions([80, 16], [32, 16]);
  walkEastTo("quarry");
  visitPositions([32, 16], [80, 16], [112, 40]);
  openPauseScreen("right");
  driver.useItem();
  openPauseScreen("left");
  walkEastTo("moat");
  visitPositions([48, 40]);
  driver.useItem();
  visitPositions([80, 16]);
  walkEastTo("riddle");
  visitPositions([32, 16], [56, 16], [80, 16], [56, 64]);
  driver.useItem();
  walkEastTo("throne");
  visitPositions([16, 40]);
  driver.holdKeys([], 150);
  driver.defeatEnemies();
  openPauseScreen();
  while (!play.won) {
    driver.holdKeys([play.hero.y !== 40 ? (play.hero.y < 40 ? "down" : "up") : play.hero.x < 104 ? "right" : "left"]);
  }
  const { won } = play;
  const flags = getWorld().flags.filter(({ name }) => !play.hasFlag(name));
  driver.holdKeys([], 30);
  driver.pressKey("fire");
  enterPassword(driver, "EHA0Y0^8-2JJ");
  return { play, replay: driver.replay, frames: play.frames, stops, won, unsetFlags: flags };
}

test("with every feature enabled, the timing proof passes, no range check remains, and 14K of ROM is free", () => {
  expect(cartridge.linked.code.faults).toEqual([]);
  expect(cartridge.report.rom.size - cartridge.report.rom.used).toBeGreaterThanOrEqual(14 * 1024);
});

test("Node and the ROM agree after every frame of a tour through every feature", () => {
  const { play, replay, frames, won, unsetFlags } = recordTour();
  expect([won, unsetFlags, isPlaying(), play.hero.level]).toEqual([true, [], true, 3]);
  const seen = { screens: new Set(), kinds: new Set(), projectileDamage: 0 };
  const onFrame = () => {
    seen.screens.add(Object.keys(Screen)[state.game.screen]);
    for (const enemy of state.enemies) seen.kinds.add(play.nameOf(enemy));
    seen.projectileDamage += state.projectile.damage;
  };
  expect(findFirstDifference(cartridge, play, replay, { frames, onFrame })).toBeUndefined();
  expect([...seen.screens]).toEqual(expect.arrayContaining(["Title", "Password", "Text", "Paused", "Dying"]));
  expect([...seen.kinds]).toEqual(expect.arrayContaining(["toady", "spitter", "big-slime", "snail", "king", "ghost"]));
  expect(seen.projectileDamage).toBeGreaterThan(0);
});

testWith("stella", "Stella agrees with 6502.ts on RAM and pixels along that tour", () => {
  const { replay, stops } = recordTour();
  const frames = Math.max(...stops);
  const run = runStella(cartridge.bin, { frames, replay, snapshotFrames: stops.slice(0, -1) });
  expect([run.steadyFrames, run.portFaults]).toEqual([frames - 10, []]);
  const declared = cartridge.linked.code.variables.filter(({ field }) => field);
  const machine = createHeadlessCpu(cartridge);
  for (const keys of iterateFrameKeys(replay, frames)) {
    machine.holdKeys(keys);
    machine.runFrame();
    const stop = [...run.snapshots, run].find(({ frame }) => frame === machine.frames);
    if (!stop) continue;
    const stella = { peek: (address: number) => (address & 0x1000 ? stop.superChip : stop.ram)[address & 0x7f] };
    const readVariables = (memory) =>
      declared.map(
        (slot) => `${slot.name} ${Array.from({ length: slot.length }, (_, index) => readCell(memory, slot, index))}`,
      );
    expect(readVariables(stella)).toEqual(readVariables(machine));
    const pixels = renderLastFrame(cartridge, replay, { frames: stop.frame });
    expect(pixels.filter((colour, index) => colour !== stop.pixels[index])).toHaveLength(0);
  }
});

/** Returns functions that run `machine` and access the cartridge's declared state by block and field name. */
function createConsoleDriver(machine) {
  const blocks = getEngineModule(cartridge).state;
  const getSlot = (block: string, field: string) => getSlots(cartridge, blocks[block])[field];
  const readField = (block: string, field: string, index = 0) => readCell(machine, getSlot(block, field), index);
  const writeField = (block: string, field: string, value: number) =>
    writeCell(machine, getSlot(block, field), block === "flags" ? FIRST_SAVED_CELL : 0, value);
  const runFrames = (frames: number, ...keys: Key[]) => {
    machine.holdKeys(keys);
    for (let frame = 0; frame < frames; frame++) machine.runFrame();
  };
  const pressKeys = (...keys: Key[]) => {
    for (const key of keys) {
      runFrames(2, key);
      runFrames(8);
    }
  };
  const waitForScreen = (screen: Screen) => {
    for (let frame = 0; frame < 200 && (frame < 2 || readField("game", "screen") !== screen); frame++) runFrames(1);
    expect(readField("game", "screen")).toBe(screen);
  };
  return { machine, readField, writeField, runFrames, pressKeys, waitForScreen };
}

/** Returns a console that has just entered the room with three Toadies. */
function startInDen() {
  const game = createConsoleDriver(createHeadlessCpu(cartridge));
  game.waitForScreen(Screen.Title);
  game.pressKeys("fire");
  const den = cartridge.world.rooms.findIndex(({ name }) => name === "den");
  game.writeField("room", "index", den);
  game.writeField("game", "screen", Screen.Enter);
  game.waitForScreen(Screen.Play);
  return game;
}

const listInstructions = () =>
  cartridge.linked.assembly.lines.filter(({ statement }) => statement.kind === "instruction");

test("each of the Toady's alignment tests takes at most 16 cycles, with its branch taken", () => {
  const { machine, runFrames } = startInDen();
  runFrames(300);
  const line =
    1 +
    cartridge.loader.texts
      .get("game.ts")
      .split("\n")
      .findIndex((text) => text.startsWith("const isAligned"));
  const instructions = listInstructions();
  const isAlignmentTest = (index: number) =>
    instructions[index]?.statement.source?.file === "game.ts" && instructions[index].statement.source.line === line;
  const costs = [...instructions.keys()]
    .filter(
      (index) =>
        isAlignmentTest(index) && !isAlignmentTest(index - 1) && machine.cyclesByOffset[instructions[index].offset] > 0,
    )
    .map((start) => {
      const branch = instructions.findIndex(
        ({ statement }, index) => index > start && /^b(cc|cs)$/.test(statement.mnemonic),
      );
      const cycleCounts = instructions.slice(start, branch).map(({ offset }) => machine.cyclesByOffset[offset]);
      // The last instruction before the branch is a 2-cycle immediate compare, so its total yields the execution count.
      return cycleCounts.reduce((sum, cycles) => sum + cycles) / (cycleCounts.at(-1) / 2) + 3;
    });
  expect(costs.length).toBeGreaterThanOrEqual(2);
  expect(Math.max(...costs)).toBeLessThanOrEqual(16);
});

test("the logic for a moving hero and three charging Toadies takes at most 1,275 cycles a frame", () => {
  const { machine, readField, writeField, runFrames } = startInDen();
  const isLogicSource = ({ source }) =>
    /(hero|walls|movement|enemy-api|enemies|random|state|game|items)\.ts$/.test(source?.file);
  const logicInstructions = listInstructions().filter(({ statement }) => isLogicSource(statement));
  const countLogicCycles = () => logicInstructions.reduce((sum, { offset }) => sum + machine.cyclesByOffset[offset], 0);
  const getPositionSums = () =>
    [0, 1, 2].map((slot) => readField("enemies", "x", slot) + readField("enemies", "y", slot));
  let [maxCycles, chargeCount] = [0, 0];
  for (const keys of iterateFrameKeys(createRandomReplay(5, 5000), 5000)) {
    const [before, previousSums] = [countLogicCycles(), getPositionSums()];
    writeField("hero", "health", 16);
    runFrames(1, ...keys.filter((key) => key !== "fire" && (key !== "left" || readField("hero", "x") > 8)));
    if (!getPositionSums().every((sum, slot) => Math.abs(sum - previousSums[slot]) === 2)) continue;
    maxCycles = Math.max(maxCycles, countLogicCycles() - before);
    chargeCount++;
  }
  expect(chargeCount).toBeGreaterThan(20);
  expect(maxCycles).toBeLessThanOrEqual(1275);
});

describe("a SaveKey", () => {
  const SAVE_FRAMES = 150;
  const cloneSaveKey = (key: SaveKey) => new SaveKey(key.memory.slice());

  /**
   * Powers on, presses `menu` and fire, and returns the first flag cell as `marker`, which identifies the loaded save.
   */
  function resumeGame(key: SaveKey, ...menu: Key[]) {
    const game = createConsoleDriver(createHeadlessCpu(cartridge, key));
    game.waitForScreen(Screen.Title);
    game.runFrames(60);
    game.pressKeys(...menu, "fire");
    game.waitForScreen(Screen.Play);
    return { ...game, marker: game.readField("flags", "cells", FIRST_SAVED_CELL) };
  }

  function saveGame(game: ReturnType<typeof resumeGame>, marker: number) {
    game.writeField("flags", "cells", marker);
    game.pressKeys("select", "fire");
    game.runFrames(SAVE_FRAMES);
    const status = game.readField("game", "screenCounter");
    game.pressKeys("select");
    return Object.keys(SaveStatus)[status];
  }

  function confirmSave(game: ReturnType<typeof resumeGame>) {
    game.pressKeys("select");
    for (let press = 0; press < 2; press++) {
      game.pressKeys("fire");
      game.runFrames(SAVE_FRAMES);
    }
  }

  function createSaveKeyWithSaves(...markers: number[]) {
    const key = new SaveKey();
    const game = resumeGame(key);
    for (const marker of markers) expect(saveGame(game, marker)).toBe("Saved");
    return key;
  }

  test("stores the newest save in two alternating pages of the scratch area, across serial number overflow", () => {
    const key = new SaveKey();
    const game = resumeGame(key);
    for (let saveCount = 1; saveCount <= 258; saveCount++) {
      expect(saveGame(game, saveCount & 31)).toBe("Saved");
      if (saveCount > 252) expect(resumeGame(cloneSaveKey(key)).marker).toBe(saveCount & 31);
    }
    const writtenAddresses = [...key.memory.keys()].filter((address) => key.memory[address] !== 0xff);
    expect(new Set(writtenAddresses.map((address) => Math.floor(address / SAVEKEY_PAGE_BYTES))).size).toBe(2);
    expect(writtenAddresses.every((address) => address >= 0x3000 && address < 0x4000)).toBe(true);
  });

  test("a power failure in any frame of a save, including the page write, preserves that save or the previous one", () => {
    const key = cloneSaveKey(createSaveKeyWithSaves(1, 2));
    const game = resumeGame(key);
    game.writeField("flags", "cells", 3);
    game.pressKeys("select");
    const loadedMarkers = new Set();
    let before = key.memory.slice();
    for (let frame = 0; frame < 90; frame++) {
      game.runFrames(1, "fire");
      const changed = key.memory.findIndex((byte, address) => byte !== before[address]);
      loadedMarkers.add(resumeGame(cloneSaveKey(key)).marker);
      for (let seed = 1; changed >= 0 && seed <= 20; seed++) {
        // The first `seed - 1` bytes were written, and the rest of the page is corrupt.
        const corrupted = cloneSaveKey(key);
        const page = changed - (changed % SAVEKEY_PAGE_BYTES);
        for (let offset = seed - 1; offset < SAVEKEY_PAGE_BYTES; offset++)
          corrupted.memory[page + offset] ^= 1 + ((seed * offset) % 255);
        expect(resumeGame(corrupted).marker).toBe(2);
      }
      before = key.memory.slice();
    }
    expect([...loadedMarkers]).toEqual([2, 3]);
  });

  test("rejects foreign data, and a save with any one byte changed", () => {
    const key = createSaveKeyWithSaves(7);
    expect(resumeGame(cloneSaveKey(key)).marker).toBe(7);
    const start = key.memory.findIndex((byte) => byte !== 0xff) & -SAVEKEY_PAGE_BYTES;
    for (let offset = 0; offset < 20; offset++) {
      const damaged = cloneSaveKey(key);
      damaged.memory[start + offset] ^= 1 << (offset % 8);
      expect(resumeGame(damaged).marker).toBe(0);
    }
    const randomBytes = Uint8Array.from(key.memory, (_, address) => (address * 73) >> 3);
    for (const memory of [randomBytes, new Uint8Array(randomBytes.length)]) {
      expect(resumeGame(new SaveKey(memory)).readField("storage", "status") & SaveKeyStatus.Save).toBe(0);
    }
  });

  test("a new game requires confirmation to overwrite a save", () => {
    const key = cloneSaveKey(createSaveKeyWithSaves(5));
    const game = resumeGame(key, "down");
    expect([game.marker, saveGame(game, 9), key.writeCount]).toEqual([0, "Confirm", 0]);
    confirmSave(game);
    expect(resumeGame(cloneSaveKey(key)).marker).toBe(9);
  });

  test("requires confirmation to overwrite a save that it cannot load, in each of its two pages", () => {
    const key = cloneSaveKey(createSaveKeyWithSaves(5, 6));
    const start = key.memory.findIndex((byte) => byte !== 0xff) & -SAVEKEY_PAGE_BYTES;
    for (const page of [start, start + SAVEKEY_PAGE_BYTES]) key.memory[page + 3] ^= 0x40;
    const game = resumeGame(key);
    for (const writes of [0, 1]) {
      expect([saveGame(game, 9), key.writeCount]).toEqual(["Confirm", writes]);
      game.runFrames(10);
      confirmSave(game);
      game.pressKeys("select");
    }
    expect([saveGame(game, 10), resumeGame(cloneSaveKey(key)).marker]).toEqual(["Saved", 10]);
  });

  test("if absent, the pause screen does not offer to save", () => {
    expect(saveGame(resumeGame(undefined), 1)).toBe("Absent");
  });

  test("the frame length is constant during search, write and read-back", () => {
    const saveKey = new SaveKey();
    const atari = new Atari(cartridge.bin, { saveKey });
    atari.runFrames(2);
    const lengths = new Set();
    const timedMachine = {
      holdKeys: (keys) => atari.holdKeys(keys),
      peek: (address) => atari.peek(address),
      runFrame: () => lengths.add(atari.runFrame()),
    };
    const game = createConsoleDriver(timedMachine);
    game.waitForScreen(Screen.Title);
    game.pressKeys("fire", "select", "fire");
    game.runFrames(SAVE_FRAMES);
    expect([saveKey.writeCount, game.readField("game", "screenCounter"), [...lengths]]).toEqual([
      1,
      SaveStatus.Saved,
      [19_912],
    ]);
  });
});

testWith("stella", "Mirewood's replays/save.txt writes the EEPROM in Stella", () => {
  const directory = fileURLToPath(new URL("../../../games/mirewood", import.meta.url));
  const replay = parseReplay(readFileSync(join(directory, "replays", "save.txt"), "utf8"), "save.txt");
  const mirewood = getMirewoodCartridge();
  const [frames, emulated, inStella] = [getReplayLength(replay), new SaveKey(), new SaveKey().memory];
  runReplay(mirewood, replay, { frames, saveKey: emulated });
  const { steadyFrames } = runStella(mirewood.linked.assembly.bytes, { frames, replay, saveKey: inStella });
  expect([emulated.writeCount, steadyFrames]).toEqual([1, frames - 10]);
  expect(Buffer.compare(inStella, emulated.memory)).toBe(0);
});
