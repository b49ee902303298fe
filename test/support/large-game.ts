/** Generates the files of a winnable game of any size, for the tests of the limits and for the benchmark. */

import { createFileHost } from "../../src/cli/project-files.ts";
import type { ProjectFiles } from "../../src/toolchain/project.ts";

export interface LargeGameOptions {
  readonly roomCount: number;
  readonly areaCount: number;
  /** Each lock has two flags: its own and its key's. */
  readonly lockCount: number;
  readonly enemyTypeCount: number;
  /** The enemy types take turns to use this many distinct scripts. */
  readonly behaviourCount: number;
  /** Distinct frames, in addition to the `BASE_FRAME_COUNT` that every generated game has. */
  readonly frameCount: number;
  /** Each sign has its own text of one screen. */
  readonly signCount: number;
  /** The width of each area's grid. */
  readonly columnCount: number;
}

/** The game of the build time benchmark: 1,000 rooms, 200 flags and 600 distinct sprite frames. */
export const BENCHMARK_GAME: LargeGameOptions = {
  roomCount: 1000,
  areaCount: 50,
  lockCount: 100,
  enemyTypeCount: 100,
  behaviourCount: 32,
  frameCount: 600,
  signCount: 300,
  columnCount: 5,
};

const SMALL_GAME: LargeGameOptions = {
  roomCount: 4,
  areaCount: 1,
  lockCount: 1,
  enemyTypeCount: 1,
  behaviourCount: 8,
  frameCount: 4,
  signCount: 1,
  columnCount: 4,
};

const BASE_SPRITES = ["hero", "key", "lock", "stairs", "goal"];
export const BASE_FRAME_COUNT = BASE_SPRITES.length;

const HUES = "yellow brown orange red pink purple violet blue azure sky teal green lime olive tan".split(" ");
const WORDS = "north moss gate under river old stone keep amber reed lamp fog".split(" ");
const MAX_POSE_FRAMES = 4;

const listIndexes = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** Returns a pseudo-random integer below `limit` that depends only on `seed`. */
function hashBelow(seed: number, limit: number): number {
  const mixed = Math.imul(seed + 1, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) % limit;
}

/** Two rows of each frame spell its number, so no two frames are equal. */
function formatSprite(name: string, firstFrame: number, frameCount: number): string {
  const formatRow = (frame: number, row: number): string =>
    ([0x3c, 0x81 | ((frame & 63) << 1), 0x81 | ((frame >> 6) << 1)][row] ?? 0x18 | hashBelow(8 * frame + row, 256))
      .toString(2)
      .padStart(8, "0")
      .replaceAll("0", ".")
      .replaceAll("1", "#");
  const rows = listIndexes(8).map((row) => {
    const cells = listIndexes(frameCount).map((offset) => formatRow(firstFrame + offset, row));
    return `${cells.join(" ")} ${HUES[firstFrame % HUES.length]}${4 + (row >> 2)}`;
  });
  return [`sprite ${name}`, ...rows].join("\n");
}

function formatTileMap(sides: readonly string[], seed: number): string {
  const rows = listIndexes(11).map((row) => [...(row % 10 === 0 ? "#".repeat(32) : `##${".".repeat(28)}##`)]);
  if (sides.includes("north")) rows[0].fill(".", 13, 19);
  if (sides.includes("south")) rows[10].fill(".", 13, 19);
  for (const row of rows.slice(4, 7)) {
    if (sides.includes("west")) row.fill(".", 0, 2);
    if (sides.includes("east")) row.fill(".", 30);
  }
  for (const [index, row] of [1, 9].entries()) {
    const column = 6 + hashBelow(2 * seed + index, 4) + 14 * index;
    rows[row].fill("#", column, column + 2 + hashBelow(seed, 2));
  }
  return rows.map((row) => row.join("")).join("\n");
}

/**
 * The rooms form one path, which winds through each area's grid and takes stairs to the next area. The locks are evenly
 * spaced on it, each with its key in the same room. The enemy types change gradually along the path.
 */
