import { beforeAll, describe, expect, test } from "vitest";
import { buildCartridge, type Cartridge, type LinkedGame, loadGame } from "../../../src/adventure/build.ts";
import { recordRelease } from "../../../src/adventure/release.ts";
import { SAVEKEY_PAGE_BYTES, SaveKey } from "../../../src/emulator/savekey.ts";
import { getMirewoodCartridge } from "../../support/mirewood.ts";
import { createCorridor, createSaveProject, findSaveTables, linkSaveGame, powerOn } from "./save-console.ts";

const KEY_AND_LOCK = ["flag 0 key", "flag 1 door", "item key at 6,5 as key", "locked at 20,5-20,5 as door"];
const listUsedPages = ({ memory }) => [
  ...new Set([...memory.keys()].filter((address) => memory[address] !== 0xff).map((address) => address >> 6)),
];

describe("a game with levels, stairs and saved state", () => {
  const FIRST_RELEASE = {
    code: `const purse = ram({ gems: int(0, 9), debt: int(-3, 300), bag: array(2, flag) });
      purse.debt = 7;
      const gem = defineItem({ sprite: "key", kind: "upgrade", take() { purse.gems = Math.min(purse.gems + 1, 9); } });`,
    options: 'items: { key, gem }, levels: [5, 50], saves: { name: "t", state: { purse } }',
    lines: ["flag gem", "item gem at 6,5 as gem", "stairs at 10,5 to cellar"].concat(
      createCorridor("area b\nroom cellar at 0,0", "stairs at 20,5 to r"),
    ),
  };
  const saveKey = new SaveKey();
  let game: Cartridge;
  let password: string;
  const readProgress = (player) => ({
    flags: player.listFlags(),
    values: ["hero.level", "hero.experience", "hero.maxHealth", "hero.x", "purse.gems", "purse.debt"].map((path) =>
      player.read(path),
    ),
    bag: [0, 1].map((index) => player.read("purse.bag", index)),
    room: player.read("room.index"),
  });
  const PROGRESS = { flags: ["gem"], values: [3, 12, 10, 80, 1, -2], bag: [0, 1], room: 1 };

  beforeAll(() => {
    game = buildCartridge(createSaveProject(FIRST_RELEASE));
    const player = powerOn(game, saveKey).startGame("fire");
    while (player.read("room.index") === 0) player.runFrames(1, "right");
    player.runFrames(10);
    for (const [path, value] of Object.entries({ "hero.level": 3, "hero.experience": 12, "purse.debt": -2 }))
      player.write(path, value);
    player.write("purse.bag", 1, 1);
    player.pressKeys("select");
    password = player.readPassword();
    expect(player.saveGame()).toBe("Saved");
  });

  test("restores all of them from the SaveKey and from a password that select submits", () => {
    expect(readProgress(powerOn(game, saveKey).startGame("fire"))).toEqual(PROGRESS);
    const player = powerOn(game);
    expect(player.enterPassword(password, "select")).toBe(true);
    expect(readProgress(player)).toEqual(PROGRESS);
    // 1 flag, 2 + 7 bits of level and experience, 2 of respawn point, 15 of state and the salt; 2 check symbols.
    expect(password).toHaveLength(Math.ceil(28 / 5) + 2);
  });

  test("a later release with more flags, stairs, levels and state restores them too", () => {
    const laterGame = linkSaveGame({
      lock: recordRelease(game).text,
      code: `${FIRST_RELEASE.code.replace("gems: int(0, 9)", "coins: int(5, 99), gems: int(0, 99)")} purse.coins = 20;`,
      options: FIRST_RELEASE.options.replace("[5, 50]", "[5, 50, 60, 70, 80]"),
      lines: [...Array.from({ length: 30 }, (_, index) => `flag new${index}`), ...FIRST_RELEASE.lines].concat(
        "stairs at 25,5 to attic",
        createCorridor("area c\nroom attic at 0,0", "stairs at 20,5 to cellar"),
      ),
    });
    const passwordPlayer = powerOn(laterGame);
    expect(passwordPlayer.enterPassword(password)).toBe(true);
    for (const player of [passwordPlayer, powerOn(laterGame, saveKey).startGame("fire")])
      expect([readProgress(player), player.read("purse.coins")]).toEqual([PROGRESS, 20]);
  });

  test("without a lock file, added flags keep the save valid, and added state rejects it", () => {
    const lines = [...FIRST_RELEASE.lines, ...Array.from({ length: 9 }, (_, index) => `flag new${index}`)];
    const player = powerOn(linkSaveGame({ ...FIRST_RELEASE, lines }));
    expect([player.enterPassword(password), readProgress(player)]).toEqual([true, PROGRESS]);
    const code = FIRST_RELEASE.code.replace("gems:", "coins: u8, gems:");
    expect(powerOn(linkSaveGame({ ...FIRST_RELEASE, code })).enterPassword(password)).toBe(false);
  });
});

