import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as catalogue from "../../../src/adventure/world/diagnostics.ts";
import { LIMITS, readWorld } from "../../../src/adventure/world/index.ts";
import {
  createFlagLines,
  createHomeRoomText,
  createRoomGridText,
  createRoomText,
  createTileMap,
  listErrorCodes,
  readRooms,
  SPRITES,
} from "./support.ts";

const createRoomFile = (...lines) => ({ "rooms/a.txt": ["area a", ...lines].join("\n") });
const createSpriteFile = (text) => ({ "sprites/x.txt": text });
const createMusicFile = (text) => ({ "music/x.txt": text });
const createFileWithTileMap = (tileMap) => createRoomFile("room home at 0,0", tileMap, "start at 2,1", "goal at 28,9");
const repeatText = (count, createText, separator = "\n") =>
  Array.from({ length: count }, (_, i) => createText(i)).join(separator);
const createEastExitRoom = (...lines) => createRoomText("home", "0,0", "e", "start at 2,1", "goal at 28,9", ...lines);

/** A row of rooms, each with one key and two locked doors, so the number of unlock orders exceeds the search limit. */
const MANY_LOCKS_FILES = createRoomFile(
  createFlagLines(...repeatText(36, (i) => `f${i}`).split("\n")),
  createRoomGridText(12, (i) => [
    `item key at 6,4 as f${i * 3}`,
    `locked at 6,1 as f${i * 3 + 1}`,
    `locked at 12,1 as f${i * 3 + 2}`,
  ]),
);

