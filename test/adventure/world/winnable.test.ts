import { expect, test } from "vitest";
import { checkWinnabilityExhaustively } from "./brute-force.ts";
import {
  createFlagLines,
  createHomeRoomText,
  createRoomGridText,
  createRoomText,
  createSeededRandom,
  createTileMap,
  GAME_SYMBOLS,
  listErrorCodes,
  readRooms,
  readValidWorld,
} from "./support.ts";

/** Returns the steps of the single softlock diagnostic, without their numbers and source locations. */
function getSoftlockSteps(...text) {
  const result = readRooms(text.join("\n"));
  expect(listErrorCodes(result)).toEqual(["stranded"]);
  return result.diagnostics[0].detail.map((line) => line.replace(/^\d+\. | \(.*\)$/g, ""));
}

const createTwoLockWorld = (...cupboardLines) => [
  createFlagLines("k1", "k2", "left", "right", "prize"),
  createRoomText("cupboard", "0,0", "e", ...cupboardLines),
  createRoomText("hub", "1,0", "we", "start at 15,5", "item key at 4,1 as k1", "item bow at 8,1 as prize"),
  "locked at west as left\nlocked at east as right",
];

test("a key used on the wrong door is a softlock with a minimal counterexample", () => {
  expect(
    getSoftlockSteps(
      ...createTwoLockWorld(),
      createRoomText("end", "2,0", "w", "goal at 15,5", "item key at 4,1 as k2"),
    ),
  ).toEqual(["In hub, take the key", "In hub, unlock the door"]);
});

test("a wrong door with another key behind it is not a softlock", () => {
  readValidWorld(
    [...createTwoLockWorld("item key at 4,1 as k2"), createRoomText("end", "2,0", "w", "goal at 15,5")].join("\n"),
  );
});

test("a key behind its own door is unreachable, and the diagnostic names the door", () => {
  const { diagnostics } = readRooms(`${createFlagLines("key", "door")}
${createRoomText("hub", "0,0", "e", "start at 15,5", "locked at east as door")}
${createRoomText("end", "1,0", "w", "goal at 15,5", "item key at 4,1 as key")}`);
  expect(diagnostics.map(({ cause }) => cause)).toEqual([
    "there is no path from the start to room end",
    "there is no path from the start to the goal in room end",
  ]);
  expect(diagnostics[0].detail).toEqual([
    "In hub, go through the locked door (rooms/a.txt:17): requires a key, which is unobtainable",
  ]);
});

test.each([
  ["boots", "terrain at 20,1-21,9 needs boots"],
  ["bombs", "cracked at 20,1-21,9 as wall"],
])("taking one-way stairs without the %s is a softlock, unless the stairs require that item", (item, gate) => {
  const createText = (after) => `${createFlagLines("item", "wall")}
${createRoomText("top", "0,0", "", "start at 15,5", `item ${item} at 4,1 as item`, `stairs at 28,1 to pit arrive 2,1 ${after}`)}
${createRoomText("pit", "5,5", "", gate, "goal at 28,9")}`;
  expect(getSoftlockSteps(createText(""))).toEqual(["In top, take the stairs"]);
  readValidWorld(createText("after item"));
});

test("a softlock that requires two omitted items is found", () => {
  expect(
    getSoftlockSteps(
      createFlagLines("boots", "bombs", "wall"),
      createRoomText("top", "0,0", "", "start at 15,5", "item boots at 4,1 as boots", "item bombs at 8,1 as bombs"),
      "stairs at 28,1 to pit arrive 2,1",
      createRoomText(
        "pit",
        "5,5",
        "",
        "terrain at 20,1-21,4 needs boots",
        "cracked at 20,5-21,9 as wall",
        "goal at 28,9",
      ),
    ),
  ).toEqual(["In top, take the stairs"]);
});

