import { describe, expect, test } from "vitest";
import { readWorld } from "../../../src/adventure/world/index.ts";
import {
  createFlagLines,
  createHomeRoomText,
  createRoomText,
  createSeededRandom,
  createTileMap,
  findRoom,
  listErrorCodes,
  readGameFiles,
  readRooms,
  readValidWorld,
  serialiseWithoutSources,
} from "./support.ts";

describe("rooms", () => {
  test("markers are floor cells that position room objects and gates", () => {
    const tileMap = createTileMap("", [4, 2, 1, 1, "s"], [20, 7, 2, 1, "G"], [10, 3, 4, 2, "~"], [10, 5, 2, 1, "~"]);
    const world = readValidWorld(`room home at 0,0\n${tileMap}\nstart at S\ngoal at g\nterrain at ~ needs boots`);
    expect(world.layouts[0].rows.join("\n")).toBe(createTileMap());
    expect(world.start).toEqual({ room: 0, x: 16, y: 16 });
    expect(world.rooms[0].objects).toMatchObject([{ kind: "goal", x: 80, y: 56 }]);
    expect(world.rooms[0].gates.map(({ cells }) => Object.values(cells))).toEqual([
      [10, 3, 4, 2],
      [10, 5, 2, 1],
    ]);
  });

  test("a room inherits its area's colours unless it overrides them, and can share a tile map", () => {
    const world = readValidWorld(`colours green4\nfloor blue0\n${createHomeRoomText("stairs at 8,8 to twin")}
room twin at 3,3 like home\ncolours $1f*10 white\nfloor black\ndark\nstairs at 9,9 to home`);
    expect(world.layouts).toHaveLength(1);
    expect(world.rooms).toMatchObject([
      { colours: Array(11).fill(0xc8), floor: 0x80, dark: false },
      { colours: [...Array(10).fill(0x1e), 0x0e], floor: 0, dark: true, objects: [{ to: { room: 0, x: 32, y: 64 } }] },
    ]);
  });

  test("a locked door on an edge is mirrored in the adjacent room", () => {
    const world = readValidWorld(`${createFlagLines("key", "door")}
${createRoomText("a", "0,0", "s", "start at 2,1", "item key at 4,4 as key", "locked at south as door")}
${createRoomText("b", "0,1", "n", "goal at 2,1")}`);
    expect(world.rooms.map(({ gates }) => gates)).toMatchObject([
      [{ kind: "locked", flag: 1, cells: { column: 14, row: 10, columns: 4, rows: 1 } }],
      [{ kind: "locked", flag: 1, cells: { column: 14, row: 0, columns: 4, rows: 1 } }],
    ]);
  });

  test("a gate over part of an opening is mirrored with the same width", () => {
    const world =
      readValidWorld(`${createRoomText("a", "0,0", "s", "start at 2,1", "terrain at 14,10-14,10 needs boots")}
${createRoomText("b", "0,1", "n", "goal at 2,1")}`);
    expect(findRoom(world, "b").gates).toMatchObject([{ cells: { column: 14, row: 0, columns: 1, rows: 1 } }]);
  });

  test("an exit joins two areas in both directions", () => {
    const world = readValidWorld(
      `${createRoomText("a", "0,0", "e", "start at 2,1", "exit east to b")}\narea z\n${createRoomText("b", "7,7", "w", "goal at 2,1")}`,
    );
    expect(world.rooms.map(({ exits }) => exits)).toEqual([{ east: 1 }, { west: 0 }]);
  });

  test("adding, moving and reordering rooms and flags does not change flag ids", () => {
    const createKeepRoom = (gridPosition) =>
      createRoomText("keep", gridPosition, "", "item bow at 4,4 as bow", "stairs at 8,8 to home");
    const before = readValidWorld(
      `flag 7 bow\n${createHomeRoomText("stairs at 8,8 to keep")}\n${createKeepRoom("5,5")}`,
    );
    const after = readValidWorld(`flag 9 boots\n${createKeepRoom("9,0")}\nflag 7 bow
${createRoomText("new", "2,0", "", "item boots at 4,4 as boots", "stairs at 8,8 to home")}
${createHomeRoomText("stairs at 8,8 to keep", "stairs at 12,8 to new")}`);
    expect([before, after].map((world) => findRoom(world, "keep").objects[0].flag)).toEqual([7, 7]);
  });

  test("a sign keeps its case, its spaces and any //", () => {
    const world = readValidWorld(createHomeRoomText("sign at 4, 4 says “It’s  N // S” sprite small // a comment"));
    expect(world.rooms[0].objects[1]).toMatchObject({ text: "It's  N // S", sprite: "small" });
  });
});

test("a sprite has frames side by side, poses, and colours that later rows inherit", () => {
  const text = "sprite bat wide rate 4\n#....... .......# red3\n##...... ......##\npose up\n######## $0e\n........";
  expect(readValidWorld(createHomeRoomText(), { "sprites/x.txt": text }).sprites.at(-1)).toMatchObject({
    wide: true,
    height: 2,
    rate: 4,
    poses: [
      { name: "down", frames: [{ rows: [0x80, 0xc0], colours: [0x46, 0x46] }, { rows: [1, 3] }] },
      { name: "up", frames: [{ rows: [255, 0], colours: [14, 14] }] },
    ],
  });
});

test("a `picture` bitmap has six bytes per row", () => {
  const { pictures } = readValidWorld(createHomeRoomText(), {
    "sprites/x.txt": `picture title\n#${".".repeat(45)}## white`,
  });
  expect(pictures).toMatchObject([{ rows: [[128, 0, 0, 0, 0, 3]], colours: [14] }]);
});