export function generateLargeGame(options: Partial<LargeGameOptions> = {}): Record<string, string> {
  const { roomCount, areaCount, lockCount, enemyTypeCount, behaviourCount, frameCount, signCount, columnCount } = {
    ...SMALL_GAME,
    ...options,
  };
  const getArea = (room: number): number => Math.floor((room * areaCount) / roomCount);
  const getPosition = (room: number): [column: number, row: number] => {
    const index = room - Math.ceil((getArea(room) * roomCount) / areaCount);
    const [row, offset] = [Math.floor(index / columnCount), index % columnCount];
    return [row % 2 === 0 ? offset : columnCount - 1 - offset, row];
  };
  const getSide = (room: number, other: number): string | undefined => {
    if (other < 0 || getArea(room) !== getArea(other)) return undefined;
    const [[column, row], [otherColumn, otherRow]] = [getPosition(room), getPosition(other)];
    if (row !== otherRow) return otherRow > row ? "south" : "north";
    return otherColumn > column ? "east" : "west";
  };
  const lockableRooms = listIndexes(roomCount).filter((room) => getSide(room, room + 1));
  const lockRooms = listIndexes(lockCount).map(
    (lock) => lockableRooms[Math.floor((lock * lockableRooms.length) / lockCount)],
  );

  // Frames that the enemies' poses do not hold go to the sprites of signs.
  const framesPerEnemy = Math.min(Math.floor(frameCount / enemyTypeCount), MAX_POSE_FRAMES);
  const signFrameCount = frameCount - framesPerEnemy * enemyTypeCount;
  const signSpriteCount = Math.max(Math.min(signCount, signFrameCount), 1);
  const frameCounts = [
    ...BASE_SPRITES.map((name): [string, number] => [name, 1]),
    ...listIndexes(enemyTypeCount).map((type): [string, number] => [`enemy-${type}`, framesPerEnemy]),
    ...listIndexes(signSpriteCount).map((index): [string, number] => [
      `sign-${index}`,
      Math.max(Math.ceil((signFrameCount - index) / signSpriteCount), 1),
    ]),
  ];
  let nextFrame = 0;
  const sprites = frameCounts.map(([name, count]) => {
    nextFrame += count;
    return formatSprite(name, nextFrame - count, count);
  });

  const signsByRoom = Map.groupBy(listIndexes(signCount), (sign) => Math.floor((sign * roomCount) / signCount));
  const files: Record<string, string> = {};
  for (const room of listIndexes(roomCount)) {
    const [area, lock] = [getArea(room), lockRooms.indexOf(room)];
    const [entrySide, exitSide] = [getSide(room, room - 1), getSide(room, room + 1)];
    const firstType = Math.floor((room * enemyTypeCount) / roomCount);
    const enemies = listIndexes(1 + hashBelow(room, 3)).map(
      (slot) => `enemy-${(firstType + slot * hashBelow(room + slot, 4)) % enemyTypeCount}`,
    );
    const signs = (signsByRoom.get(room) ?? []).map((sign, index) => {
      const text = `${sign}: ${listIndexes(3)
        .map((word) => WORDS[hashBelow(3 * sign + word, WORDS.length)])
        .join(" ")}`;
      return `sign at ${26 + 2 * index},${2 + 6 * (index % 2)} says "${text}" sprite sign-${sign % signSpriteCount}`;
    });
    const isLast = room === roomCount - 1;
    const lines = [
      `room r${room} at ${getPosition(room).join(",")}`,
      formatTileMap([entrySide ?? "", exitSide ?? ""], room),
      room === 0 ? "start at 2,9" : `enemies ${enemies.join(" ")}`,
      ...signs,
      lock >= 0 && `flag ${2 * lock} key-${lock}\nflag ${2 * lock + 1} lock-${lock}`,
      lock >= 0 && `item key at 15,5 as key-${lock}\nlocked at ${exitSide} as lock-${lock}`,
      isLast && "goal at 2,1",
      !isLast && !exitSide && `stairs at 2,1 to r${room + 1}`,
      room > 0 && !entrySide && `stairs at 2,9 to r${room - 1}`,
    ];
    const path = `rooms/area-${area}.txt`;
    files[path] ??= `area area-${area}\ncolours ${HUES[area % HUES.length]}${2 + Math.floor(area / HUES.length)}\n`;
    files[path] += `${lines.filter(Boolean).join("\n")}\n`;
  }
  return {
    ...files,
    "sprites/sprites.txt": `${sprites.join("\n")}\n`,
    "game.ts": `import { defineEnemy, defineGame, type Enemy, key, wait, wander } from "toady2600";

const createBehaviour = (restFrames: number) =>
  function* (self: Enemy) {
    while (true) {
      for (let frame = 0; frame < 60; frame++) yield* wander(self);
      yield* wait(restFrames);
    }
  };
const behaviours = Array.from({ length: ${behaviourCount} }, (_, index) => createBehaviour(10 + index));

export default defineGame({
  title: "Long Road",
  health: 24,
  items: { key },
  enemies: {
${listIndexes(enemyTypeCount)
  .map(
    (type) =>
      `    "enemy-${type}": defineEnemy({ sprite: "enemy-${type}", health: 1, damage: 1, behave: behaviours[${type % behaviourCount}] }),`,
  )
  .join("\n")}
  },
});
`,
  };
}

/** Returns a project that has only the files of `texts`, and the library. */
export const createProjectFiles = (texts: Readonly<Record<string, string>>): ProjectFiles => ({
  ...createFileHost(import.meta.dirname),
  readProjectFile: (path) => texts[path],
  paths: Object.keys(texts),
});