// These were written by the ROMs that toady2600 0.1.0 (commit f99fd07) built.
describe("a save of toady2600 0.1", () => {
  const GAME = {
    options: 'levels: [5, 50], saves: { name: "t", version: 1 }',
    lines: [...KEY_AND_LOCK, "flag 7 slime"],
  };

  test("loads from a password and from a SaveKey, where it can be saved again", () => {
    const game = linkSaveGame(GAME);
    const saveKey = new SaveKey();
    saveKey.memory.set(Uint8Array.fromHex("8762e201010104000000000000000001d3d7"), 12736);
    const passwordPlayer = powerOn(game);
    expect(passwordPlayer.enterPassword("15HJEE!!^>?7")).toBe(true);
    const player = powerOn(game, saveKey).startGame("fire");
    player.pressKeys("select");
    expect(player.saveGame()).toBe("Saved");
    for (const { listFlags, read } of [passwordPlayer, player, powerOn(game, saveKey).startGame("fire")])
      expect([listFlags(), read("hero.level"), read("hero.keys")]).toEqual([["key", "slime"], 2, 1]);
    expect(listUsedPages(saveKey)).toEqual([198, 199]);
  });

  test("of Mirewood loads from its password, and continues from a password of two pages", () => {
    const [player, laterPlayer] = [powerOn(getMirewoodCartridge()), powerOn(getMirewoodCartridge())];
    expect(player.enterPassword("JU!>-JR5-*H>")).toBe(true);
    player.pressKeys("select");
    expect(laterPlayer.enterPassword(player.readPassword())).toBe(true);
    for (const { read } of [player, laterPlayer])
      expect(["level", "attack", "defence", "keys"].map((name) => read(`hero.${name}`))).toEqual([5, 2, 1, 1]);
    expect(laterPlayer.listFlags()).toEqual(player.listFlags());
  });

  test("is not read by a game without `version`, which that release required", () => {
    const readsLegacySaves = (description) =>
      findSaveTables(loadGame(createSaveProject(description))).layout.readsLegacySaves;
    const lock = recordRelease(loadGame(createSaveProject({}))).text;
    expect([{}, GAME, { options: GAME.options, lock }].map(readsLegacySaves)).toEqual([false, true, false]);
  });
});

describe("the SaveKey", () => {
  let game: LinkedGame;
  beforeAll(() => {
    game = linkSaveGame({ lines: KEY_AND_LOCK });
  });
  function pauseNewGame(saveKey, ...flags) {
    const player = powerOn(game, saveKey, 500);
    player.startGame(...(player.read("game.screenCounter") === 0 ? ["down"] : []), "fire").setFlags(...flags);
    player.pressKeys("select");
    return player;
  }
  const loadFlags = (saveKey) => powerOn(game, saveKey).startGame("fire").listFlags();

  test("moves past pages with other data, and asks before overwriting only if the whole area is in use", () => {
    const saveKey = new SaveKey();
    saveKey.memory[198 * SAVEKEY_PAGE_BYTES] = 1;
    saveKey.memory[201 * SAVEKEY_PAGE_BYTES + 6] = 1;
    expect([pauseNewGame(saveKey, "key").saveGame(), listUsedPages(saveKey)]).toEqual(["Saved", [198, 201, 203]]);
    expect(loadFlags(saveKey)).toEqual(["key"]);

    const fullKey = new SaveKey(new Uint8Array(saveKey.memory.length));
    const player = pauseNewGame(fullKey, "key");
    expect([player.saveGame(), fullKey.writeCount]).toEqual(["Confirm", 0]);
    player.runFrames(40);
    expect([player.saveGame(), loadFlags(fullKey)]).toEqual(["Saved", ["key"]]);
  });

  test("registered pages are used as given, and page 0 is rejected", () => {
    const saveKey = new SaveKey();
    const player = powerOn(linkSaveGame({ options: 'saves: { name: "t", saveKey: 35 }' }), saveKey).startGame("fire");
    player.pressKeys("select");
    expect([player.saveGame(), player.saveGame(), listUsedPages(saveKey)]).toEqual(["Saved", "Saved", [35, 36]]);
    expect(() => linkSaveGame({ options: 'saves: { name: "t", saveKey: 0 }' })).toThrow("system settings");
  });

  test("a save that another console made meanwhile needs confirmation, which repeated presses do not give", () => {
    const saveKey = new SaveKey();
    const player = pauseNewGame(saveKey, "door");
    expect(pauseNewGame(new SaveKey(saveKey.memory), "key").saveGame()).toBe("Saved");
    for (let press = 0; press < 20; press++) {
      player.pressKeys("fire");
      player.runFrames(10);
    }
    expect([player.getStatus(), loadFlags(new SaveKey(saveKey.memory))]).toEqual(["Confirm", ["key"]]);
    player.runFrames(30);
    expect([player.saveGame(), loadFlags(saveKey)]).toEqual(["Saved", ["door"]]);
  });

  test("a write that the EEPROM loses is reported", () => {
    const saveKey = new SaveKey();
    const player = pauseNewGame(saveKey);
    player.pressKeys("fire");
    player.waitUntil(() => saveKey.writeCount === 1);
    saveKey.memory.fill(0xff);
    player.waitUntil(() => player.getStatus() !== "Saving");
    expect(player.getStatus()).toBe("Failed");
  });

  test("a blank one changes neither the frame on which play starts nor the seed, and can be saved to at once", () => {
    for (const frame of [2, 6, 9, 20, 40]) {
      const players = [undefined, new SaveKey()].map((saveKey) => powerOn(game, saveKey, frame));
      for (const player of players) player.runFrames(4, "fire");
      const [expected, actual] = players.map((player) => [player.startGame().machine.frames, player.read("game.seed")]);
      expect(actual).toEqual(expected);
      players[1].pressKeys("select");
      expect(players[1].saveGame()).toBe("Saved");
    }
  });

  test("fire continues a save that the search has not finished reading", () => {
    const saveKey = new SaveKey();
    pauseNewGame(saveKey, "key").saveGame();
    expect(powerOn(game, saveKey, 12).startGame("fire").listFlags()).toEqual(["key"]);
  });

  test("select starts the game, reset does nothing while paused, and select leaves an empty password screen", () => {
    const player = powerOn(game).startGame("select");
    player.pressKeys("select", "reset", "select");
    player.runFrames(10);
    expect(player.getScreen()).toBe("Play");
    const other = powerOn(game);
    other.pressKeys("down", "fire", "select");
    other.runFrames(5);
    expect(other.getScreen()).toBe("Title");
  });
});