describe("music", () => {
  const readMusicText = (text) => readRooms(createHomeRoomText(), { "music/x.txt": text });

  test("notes, holds, fades and rests are converted to TIA register values", () => {
    const { world, warnings } = readMusicText(
      "tune t step 5\n1 v6 a4 - v3 - | . .\n2 buzz c3 - - - @4\neffect e\nplay noise @9",
    );
    // 31,400 / 6 / 12 is 436 Hz, and 31,400 / 15 / 16 is 130.8 Hz.
    expect(world.tunes[0].channels.map((notes) => notes.map(Object.values))).toEqual([
      [
        [12, 11, 6, 10],
        [12, 11, 3, 5],
        [0, 0, 0, 10],
      ],
      [
        [1, 15, 8, 20],
        [1, 4, 8, 5],
      ],
    ]);
    expect(world.effects).toMatchObject([{ loops: false, channels: [[{ control: 8, divider: 9, frames: 2 }]] }]);
    expect([world.tunes[0].loops, warnings]).toEqual([true, []]);
  });

  test("a note that is out of tune is played, with one warning that lists notes in tune", () => {
    const { world, warnings } = readMusicText("tune t\n1 c4 g4 c4 g4");
    expect(world.tunes).toHaveLength(1);
    expect(warnings).toMatchObject([{ code: "out-of-tune", source: { line: 2, column: 6 } }]);
    expect(warnings[0].cause).toContain("46 cents sharp");
    expect(warnings[0].fix).toContain("f#4");
  });

  test("a note longer than 255 frames is split", () => {
    const [notes] = readMusicText("tune t step 60\n1 a4 - - - - -").world.tunes[0].channels;
    expect(notes.map(({ frames }) => frames)).toEqual([240, 120]);
  });
});

describe.each(["games/mirewood", "templates/starter"])("%s", (game) => {
  const files = readGameFiles(game);
  const expected = readWorld(files);

  test("parses with no error or warning", () => expect([...expected.diagnostics, ...expected.warnings]).toEqual([]));

  test.each(
    Object.entries({
      CRLF: (text) => text.replaceAll("\n", "\r\n"),
      "a byte order mark": (text) => `\ufeff${text}`,
      "trailing spaces": (text) => text.replaceAll("\n", " \t\n"),
      indentation: (text) => text.replace(/^/gm, "\t "),
      "blank lines": (text) => text.replaceAll("\n", "\n\n"),
      "no final newline": (text) => text.trimEnd(),
      "upper case": (text) => text.replace(/".*"|[^"]/g, (part) => (part.length > 1 ? part : part.toUpperCase())),
    }),
  )("parses to the same world with %s", (_, transformText) => {
    const changed = new Map([...files].reverse().map(([path, text]) => [path, transformText(text)]));
    expect(serialiseWithoutSources(readWorld(changed))).toBe(serialiseWithoutSources(expected));
  });
});

test("mutated files produce a world or a diagnostic, and never throw", { timeout: 600_000 }, () => {
  const sample = `${createFlagLines("k", "d", "w", "s", "b")}
${createRoomText("a", "0,0", "e", "start at 2,1", "item key at 4,4 as k", "locked at east as d", "stairs at 8,8 to c")}
${createRoomText("b", "1,0", "w", "goal at 2,1 after s", "script riddle sets s needs bombs", "item bombs at 9,9 as b", "cracked at 5,5-6,6 as w")}
area z\npoints 4,4\nroom c at 0,0\n${createTileMap()}\nstairs at 8,8 to a\nenemies giant slime\nswitch at 2,2\ndoor at 20,2 until switch
sign at 4,8 says "Hi" sprite small`;
  readValidWorld(sample);
  const originals = [
    ["rooms/a.txt", `area a\n${sample}`],
    ...[...readGameFiles("templates/starter")].filter(([path]) => !path.startsWith("rooms")),
  ];
  const edgeCaseTokens = [
    "constructor",
    "__proto__",
    "-1",
    "99999999999",
    "0,0",
    "31,10",
    "0,0-999999999,9",
    '"',
    "İ",
    "🐸",
    "\0",
    "*",
    ",",
    "all",
    "like",
    "exit",
  ];
  const seenCodes = new Set();
  for (let seed = 1; seed <= Number(process.env.MUTATION_COUNT ?? 1200); seed++) {
    const random = createSeededRandom(seed);
    const [path, text] = originals[random(3) ? 0 : random(originals.length)];
    const parts = text.split(/(\s+)/);
    const tokenIndexes = parts.flatMap((part, i) => (/^[#.]{32}$|^\s*$/.test(part) && random(20) ? [] : i));
    for (let n = 1 + random(3); n > 0; n--) {
      const [partIndex, otherPart] = [
        tokenIndexes[random(tokenIndexes.length)],
        parts[tokenIndexes[random(tokenIndexes.length)]],
      ];
      const offset = random(parts[partIndex].length + 1);
      const mistypedPart = parts[partIndex].slice(0, offset) + "#.k09"[random(5)] + parts[partIndex].slice(offset + 1);
      parts[partIndex] = [
        "",
        otherPart,
        edgeCaseTokens[random(edgeCaseTokens.length)],
        mistypedPart,
        `${parts[partIndex]} ${otherPart}`,
      ][random(5)];
    }
    const result = readRooms(sample, { [path]: parts.join("") });
    expect(result.world === undefined, `seed ${seed}`).toBe(result.diagnostics.length > 0);
    for (const { source, cause, fix } of result.diagnostics)
      expect(source?.line > 0 && cause && fix, `seed ${seed}: ${cause}`).toBeTruthy();
    for (const code of listErrorCodes(result)) seenCodes.add(code);
  }
  expect(seenCodes.size).toBeGreaterThan(15);
});