test("restoring a save can remove a key from the room that requires it", () => {
  expect(
    getSoftlockSteps(
      createFlagLines("key", "cupboard", "way-out"),
      createRoomText(
        "top",
        "0,0",
        "",
        "start at 15,5",
        "locked at 4,4 as cupboard",
        "stairs at 28,1 to pit arrive 2,1",
      ),
      createRoomText("pit", "5,5", "", "item key at 8,8 as key", "locked at 20,1-21,9 as way-out", "goal at 28,9"),
    ),
  ).toEqual(["In top, take the stairs", "In pit, take the key", "Restore a save", "In top, unlock the door"]);
});

test("entering a room that must be cleared without the required weapon is a softlock", () => {
  expect(
    getSoftlockSteps(
      createFlagLines("bow"),
      createRoomText("hub", "0,0", "e", "start at 15,5", "item bow at 4,1 as bow"),
      createRoomText("lair", "1,0", "w", "enemies ghost", "door at all until cleared", "goal at 15,5 after cleared"),
    ),
  ).toEqual(["In lair, walk in"]);
});

test("a gap of one cell is too narrow for the hero, and two is enough", () => {
  const createText = (gap) =>
    `room home at 0,0\n${createTileMap("", [2, 5, 28], [9, 5, gap, 1, "."])}\nstart at 2,1\ngoal at 28,9`;
  expect(listErrorCodes(readRooms(createText(1)))).toEqual(["unreachable"]);
  readValidWorld(createText(2));
});

test("a switch behind its own door does not open it", () => {
  readValidWorld(createHomeRoomText("door at 20,1-21,9 until switch", "switch at 10,5"));
  expect(listErrorCodes(readRooms(createHomeRoomText("door at 20,1-21,9 until switch", "switch at 24,5")))).toEqual([
    "unreachable",
    "unreachable",
  ]);
});

test("a script's effects count only when its required items are obtainable", () => {
  const text = `${createFlagLines("bridge", "bow")}\n${createHomeRoomText("door at 20,1-21,9 until bridge", "script riddle sets bridge needs bow")}`;
  expect(listErrorCodes(readRooms(text))).toEqual(["unreachable"]);
  readValidWorld(`${text}\nitem bow at 4,4 as bow`);
});

test("256 rooms with all 50 flags are proved winnable", () => {
  const flagNames = Array.from({ length: 50 }, (_, i) => `f${i}`);
  const text = createRoomGridText(256, (i) => {
    if (i % 5 !== 0 || i >= 250) return ["enemies slime slime", "door at all until cleared"];
    return [i % 10 ? `locked at 6,1 as f${i / 5}` : `item key at 6,1 as f${i / 5}`];
  });
  expect(readValidWorld(`${createFlagLines(...flagNames)}\n${text}`).rooms).toHaveLength(256);
});

/**
 * Generates six rooms of narrow passages, with alcoves for room objects, so the exhaustive search has few cells to
 * visit.
 */
