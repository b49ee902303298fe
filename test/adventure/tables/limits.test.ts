import { expect, test } from "vitest";
import { loadGame } from "../../../src/adventure/build.ts";
import { TABLE_LIMITS } from "../../../src/adventure/world/index.ts";
import { BASE_FRAME_COUNT, createProjectFiles, generateLargeGame } from "../../support/large-game.ts";

function getDiagnostics(texts) {
  try {
    loadGame(createProjectFiles(texts));
    return [];
  } catch (error) {
    if (!error.diagnostics) throw error;
    return error.diagnostics;
  }
}

/** Generates a game without enemies or locks, and appends `getLines(index)` to each room. */
function generateRooms(roomCount, getLines) {
  const texts = generateLargeGame({ roomCount, areaCount: Math.ceil(roomCount / 256), columnCount: 16, lockCount: 0 });
  const editRooms = (text) =>
    text.replace(
      /^(room r(\d+) .*\n(?:[#.]{32}\n)+)(?:enemies .*\n)?/gm,
      (_, room, index) => `${room}${getLines(Number(index))}\n`,
    );
  return Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, editRooms(text)]));
}

const GAME_FACTORIES = {
  spriteFrames: (count) =>
    generateLargeGame({
      roomCount: 128,
      areaCount: 2,
      columnCount: 16,
      enemyTypeCount: 128,
      signCount: 128,
      frameCount: count - BASE_FRAME_COUNT,
    }),
  enemyTypes: (count) => generateLargeGame({ enemyTypeCount: count, frameCount: count }),
  textScreens(count) {
    const texts = generateLargeGame();
    const ending = `ending: "abcdefghijkl ".repeat(${8 * count}),`;
    return { ...texts, "game.ts": texts["game.ts"].replace("health: 24,", ending) };
  },
  colourSchemes: (count) =>
    generateRooms(
      count,
      (index) => `colours grey${1 + (index % 7)}\nfloor $${(16 + 2 * Math.floor(index / 7)).toString(16)}`,
    ),
  gateShapes: (count) =>
    generateRooms(count, (index) => {
      const [column, row, width] = [4 + (index % 13), 2 + (Math.floor(index / 13) % 7), Math.floor(index / 91)];
      return `door at ${column},${row}-${column + 2 + width},${row} until cleared\nenemies enemy-0`;
    }),
  // Each of the three further areas adds two destinations.
  stairDestinations: (count) =>
    generateRooms(800, (index) => (index < count - 6 ? `stairs at 26,8 to r${index} arrive 20,3` : "")),
};

test.each([
  [
    "spriteFrames",
    /1025 sprite frames in use, 1 over the limit of 1024/,
    /sprite enemy-0 \(4, sprites.sprites\.txt:46\)/,
    "sprites/sprites.txt",
  ],
  ["enemyTypes", /129 enemy types, 1 over the limit of 128/, /enemy-128/, "game.ts"],
  ["textScreens", /1001 text screens, 1 over the limit of 1000/, /"abcdefghijkl abcdefghijk" \(1000\)/, "game.ts"],
  ["colourSchemes", /161 distinct colour schemes, 1 over/, /area area-0 \(161, /, "rooms/area-0.txt"],
  ["gateShapes", /513 distinct gate shapes, 1 over/, /area area-0 \(171, /, "rooms/area-0.txt"],
  ["stairDestinations", /769 distinct stair destinations, 1 over/, /area area-1 \(202, /, "rooms/area-1.txt"],
])("the limit %s is accepted, and one more is reported with the largest uses", (name, cause, fix, file) => {
  expect(getDiagnostics(GAME_FACTORIES[name](TABLE_LIMITS[name]))).toEqual([]);
  expect(getDiagnostics(GAME_FACTORIES[name](TABLE_LIMITS[name] + 1))).toMatchObject([
    { code: "over-limit", cause: expect.stringMatching(cause), fix: expect.stringMatching(fix), source: { file } },
  ]);
});

test("a room whose own sprites exceed a bank is reported at that room", () => {
  const texts = generateLargeGame();
  const poses = Array.from({ length: 130 }, (_, index) => `pose p${index}\n${"######## red4\n".repeat(8)}`).join("");
  const sprites = texts["sprites/sprites.txt"].replace("sprite enemy-0\n", `$&${poses}pose down\n`);
  expect(getDiagnostics({ ...texts, "sprites/sprites.txt": sprites })).toMatchObject([
    {
      code: "room-sprites-too-large",
      cause: expect.stringContaining('room "r1"'),
      fix: expect.stringContaining("enemy sprite enemy-0"),
      source: { file: "rooms/area-0.txt" },
    },
  ]);
});
