import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { expect, test } from "vitest";
import { writeFiles } from "../../src/cli/write-files.ts";
import { addFaultySlime, copyStarter, ROOT, rewriteFile, runCli } from "../support/browser.ts";
import { withTemporaryDirectory } from "../support/tools.ts";

const readDirectoryContents = (directory: string) =>
  Object.fromEntries(readdirSync(directory).map((name) => [name, readFileSync(join(directory, name), "latin1")]));

test.each([
  [[]],
  [["bulid"]],
  [["init"]],
  [["init", ""]],
  [["build", "--tv", "secam"]],
  [["build", "a", "b"]],
  [["compile", "a.ts"]],
  [["replay"]],
  [["play", "--port", "70000"]],
  [["replay", ".", "a.txt", "--frames", "1.5"]],
])("invalid usage exits with status 2: %j", (args) => {
  expect(runCli(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/usage/i) });
});

test("an invalid path exits with status 1, a source location, a cause and no stack trace", () =>
  withTemporaryDirectory((directory) => {
    writeFileSync(join(directory, "a.ts"), "export function run(): void {}");
    writeFileSync(join(directory, "short.dat"), "x");
    writeFileSync(join(directory, "empty.txt"), "");
    const cases = [
      ["build nowhere", "game.ts:1:1: there is no game.ts in directory nowhere"],
      ["compile b.ts -o b.asm", "b.ts:1:1: cannot read b.ts: no such file"],
      ["compile a.ts -o a.ts", "a.ts:1:1: output path a.ts is an existing source file"],
      ["compile a.ts -o a.ts/a.asm", "cannot write a.ts/a.asm"],
      ["replay . a.ts", 'a.ts:1:1: "export" is not a frame number'],
      [
        "replay . empty.txt --savekey short.dat",
        "short.dat:1:1: --savekey: short.dat has size 1; expected 32768 bytes",
      ],
      ["init a.ts", "cannot write a.ts"],
    ];
    for (const [command, message] of cases) {
      const { status, stderr } = runCli(command.split(" "), directory);
      expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
      expect(stderr).toMatch(/^\S+:1:1: /);
      expect(stderr).not.toMatch(/^\s+at /m);
    }
  }));

test("an incorrect directory, command or name produces one diagnostic with a fix", () =>
  withTemporaryDirectory((directory) => {
    const gameDirectory = copyStarter(join(directory, "bog"));
    const getStderr = (command: string, cwd = gameDirectory) => runCli(command.split(" "), cwd).stderr;
    expect(getStderr("build", directory)).toMatch(
      /^game\.ts:1:1: there is no game\.ts in the current directory\n.*: `bog`/,
    );
    expect(getStderr("build", join(gameDirectory, "rooms"))).toContain(": `..`");
    expect(getStderr("build game.ts")).toContain(": `.`");
    expect(getStderr("compile game.ts -o a.asm")).toMatch(/^game\.ts:1:10: .*engine.*\n.*\n.*\n.*toady2600 build.*\n$/);

    rewriteFile(join(gameDirectory, "enemies", "slime.ts"), (text) => text.replace('"slime"', '"blob"'));
    expect(getStderr("build")).toMatch(/no sprite in sprites\/ named "blob"[\s\S]*Add it there, or use/);
    rewriteFile(join(gameDirectory, "enemies", "slime.ts"), (text) => text.replace("export ", ""));
    expect(getStderr("build")).toContain("Add `export` to its declaration.\n");
    rewriteFile(join(gameDirectory, "rooms", "world.txt"), (text) =>
      text.replace(/^##\.{28}##$/m, `##${" ".repeat(28)}##`),
    );
    expect(getStderr("build")).toContain("write `.` for each empty cell");
  }));

test("a diagnostic about a path has no game directory prefix, and quotes no source line", () =>
  withTemporaryDirectory((directory) => {
    writeFileSync(join(directory, "notes.txt"), "some notes");
    expect(runCli(["solve", "bog", "-o", "notes.txt"], directory).stderr).toMatch(
      /^notes\.txt:1:1: .*not a replay\n.*\n$/,
    );
  }));

test("the starter has a sprite for every room object that the studio can add", () =>
  withTemporaryDirectory((directory) => {
    rewriteFile(join(copyStarter(directory), "rooms", "world.txt"), (text) =>
      text.replace("start at s", "start at s\nswitch at 24,6"),
    );
    expect(runCli(["build", directory])).toMatchObject({ status: 0, stderr: "" });
  }));

test("init keeps an existing package.json, and writes nothing if game.ts exists", () =>
  withTemporaryDirectory((directory) => {
    writeFileSync(join(directory, "package.json"), "mine");
    expect(runCli(["init", "."], directory)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Kept the existing package.json"),
    });
    expect(readFileSync(join(directory, "package.json"), "utf8")).toBe("mine");
    expect(existsSync(join(directory, "enemies", "green-toady.ts"))).toBe(true);

    mkdirSync(join(directory, "other"));
    writeFileSync(join(directory, "other", "game.ts"), "mine");
    expect(runCli(["init", "other"], directory)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("game.ts"),
    });
    expect(readDirectoryContents(join(directory, "other"))).toEqual({ "game.ts": "mine" });
  }));

