import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { startGame } from "../../src/cli/testing.ts";
import { RangeFault } from "../../src/index.ts";

const SLIME = `import { defineEnemy, ram, u8 } from "toady2600";
export const m = ram({ mode: u8, value: u8, out: u8, lives: u8 });
m.lives += 3;
const SPEEDS = [1, 2, 3], COSTS = { 2: 5, 4: 6 };
function grow(count: number): number {
  let size = 1;
  for (let i = 0; i < count; i++) size *= 3;
  return size >> 12;
}
export const slime = defineEnemy({ sprite: "slime", health: 1, damage: 0, *behave() {
  while (true) {
    if (m.mode === 1 && SPEEDS[m.value] > 1) m.out++;
    if (m.mode === 2 && 100 % m.value === 0) m.out++;
    if (m.mode === 3) m.out = grow(m.value);
    if (m.mode === 4) m.out = COSTS[m.value] === undefined ? (SPEEDS[7] ?? 9) : 1;
    yield;
  }
} });`;

const root = mkdtempSync(join(tmpdir(), "toady-testing-"));
afterAll(() => rmSync(root, { recursive: true }));
cpSync("templates/starter", root, { recursive: true });
writeFileSync(join(root, "enemies/slime.ts"), SLIME);
const { m } = await import(pathToFileURL(join(root, "enemies/slime.ts")).href);
const { default: game } = await import(pathToFileURL(join(root, "game.ts")).href);

function runSlime(state, definition = game) {
  const play = startGame(definition, root);
  play.removeEnemies();
  play.addEnemy("slime", { x: play.hero.x, y: play.hero.y });
  Object.assign(m, state);
  play.step(2);
}

test.each([
  ["a read outside a constant array", 1, 2, 3, /slime.ts:12: the index is 3/],
  ["a division by zero", 2, 5, 0, /slime.ts:13: division by zero/],
  ["the overflow of a local", 3, 10, 11, /slime.ts:7: the value is 177147/],
  ["a key outside a table", 4, 3, 5, /slime.ts:15: the index is 5/],
])("%s throws, as the cartridge would stop", (_name, mode, validValue, invalidValue, message) => {
  runSlime({ mode, value: validValue });
  expect(m.out).toBeGreaterThan(0);
  expect(m.lives).toBe(3);
  expect(() => runSlime({ mode, value: invalidValue })).toThrow(RangeFault);
  expect(() => runSlime({ mode, value: invalidValue })).toThrow(message);
});

test("a function that the test has replaced is the one that runs", () => {
  const slime = {
    ...game.enemies.slime,
    *behave() {
      m.out = 77;
      yield;
    },
  };
  runSlime({}, { ...game, enemies: { ...game.enemies, slime } });
  expect(m.out).toBe(77);
});
