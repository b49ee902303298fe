import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { adventureEngine } from "../../../src/adventure/engine.ts";
import * as factories from "../../../src/compiler/diagnostics.ts";
import * as limits from "../../../src/compiler/limits.ts";
import { BUILD_TIME_MODULES } from "../../../src/toolchain/load-project.ts";
import { collectDiagnostics, IMPORTS } from "./support.ts";

const libraryHost = {
  modules: { ...BUILD_TIME_MODULES, ...adventureEngine.buildTimeModules },
  packageEntries: { toady2600: "index.ts" },
  readLibrary: (path) => readFileSync(new URL(`../../../src/${path}`, import.meta.url), "utf8"),
};

const PRELUDE = `${IMPORTS}
export const hero = ram({ x: int(0, 159), health: u8, armed: flag, bag: array(4, u8), brain: script });
const enemies = pool(4, { x: u8 }), SPEEDS = { slow: 1, fast: 3 }, TABLE = [5, 1, 4];
function* wait(frames) { while (frames-- > 0) yield; }
`;

const wrapInEntry = (code, topLevelCode = "") => `${topLevelCode}\nexport function run() {\n${code}\n}`;
const wrapInScript = (code) => wrapInEntry("hero.brain = behave();", `function* behave() {\n${code}\n}`);

/**
 * Each case is a diagnostic code, a source in which `»` marks the expected location, and text expected in the message.
 */
