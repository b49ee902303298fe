/** Projects for tests: the repository's games, with edits. */

import { fileURLToPath } from "node:url";
import { createFileHost, openProjectDirectory } from "../../src/cli/project-files.ts";
import { createParseCache } from "../../src/compiler/load/parse-cache.ts";
import { getLibraryFileName } from "../../src/diagnostics/source-location.ts";
import { createSeededRandom, createTileMap } from "../adventure/world/support.ts";

export const openRepositoryProject = (game) =>
  openProjectDirectory(fileURLToPath(new URL(`../../${game}`, import.meta.url)));

const fileHost = createFileHost(import.meta.dirname);
const [libraryTexts, parseCaches] = [new Map<string, string | undefined>(), new Map<string, string>()];
const readLibrary = (path) => libraryTexts.getOrInsertComputed(path, () => fileHost.readLibrary?.(path));
const readParseCache = (path) =>
  parseCaches.getOrInsertComputed(path, () => createParseCache(getLibraryFileName(path), readLibrary(path) ?? ""));

/** Reads and parses the library once in each process, as the built package does. */
export const CACHED_LIBRARY_HOST = { ...fileHost, readLibrary, readParseCache };

export const openCachedStarter = () => ({ ...openRepositoryProject("templates/starter"), readLibrary, readParseCache });

/** Each of `edits` is a file's new text, or a function of its old text. `files` defaults to the starter. */
export function createEditedProject(edits = {}, files = openRepositoryProject("templates/starter")) {
  const readProjectFile = (path) =>
    typeof edits[path] === "function"
      ? edits[path](files.readProjectFile(path))
      : (edits[path] ?? files.readProjectFile(path));
  return { ...files, readProjectFile, paths: [...new Set([...files.paths, ...Object.keys(edits)])] };
}

/**
 * Returns `roomCount` rooms on a grid 16 wide, each with random pillars and up to `maxEnemyCount` enemies of
 * `enemyTypes`.
 */
export function generateRoomGrid(roomCount, enemyTypes, maxEnemyCount) {
  const getRandomBelow = createSeededRandom(roomCount);
  const rooms = Array.from({ length: roomCount }, (_, i) => {
    const sides = [
      i >= 16 && "n",
      i % 16 < 15 && i + 1 < roomCount && "e",
      i + 16 < roomCount && "s",
      i % 16 > 0 && "w",
    ];
    const pillars = [
      [6 + 2 * getRandomBelow(4), 2 + getRandomBelow(2), 2],
      [18 + 2 * getRandomBelow(4), 7 + getRandomBelow(2), 2],
    ];
    const enemies = Array.from(
      { length: i === 0 ? 0 : 1 + getRandomBelow(maxEnemyCount) },
      () => enemyTypes[getRandomBelow(enemyTypes.length)],
    );
    const lines = [
      i === 0 && "start at 2,1",
      i === roomCount - 1 && "goal at 28,9",
      enemies.length > 0 && `enemies ${enemies.join(" ")}`,
    ];
    return [
      `room r${i} at ${i % 16},${(i >> 4) % 16}`,
      createTileMap(sides.filter(Boolean).join(""), ...pillars),
      ...lines.filter(Boolean),
    ].join("\n");
  });
  return `area maze\n${rooms.join("\n")}\n`;
}
