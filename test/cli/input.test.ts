import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { buildCartridge } from "../../src/adventure/build.ts";
import { createProjectHost, openProjectDirectory } from "../../src/cli/project-files.ts";
import { Interpreter } from "../../src/compiler/ir/interpret.ts";
import { loadModules } from "../../src/compiler/load/index.ts";
import { getProgramRoots, lowerToIr } from "../../src/compiler/lower/index.ts";
import { parseReplay } from "../../src/emulator/replay.ts";
import { compileRoutines } from "../../src/toolchain/compile-routines.ts";
import { createEditedProject } from "../support/projects.ts";

function createDirectory(files, template) {
  const root = mkdtempSync(join(tmpdir(), "toady-input-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  if (template) cpSync(template, root, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** Returns the first diagnostic that `action` throws, as `code file:line`. */
function describeFirstError(action) {
  try {
    action();
  } catch (error) {
    if (!error.diagnostics) throw error;
    const [{ code, source }] = error.diagnostics;
    return `${code} ${source.file}:${source.line}`;
  }
}

const loadMain = (root) => loadModules("main.ts", createProjectHost(root));
const compileMain = (text) =>
  compileRoutines(
    "main.ts",
    {
      readProjectFile: () =>
        `import { buildTime, ram, u8 } from "toady2600"; export const m = ram({ a: u8 });\n${text}`,
    },
    { optimize: "balanced", checked: true },
  );

test("a file in a content directory that is not read is named, unless it is a backup", () => {
  const paths = ["sprites/title.png", "music/victory", "rooms/a.txt~", "rooms/#a.txt#", "rooms/a.bak", "rooms/.a.swp"];
  const { warnings } = buildCartridge(createEditedProject(Object.fromEntries(paths.map((path) => [path, "x"]))));
  const ignoredFiles = warnings.filter(({ code }) => code === "ignored-file").map(({ source }) => source.file);
  expect(ignoredFiles).toEqual(["music/victory", "sprites/title.png"]);
});

test.each(["game.ts", "toady.json", "sprites/extra.txt"])("%s in UTF-16 is reported as such", (path) => {
  const root = createDirectory({ [path]: Buffer.from("\uFEFF{}", "utf16le") }, "templates/starter");
  expect(describeFirstError(() => buildCartridge(openProjectDirectory(root)))).toBe(`not-text ${path}:1`);
});

test("a Latin-1 character is reported at its line", () => {
  const text = Buffer.from("30 fire\n32 # café\n", "latin1").toString();
  expect(describeFirstError(() => parseReplay(text, "win.txt"))).toBe("not-text win.txt:2");
});

test.each([
  ["missing-glyph", 'texts: { a: "Hello",\n b: "5 §" }'],
  ["missing-glyph", 'ending: "The end, " +\n "5 §"'],
  ["unknown-name", '\n startsWith: ["wand"]'],
  ["unknown-name", "\n helth: 3"],
  ["invalid-option", "\n health: 300"],
])("%s in a definition is reported at its line: %s", (code, option) => {
  const edit = (text) => text.replace(/defineGame\(\{/, `defineGame({ ${option},`);
  const original = readFileSync("templates/starter/game.ts", "utf8");
  const key = /\w+/.exec(option)[0];
  const text = edit(original.replace(new RegExp(`^  ${key}:.*,\n`, "m"), ""));
  const line = text.slice(0, text.indexOf("defineGame({")).split("\n").length + 1;
  expect(describeFirstError(() => buildCartridge(createEditedProject({ "game.ts": text })))).toBe(
    `${code} game.ts:${line}`,
  );
});

test("an endless loop is stopped by its iteration count", () => {
  expect(describeFirstError(() => compileMain("\nfor (;;);"))).toBe("build-time-timeout main.ts:3");
});

test.each([
  ["an outer loop", "\nouter: while (true) {\nfor (let i = 0; i < 50; i++) if (i === 20) continue outer; }"],
  ["an inner loop", "for (const i of [1, 2]) {\ndo {} while (i); }"],
  ["a loop that catches the error", "try {\nwhile (true) {} } catch {}"],
  ["recursion", "\nconst count = (n) => (n < 2 ? 1 : count(n - 1) + count(n - 2));\ncount(200);"],
  ["a buildTime function", "const f = buildTime(() => {\nwhile (true); });\nexport function run() { m.a = f(); }"],
])("endless build-time code is reported at its line: %s", (_name, text) => {
  let time = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (time += 100));
  onTestFinished(() => clock.mockRestore());
  expect(describeFirstError(() => compileMain(text))).toBe("build-time-timeout main.ts:3");
});

test.each(["m.a", "m.a = 1", "{ try { return m.a; } catch { return 0; } }"])(
  "buildTime cannot access state: %s",
  (body) => {
    const text = `const f = buildTime(() => ${body});\nexport function run() { m.a = f(); }`;
    expect(describeFirstError(() => compileMain(text))).toBe("build-time-state main.ts:3");
  },
);

test("a buildTime function may cache its result in a variable", () => {
  const text = "let table; const f = buildTime(() => (table ??= [1, 2]));\nexport function run() { m.a = f()[1]; }";
  expect(() => compileMain(text)).not.toThrow();
});

test("a function that no bank can hold is rejected before it is optimised", () => {
  const text = `export function run() {\n${"if (m.a > 9) m.a += 3; else m.a ^= 5;\n".repeat(2000)}}`;
  expect(describeFirstError(() => compileMain(text))).toBe("function-too-long main.ts:2");
});

test("two paths to one file are one module", () => {
  const root = createDirectory({
    "main.ts": 'import a from "./lib/a.ts"; import b from "./LIB/a.ts"; export const isSame = a === b;',
    "lib/a.ts": "export default {};",
  });
  // On a case-sensitive file system, a link gives the directory its second spelling.
  if (!createProjectHost(root).readProjectFile("LIB/a.ts")) symlinkSync("lib", join(root, "LIB"));
  expect(loadMain(root).exports.isSame).toBe(true);
});

test("the package's internal files cannot be imported", () => {
  const root = createDirectory({});
  for (const specifier of [
    relative(root, resolve("src/adventure/schema/state.ts")),
    "./node_modules/toady2600/src/index.ts",
    "toady2600/src/index.ts",
    "./<toady2600>/lang/state.ts",
  ]) {
    writeFileSync(join(root, "main.ts"), `\nimport "${specifier}";`);
    expect(describeFirstError(() => loadMain(root))).toBe("internal-import main.ts:2");
  }
});

test("JSON files and npm packages can be imported, and the functions of an ES module are compiled", () => {
  const root = createDirectory({
    "main.ts": `import { ram, u8 } from "toady2600";
      import levels from "./levels.json" with { type: "json" };
      import { clamp } from "@demo/maths";
      import { triple } from "legacy";
      export const m = ram({ index: u8, out: u8 });
      const LIMIT = triple(3);
      export function run() { m.index = 1; m.out = clamp(levels[m.index].speed, LIMIT); }`,
    "levels.json": '\uFEFF[{ "speed": 2 },\r\n{ "speed": 40 }]',
    "node_modules/@demo/maths/package.json": '{ "type": "module", "exports": { "import": "./lib/index.js" } }',
    "node_modules/@demo/maths/lib/index.js": 'export { clamp } from "./clamp.js";',
    "node_modules/@demo/maths/lib/clamp.js": "export const clamp = (value, max) => Math.min(value, max);",
    "node_modules/legacy/package.json": '{ "main": "main.js" }',
    "node_modules/legacy/main.js": "exports.triple = (value) => 3 * value;",
  });
  const loader = loadMain(root);
  const program = lowerToIr(loader, getProgramRoots(loader.exports));
  const interpreter = new Interpreter(program);
  interpreter.callFunction(program.entries[0]);
  expect(program.state.map((region) => interpreter.getCells(region))).toEqual([[1], [9]]);
});

test.each(['{\n"a": 1,\n}', "[\n1,\n?]"])("an error in a JSON file is reported at its line: %j", (text) => {
  const root = createDirectory({ "main.ts": 'import "./a.json";', "a.json": text });
  expect(describeFirstError(() => loadMain(root))).toBe("syntax-error a.json:3");
});
