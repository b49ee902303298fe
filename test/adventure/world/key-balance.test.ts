import { expect, test } from "vitest";
import { checkKeyBalance } from "../../../src/adventure/world/proof/key-balance.ts";
import { TransitionSystem } from "../../../src/adventure/world/proof/transitions.ts";
import { createFlagLines, createRoomText, createSeededRandom, listErrorCodes, readRooms } from "./support.ts";

/** Returns a connected graph of locks between nodes, with keys and a goal that requires a visit to another node. */
function generateMaze(seed) {
  const random = createSeededRandom(seed);
  const nodeCount = 3 + random(5);
  const tree = Array.from({ length: nodeCount - 1 }, (_, index) => [random(index + 1), index + 1]);
  const locks = [...tree, ...Array.from({ length: random(3) }, () => [random(nodeCount), random(nodeCount)])];
  const keys = Array.from({ length: locks.length + random(2) }, () => Math.min(random(nodeCount), random(nodeCount)));
  return { nodeCount, locks, keys, switchNode: random(nodeCount), goal: random(nodeCount) };
}

function createSystem({ nodeCount, locks, keys, switchNode, goal }) {
  const switchBit = locks.length + keys.length;
  const lockEdges = locks.flatMap(([a, b], bit) => [
    { from: a, to: b, bit },
    { from: b, to: a, bit },
  ]);
  return new TransitionSystem({
    nodes: Array.from({ length: nodeCount }, () => [{}]),
    start: 0,
    initialBits: [],
    initialKeyCount: 0,
    bitNames: new Array(switchBit + 1).fill(""),
    moveEdges: lockEdges.map(({ from, to, bit }) => ({ from, to, needs: [bit] })),
    actionEdges: [
      ...lockEdges.map(({ from, bit }) => ({ from, needs: [], setsBits: [bit], keyDelta: -1 })),
      ...keys.map((from, index) => ({ from, needs: [], setsBits: [locks.length + index], keyDelta: 1 })),
      { from: switchNode, needs: [], setsBits: [switchBit], keyDelta: 0 },
      { from: goal, needs: [switchBit], setsBits: [], keyDelta: 0, roomObject: { kind: "goal" } },
    ],
  });
}

/** Tries every order of the locks. */
function canRunOutOfKeys({ locks, keys, switchNode, goal }) {
  const states = new Map([[0, new Set([0])]]);
  for (const [openMask, nodes] of states) {
    if (nodes.has(goal) && nodes.has(switchNode)) continue;
    const openCount = locks.filter((_, lock) => openMask & (1 << lock)).length;
    if (keys.filter((node) => nodes.has(node)).length === openCount) return true;
    for (const [lock, ends] of locks.entries())
      if (ends.some((node) => nodes.has(node))) states.set(openMask | (1 << lock), new Set([...nodes, ...ends]));
  }
  return false;
}

test("the key balance proves no random maze in which the keys can run out, and most of the others", () => {
  const counts = { softlocked: 0, proved: 0, undecided: 0 };
  for (let seed = 1; seed <= 1500; seed++) {
    const maze = generateMaze(seed);
    const { kind } = checkKeyBalance(createSystem(maze), new Map());
    const isSoftlocked = canRunOutOfKeys(maze);
    if (isSoftlocked) expect(kind, `seed ${seed}`).toBe("undecided");
    counts[isSoftlocked ? "softlocked" : kind]++;
  }
  expect(counts.softlocked).toBeGreaterThan(150);
  expect(counts.proved).toBeGreaterThan(2 * counts.undecided);
});

/** A row of 25 halls, each with a dungeon of 4 locks below it. The goal requires the switch at the end of every dungeon. */
function readDungeons(isKeyMisplaced) {
  const flagNames = [];
  const allocateFlag = (name) => flagNames[flagNames.push(name) - 1];
  const rooms = Array.from({ length: 25 }, (_, hall) => {
    const [area, column] = [`area a${hall >> 4}`, hall % 16];
    const dungeon = [0, 1, 2, 3, 4].map((depth) => {
      const hasKey = isKeyMisplaced && hall === 20 ? depth !== 2 : depth < 4;
      return createRoomText(
        `d${hall}-${depth}`,
        `${column},${depth}`,
        depth === 0 ? `s${hall > 0 ? "w" : ""}e` : depth < 4 ? "ns" : "n",
        hall === 0 && depth === 0 ? "start at 4,2" : "",
        hall === 15 && depth === 0 ? "exit east to d16-0" : "",
        hasKey ? `item key at 8,2 as ${allocateFlag(`key-${hall}-${depth}`)}` : "",
        depth < 4
          ? `locked at south as ${allocateFlag(`lock-${hall}-${depth}`)}`
          : `switch at 8,8 as ${allocateFlag(`end-${hall}`)}`,
      );
    });
    return [area, ...dungeon].join("\n");
  });
  const finale = Array.from({ length: 26 }, (_, index) =>
    createRoomText(
      `f${index}`,
      `${index % 16},0`,
      index < 25 ? "we" : "w",
      index === 0 ? "exit west to d24-0" : index === 16 ? "exit west to f15" : "",
      index < 25 ? `door at east until end-${index}` : "goal at 8,8",
    ).replace(/^/, `area f${index >> 4}\n`),
  );
  return readRooms([createFlagLines(...flagNames), ...rooms, ...finale].join("\n"));
}

test("25 dungeons with 100 locks, open in any order, are proved winnable", () => {
  expect(readDungeons(false).diagnostics).toEqual([]);
});

test("one key behind its own lock among 100 is reported as a softlock", () => {
  expect(listErrorCodes(readDungeons(true))).toEqual(["stranded"]);
});