test("255 flags and a level are saved, within the frame budgets; RAM grows by one byte for 8 flags", () => {
  const createFlags = (count) => Array.from({ length: count }, (_, index) => `flag f${index}`);
  const lines = [...createFlags(255), "item key at 6,5 as f253", "locked at 20,5-20,5 as f254"];
  const game = buildCartridge(createSaveProject({ options: 'levels: [5], saves: { name: "t" }', lines }));
  const saveKey = new SaveKey();
  const player = powerOn(game, saveKey).startGame("fire");
  player.setFlags("f0", "f128");
  player.runFrames(72, "right");
  player.pressKeys("select");
  const passwordPlayer = powerOn(game);
  expect([passwordPlayer.enterPassword(player.readPassword()), player.saveGame()]).toEqual([true, "Saved"]);
  for (const { listFlags } of [passwordPlayer, powerOn(game, saveKey).startGame("fire")])
    expect(listFlags()).toEqual(["f0", "f128", "f253", "f254"]);

  const countCells = (count) =>
    loadGame(createSaveProject({ options: "", lines: createFlags(count) })).engine.state.flags.cells.length;
  expect([0, 8, 9, 255].map(countCells)).toEqual([2, 3, 4, 34]);
  expect(() => countCells(256)).toThrow("the number of flags is 256; the limit is 255");
  expect(() => loadGame(createSaveProject({ lines: [...createFlags(255), "item key at 6,5"] }))).toThrow(
    expect.objectContaining({
      diagnostics: [expect.objectContaining({ fix: expect.stringContaining("all 255 flag numbers") })],
    }),
  );
});

test("64 bits of saved state fit the frame budgets; a 65th, or a script, is rejected", () => {
  const describeGame = (shape) => ({
    code: `const bag = ram(${shape});`,
    options: 'saves: { name: "t", state: { bag } }',
  });
  const game = buildCartridge(createSaveProject(describeGame("{ slots: array(8, u8) }")));
  const [player, laterPlayer] = [powerOn(game).startGame("fire"), powerOn(game)];
  player.write("bag.slots", 201, 7);
  player.pressKeys("select");
  expect([laterPlayer.enterPassword(player.readPassword()), laterPlayer.read("bag.slots", 7)]).toEqual([true, 201]);
  expect(() => linkSaveGame(describeGame("{ slots: array(8, u8), extra: flag }"))).toThrow("65 bits of saved state");
  expect(() => linkSaveGame(describeGame("{ task: script }"))).toThrow("is a script");
});

test("a new game resets the game's own state to its initial values, except that in `keepOnNewGame`", () => {
  const game = linkSaveGame({
    code: `const kept = ram({ total: u8 });
      const own = ram({ gems: int(3, 9), task: script, idle: script });
      const cells = pool(2, { value: u8 });
      cells[1].value = 5;
      function* count() { while (true) { kept.total += 100; yield; } }
      const gem = defineItem({ sprite: "key", kind: "upgrade", take() {
        own.task.next();
        own.task = count();
        kept.total += own.gems + cells[0].value + cells[1].value;
        own.gems = 9;
        for (const cell of cells) cell.value = 50;
      } });`,
    options: "items: { gem }, keepOnNewGame: [kept]",
    lines: ["flag gem", "item gem at 6,5 as gem"],
  });
  const player = powerOn(game);
  for (const total of [8, 16]) {
    player.startGame("fire").runFrames(160, "right");
    expect([player.read("game.won"), player.read("kept.total")]).toEqual([1, total]);
    player.pressKeys("fire");
  }
});
