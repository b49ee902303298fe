/** The HUD, the pause screen and the ending, as a player sees them. */
import { expect, test } from "vitest";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { decodeText, display, hudNumbers } from "../../../src/adventure/display/index.ts";
import { FIRST_VISIBLE_LINE, renderScreen, SCREEN_WIDTH } from "../../../src/adventure/display/render.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { state } from "../../../src/adventure/program.ts";
import { Screen } from "../../../src/adventure/schema/state.ts";
import { getGraphicsData } from "../../../src/adventure/schema/tables.ts";
import { addToCounter, defineCounter, defineGame, defineItem, key } from "../../../src/index.ts";
import { createArea, createScreensProject } from "./screens-game.ts";

const coins = defineCounter({ max: 99, initial: 42, icon: "coin" });
const score = defineCounter({ max: 9999, initial: 1907, icon: "goal" });
const lamp = defineItem({ sprite: "switch" });

const startGame = (options, rooms = undefined) =>
  new NativeGame(defineGame({ title: "T", enemies: {}, ...options }), readAssetFiles(createScreensProject(rooms)));

function pressKeys(play, ...keys) {
  for (const key of keys) {
    play.press(key);
    play.step(20);
  }
}

const getBands = () => getGraphicsData().textScreens[display.screen - 2];

/** Returns the lines of the current text screen, with the values of their cells. */
const readLines = () =>
  getBands().flatMap((band) => (band.kind === "text" ? decodeText(band, display.cells).trim() : []));

/** Returns the playfield cells of the explored map's pixels, with one row for each run of equal scanlines. */
function readMap() {
  const pixels = renderScreen(getGraphicsData());
  const rows = Array.from({ length: 232 - FIRST_VISIBLE_LINE }, (_, line) =>
    Array.from({ length: 32 }, (_, cell) => ({ 198: "#", 14: "@" })[pixels[SCREEN_WIDTH * line + 16 + 4 * cell]] ?? " ")
      .join("")
      .trimEnd(),
  ).filter((row, line, allRows) => row !== "" && row !== allRows[line - 1]);
  const indent = Math.min(...rows.map((row) => row.search(/\S/)));
  return rows.map((row) => row.slice(indent));
}

function walkRoute(play, ...directions) {
  for (const direction of directions) {
    const previousRoom = play.room;
    Object.assign(state.hero, { x: 60, y: 40 });
    play.hold(direction);
    play.stepUntil(() => play.room !== previousRoom && state.game.screen === Screen.Play);
    play.hold();
  }
}

test("the HUD shows a counter beside the item, and follows its changes", () => {
  startGame({ counters: { coins, score }, items: { lamp } });
  expect(getGraphicsData().hud).toMatchObject({ hasHealthBar: true, gauges: [{ digitCount: 2 }, { kind: "item" }] });
  expect([...hudNumbers.values]).toEqual([42]);
  addToCounter(coins, 9);
  expect([...hudNumbers.values]).toEqual([51]);
});

test.each([
  [[score], [7, 19]],
  [
    ["keys", coins],
    [3, 42],
  ],
])("layout %# has its numbers in order", (hud, expected) => {
  const play = startGame({ counters: { coins, score }, items: { key }, hud });
  state.hero.keys = 3;
  play.step();
  expect([...hudNumbers.values]).toEqual(expected);
});

const hidden = defineCounter({ max: 9 });

test.each([
  [{ hud: ["item", "health"] }, /"health" after another/],
  [{ hud: ["item", "item"] }, /twice/],
  [{ hud: ["item", coins, "healthNumber"] }, /3 elements besides "health"; expected at most 2/],
  [{ hud: ["item", score] }, /above 99/],
  [{ hud: [score, coins] }, /above 99/],
  [{ hud: ["keys"] }, /no item has `opensLocks`/],
  [{ hud: [hidden] }, /"hidden", which has no icon/],
  [{ hud: ["helth"] }, /expected an array/],
  [{ hud: [coins], counters: {} }, /does not list/],
  [{ pause: { map: "all" } }, /one of "overview"/],
  [{ ending: [] }, /1 to 32/],
  [{ ending: [{}] }, /`text` is undefined/],
  [{ ending: [{ text: "a", colour: "mauve" }] }, /a colour such as/],
  [{ ending: [{ picture: "sunsett" }] }, /no picture in sprites\/ named "sunsett"/],
])("invalid screen options %# are rejected", (options, message) => {
  expect(() => startGame({ counters: { coins, score, hidden }, ...options })).toThrow(message);
});

