import { expect, test } from "vitest";
import { DARK_COLOUR_SCHEME } from "../../../src/adventure/display/index.ts";
import { Screen, state } from "../../../src/adventure/program.ts";
import { getGraphicsData, getWorld } from "../../../src/adventure/schema/tables.ts";
import { InputDriver, isPlaying, overlapsWall, startInRoom } from "./support.ts";

const EAST_DOOR = { x: 120, y: 40 };
const WEST_DOOR = { x: 0, y: 40 };

function holdRight(play, frames = 60) {
  play.hold("right");
  play.step(frames);
  play.hold();
}

test("a locked door consumes one key, and stays open from both sides", () => {
  const play = startInRoom("armoury", 100, 40);
  holdRight(play);
  expect([play.room, play.hero.x]).toEqual(["armoury", 112]);
  play.give("key");
  play.give("key");
  holdRight(play, 30);
  expect([play.room, play.hero.keys, overlapsWall(WEST_DOOR)]).toEqual(["quarry", 1, false]);
  play.goTo("armoury", { x: 100, y: 40 });
  expect(overlapsWall(EAST_DOOR)).toBe(false);
});

test("walking along a locked door spends no key", () => {
  const play = startInRoom("armoury", 112, 8, { items: ["key"] });
  play.hold("down");
  play.step(80);
  expect([play.hero.y, play.hero.keys]).toEqual([72, 1]);
});

test("doors close behind the hero and stay closed across a pause; they open and an item appears when the room is cleared", () => {
  const play = startInRoom("trap", 0, 40, { empty: false });
  const driver = new InputDriver(play);
  driver.holdKeys([], 12);
  expect([overlapsWall(WEST_DOOR), overlapsWall(EAST_DOOR)]).toEqual([false, true]);
  driver.walkTo(56, 16);
  driver.pressKey("select", 5);
  driver.pressKey("select", 5);
  expect([isPlaying(), overlapsWall(WEST_DOOR), overlapsWall(EAST_DOOR), play.hero.keys]).toEqual([
    true,
    true,
    true,
    0,
  ]);
  driver.defeatEnemies();
  driver.walkTo(56, 16);
  expect([overlapsWall(WEST_DOOR), overlapsWall(EAST_DOOR), play.hero.keys]).toEqual([false, false, 1]);
  play.goTo("trap", { x: 40, y: 16 });
  play.removeEnemies();
  driver.walkTo(56, 16);
  expect(play.hero.keys).toBe(1);
});

test("a door does not close on an enemy", () => {
  const play = startInRoom("trap", 0, 40);
  const post = play.addEnemy("post", { x: 12, y: 32 });
  play.hero.x = 40;
  play.step(30);
  expect(overlapsWall(post)).toBe(false);
  post.x = 20;
  play.step(30);
  expect(overlapsWall(WEST_DOOR)).toBe(true);
});

test("an adjacent bomb opens a cracked wall permanently; the sword and a distant bomb do not", () => {
  const play = startInRoom("quarry", 60, 40, { items: ["bombs"] });
  const driver = new InputDriver(play);
  driver.useItem();
  driver.walkTo(112, 40);
  driver.pressKey("fire", 30);
  expect(overlapsWall(EAST_DOOR)).toBe(true);
  driver.useItem();
  expect([overlapsWall(EAST_DOOR), play.hasFlag("crack"), play.hero.ammo[1]]).toEqual([false, true, 6]);
});

test("an item with no ammunition left does nothing", () => {
  const play = startInRoom("quarry", 112, 40, { items: ["bombs"] });
  play.hero.ammo[1] = 0;
  new InputDriver(play).useItem();
  expect([overlapsWall(EAST_DOOR), play.hero.ammo[1]]).toEqual([true, 0]);
});

test("terrain blocks a hero without boots, and is still drawn when the hero can cross it", () => {
  const play = startInRoom("moat", 20, 40);
  holdRight(play);
  expect(play.hero.x).toBe(32);
  play.give("boots");
  play.goTo("moat", { x: 20, y: 40 });
  holdRight(play, 28);
  play.hold("up");
  play.step(60);
  expect([play.hero.x, play.hero.y, overlapsWall(play.hero)]).toEqual([48, 8, true]);
});

test("a switch opens its door until the hero leaves", () => {
  const play = startInRoom("moat", 80, 40);
  const door = { x: 104, y: 40 };
  expect(overlapsWall(door)).toBe(true);
  new InputDriver(play).walkTo(80, 16);
  expect(overlapsWall(door)).toBe(false);
  play.goTo("moat", { x: 80, y: 40 });
  expect(overlapsWall(door)).toBe(true);
});

test("a room's script sets a flag, which opens a door, and a custom item can be selected and used", () => {
  const play = startInRoom("riddle", 56, 40, { items: ["bow"] });
  const driver = new InputDriver(play);
  driver.walkTo(56, 64);
  driver.holdKeys([], 12);
  expect([play.hasFlag("riddle"), overlapsWall(EAST_DOOR)]).toEqual([true, false]);
  driver.walkTo(56, 16);
  play.hero.health = 3;
  driver.useItem();
  expect(play.hero.health).toBe(4);
  for (const key of ["select", "right", "select"] as const) driver.pressKey(key, 5);
  driver.useItem();
  expect([play.hero.health, play.hero.ammo[0]]).toEqual([4, 19]);
});

test("stairs lead to a dark room, do not activate on arrival, and the lantern lights the room immediately", () => {
  const play = startInRoom("hall", 30, 64);
  const driver = new InputDriver(play);
  const getColourScheme = () => getGraphicsData().colourSchemes[state.display.colourScheme];
  driver.walkTo(16, 64);
  driver.holdKeys([], 60);
  expect([play.room, getColourScheme()]).toEqual(["cellar", DARK_COLOUR_SCHEME]);
  driver.walkTo(56, 64);
  expect(getColourScheme()).not.toEqual(DARK_COLOUR_SCHEME);
  driver.exitRoom("right");
  expect(play.room).toBe("cave");
});

test("a long sign is shown once, across several screens, and the walls are then restored", () => {
  const play = startInRoom("hall", 90, 8);
  const walls = [...state.display.cells];
  play.hold("right");
  play.stepUntil(() => state.game.screen === Screen.Text, 20);
  const displayedLines = [];
  while (!isPlaying()) {
    play.step(25);
    displayedLines.push(...(getGraphicsData().textScreens[state.display.screen - 2] ?? []).map(({ text }) => text));
    play.press("fire");
    play.step(3);
  }
  expect(displayedLines.join(" ")).toBe(
    getWorld()
      .rooms.find(({ name }) => name === "hall")
      .objects[0].text.toUpperCase(),
  );
  play.step(60);
  expect([isPlaying(), [...state.display.cells]]).toEqual([true, walls]);
});
