import { expect, test } from "vitest";
import { adventureEngine } from "../../../src/adventure/engine.ts";
import { state } from "../../../src/adventure/program.ts";
import { getWorld } from "../../../src/adventure/schema/tables.ts";
import { createFileHost } from "../../../src/cli/project-files.ts";
import { BareCpu } from "../../../src/emulator/cpu.ts";
import { createFlatProgram } from "../../../src/linker/flat.ts";
import { assembleStatements } from "../../../src/m6502/assemble.ts";
import { compileRoutines } from "../../../src/toolchain/compile-routines.ts";
import { BUILD_TIME_MODULES } from "../../../src/toolchain/load-project.ts";
import { overlapsWall, startInRoom } from "./support.ts";

const ORIGIN = 0x2000;

/** The engine's spawner for six areas, with its arguments in RAM. */
const TEST_PROGRAM = `
import { int, ram, createSpawner, u8 } from "toady2600";
export const m = ram({ area: int(0, 5), safe: u8, start: u8, count: int(0, 4) });
const spawn = createSpawner(Array.from({ length: 48 }, (_, point) => ({ x: (point * 37) % 121, y: (point * 29) % 81 })));
export const run = () => spawn(8 * m.area, m.safe, m.start, m.count);`;

const { readLibrary } = createFileHost(".");
const host = {
  modules: { ...BUILD_TIME_MODULES, ...adventureEngine.buildTimeModules },
  readProjectFile: (path: string) => (path === "main.ts" ? TEST_PROGRAM : undefined),
  packageEntries: { toady2600: "index.ts" },
  readLibrary: (path: string) =>
    path === "index.ts"
      ? `${readLibrary(path)}export { createSpawner } from "./adventure/runtime/spawn.ts";`
      : readLibrary(path),
};

/** The reference implementation: the first `count` safe points at or after `start`, modulo 8. */
const getExpectedPoints = (safe: number, start: number, count: number) =>
  [0, 1, 2, 3, 4, 5, 6, 7]
    .map((offset) => (start + offset) % 8)
    .filter((point) => safe & (1 << point))
    .slice(0, count);

test("the compiled spawner is correct for every mask, start and count, and positions three enemies within 189 cycles", () => {
  const { code } = compileRoutines("main.ts", host, { optimize: "balanced", checked: true });
  const { bytes, symbols } = assembleStatements(createFlatProgram(code), { address: ORIGIN });
  const cpu = new BareCpu();
  cpu.memory.set(bytes, ORIGIN);
  const getCells = (name: string, length = 1) => cpu.memory.subarray(symbols.get(name), symbols.get(name) + length);
  const mismatches = [];
  let maxCycles = 0;
  for (let safe = 0; safe < 256; safe++) {
    for (let start = 0; start < 8; start++) {
      for (let count = 0; count <= getExpectedPoints(safe, 0, 4).length; count++) {
        const area = (safe + start) % 6;
        for (const [name, value] of Object.entries({ area, safe, count, start: start + 8 * safe })) {
          getCells(`m_${name}`)[0] = value;
        }
        const [xs, ys] = [getCells("enemies_x", 4).fill(1), getCells("enemies_y", 4).fill(1)];
        const { cycles } = cpu.callRoutine(symbols.get("run"));
        if (count === 3) maxCycles = Math.max(maxCycles, cycles);
        const points = getExpectedPoints(safe, start, count).map((point) => 8 * area + point);
        const getExpectedCoordinates = (step: number, limit: number) =>
          [0, 1, 2, 3].map((slot) => (slot < count ? (points[slot] * step) % limit : 1));
        if (`${xs};${ys}` !== `${getExpectedCoordinates(37, 121)};${getExpectedCoordinates(29, 81)}`)
          mismatches.push({ safe, start, count });
      }
    }
  }
  expect(mismatches).toEqual([]);
  expect(code.faults).toEqual([]);
  expect(maxCycles).toBeLessThanOrEqual(189);
});

test("a room's enemies spawn on distinct safe points of its area, starting from one that the seed determines", () => {
  const play = startInRoom("hall", 56, 40);
  const seen = new Set();
  for (let seed = 0; seed < 256; seed++) {
    state.game.seed = seed;
    play.goTo("arena", { x: 0, y: 40 });
    const { area, spawnMask } = getWorld().rooms[state.room.index];
    const { spawnPoints } = getWorld().areas[area];
    const points = play.enemies.map(({ x, y }) => spawnPoints.findIndex((point) => point.x === x && point.y === y));
    expect(points).toEqual(getExpectedPoints(spawnMask, points[0], 4));
    expect(play.enemies.some((enemy) => overlapsWall(enemy))).toBe(false);
    seen.add(points[0]);
  }
  expect(seen.size).toBeGreaterThanOrEqual(4);
});