test("writeFiles writes all of its files or none", () =>
  withTemporaryDirectory((directory) => {
    writeFileSync(join(directory, "a"), "old");
    expect(() => writeFiles({ [join(directory, "a")]: "new", [join(directory, "a", "b")]: "new" })).toThrow(
      "cannot write",
    );
    expect(() => writeFiles({ [join(directory, "a")]: "new", [directory]: "new" })).toThrow("not a file");
    expect(readDirectoryContents(directory)).toEqual({ a: "old" });
  }));

test("the outputs do not depend on the directory, BOM or line endings, and a failed build leaves them intact", () =>
  withTemporaryDirectory((directory) => {
    copyStarter(join(directory, "plain"));
    expect(runCli(["build"], join(directory, "plain"))).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/ROM +█+░+ /),
    });
    const outputs = readDirectoryContents(join(directory, "plain", "build"));
    expect(Object.keys(outputs)).toEqual([
      "game (NTSC).F4S",
      "game.asm",
      "game.bin",
      "game.lst",
      "game.sym",
      "report.json",
    ]);

    const gameDirectory = copyStarter(join(directory, "l'été à #1 100%", "mon jeu"));
    for (const name of readdirSync(gameDirectory, { recursive: true, encoding: "utf8" }).filter((path) =>
      /\.(ts|txt|json)$/.test(path),
    )) {
      rewriteFile(
        join(gameDirectory, name),
        (text) => `\ufeff${text.trimEnd().replaceAll("\n\n", "\n\n\n").replaceAll("\n", " \t\r\n")}`,
      );
    }
    const outputDirectory = join(directory, "sortie é");
    expect(runCli(["build", gameDirectory, "-o", outputDirectory]).status).toBe(0);
    const crlfOutputs = readDirectoryContents(outputDirectory);
    expect(crlfOutputs["game.bin"] === outputs["game.bin"]).toBe(true);

    rewriteFile(join(gameDirectory, "enemies", "slime.ts"), (text) =>
      text.replace("yield* wander(self)", "self.x = Math.random()"),
    );
    const { status, stderr } = runCli(["build", "mon jeu", "-o", outputDirectory], join(gameDirectory, ".."));
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^mon jeu.enemies.slime\.ts:\d+:\d+: .*\n.*Math\.random/),
    ]);
    expect(readDirectoryContents(outputDirectory)).toEqual(crlfOutputs);
  }));

test("replay reports a win, a profile and a screenshot", () =>
  withTemporaryDirectory((directory) => {
    const replayPath = join(copyStarter(join(directory, "game")), "replays", "win.txt");
    const frames = Number(readFileSync(replayPath, "utf8").match(/^\d+/gm)?.at(-1));
    const { status, stdout } = runCli(
      ["replay", "game", replayPath, "--json", "--profile", "--png", "end.png"],
      directory,
    );
    const result = JSON.parse(stdout);
    expect([status, result]).toEqual([0, expect.objectContaining({ won: true, frames })]);
    expect(result.profile).toContainEqual(
      expect.objectContaining({ source: expect.objectContaining({ file: expect.stringMatching(/hero\.ts/) }) }),
    );
    const { width, height, data } = decode(readFileSync(join(directory, "end.png")));
    expect([width, height, new Set(data).size > 2]).toEqual([800, 576, true]);
  }));

test("replay reports a range fault by its source line", () =>
  withTemporaryDirectory((directory) => {
    const gameDirectory = copyStarter(join(directory, "game"));
    addFaultySlime(gameDirectory);
    writeFileSync(join(gameDirectory, "wait.txt"), "30 fire\n32\n500\n");
    const { status, stdout, stderr } = runCli(["replay", "wait.txt", "--json"], gameDirectory);
    expect(JSON.parse(stdout)).toMatchObject({ won: false, fault: { file: "enemies/slime.ts" } });
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^enemies.slime\.ts:\d+:\d+: .*range fault.*\n.*self\.health \+= 9/),
    ]);
  }));

test.skipIf(process.platform === "win32")("SIGINT during writeFiles takes effect after the last file is written", () =>
  withTemporaryDirectory((directory) => {
    const script = `
      import { writeFiles } from "./src/cli/write-files.ts";
      const [, a, b] = process.argv;
      writeFiles({ [a]: "new", get [b]() { process.kill(process.pid, "SIGINT"); return "new"; } });
    `;
    const args = ["--input-type=module", "-e", script, join(directory, "a"), join(directory, "b")];
    expect(spawnSync(process.execPath, args, { cwd: ROOT }).signal).toBe("SIGINT");
    expect(readDirectoryContents(directory)).toEqual({ a: "new", b: "new" });
  }),
);