const ERROR_CASES = [
  ["unknown-name", wrapInEntry("»heor.x = 1;"), "Did you mean `hero`?"],
  ["unknown-name", wrapInEntry("const speed = 1; hero.x += »sped;"), "Did you mean `speed`?"],
  ["unknown-name", "const twice = »TABEL.length * 2;", "Did you mean `TABLE`?"],
  ["unknown-property", wrapInEntry("»hero.helth = 1;"), "Did you mean `health`?"],
  ["unknown-property", wrapInEntry("for (const e of enemies) if (»e.X) hero.x = 0;"), "`e` has no `X`"],
  [
    "unknown-property",
    wrapInEntry("move(»SPEEDS.fats);", "const move = (n) => { hero.x += n; };"),
    "Did you mean `fast`?",
  ],
  ["unknown-property", wrapInEntry("hero.x = »Math.flor(3);"), "Did you mean `floor`?"],
  ["unknown-property", wrapInEntry("for (let i = 0; i < »enemies.lenght; i++) hero.x++;"), "Did you mean `length`?"],
  ["unknown-property", wrapInEntry("const { »helth } = hero; hero.x = helth;"), "`hero` has no `helth`"],
  [
    "unknown-property",
    wrapInEntry("if (hero.x === »Mode.Idel) hero.x++;", "enum Mode { Idle }"),
    "Did you mean `Idle`?",
  ],
  ["not-whole", wrapInEntry("»hero.x += 0.5;"), "fixed("],
  ["not-whole", wrapInEntry("»hero.x = Infinity;"), "255"],
  ["not-whole", wrapInEntry("hero.x = »hero.x * 0.1;"), "Math.floor"],
  ["fraction-too-precise", wrapInEntry("let v = hero.x; for (const e of enemies) »v *= 0.75;"), "Math.floor"],
  ["inexact-formula", wrapInEntry("hero.x = »Math.floor(Math.log1p(hero.x * hero.health));"), "mask"],
  ["needs-build-time-arguments", wrapInEntry("hero.x = Math.round(»Math.atan2(hero.health, 1));"), "array"],
  ["resizes-array", wrapInEntry("»hero.bag.push(1);"), "list(capacity, type)"],
  ["array-method", wrapInEntry("»hero.bag.join();"), "`join`"],
  ["assigns-read-only", wrapInEntry("»hero.bag = [1, 2, 3, 4];"), "one field or element"],
  ["assigns-read-only", wrapInEntry("»LIMITS.top = 4;", "const LIMITS = Object.freeze({ top: 1 });"), "freeze"],
  ["assigns-constant", wrapInEntry("»SPEEDS = 1;"), "`let`"],
  ["shared-object", wrapInEntry("const p = { x: hero.x }; let q = p; q = { x: 1 }; »p.x++;"), "...p"],
  [
    "shared-object",
    wrapInEntry("let p = { x: hero.x }; const q = p; p.x++; p = { x: hero.x }; hero.x = »q.x;"),
    "...p",
  ],
  ["shared-object", wrapInEntry("const q = { x: hero.x }; let »p = q; p.x++; p = { x: hero.x };"), "...p"],
  [
    "moved-element",
    wrapInEntry(
      "shots.push({ x: hero.x }); const [s] = shots; s.x++; drop(); hero.x = »s.x;",
      "const shots = [], drop = () => shots.shift();",
    ),
    "again",
  ],
  [
    "moved-element",
    wrapInEntry(
      "shots.push({ x: hero.x }); const s = shots[0]; for (const e of enemies) { s.x++; »shots.length = 0; }",
      "const shots = [];",
    ),
    "again",
  ],
  [
    "shared-object",
    wrapInEntry("const s = { x: hero.x }; shots.push(s); shots[0].x++; hero.x = »s.x;", "const shots = [];"),
    "pool",
  ],
  ["allocation", wrapInEntry("const seen = »new Set([hero.x]);"), "heap allocation"],
  ["escapes", wrapInEntry("let »f = () => 1; f = () => 2;"), "`const`"],
  ["mixed-objects", wrapInEntry("const p = hero.armed ? hero : »{ x: hero.x };"), "top level"],
  ["object-identity", wrapInEntry("hero.armed = »f() === f();", "const f = () => [1];"), "heap allocation"],
  ["run-time-key", wrapInEntry("const p = »{ [hero.x]: 1 };"), "constant names"],
  ["variable-length", wrapInEntry("const seen = »new Array(hero.x);"), "`push`"],
  ["array-too-long", wrapInEntry("»BIG[hero.x] = 1;", "const BIG = new Array(257).fill(0);"), "257"],
  ["constant-collection", wrapInEntry("»SEEN.add(hero.x);", "const SEEN = new Set();"), "use an array"],
  [
    "iterator-use",
    wrapInEntry("const keys = hero.bag.keys(); for (const i of keys); for (const i of »keys);"),
    "[...iterator]",
  ],
  [
    "store-not-an-option",
    wrapInEntry('»s.mode = "rn";', 'const s = ram({ mode: oneOf("idle", "run") });'),
    "idle, run",
  ],
  ["unsupported", wrapInEntry("»hero.bag.sort();"), "(a, b) => a - b"],
  ["unsupported", wrapInEntry("o.f();", "const o = { f() { »super.toString(); } };"), "use classes"],
  ["too-large", wrapInEntry("hero.health = »hero.x * 1e12;"), "32 bits"],
  ["bare-division", wrapInEntry("hero.x = »hero.health / 2;"), "Math.floor"],
  ["division-by-zero", wrapInEntry("hero.health = »hero.x % 0;"), "zero"],
  ["division-by-zero", wrapInEntry("hero.health = »1 % NONE;", "const NONE = 0;"), "zero"],
  [
    "build-time-variable",
    wrapInEntry("n ^= 1; hero.x = »f();", "let n = 0; const g = () => n, f = buildTime(() => g());"),
    "uses n",
  ],
  ...[
    ["const g = { read: () => n }, f = buildTime(() => g.read());", "uses n"],
    ["class G { get value() { return n; } } const g = [new G()], f = buildTime(() => g[0].value);", "uses n"],
    ["const f = buildTime(() => o.inner.count);", "uses o"],
    ["let id = 0; const f = buildTime(() => id++);", "another result"],
  ].map(([declaration, text]) => [
    "build-time-variable",
    wrapInEntry(
      "n ^= 1; o.inner.count ^= 1; hero.x = »f();",
      `let n = 0; const o = { inner: { count: 0 } }; ${declaration}`,
    ),
    text,
  ]),
  ["math-random", wrapInEntry("hero.x = Math.floor(»Math.random() * 8);"), "random"],
  ["needs-build-time-arguments", wrapInEntry("hero.x = »f(hero.x);", "const f = buildTime((n) => n);"), "`f`"],
  ["run-time-string", wrapInEntry('»hero.health = "full";'), "oneOf"],
  ["run-time-string", wrapInEntry('const label = »"x: " + hero.x;'), "oneOf"],
  ["run-time-string", wrapInEntry('if (»hero.health === "full") hero.x++;'), "oneOf"],
  ["not-a-number", wrapInEntry("»hero.x = roll;", "const roll = () => 4;"), "add `()`"],
  ["not-a-number", wrapInEntry("move();", "const move = (n) => { »hero.x += n; };"), "missing argument"],
  ["not-a-function", wrapInEntry("»hero.health();"), "a number"],
  ["not-an-object", wrapInEntry("hero.health = »hero.x.value;"), "`hero.x` is a number"],
  ["not-iterable", wrapInEntry("for (const speed of »SPEEDS) hero.x += speed;"), "an object"],
  ["mixed-types", wrapInEntry("if (»(hero.armed && hero.x) === 1) hero.x++;"), "every path"],
  ["used-before-declaration", wrapInEntry("hero.x = »v; const v = 1;"), "`v`"],
  [
    "used-before-declaration",
    wrapInEntry("switch (hero.x) { case 0: const v = hero.health; break; case 1: hero.x = »v; }"),
    "`v`",
  ],
  ["var-declaration", wrapInEntry("»var v = 1; hero.x = v;"), "`let`"],
  ["assigns-constant", wrapInEntry("const v = 1; »v++;"), "`let`"],
  ["store-out-of-range", wrapInEntry("»hero.x = 160;"), "0..159"],
  ["index-out-of-range", wrapInEntry("»hero.bag[4] = 1;"), "0 to 3"],
  ["index-out-of-range", wrapInEntry("»enemies[-1].x = 1;"), "0 to 3"],
  ["index-out-of-range", wrapInEntry("hero.x = »TABLE[3];"), "0 to 2"],
  ["recursion", wrapInEntry("f(3);", "function f(n) { if (n) g(n); } function g(n) { »f(n - 1); }"), "loop"],
  ["recursion", wrapInScript("yield; yield* »behave();"), "while (true)"],
  ["not-on-console", wrapInEntry("»console.log(hero.x);"), "console"],
  ["not-on-console", wrapInEntry("»setTimeout(() => hero.x++, 100);"), "yield"],
  ["not-on-console", wrapInEntry("hero.x = »Date.now() & 7;"), "frames"],
  ["unsupported", wrapInEntry("»try { hero.x++; } catch {}"), "`try`"],
  ["unsupported", wrapInEntry("»pause();", "async function pause() {}"), "generator"],
  ["missing-yield-star", wrapInScript("»wait(30);"), "yield* wait("],
  ["missing-yield-star", wrapInScript("yield »wait(30);"), "yield* wait("],
  ["not-a-generator", wrapInScript("const step = () => hero.x++; yield* »step();"), "without `yield*`"],
  ["not-a-generator", wrapInEntry("hero.brain = »wait;"), "call it"],
  ["yields-value", wrapInScript("»yield 30;"), "one frame"],
  ["script-as-value", wrapInEntry("const »brain = hero.brain; brain.next();"), "directly"],
  ["script-touches-itself", wrapInScript("»hero.brain = wait(3);"), "`brain`"],
  ["script-started-early", wrapInEntry("»hero.brain.next();", "hero.brain = wait(1);"), "compiled function"],
  ["syntax-error", wrapInEntry("if (hero.x > 1 »{ hero.x = 0; }"), "expected"],
  ["syntax-error", wrapInEntry("»yield;"), "function*"],
  ["syntax-error", "const pattern = »/(?<a/;", "regular expression"],
  ["not-loadable", 'import levels from »"./levels.txt"; levels;', ".txt"],
  ["bad-entry", "export class »Game {}", "plain function"],
  ["missing-file", 'import { bat } from »"./enemies/bat"; bat;', "enemies/bat.ts"],
  ["unknown-package", 'import { clamp } from »"lodash"; clamp;', "./"],
  ["unknown-package", 'import { i8 } from »"toady"; i8;', 'Did you mean "toady2600"?'],
  ["missing-export", 'import { »flags } from "toady2600"; flags;', "Did you mean `flag`?"],
  ["missing-export", 'import »toady from "toady2600"; toady;', "braces"],
  ["type-as-value", 'export interface Kind {} import { »Kind as K } from "./main"; K;', "annotations"],
  ["not-loadable", "»namespace Game { export const n = 1; }", "namespace"],
  ["not-loadable", "const n = »await 1;", "await"],
  ["not-loadable", "»namespace Game.Rules { export const n = 1; }", "namespace"],
  ["not-loadable", 'const rules = »import("./rules.ts");', "`import()`"],
  ["not-loadable", "const url = »import.meta.url;", "`import.meta`"],
  ["not-loadable", '»import rules = require("./rules.ts");', "`import … =`"],
  ["not-loadable", "export »import speed = SPEEDS.fast;", "`import … =`"],
  ["unsupported", wrapInEntry("hero.x = »1n;"), "`1n`"],
  ["unsupported", wrapInEntry("»enum Mode { Idle } hero.x = Mode.Idle;"), "top level"],
  ["threw", "  »const game = ram({ score: 0 });", "not a state type"],
  ["threw", "»hero.x = 500;", "0..159"],
  [
    "threw",
    wrapInEntry('hero.x = »id("bta");', 'const id = buildTime((name) => { throw new Error("no " + name); });'),
    "no bta",
  ],
  ["bad-entry", "export »function move(n) { hero.x += n; }", "plain function"],
  ["bad-symbol", "export »function hero_x() {}", "another name"],
];

