import { expect, test } from "vitest";
import { formatProgram, listReachableFuncs } from "../../../src/compiler/ir/print.ts";
import { IMPORTS, lowerFiles } from "./support.ts";

const PRELUDE = `${IMPORTS}
export const m = ram({ a: u8, k: int(0, 3) });
const actors = pool(4, { x: u8, unused: u8, brain: script });`;

const lowerSource = (text, reserved) => lowerFiles({ "main.ts": `${PRELUDE}\n${text}` }, reserved);
const listProgramValues = (program) =>
  listReachableFuncs(program).flatMap(({ blocks }) => blocks.flatMap(({ code }) => code));
const listTables = (program) => [
  ...new Set(listProgramValues(program).flatMap(({ region }) => (region?.space === "rom" ? region : []))),
];
const listFunctionNames = (program) => listReachableFuncs(program).map(({ name }) => name);

test("a small function lowers to the expected IR", () => {
  expect(formatProgram(lowerSource("export function run() { if (m.a > 9) m.k++; }"))).toBe(`run()
b0:
  v0 = load m_a 0
  v1 = lt 9 v0
  branch v1 b1 b2
b1: ; from b0
  v2 = load m_k 0
  v3 = add v2 1
  v4 = check 0..3 v3
  store m_k 0 v4
  jump b3
b2: ; from b0
  jump b3
b3: ; from b2 b1
  return
`);
});

test("equal tables are merged, and constant or linear tables are eliminated", () => {
  const program = lowerSource(`const K = [5, 1, 9, 2].map((hp, i) => ({ hp, same: hp, flat: 3, id: i + 4 }));
    export function run() { const k = K[m.k]; m.a = k.hp + k.same + k.flat + k.id; }`);
  expect(listTables(program)).toMatchObject([{ name: "K_hp", values: [5, 1, 9, 2], range: { lo: 1, hi: 9 } }]);
});

test("state contains the exported or referenced fields, initialised by top-level code", () => {
  const { state } = lowerSource("actors[2].x = 7; export function run() { actors[0].x++; }");
  expect(state.map(({ name, exported, values }) => [name, exported, values])).toEqual([
    ["m_a", true, [0]],
    ["m_k", true, [0]],
    ["actors_x", false, [0, 0, 7, 0]],
  ]);
});

test("numbers and pool elements share an instance, and other arguments have one each", () => {
  const program =
    lowerSource(`const hurt = (e, n) => { e.x -= n; }, by = (o) => { m.a += o.n; }, A = { n: 1 }, B = { n: 2 };
    export function run() { hurt(actors[0], 1); hurt(actors[m.k], m.a); by(A); by(B); by(A); }`);
  expect(listFunctionNames(program)).toEqual(["run", "hurt", "by", "by_2"]);
});

test.each([
  "for (const e of actors) e.brain = toad.behave(e);",
  "for (let i = 0; i < 4; i++) actors[i].brain = toad.behave(actors[i]);",
  "actors[m.k].brain = toad.behave(actors[m.k]);",
  "actors[2].brain = toad.behave(actors[2]);",
])("a script's own pool element is passed as its slot index: %s", (startCode) => {
  const program = lowerSource(`const toad = { *behave(self) { self.x++; } }; export function run() { ${startCode} }`);
  const [{ func }] = program.scripts[0].bodies;
  expect([func.name, func.params.length, func.blocks[0].code[0].op]).toEqual(["toad_behave", 1, "yield"]);
});

test("a test for undefined eliminates the range check", () => {
  const program = lowerSource(`const find = () => { for (const e of actors) if (e.x) return e; };
    const K = [{ f() { m.a++; } }, {}, { f() { m.a--; } }, {}];
    export function run() {
      const e = find(); if (e) e.x++;
      let best; for (const e of actors) if (!best || e.x < best.x) best = e;
      for (const k of K) { k.f?.(); if (k.f) k.f(); }
    }`);
  expect(listProgramValues(program).filter(({ fault }) => fault)).toEqual([]);
});

test("symbols avoid mnemonics, registers, upper-case and reserved names", () => {
  const names = ["inc", "x", "WSYNC", "toady_ram", "kernel", "café", "$"];
  const program = lowerSource(
    `${names.map((name) => `function ${name}() { m.a++; }`).join("")} export function run() { ${names.join("();")}(); }`,
    ["kernel"],
  );
  expect(listFunctionNames(program)).toEqual([
    "run",
    "inc_2",
    "_x",
    "wsync",
    "_toady_ram",
    "kernel_2",
    "cafe",
    "anonymous",
  ]);
});

test("an entry keeps its name, also when it is called or exported twice", () => {
  const program = lowerSource(
    "export function first() { second(); } export function second() { m.a++; } export { second as third };",
  );
  expect(listFunctionNames(program)).toEqual(["first", "second", "third"]);
});

test("every operation, terminator and loop has a source location", () => {
  const program = lowerSource(`function* wait(n) { while (n-- > 0) yield; }
    function* go(self) { yield* wait(self.x); }
    export function run() { for (const e of actors) if (e.brain.next().done) e.brain = go(e); }`);
  const blocks = listReachableFuncs(program).flatMap(({ blocks }) => blocks);
  expect(
    [...listProgramValues(program), ...blocks.map(({ terminator }) => terminator)].filter(({ source }) => !source),
  ).toEqual([]);
  expect(blocks.flatMap(({ loop }) => loop ?? [])).toMatchObject([{ line: 6 }, { line: 4, caller: { line: 5 } }]);
});

test("the symbol of a private field has the field's name and no file name", () => {
  const main = `${IMPORTS} export const m = ram({ x: u8 });
    class Timer { #count = 0; tick() { m.x = this.#count ^= 1; } }
    const timer = new Timer();
    export const run = () => timer.tick();`;
  expect(lowerFiles({ "main.ts": main }).state.map(({ name }) => name)).toEqual(["m_x", "timer_count"]);
});
