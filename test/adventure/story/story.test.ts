import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { playGame } from "../../../src/adventure/bot/bot.ts";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { buildCartridge, type Cartridge } from "../../../src/adventure/build.ts";
import { findFirstDifference } from "../../../src/adventure/debug/compare.ts";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { ROOM_SCREEN } from "../../../src/adventure/display/index.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { state } from "../../../src/adventure/program.ts";
import { addToCounter, setCounter } from "../../../src/index.ts";
import { createEditedProject } from "../../support/projects.ts";
import { createFlagLines, createRoomText, createTileMap } from "../world/support.ts";
import definition, { coins, score } from "./game.ts";

const files = createEditedProject({
  "game.ts": readFileSync(new URL("game.ts", import.meta.url), "utf8"),
  "rooms/world.txt": [
    createFlagLines("shop-key", "door", "gift", "visited", "won-ambush"),
    "area a",
    createRoomText("home", "0,0", "es", "start at 2,1", "script shop"),
    createRoomText("field", "0,1", "n", "enemies foe foe"),
    `room yard at 1,0\n${createTileMap("w", [20, 1, 2, 4], [20, 6, 2, 4])}\nlocked at 20,5-21,5 as door\nscript ferry`,
    createRoomText(
      "vault",
      "3,0",
      "",
      "script ambush",
      "item heart at 8,8 after visited",
      "goal at 26,8 after won-ambush",
    ),
  ].join("\n"),
});

let cartridge: Cartridge;
beforeAll(() => {
  cartridge = buildCartridge(files);
});

const startGame = (resources = undefined) => new NativeGame(definition, readAssetFiles(files), resources);

function openShop(game) {
  game.goTo("home", { x: 40, y: 40 });
  game.stepUntil(() => game.text);
  return game;
}

test("the bot earns coins, buys the key and wins, and the ROM equals Node throughout", () => {
  const { replay, frames, diagnostics } = playGame(createBotGameInfo(cartridge));
  expect([diagnostics, cartridge.assumptions]).toEqual([[], []]);
  const game = startGame();
  expect(findFirstDifference(cartridge, game, replay, { frames })).toBeUndefined();
  expect([game.won, game.hasFlag("shop-key"), game.hasFlag("gift"), score.value > 905]).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

test("onNewGame ignores the player's input while it shows messages, fades, warps and walks the hero", () => {
  const game = startGame();
  game.step();
  expect(game.text).toEqual(["LONG AGO"]);
  game.closeText();
  game.hold("right", "reset");
  const screens = new Set();
  game.stepUntil(
    () => screens.add(`${state.display.screen === ROOM_SCREEN && state.display.colourScheme}`) && game.text,
  );
  expect(screens.size).toBe(4);
  expect([game.room, game.hero.x, game.hero.y, game.text]).toEqual(["yard", 16, 16, ["HEALTH   8"]]);
  game.closeText();
  game.step(60);
  expect([game.room, game.hero.x, game.hero.y]).toEqual(["home", 16, 24]);
  game.press("right");
  expect(game.hero.x).toBe(17);
});

test("buyItem refuses, sells once and is then sold out", () => {
  const game = startGame();
  const buyKey = () => {
    openShop(game).closeText(1);
    return [game.text.join(" "), coins.value, game.hero.keys];
  };
  setCounter(coins, 19);
  expect(buyKey()).toEqual(["YOU NEED 20 COINS.", 19, 0]);
  addToCounter(coins, 200);
  expect(openShop(game).text).toEqual(["YOU HAVE 99", "COINS.", "HEART", "KEY", "TALK", "LEAVE"]);
  expect(buyKey()).toEqual(["YOU GOT THE KEY!", 79, 1]);
  expect(buyKey()).toEqual(["SOLD OUT.", 79, 1]);
});

test("three calls of say in one frame show three texts in order", () => {
  const game = openShop(startGame());
  game.useBuild(cartridge.engine.copyScriptResources(), cartridge.spriteLayout);
  openShop(game).closeText(2);
  const texts = [0, 1, 2].map(() => [game.text, game.closeText()][0]);
  expect([...texts.flat(), game.text]).toEqual(["FIRST", "SECOND", "SCORE  905", undefined]);
});

test("a lethal contact in the frame of a question does not keep the script from acting on the answer", () => {
  const game = startGame();
  game.goTo("home", { x: 40, y: 40 });
  setCounter(coins, 20);
  game.hero.health = 1;
  game.addEnemy("foe", { x: 40, y: 40 });
  game.step();
  game.closeText(1);
  expect([game.hero.health, game.hero.keys]).toEqual([1, 1]);
});

test("onDeath runs after the respawn", () => {
  const game = startGame();
  game.goTo("yard", { x: 16, y: 16 });
  setCounter(coins, 12);
  game.press("reset");
  game.stepUntil(() => game.text);
  game.closeText();
  expect([game.room, game.text]).toEqual(["home", ["COINS  7"]]);
});

test("a password restores the counters and a bought key, and skips onNewGame", () => {
  const game = startGame(cartridge.engine.copyScriptResources());
  setCounter(coins, 45);
  addToCounter(score, 7000);
  openShop(game).closeText(1);
  game.closeText();
  game.press("select");
  game.step(4);
  const save = [...state.flags.cells];

  game.switchOn();
  game.step(10);
  game.press("down");
  game.press("fire");
  for (const [index, cell] of save.entries()) state.flags.cells[index] = cell;
  game.press("fire");
  game.step(30);
  expect([coins.value, score.value, game.hero.keys, game.text, game.hero.x]).toEqual([25, 7905, 1, undefined, 8]);
});
