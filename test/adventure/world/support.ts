import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { isWorldFile, readWorld } from "../../../src/adventure/world/index.ts";

export const SPRITES = `
sprite small
${"######## white\n".repeat(8)}
sprite big wide
${"######## white\n".repeat(16)}`;

export const GAME_SYMBOLS = {
  enemies: { slime: { sprite: "small" }, giant: { sprite: "big" }, ghost: { sprite: "small", needs: ["bow"] } },
  items: {
    key: { isPersistent: true, opensLocks: true },
    bow: { isPersistent: true },
    bombs: { isPersistent: true, opensCrackedWalls: true },
    boots: { isPersistent: true },
    heart: { isPersistent: false },
  },
  objects: { flower: {} },
  terrain: { mud: {} },
  scripts: ["riddle"],
  initialItems: [],
};

/** Returns a walled tile map with an opening in the middle of each side whose initial is in `sides`. */
export function createTileMap(sides = "", ...walls) {
  const rows = Array.from({ length: 11 }, (_, row) =>
    Array.from({ length: 32 }, (_, column) => {
      const [isMiddleColumn, isMiddleRow] = [column >= 14 && column < 18, row >= 4 && row < 7];
      if (row === 0 || row === 10) return isMiddleColumn && sides.includes(row ? "s" : "n") ? "." : "#";
      if (column < 2 || column > 29) return isMiddleRow && sides.includes(column < 2 ? "w" : "e") ? "." : "#";
      return ".";
    }),
  );
  for (const [column, row, columns = 1, height = 1, cell = "#"] of walls) {
    for (let r = row; r < row + height; r++) rows[r].fill(cell, column, column + columns);
  }
  return rows.map((row) => row.join("")).join("\n");
}

export const createRoomText = (name, gridPosition, sides, ...lines) =>
  [`room ${name} at ${gridPosition}`, createTileMap(sides), ...lines].join("\n");

export const createFlagLines = (...names) => names.map((name, id) => `flag ${id} ${name}`).join("\n");

/** Returns the minimal valid game: one room, with `lines` appended. */
export const createHomeRoomText = (...lines) =>
  createRoomText("home", "0,0", "", "start at 2,1", "goal at 28,9", ...lines);

export const readRooms = (rooms, otherFiles = {}) =>
  readWorld(
    new Map(Object.entries({ "rooms/a.txt": `area a\n${rooms}`, "sprites/base.txt": SPRITES, ...otherFiles })),
    GAME_SYMBOLS,
  );

export function readValidWorld(rooms, otherFiles = {}) {
  const { world, diagnostics } = readRooms(rooms, otherFiles);
  expect(diagnostics).toEqual([]);
  return world;
}

export const listErrorCodes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

export const findRoom = (world, name) => world.rooms.find((room) => room.name === name);

export const serialiseWithoutSources = (value) =>
  JSON.stringify(value, (key, propertyValue) => (key === "source" ? undefined : propertyValue));

export function readGameFiles(game) {
  const directory = new URL(`../../../${game}/`, import.meta.url);
  const paths = readdirSync(directory, { recursive: true }).map((path) => path.replaceAll("\\", "/"));
  return new Map(paths.filter(isWorldFile).map((path) => [path, readFileSync(new URL(path, directory), "utf8")]));
}

/** Returns a seeded generator of integers from 0 to `limit - 1`. */
export function createSeededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 8) % limit;
  };
}

/** Returns `roomCount` rooms on a grid 16 rooms wide, each with an opening to every neighbour. */
export function createRoomGridText(roomCount, getExtraLines = () => []) {
  const rooms = Array.from({ length: roomCount }, (_, i) => {
    const sides = [
      i >= 16 && "n",
      i % 16 < 15 && i + 1 < roomCount && "e",
      i + 16 < roomCount && "s",
      i % 16 > 0 && "w",
    ];
    const statements = [i === 0 && "start at 2,1", i === roomCount - 1 && "goal at 28,9", ...getExtraLines(i)];
    return createRoomText(
      `r${i}`,
      `${i % 16},${i >> 4}`,
      sides.filter(Boolean).join(""),
      ...statements.filter(Boolean),
    );
  });
  return rooms.join("\n");
}
