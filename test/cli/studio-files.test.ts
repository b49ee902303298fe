import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createFileStore } from "../../src/cli/studio/file-store.ts";
import { saveChanges } from "../../src/service/save-changes.ts";
import { Documents } from "../../src/web/studio/documents.ts";
import { withTemporaryDirectory } from "../support/tools.ts";

const FILE = "rooms/a.txt";

function createGameFixture(directory: string) {
  const root = join(directory, "game");
  mkdirSync(join(root, "rooms"), { recursive: true });
  writeFileSync(join(root, "game.ts"), "");
  writeFileSync(join(root, FILE), "one\n");
  const network = { isConnected: true };
  const openTab = () => {
    const tab = new Documents(async (changes) => {
      if (!network.isConnected) throw new Error("connection refused");
      return saveChanges(createFileStore(root), changes);
    });
    tab.receiveSnapshot(createFileStore(root).readSnapshot());
    return tab;
  };
  return { root, network, openTab, readStoredText: () => readFileSync(join(root, FILE), "utf8") };
}

function appendLine(tab: Documents, line: string, file = FILE) {
  tab.applyEdit((editor) => editor.appendLines(file, [line]));
  return tab.saveChanges();
}

test("edits, undo and redo are written to disk", () =>
  withTemporaryDirectory(async (directory) => {
    const { root, openTab, readStoredText } = createGameFixture(directory);
    const tab = openTab();
    await Promise.all([appendLine(tab, "two"), appendLine(tab, "three"), appendLine(tab, "new", "rooms/b.txt")]);
    expect([readStoredText(), tab.unsavedChanges.value.size]).toEqual(["one\n\ntwo\n\nthree\n", 0]);
    for (let i = 0; i < 3; i++) tab.undoEdit();
    tab.redoEdit();
    await tab.saveChanges();
    expect([readStoredText(), readdirSync(join(root, "rooms"))]).toEqual(["one\n\ntwo\n", ["a.txt"]]);
  }));

test.each([
  ["mine", "second", "first"],
  ["theirs", "first", "second"],
] as const)("only lines that both tabs changed are a conflict, which %s resolves", (version, keptLine, discardedLine) =>
  withTemporaryDirectory(async (directory) => {
    const { openTab, readStoredText } = createGameFixture(directory);
    const [firstTab, secondTab] = [openTab(), openTab()];
    for (const [tab, text] of [
      [firstTab, "first"],
      [secondTab, "second"],
    ] as const) {
      tab.applyEdit((editor) => editor.replaceSpan({ source: { file: FILE, line: 1, column: 1 }, text: "one" }, text));
      await appendLine(tab, `room ${text}`);
    }
    expect(secondTab.saveError.value).toMatchObject({
      path: FILE,
      overlaps: [{ mine: ["second"], theirs: ["first"] }],
    });
    expect(readStoredText()).toBe("first\n\nroom first\n");
    await secondTab.resolveConflict(version);
    const rooms = "\n\nroom second\n\nroom first\n";
    expect([readStoredText(), secondTab.saveError.value]).toEqual([keptLine + rooms, undefined]);
    secondTab.undoEdit();
    await secondTab.saveChanges();
    expect(readStoredText()).toBe(discardedLine + rooms);
  }),
);

test("undo keeps external changes, and skips only a step whose own lines were changed", () =>
  withTemporaryDirectory(async (directory) => {
    const { root, openTab, readStoredText } = createGameFixture(directory);
    const tab = openTab();
    await appendLine(tab, "room two");
    await appendLine(tab, "room three");
    writeFileSync(join(root, FILE), `// external\n${readStoredText()}dark\n`);
    tab.receiveSnapshot(createFileStore(root).readSnapshot());
    expect(() => tab.undoEdit()).toThrow("changed externally");
    tab.undoEdit();
    await tab.saveChanges();
    expect(readStoredText()).toBe("// external\none\n\nroom three\ndark\n");
  }));