function generateWorldText(seed) {
  const random = createSeededRandom(seed);
  const pickElement = (list) => list[random(list.length)];
  const links = ["0e", "1e", "3e", "4e", "0s", "1s", "2s"].filter(() => random(6) > 0);
  const rooms = Array.from({ length: 6 }, (_, i) => {
    const sides = { north: `${i - 3}s`, east: `${i}e`, south: `${i}s`, west: `${i - 1}e` };
    return { sides: Object.keys(sides).filter((side) => links.includes(sides[side])), lines: [], alcoves: [4, 12, 26] };
  });
  const flagNames = [];
  const allocateFlagClause = () => `as f${flagNames.push(`f${flagNames.length}`) - 1}`;
  const addObject = (targetRoom, line) => {
    const [column] = targetRoom.alcoves.splice(random(3), 1);
    if (column) targetRoom.lines.push(line.replace("@", `at ${column},4`));
    else addObject(targetRoom.alcoves.length > 0 ? targetRoom : pickElement(rooms), line);
  };
  const addGate = (line) => {
    const targetRoom = pickElement(rooms);
    targetRoom.lines.push(line.replace("@", `at ${pickElement([...targetRoom.sides, "7,5", "23,5"])}`));
  };
  const roomsWithEnemies = new Set();
  const features = [
    () => [
      addObject(pickElement(rooms), `item key @ ${allocateFlagClause()}`),
      addGate(`locked @ ${allocateFlagClause()}`),
    ],
    () => [
      addObject(pickElement(rooms), `item key @ ${allocateFlagClause()}`),
      addGate(`locked @ ${allocateFlagClause()}`),
    ],
    () => addGate(`locked @ ${allocateFlagClause()}`),
    () => [addObject(pickElement(rooms), `item boots @ ${allocateFlagClause()}`), addGate("terrain @ needs boots")],
    () => [
      addObject(pickElement(rooms), `item bombs @ ${allocateFlagClause()}`),
      addGate(`cracked @ ${allocateFlagClause()}`),
    ],
    () => [
      addObject(pickElement(rooms), `switch @ ${allocateFlagClause()}`),
      addGate(`door @ until ${flagNames.at(-1)}`),
    ],
    () => addObject(pickElement(rooms), `stairs @ to r${random(6)} arrive ${pickElement([4, 18, 26])},5`),
    () => addObject(pickElement(rooms), `stairs @ to r${random(6)} arrive ${pickElement([4, 18, 26])},5`),
    (targetRoom) => [
      targetRoom.lines.push(`door at ${pickElement([7, 23])},5 until switch`),
      addObject(targetRoom, "switch @"),
    ],
    (targetRoom) => {
      if (roomsWithEnemies.has(targetRoom)) return;
      roomsWithEnemies.add(targetRoom);
      const kind = pickElement(["slime", "ghost"]);
      targetRoom.lines.push(
        `enemies ${kind} ${random(2) ? allocateFlagClause() : ""}`,
        `door at ${pickElement(["all", "7,5"])} until cleared`,
      );
      if (kind === "ghost") addObject(pickElement(rooms), `item bow @ ${allocateFlagClause()}`);
    },
  ];
  rooms[0].lines.push("start at 18,5");
  addObject(pickElement(rooms), "goal @");
  for (let n = 2 + random(4); n > 0 && flagNames.length < 6; n--) pickElement(features)(pickElement(rooms));
  const corridors = { north: [14, 0, 2, 5], east: [28, 5, 4, 1], south: [14, 6, 2, 5], west: [0, 5, 4, 1] };
  const texts = rooms.map(({ sides, lines }, i) => {
    const floor = [[4, 5, 24, 1], [4, 4, 2, 1], [12, 4, 2, 1], [26, 4, 2, 1], ...sides.map((side) => corridors[side])];
    const tileMap = createTileMap("", [0, 0, 32, 11], ...floor.map((cells) => [...cells, "."]));
    return [`room r${i} at ${i % 3},${Math.floor(i / 3)}`, tileMap, ...lines].join("\n");
  });
  return [createFlagLines(...flagNames), ...texts].join("\n");
}

test("the proof agrees with the exhaustive search on random worlds", { timeout: 600_000 }, () => {
  const worldCount = Number(process.env.WORLDS ?? 200);
  const outcomeCounts = { winnable: 0, stranded: 0, unreachable: 0 };
  for (let seed = 1; seed <= worldCount; seed++) {
    const result = readRooms(generateWorldText(seed));
    if (!listErrorCodes(result).every((code) => code in outcomeCounts)) continue;
    const outcome = listErrorCodes(result)[0] ?? "winnable";
    expect(outcome, `seed ${seed}:\n${generateWorldText(seed)}`).toBe(
      checkWinnabilityExhaustively(result.world ?? result.draft, GAME_SYMBOLS),
    );
    outcomeCounts[outcome]++;
  }
  if (process.env.WORLDS) console.log(outcomeCounts);
  expect(Math.min(...Object.values(outcomeCounts))).toBeGreaterThanOrEqual(10);
});