test.each(ERROR_CASES)("%s: %j", (code, markedSource, expectedText) => {
  const text = PRELUDE + markedSource;
  const precedingLines = text.slice(0, text.indexOf("»")).split("\n");
  const diagnostics = collectDiagnostics({ "main.ts": text.replace("»", "") });
  expect(diagnostics).toMatchObject([
    { code, source: { file: "main.ts", line: precedingLines.length, column: precedingLines.at(-1).length + 1 } },
  ]);
  expect(`${diagnostics[0].cause} ${diagnostics[0].fix}`).toContain(expectedText);
});

const generateLines = (count, createLine) => Array.from({ length: count }, (_, i) => createLine(i)).join("\n");

/** Each function returns a program in which the limited quantity is exactly `n`. */
const LIMIT_CASES = [
  ["file-too-long", limits.MAX_FILE_LENGTH, (n) => "//".padEnd(n - PRELUDE.length, "x")],
  ["nested-too-deep", limits.MAX_NESTING, (n) => wrapInEntry(`hero.health = ${"~".repeat(n - 7)}hero.x;`)],
  [
    "calls-too-deep",
    limits.MAX_CALL_DEPTH,
    (n) =>
      wrapInEntry(
        "f2();",
        generateLines(n - 1, (i) => `function f${i + 2}() { ${i + 2 < n ? `f${i + 3}();` : ""} }`),
      ),
  ],
  [
    "table-too-long",
    limits.MAX_TABLE_LENGTH,
    (n) => wrapInEntry("hero.x = T[hero.health * 14];", `const T = Array.from({ length: ${n} }, (_, i) => i % 7);`),
  ],
  [
    "too-many-options",
    limits.MAX_OPTIONS,
    (n) =>
      wrapInEntry(
        "for (let k = A; k; k = k.next) hero.health++;",
        `const A = Array.from({ length: ${n} }).reduce((next) => ({ next }), null);`,
      ),
  ],
  ["expands-too-far", limits.MAX_EXPANSIONS, (n) => wrapInEntry(`const f = () => {}; ${"f();".repeat(n)}`)],
  ["too-many-yields", limits.MAX_RESUME_POINTS, (n) => wrapInScript("yield;".repeat(n - 1))],
];

