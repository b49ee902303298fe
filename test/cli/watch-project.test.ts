import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test } from "vitest";
import { watchProject } from "../../src/cli/studio/watch-project.ts";

/** The time allowed for the remaining events of one file operation to arrive. */
const DRAIN_MS = 30;

let root: string;
let changeCount: number;
let errors: unknown[];
let stopWatching: () => void;

function writeProjectFile(path: string) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), String(performance.now()));
}

async function expectChange(operation: () => void) {
  await sleep(DRAIN_MS);
  changeCount = 0;
  operation();
  await expect.poll(() => changeCount, { interval: 5, timeout: 10_000 }).toBeGreaterThan(0);
}

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "toady2600-watch-"));
  writeProjectFile("rooms/a.txt");
  [changeCount, errors] = [0, []];
  stopWatching = watchProject(
    root,
    () => changeCount++,
    (error) => errors.push(error),
  );
});

afterEach(() => {
  stopWatching();
  rmSync(root, { recursive: true, force: true });
  expect(errors).toEqual([]);
});

test("reports a write and a deletion", async () => {
  await expectChange(() => writeProjectFile("rooms/a.txt"));
  await expectChange(() => rmSync(join(root, "rooms/a.txt")));
});

test("reports each atomic save by rename, and a later write to the same path", async () => {
  for (let saveCount = 0; saveCount < 3; saveCount++) {
    await expectChange(() => {
      writeProjectFile("rooms/.a.tmp");
      renameSync(join(root, "rooms/.a.tmp"), join(root, "rooms/a.txt"));
    });
  }
  await expectChange(() => writeProjectFile("rooms/a.txt"));
});

test("reports changes inside a new directory", async () => {
  await expectChange(() => writeProjectFile("enemies/bosses/golem.ts"));
  await expectChange(() => writeProjectFile("enemies/bosses/golem.ts"));
});

test.each([
  ["deleted", () => rmSync(join(root, "rooms"), { recursive: true })],
  ["renamed", () => renameSync(join(root, "rooms"), join(root, "old-rooms"))],
])("reports changes inside a directory that was %s and recreated", async (_, removeDirectory) => {
  await expectChange(() => {
    removeDirectory();
    writeProjectFile("rooms/a.txt");
  });
  await expectChange(() => writeProjectFile("rooms/a.txt"));
});

test("ignores build outputs, replays, node_modules and hidden files", async () => {
  await sleep(DRAIN_MS);
  changeCount = 0;
  for (const path of ["build/game.bin", "replays/a.txt", "node_modules/a/index.js", ".git/HEAD", "rooms/.a.swp"]) {
    writeProjectFile(path);
  }
  await sleep(5 * DRAIN_MS);
  expect(changeCount).toBe(0);
  await expectChange(() => writeProjectFile("rooms/build/a.txt"));
});