/** Each case has a code, the files, the reported line and a substring of the message. Line 16 follows the home room. */
const ERROR_CASES = [
  ["over-limit", createRoomFile(createHomeRoomText(`enemies${" slime".repeat(9)}`)), 16, "the limit is 8"],
  ["not-text", createMusicFile("t\0u\0n\0e\0"), 1, "UTF-8"],
  ["unknown-keyword", createRoomFile(createHomeRoomText("enemeis slime")), 16, "Did you mean `enemies`?"],
  ["unknown-keyword", createRoomFile(createHomeRoomText("enemy slime")), 16, "Did you mean `enemies`?"],
  [
    "duplicate",
    createRoomFile(createHomeRoomText("item heart at 4,4 as a", "item heart at 8,4 as b"), "flag 1 a", "flag 1 b"),
    19,
    "flag id 1",
  ],
  ["unknown-keyword", createRoomFile(createHomeRoomText("# my first room")), 16, "A comment starts with `//`"],
  ["bad-statement", createRoomFile(createHomeRoomText("item heart")), 16, "`item` requires the `at` clause"],
  ["bad-statement", createRoomFile(createHomeRoomText("terrain at 4,4 needs heart")), 16, "consumable item heart"],
  ["bad-statement", createSpriteFile("sprite a rate 5\n######## white"), 1, "1, 2, 4"],
  ["misplaced", { "rooms/b.txt": createRoomText("b", "1,1", "") }, 1, "`area NAME`"],
  ["misplaced", createMusicFile("effect a\n1 c4"), 2, "`tune NAME`"],
  ["bad-name", createRoomFile(createHomeRoomText(), createRoomText("<b>", "1,1", "")), 16, "letters, digits"],
  ["bad-number", createRoomFile(createHomeRoomText(), createRoomText("b", "-1,0", "")), 16, "from 0 to 15"],
  ["open-quote", createRoomFile(createHomeRoomText('sign at 4,4 says "Hello')), 16, "each end"],
  ["duplicate", createRoomFile(createHomeRoomText(), createRoomText("home", "1,1", "")), 16, "rooms/a.txt:2"],
  ["duplicate", createRoomFile(createHomeRoomText(), createRoomText("copy", "0,0", "")), 16, "a room at 0,0"],
  ["duplicate", createRoomFile(createHomeRoomText(), "flag 1 a", "flag 1 b"), 17, "flag id 1"],
  ["unknown-name", createRoomFile(createHomeRoomText("enemies slmie")), 16, "Did you mean `slime`?"],
  ["unknown-name", createRoomFile(createHomeRoomText("music wods")), 16, "unknown tune"],
  [
    "unknown-name",
    createRoomFile(createHomeRoomText('sign at 4,4 says "Hi" sprite smal')),
    16,
    "Did you mean `small`?",
  ],
  ["unknown-name", createRoomFile(createHomeRoomText("item bow at 4,4 as bow"), "flag 4 other"), 16, "`flag 5 bow`"],
  ["unknown-name", createMusicFile("tune a\n1 sqare c4"), 2, "`square`"],
  ["bad-colour", createRoomFile(createHomeRoomText("colours purpel")), 16, "`purple4`"],
  ["ragged-row", createFileWithTileMap(createTileMap().replace("##..", "##.")), 4, "width is 31"],
  ["ragged-row", createSpriteFile("sprite a\n######### white"), 2, "Remove 1 character"],
  ["bad-cell", createFileWithTileMap(createTileMap().replace("##..", "## .")), 4, "a space"],
  ["bad-cell", createSpriteFile("sprite a\n###xx### white"), 2, "`x`"],
  ["picture-height", createFileWithTileMap(createTileMap().slice(33)), 2, "Add 1 row"],
  ["bad-likeness", createRoomFile(createHomeRoomText(), "room b at 1,1 like b"), 16, "no tile map of its own"],
  ["wall-character", createFileWithTileMap(createTileMap("").replaceAll("#", "X")), 3, "Draw walls with `#`"],
  ["unused-mark", createFileWithTileMap(createTileMap("", [9, 3, 1, 1, "X"])), 6, "`x`"],
  ["bad-place", createRoomFile(createHomeRoomText("item heart at h")), 16, "not a marker in this room's tile map"],
  ["bad-place", createRoomFile(createHomeRoomText("item heart at 31,4")), 16, "outside the room"],
  ["in-wall", createRoomFile(createHomeRoomText("item heart at 1,4")), 16, "#!!."],
  ["in-wall", createRoomFile(createHomeRoomText("terrain at 3,1 needs boots")), 2, "the start"],
  ["no-opening", createRoomFile(createHomeRoomText("terrain at north needs boots")), 16, "`north`"],
  ["colour-count", createRoomFile(createHomeRoomText("colours red1 red2")), 16, "2 colours"],
  ["missing", createRoomFile(createRoomText("home", "0,0", "", "start at 2,1")), 2, "no `goal`"],
  ["missing", createRoomFile(createRoomText("home", "0,0", "", "goal at 2,1")), 2, "no `start`"],
  ["needs-flag", createRoomFile(createHomeRoomText("item key at 4,4")), 16, "`flag 0 NAME`"],
  [
    "shared-flag",
    createRoomFile(createHomeRoomText("item key at 4,4 as k", "item key at 8,4 as k"), "flag 0 k"),
    17,
    "`flag 1 NAME`",
  ],
  ["never-holds", createRoomFile(createHomeRoomText("door at 4,4 until cleared")), 16, "no enemies"],
  ["never-holds", createRoomFile(createHomeRoomText("door at 4,4 until k"), "flag 0 k"), 16, "no statement sets"],
  ["exit-to-nowhere", createRoomFile(createEastExitRoom()), 2, "add a room at 1,0"],
  [
    "exits-differ",
    createRoomFile(createEastExitRoom(), "room b at 1,0", createTileMap("w", [0, 4])),
    2,
    "leads into a wall of room b",
  ],
  [
    "switch-on-edge",
    createRoomFile(createEastExitRoom("switch at 4,4", "door at east until switch"), createRoomText("b", "1,0", "w")),
    17,
    "as NAME",
  ],
  [
    "gate-in-corner",
    createRoomFile(
      "room a at 0,0",
      createTileMap("", [30, 9, 2, 2, "."]),
      "start at 2,1\ngoal at 8,8\nterrain at east needs boots",
      "room b at 1,0",
      createTileMap("", [0, 9, 2, 2, "."]),
      "room c at 1,1",
      createTileMap("", [0, 0, 2, 1, "."]),
      "room d at 0,1",
      createTileMap("", [30, 0, 2, 1, "."]),
    ),
    16,
    "third room",
  ],
  [
    "stairs-lead-nowhere",
    createRoomFile(createHomeRoomText("stairs at 4,4 to b"), createRoomText("b", "5,5", "")),
    16,
    "stairs at POSITION to home",
  ],
  [
    "stairs-in-the-way",
    createRoomFile(
      "room home at 0,0",
      createTileMap("", [10, 2, 4, 8]),
      "start at 2,1\ngoal at 28,9\nstairs at 11,1 to home arrive 2,2",
    ),
    16,
    "cannot pass",
  ],
  [
    "too-few-spawn-points",
    createRoomFile(
      createHomeRoomText(
        "enemies slime",
        "terrain at 6,1-27,9 2,4-5,9 28,1-29,8 needs boots",
        "points 2,1 2,2 2,3 4,1 4,2 4,3 8,8 12,8",
        "item boots at 4,1 as b",
      ),
      "flag 0 b",
    ),
    16,
    "within 2 tiles",
  ],
  ["points-overlap", createRoomFile(createHomeRoomText("points 4,4 5,4")), 16, "5,4"],
  ["unreachable", createRoomFile(createHomeRoomText(), createRoomText("b", "5,5", "")), 16, "room b"],
  [
    "stranded",
    createRoomFile(createHomeRoomText("stairs at 28,1 to b arrive 4,4"), createRoomText("b", "5,5", "")),
    16,
    "softlock in room b",
  ],
  ["too-many-orders", MANY_LOCKS_FILES, 38, "fewer locked doors"],
  ["uneven-frames", createSpriteFile("sprite a\n######## ######## white\n########"), 3, "side by side"],
  ["no-colour", createSpriteFile("sprite a\n########"), 2, "green4"],
  ["empty", createMusicFile("tune a"), 1, "is empty"],
  ["bad-note", createMusicFile("tune a\n1 c4 h4"), 2, "`h4`"],
  ["uneven-channels", createMusicFile("tune a\n1 c4 -\n2 c4"), 1, "16 frames"],
  ["out-of-tune", createMusicFile("tune a\n1 g4"), 2, "cents"],
];