test.each(LIMIT_CASES)("%s: %i is accepted, and one more is rejected", (code, limit, createProgram) => {
  expect(collectDiagnostics({ "main.ts": PRELUDE + createProgram(limit) })).toEqual([]);
  expect(collectDiagnostics({ "main.ts": PRELUDE + createProgram(limit + 1) })).toMatchObject([
    { code, source: { file: "main.ts" } },
  ]);
});

test("nesting that overflows the parser's stack is reported as a diagnostic", () => {
  expect(collectDiagnostics({ "main.ts": `${"[".repeat(50_000)}${"]".repeat(50_000)}` })).toMatchObject([
    { code: "nested-too-deep" },
  ]);
});

test("every diagnostic factory has a test case", () => {
  const testedCodes = new Set([...ERROR_CASES, ...LIMIT_CASES].map(([code]) => code));
  const codes = new Set(Object.values(factories).map((createMessage) => createMessage("a", "b", []).code));
  expect(codes).toEqual(testedCodes);
});

test("a missing entry file is reported at its start", () => {
  expect(collectDiagnostics({})).toMatchObject([{ code: "missing-file", source: { file: "main.ts", line: 1 } }]);
});

/** Compiles `body` against the package's real library. */
function compileWithEngine(body) {
  const main = `import { Facing, ram, u8 } from "toady2600";\nexport const m = ram({ x: u8 });${wrapInEntry(body)}`;
  return collectDiagnostics({ "main.ts": main }, libraryHost);
}