test("a read-only file is reported, and the edit is saved once it is writable", () =>
  withTemporaryDirectory(async (directory) => {
    const { root, openTab, readStoredText } = createGameFixture(directory);
    const tab = openTab();
    chmodSync(join(root, FILE), 0o444);
    await Promise.all([appendLine(tab, "new", "rooms/b.txt"), appendLine(tab, "two")]);
    expect(tab.saveError.value).toEqual({
      kind: "failed",
      message: expect.stringMatching(/a\.txt: the file is read-only/),
    });
    expect([readStoredText(), readdirSync(join(root, "rooms"))]).toEqual(["one\n", ["a.txt"]]);
    chmodSync(join(root, FILE), 0o644);
    await tab.saveChanges();
    expect([readStoredText(), readdirSync(join(root, "rooms"))]).toEqual(["one\n\ntwo\n", ["a.txt", "b.txt"]]);
  }));

// Like a full disk, the file size limit causes a short write and then an error.
test.skipIf(process.platform === "win32")("a write that runs out of space leaves every file intact", () =>
  withTemporaryDirectory((directory) => {
    const { root, readStoredText } = createGameFixture(directory);
    const script = `
      import { writeFiles } from "./src/cli/write-files.ts";
      const [, a, b] = process.argv;
      try { writeFiles({ [b]: "new", [a]: "x".repeat(100_000) }); } catch (error) { console.log(error.message); }
    `;
    const command = [
      process.execPath,
      "--input-type=module",
      "-e",
      script,
      join(root, FILE),
      join(root, "rooms/b.txt"),
    ];
    const { stdout } = spawnSync("sh", ["-c", 'ulimit -f 8; exec "$@"', "sh", ...command], { encoding: "utf8" });
    expect(stdout).toMatch(/cannot write .*a\.txt: file too large/);
    expect([readStoredText(), readdirSync(join(root, "rooms"))]).toEqual(["one\n", ["a.txt"]]);
  }),
);

test("a failed save sets saveError, and retains the edit for the next save", () =>
  withTemporaryDirectory(async (directory) => {
    const { network, openTab, readStoredText } = createGameFixture(directory);
    const tab = openTab();
    network.isConnected = false;
    await appendLine(tab, "two");
    expect([tab.saveError.value, tab.files.value.get(FILE)]).toEqual([
      { kind: "failed", message: "connection refused" },
      "one\n\ntwo\n",
    ]);
    network.isConnected = true;
    await tab.saveChanges();
    expect([tab.saveError.value, readStoredText()]).toEqual([undefined, "one\n\ntwo\n"]);
  }));

test("only the game's text files are writable, and no path outside its directory is accessed", () =>
  withTemporaryDirectory((directory) => {
    const { root } = createGameFixture(directory);
    const createWrite = (path: string) => () =>
      saveChanges(createFileStore(root), [{ path, before: null, after: "x" }]);
    mkdirSync(join(directory, "outside"));
    for (const path of [
      "game.ts",
      "enemies/a.txt",
      "../a.txt",
      "rooms/../../a.txt",
      join(directory, "a.txt"),
      "rooms/a\\..\\b.txt",
    ]) {
      expect(createWrite(path)).toThrow("does not write");
    }
    symlinkSync(join(directory, "outside"), join(root, "sprites"), "junction");
    expect(createWrite("sprites/deep/a.txt")).toThrow("resolves outside");
    expect(() => createFileStore(root).readSnapshot()).toThrow("resolves outside");
    expect(readdirSync(join(directory, "outside"))).toEqual([]);
  }));

test("a file that is not UTF-8 is not written", () =>
  withTemporaryDirectory((directory) => {
    const { root } = createGameFixture(directory);
    writeFileSync(join(root, FILE), "// café", "latin1");
    expect(() =>
      saveChanges(createFileStore(root), [
        { path: FILE, before: createFileStore(root).readSnapshot().files[FILE], after: "x" },
      ]),
    ).toThrow("not UTF-8");
  }));