test.each(ERROR_CASES.map((row) => [row[0], row[3], ...row.slice(1, 3)]))(
  "%s: %s",
  (code, expectedText, files, line) => {
    const { diagnostics, warnings } = readRooms(createHomeRoomText(), files);
    const reported = [...diagnostics, ...warnings];
    expect(reported).toMatchObject([{ code, source: { file: Object.keys(files)[0], line } }]);
    expect([reported[0].cause, reported[0].fix, ...(reported[0].detail ?? [])].join("\n")).toContain(expectedText);
  },
);

test("every diagnostic in the catalogue has an entry in ERROR_CASES", () => {
  const sourceText = ["adventure/world", "assets"]
    .map((directory) => readFileSync(new URL(`../../../src/${directory}/diagnostics.ts`, import.meta.url), "utf8"))
    .join("");
  const expectedCodes = [...sourceText.matchAll(/(?:create|build)Diagnostic\(\s*"([a-z-]+)"/g)].map(([, code]) => code);
  expect(expectedCodes).toHaveLength(Object.keys(catalogue).filter((name) => name.startsWith("create")).length);
  // "not-text" is shared with other formats, and `readWorld` does not see the files that "ignored-file" names.
  // The tests of fonts and of objects cause the other three.
  const otherCodes = ["ignored-file", "glyph-size", "object-in-the-way", "obstacle-overlap"];
  expect(new Set([...ERROR_CASES.map(([code]) => code), ...otherCodes])).toEqual(
    new Set([...expectedCodes, "not-text"]),
  );
});

test("one run reports the errors of every file, sorted by source location", () => {
  const result = readRooms(createHomeRoomText("enemies slim", "colours red"), {
    ...createSpriteFile("sprite a\n## white"),
    ...createMusicFile("tune a\n1 x"),
  });
  expect(listErrorCodes(result)).toEqual(["bad-note", "unknown-name", "bad-colour", "ragged-row"]);
});

test.each([
  [{}, "rooms/world.txt", 1],
  [{ "rooms/a.txt": "\narea a" }, "rooms/a.txt", 2],
])("a project with no rooms is reported at a source location: %j", (files, file, line) =>
  expect(readWorld(new Map(Object.entries(files))).diagnostics).toMatchObject([
    { code: "missing", source: { file, line } },
  ]),
);

describe("each limit accepts N and rejects N + 1", () => {
  const row = "######## white";
  const createPadding = (length) => `//${"x".repeat(length - 2)}`;
  const baseLength = createRoomFile(createHomeRoomText())["rooms/a.txt"].length + SPRITES.length;
  const createStairsChain = (n, createHeading) =>
    createRoomFile(
      repeatText(n, (i) =>
        [
          createHeading(i),
          createTileMap(),
          i === 0 ? "start at 2,1" : `stairs at 4,4 to r${i - 1}`,
          i === n - 1 ? "goal at 8,8" : `stairs at 8,8 to r${i + 1}`,
        ].join("\n"),
      ),
    );
  const FILE_FACTORIES = {
    files: (n) => Object.fromEntries(Array.from({ length: n - 2 }, (_, i) => [`music/${i}.txt`, ""])),
    fileCharacters: (n) => createMusicFile(createPadding(n)),
    totalCharacters: (n) =>
      Object.fromEntries(
        [0, 1].map((i) => [
          `music/${i}.txt`,
          createPadding(i ? LIMITS.fileCharacters : n - baseLength - LIMITS.fileCharacters),
        ]),
      ),
    areas: (n) => createStairsChain(n, (i) => `area a${i || ""}\nroom r${i} at 0,0`),
    rooms: (n) => createStairsChain(n, (i) => `area a${i >> 7}\nroom r${i} at ${i % 16},${(i >> 4) % 8}`),
    gridSide: (n) => createRoomFile(createRoomGridText(1).replace("0,0", `${n - 1},${n - 1}`)),
    flags: (n) =>
      createRoomFile(
        createHomeRoomText(),
        repeatText(n, (i) => `flag ${i} f${i}`),
      ),
    enemiesInRoom: (n) => createRoomFile(createHomeRoomText(`enemies ${"slime ".repeat(n)}`)),
    gatesInRoom: (n) =>
      createRoomFile(createHomeRoomText(repeatText(n, (i) => `terrain at ${4 + 3 * i},5 needs boots`))),
    objectsInRoom: (n) => createRoomFile(createHomeRoomText(repeatText(n - 1, (i) => `item heart at ${4 + 3 * i},5`))),
    customObjectsInRoom: (n) =>
      createRoomFile(createHomeRoomText(repeatText(n, (i) => `object flower at ${4 + 3 * i},5`))),
    terrainPatchesInRoom: (n) =>
      createRoomFile(createHomeRoomText(repeatText(n, (i) => `terrain mud at ${2 + 3 * i},5`))),
    signCharacters: (n) => createRoomFile(createHomeRoomText(`sign at 4,4 says "${"a".repeat(n)}"`)),
    sprites: (n) => createSpriteFile(repeatText(n - 2, (i) => `sprite s${i}\n${row}`)),
    spriteRows: (n) => createSpriteFile(`sprite a\n${repeatText(n, () => row)}`),
    framesInPose: (n) => createSpriteFile(`sprite a\n${"######## ".repeat(n)} white`),
    pictureRows: (n) => createSpriteFile(`picture a\n${repeatText(n, () => `${"#".repeat(48)} white`)}`),
    sounds: (n) => createMusicFile(repeatText(n, (i) => `effect e${i}\nplay c4`)),
    notesInChannel: (n) => createMusicFile(`tune a\n1 ${repeatText(n, (i) => (i % 2 ? "c4" : "e4"), " ")}`),
  };

  test.each(Object.keys(LIMITS).filter((name) => name !== "searchStates"))("%s", (name) => {
    expect(listErrorCodes(readRooms(createHomeRoomText(), FILE_FACTORIES[name](LIMITS[name])))).toEqual([]);
    expect(listErrorCodes(readRooms(createHomeRoomText(), FILE_FACTORIES[name](LIMITS[name] + 1)))).toEqual([
      expect.stringMatching(/over-limit|bad-number/),
    ]);
  });

  test.each(["files", "totalCharacters"])(
    "the project-wide limit %s is reported at the file that exceeds it",
    (name) => {
      const { diagnostics } = readRooms(createHomeRoomText(), FILE_FACTORIES[name](LIMITS[name] + 1));
      expect(diagnostics).toMatchObject([{ code: "over-limit", source: { file: "sprites/base.txt", line: 1 } }]);
    },
  );

  test("a room count far above the limit produces one diagnostic", () => {
    const files = Array.from({ length: 10 }, (_, i) => [`rooms/${i}.txt`, `area z${i}\n${createRoomGridText(256)}`]);
    expect(listErrorCodes(readRooms(createHomeRoomText(), Object.fromEntries(files)))).toEqual(["over-limit"]);
  });
});