test.each([
  ["if (m.x === Facing.Rigth) m.x++;", "Did you mean `Right`?"],
  ["switch (m.x) { case Facing.Dwon: m.x++; }", "Did you mean `Down`?"],
  ["m.x = Facing.Lft ?? 0;", "Did you mean `Left`?"],
  ["m.x = Facing.up;", "Did you mean `Up`?"],
])("a misspelt member of an engine enum is reported: %s", (body, fix) => {
  expect(compileWithEngine(body)).toMatchObject([
    { code: "unknown-property", fix, source: { file: "main.ts", line: 4 } },
  ]);
});

test("a member of an engine enum and an absent option of a user's constant are accepted", () => {
  expect(compileWithEngine("if (m.x === Facing.Right) m.x++;")).toEqual([]);
  const text = wrapInEntry("hero.x = Options.Delay ?? 1;", "const Options = { Speed: 2 } as const;");
  expect(collectDiagnostics({ "main.ts": PRELUDE + text })).toEqual([]);
});

test("one run reports each error once, in source order, without cascading errors", () => {
  const text = wrapInEntry(
    `const half = heor.x;
    hero.x = half + 1;
    if (Math.random() < half) hero.helth = 0;
    for (const e of enemies) { f(e); f(hero); }`,
    "function f(who) { who.x *= 1.5; }",
  );
  const diagnostics = collectDiagnostics({ "main.ts": PRELUDE + text });
  expect(diagnostics.map(({ code }) => code)).toEqual(["not-whole", "unknown-name", "math-random", "unknown-property"]);
});

test("errors in several files are reported together, before any code runs", () => {
  const diagnostics = collectDiagnostics({
    "main.ts": 'import "./a"; import "./b"; import { n } from "./c"; throw n;',
    "a.ts": "let = ;",
    "c.ts": "export const m = 1;",
  });
  expect(diagnostics.map(({ code, source }) => `${code} ${source.file}`)).toEqual([
    "syntax-error a.ts",
    "missing-file main.ts",
    "missing-export main.ts",
  ]);
});

test("an error detected in library code is located at the user's call site", () => {
  const library = `import { int, ram } from "./lang/public.ts";
    const hero = ram({ x: int(0, 159) });
    const shift = (by) => { hero.x += by; };
    export const step = (by) => shift(by);
    export function define(kind) { if (!kind.sprite) throw Object.assign(new Error("no sprite"), { fix: "Add one." }); }`;
  const compileWithLibrary = (main) =>
    collectDiagnostics({ "src/index.ts": library, "main.ts": `import { step, define } from "toady2600";\n${main}` });
  expect(compileWithLibrary("export function run() {\n  step(1.5);\n  step('a');\n}")).toMatchObject([
    { code: "not-whole", source: { file: "main.ts", line: 3, column: 3 } },
    { code: "run-time-string", source: { file: "main.ts", line: 4, column: 3 } },
  ]);
  expect(compileWithLibrary("\ndefine({});")).toMatchObject([
    { cause: "no sprite", fix: "Add one.", source: { file: "main.ts", line: 3 } },
  ]);
});