test("the pause screen lists the counters, and item names with accents", () => {
  const play = startGame({
    counters: { pièces: coins, highScore: score, hidden },
    pause: { counters: [coins, score] },
    items: { épée: lamp, lamp },
    startsWith: ["épée", "lamp"],
  });
  pressKeys(play, "select");
  expect(readLines()).toEqual(["ATK 0  DEF 0", "KEYS 0", "PIÈCES    42", "HIGH SC 1907", "-   ÉPÉE   -"]);
  pressKeys(play, "right");
  expect(readLines().at(-1)).toBe("-   LAMP   -");
});

test("counters that the first page has no space for have pages of their own, which preserve the password", () => {
  const counters = Object.fromEntries(
    [..."abcdefg"].map((name, initial) => [name, defineCounter({ max: 9, initial })]),
  );
  const play = startGame({ counters, saves: { name: "t" } });
  pressKeys(play, "select");
  const firstPage = readLines();
  expect(firstPage[0]).toBe("UP: MORE");
  pressKeys(play, "up");
  expect(readLines().join().replaceAll(" ", "")).toBe("A0,B1,C2,D3,E4,F5,DOWN:BACK");
  pressKeys(play, "up");
  expect(readLines()[0]).toBe("G          6");
  pressKeys(play, "up");
  expect(readLines()).toEqual(firstPage);
  pressKeys(play, "up", "select");
  expect(state.game.screen).toBe(Screen.Play);
});

test("the explored map shows only the visited rooms and their exits, until a new game", () => {
  const rooms = createArea("green-vale", [0, 0], "eewsw", { 0: ["start at 15,5"], 5: ["goal at 4,2"] });
  const play = startGame({ pause: { map: "explored" } }, rooms);
  walkRoute(play, "right", "down");
  pressKeys(play, "select", "up");
  expect(readLines()[0]).toBe("GREEN VALE");
  expect(readMap()).toEqual([
    "### ###",
    "########",
    "### ###",
    "     #",
    "    ###",
    "    #@#",
    "   ##@#",
    "    #@#",
    "    ###",
  ]);
  play.switchOn();
  play.step(5);
  pressKeys(play, "fire", "select", "up");
  expect(readMap()).toEqual(["###", "#@#", "#@##", "#@#", "###"]);
});

test("in a large game, the areas after the first share their RAM", () => {
  const createCave = (name, linesByStep = {}) =>
    createArea(name, [0, 0], `${"e".repeat(12)}${"s".repeat(11)}`, linesByStep);
  const stairs = (room, column) => `stairs at ${column},5 to ${room} arrive 15,5`;
  const rooms = [
    createArea("home", [0, 0], "e", { 0: ["start at 15,5"], 1: [stairs("a-12-10", 20)] }),
    createCave("a", { 23: [stairs("b-0-0", 20), stairs("home-1-0", 10)] }),
    createCave("b", { 0: [stairs("a-12-11", 10)], 1: [stairs("c-0-0", 20)] }),
    createCave("c", { 1: ["goal at 4,2"] }),
  ];
  const play = startGame({ pause: { map: "explored" } }, rooms.join(""));
  const listVisitedCounts = () =>
    [...state.exploration.visited].map((bits) => bits.toString(2).replaceAll("0", "").length);
  walkRoute(play, "right", "right", "down");
  expect(listVisitedCounts()).toEqual([2, 0, 0, 2]);
  pressKeys(play, "select", "up");
  expect(readMap()).toEqual(["#", "@", "#"]);
  pressKeys(play, "select");
  walkRoute(play, "right");
  expect([play.room, ...listVisitedCounts()]).toEqual(["b-0-0", 2, 1, 0, 0]);
});

test("the ending's pages follow each other, and lead to the title screen", () => {
  const page = { picture: "Sunset", text: "Fin de l'été", colour: "yellow6" };
  const play = startGame({ counters: { coins }, ending: ["...", page, "...", "{coins} {{coins}_Œ"] });
  walkRoute(play, "right");
  play.hold("right");
  play.stepUntil(() => play.won);
  play.hold();
  const screens = Array.from({ length: 4 }, () => {
    play.step(25);
    const screen = { lines: play.text, bands: getBands() };
    play.press("fire");
    return screen;
  });
  expect(screens.map(({ lines }) => lines)).toEqual([["..."], ["FIN DE L'ÉTÉ"], ["..."], ["42", "{COINS}_Œ"]]);
  expect(screens[1].bands).toMatchObject([{ kind: "bitmap" }, { colour: 0x1c }]);
  play.step(5);
  expect(state.game.screen).toBe(Screen.Title);
});
