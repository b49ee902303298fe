import { expect, test } from "vitest";
import { computeSpawnPointStatuses, readWorld } from "../../../src/adventure/world/index.ts";
import {
  createHomeRoomText,
  createRoomText,
  createSeededRandom,
  createTileMap,
  findRoom,
  GAME_SYMBOLS,
  listErrorCodes,
  readGameFiles,
  readRooms,
  readValidWorld,
} from "./support.ts";

const listSpawnCells = (world) => world.areas[0].spawnPoints.map(({ x, y }) => `${x / 4},${y / 8}`);
const createRoomWithWalls = (walls, ...lines) =>
  `room home at 0,0\n${createTileMap("", ...walls)}\nstart at 2,1\ngoal at 4,1\n${lines.join("\n")}`;

/** Computes the spawn mask pixel by pixel from its specification, for a room with no gates or stairs. */
function computeReferenceMask(world, room, width, height) {
  const { rows } = world.layouts[room.layout];
  const isFloorBox = (x, y, w, h) => {
    for (let j = y; j < y + h; j++) for (let i = x; i < x + w; i++) if (rows[j >> 3]?.[i >> 2] !== ".") return false;
    return true;
  };
  const entries = world.rooms[world.start.room] === room ? [[world.start.x, world.start.y]] : [];
  for (let x = 0; x <= 120; x++) entries.push([x, 0], [x, 80]);
  for (let y = 0; y <= 80; y++) entries.push([0, y], [120, y]);
  const openEntries = entries.filter(([x, y]) => isFloorBox(x, y, 8, 8));
  const reached = new Set(openEntries.map(([x, y]) => y * 256 + x));
  for (const position of reached) {
    for (const to of [position - 1, position + 1, position - 256, position + 256])
      if (!reached.has(to) && isFloorBox(to & 255, to >> 8, 8, 8)) reached.add(to);
  }
  const getGap = (a, size, b) => Math.max(a - (b + 8), b - (a + size));
  const isSafe = ({ x, y }) =>
    isFloorBox(x, y, width, height) &&
    reached.has(y * 256 + x) &&
    openEntries.every(([ex, ey]) => getGap(x, width, ex) >= 16 || getGap(y, height, ey) >= 16);
  return world.areas[room.area].spawnPoints.reduce((mask, point, i) => mask | (isSafe(point) << i), 0);
}

test("spawn masks match the per-pixel reference on random rooms", () => {
  const masks = new Set();
  for (let seed = 1; seed <= 60; seed++) {
    const random = createSeededRandom(seed);
    const walls = Array.from({ length: 12 }, () => [2 + random(22), 2 + random(5), 1 + random(6), 1 + random(3)]);
    const [kind, size] = random(3) ? ["slime", 8] : ["giant", 16];
    const result = readRooms(
      `room home at 0,0\n${createTileMap(["", "we", "ns"][random(3)], ...walls)}\nstart at 2,1\ngoal at 4,1\nenemies ${kind} ${kind}`,
    );
    const world = result.world ?? result.draft;
    expect(world.rooms[0].spawnMask, `seed ${seed}`).toBe(computeReferenceMask(world, world.rooms[0], size, size));
    masks.add(world.rooms[0].spawnMask);
  }
  expect(masks.size).toBeGreaterThan(20);
});

test("Mirewood's rooms without gates or objects match the reference masks", () => {
  const { world } = readWorld(readGameFiles("games/mirewood"));
  const destinationRooms = world.rooms.flatMap(({ objects }) => objects.map(({ to }) => world.rooms[to?.room]));
  const plainRooms = world.rooms.filter(
    (room) => room.gates.length + room.objects.length === 0 && !destinationRooms.includes(room),
  );
  expect(plainRooms.length).toBeGreaterThan(5);
  for (const room of plainRooms.slice(0, 12))
    expect(room.spawnMask, room.name).toBe(computeReferenceMask(world, room, 8, 8));
});

test("each unsafe spawn point has the expected status", () => {
  const walls = [
    [20, 1, 1, 4],
    [20, 4, 10, 1],
    [10, 8],
  ];
  const lines = ["points 4,2 9,8 24,2 14,6 26,8 18,8", "door at 14,6 22,5-23,9 until cleared", "enemies slime"];
  const [statuses] = computeSpawnPointStatuses(readValidWorld(createRoomWithWalls(walls, ...lines)), GAME_SYMBOLS);
  expect(statuses.slice(0, 6)).toEqual(["entry", "wall", "unreachable", "gate", "apart", "safe"]);
});

test("the destination of stairs counts as a room entry", () => {
  const world = readValidWorld(
    `points 15,5\n${createHomeRoomText("stairs at 28,1 to cave")}\n${createRoomText("cave", "4,4", "", "stairs at 17,6 to home")}`,
  );
  expect(computeSpawnPointStatuses(world).map(([first]) => first)).toEqual(["safe", "entry"]);
});

test("a wall over one point makes it unsafe and moves none", () => {
  const before = readValidWorld(createRoomWithWalls([], "enemies slime slime slime slime"));
  const [column, row] = listSpawnCells(before)[2].split(",").map(Number);
  const after = readValidWorld(createRoomWithWalls([[column, row]], "enemies slime slime slime slime"));
  expect(listSpawnCells(after)).toEqual(listSpawnCells(before));
  expect(after.rooms[0].spawnMask).toBe(before.rooms[0].spawnMask & ~4);
});

test("a room with little floor moves only as many points as it lacks, and spaces them apart", () => {
  const before = listSpawnCells(readValidWorld(createHomeRoomText()));
  const world = readValidWorld(createRoomWithWalls([[2, 2, 28, 8]], "enemies slime slime slime"));
  const moved = listSpawnCells(world).filter((cell, i) => cell !== before[i]);
  expect(moved).toHaveLength(3);
  const columns = moved.map((cell) => Number.parseInt(cell, 10)).sort((a, b) => a - b);
  expect(Math.min(columns[1] - columns[0], columns[2] - columns[1])).toBeGreaterThanOrEqual(5);
});

test("two rooms with no floor in common both get enough spawn points", () => {
  const world =
    readValidWorld(`${createRoomWithWalls([[2, 2, 28, 8]], "enemies slime slime slime slime", "stairs at 28,1 to low")}
room low at 3,3\n${createTileMap("", [2, 1, 28, 8])}\nstairs at 2,9 to home\nenemies slime slime slime slime`);
  expect(findRoom(world, "home").spawnMask ^ findRoom(world, "low").spawnMask).toBe(255);
});

test("pinned points are not moved, and the other points do not overlap them", () => {
  const points = listSpawnCells(readValidWorld(`points 8,3 14,4\n${createHomeRoomText("enemies slime")}`));
  expect(points.slice(0, 2)).toEqual(["8,3", "14,4"]);
  expect(new Set(points).size).toBe(8);
  expect(points.filter((cell) => ["7,3", "9,3", "13,4", "15,4"].includes(cell))).toEqual([]);
});

test("the too-few-spawn-points diagnostic names the room and shows the points on its tile map", () => {
  const result = readRooms(
    createRoomWithWalls(
      [
        [2, 2, 28, 8],
        [10, 1, 20, 1],
      ],
      "enemies slime slime",
    ),
  );
  expect(listErrorCodes(result)).toEqual(["too-few-spawn-points"]);
  const [{ cause, detail, source }] = result.diagnostics;
  expect([cause, source.line]).toEqual(["room home has 2 enemies but 0 safe spawn points", 16]);
  expect(detail[4]).toBe(" 3 #######11#######################   4 at 8,8:   overlaps a wall");
});
