import { expect, test } from "vitest";
import { formatProgram } from "../../../src/compiler/ir/print.ts";
import { loadModules } from "../../../src/compiler/load/index.ts";
import { createParseCache } from "../../../src/compiler/load/parse-cache.ts";
import { getProgramRoots, lowerToIr } from "../../../src/compiler/lower/index.ts";
import { getLibraryFileName } from "../../../src/diagnostics/source-location.ts";
import { u8 } from "../../../src/lang/index.ts";
import { createHost, IMPORTS, lowerFiles } from "./support.ts";

const loadExports = (main, otherFiles = {}) => ({
  ...loadModules("main.ts", createHost({ "main.ts": main, ...otherFiles })).exports,
});

test("every export form is supported", () => {
  const main = `#!/usr/bin/env node
    export const a = 1, { b, c: [d] } = { b: 2, c: [3] };
    export let e = 4; e++;
    export enum F { G = 6 }
    export const enum H { I = F.G + 1 }
    export class J { constructor(readonly k: number) {} }
    export interface L {} export type M = L; type N = 1; declare const o: number;
    const p = 8; export { p as q, type N };
    export * from "./other"; export * as all from "./other"; export { default as r, type T } from "./other";
    export default (9)
    ;[1].length`;
  const other = "export const s = 10, a = 0; export type T = 1; export default 11;";
  const { F, H, J, all, ...rest } = loadExports(main, { "other.ts": other });
  expect(rest).toEqual({ a: 1, b: 2, d: 3, e: 5, q: 8, s: 10, r: 11, default: 9 });
  expect([F.G, H.I, new J(3).k, all.s]).toEqual([6, 7, 3, 10]);
});

test("every import form is supported, with live and hoisted bindings", () => {
  const main = `export const before = n; bump()
    import bump, { n, type T, U } from "./a/b.js"
    import * as all from "./a"
    import type { V } from "./missing"
    const typed: U = { n }
    export const after = [typed, all.m, ((n) => n)(7), typeof n]`;
  const files = {
    "a/b.ts": "export let n = 1; export default function () { n++; }\nexport type T = 1; export interface U {}",
    "a/index.ts": 'export { n as m } from "../a/./b.ts";',
  };
  expect(loadExports(main, files)).toEqual({ before: 1, after: [{ n: 2 }, 2, 7, "number"] });
});

test("type syntax creates no references to imports", () => {
  const main = `import { A, B, C, D, E } from "./missing";
    class Base<T> {}
    class Derived<T extends A> extends Base<B> implements C {}
    const identity = <T,>(value: T) => value;
    export const results = [identity<D>(1), identity<E>, new Derived<A>()].map((result) => typeof result);`;
  expect(loadExports(main).results).toEqual(["number", "function", "object"]);
});

test("an enum initialiser can refer to imports and to earlier members", () => {
  const main = 'import { n } from "./other"; export enum E { A = n, B = A + 1, n2 = n * 2 }';
  expect(loadExports(main, { "other.ts": "export const n = 4;" }).E).toMatchObject({ A: 4, B: 5, n2: 8 });
});

test("a library module with a bigint literal can be cached", () => {
  const library = "export const big = 1n << 40n;";
  const host = createHost({ "main.ts": 'export { big } from "toady2600";', "src/index.ts": library });
  const parseCache = createParseCache(getLibraryFileName("index.ts"), library);
  expect(loadModules("main.ts", { ...host, readParseCache: () => parseCache }).exports.big).toBe(1n << 40n);
});

test("in a cycle, a function declaration can be called before its module has run", () => {
  const main = 'import { early } from "./other"; export function f() { return 5; } export const got = early;';
  expect(loadExports(main, { "other.ts": 'import { f } from "./main"; export const early = f();' }).got).toBe(5);
});

test("loaded modules share the compiler's instance of the state library", () => {
  const main = 'export { u8 } from "toady2600";';
  expect(loadExports(main).u8).toBe(u8);
  expect(loadExports(main, { "src/index.ts": 'export * from "./lang/public.ts";' }).u8).toBe(u8);
});

test("a later file shares the modules of the first, and the host can supply modules", () => {
  const files = {
    "main.ts": 'export { box } from "toady2600";',
    "src/index.ts": 'import { n } from "given"; export const box = { n };',
  };
  const loader = loadModules("main.ts", { ...createHost(files), modules: { given: { n: 3 } } });
  expect(loader.importModule(getLibraryFileName("index.ts")).box).toBe(loader.exports.box);
  expect(loader.exports.box).toEqual({ n: 3 });
});

test("every function form exposes its captured variables", () => {
  const loader = loadModules(
    "main.ts",
    createHost({
      "main.ts": `function make(n: number) {
        const early = hoisted;
        function hoisted() { return n; }
        class C { method() { return n; } static other() { return n; } }
        const o = { method() { return n; }, *generator() { yield n; }, get getter() { return n; } };
        const { get } = Object.getOwnPropertyDescriptor(o, "getter");
        return[early, () => n, <T,>(a: T) => (b: T): number => n, function () { return n; }, o.method, o.generator, get, new C().method, C.other];
      }
      export const made = [make(1), make(2)];`,
    }),
  );
  const readCapturedValue = (closure) =>
    loader.findGetter(closure, loader.findDefinition(closure).syntax.captures[0])();
  expect(loader.exports.made.map((list) => list.map(readCapturedValue))).toEqual([Array(9).fill(1), Array(9).fill(2)]);
});

test("CRLF, a BOM and the directory name do not affect the IR", () => {
  const text = `${IMPORTS}\nconst T = \`a\nb\`;\nexport const m = ram({ x: u8 });\nexport function run() { m.x += T.length; }`;
  const expectedIr = formatProgram(lowerFiles({ "main.ts": text }));
  expect(formatProgram(lowerFiles({ "main.ts": `\uFEFF${text.replaceAll("\n", "  \r\n").replace("a  ", "a")}` }))).toBe(
    expectedIr,
  );
  expect(formatProgram(lowerFiles({ "main.ts": 'export * from "./é x/a";', "é x/a.ts": text }))).toBe(expectedIr);
});

test("a parse cache entry produces the same IR as its source, and a stale entry is ignored", () => {
  const createLibrary = (n) => `import { ram, u8 } from "./lang/public.ts";
    export const m = ram({ x: u8 }), make = (by: number) => ({ add(): void { m.x += by * ${n}; } });`;
  const main = 'import { make } from "toady2600"; const o = make(2); export const run = () => o.add();';
  const compileToIr = (n, parseCache) => {
    const loader = loadModules("main.ts", {
      ...createHost({ "main.ts": main, "src/index.ts": createLibrary(n) }),
      readParseCache: () => parseCache,
    });
    return formatProgram(lowerToIr(loader, getProgramRoots(loader.exports)));
  };
  const parseCache = createParseCache(getLibraryFileName("index.ts"), createLibrary(3));
  expect(compileToIr(3, parseCache)).toBe(compileToIr(3));
  expect(compileToIr(5, parseCache)).toBe(compileToIr(5));
  expect(compileToIr(3, parseCache.replace('"value":3', '"value":5'))).toBe(compileToIr(5));
});

test("a thrown error can supply its own source location", () => {
  const loader = loadModules("main.ts", createHost({ "main.ts": "\nexport const f = () => 1;" }));
  const getErrorLocation = (properties) => {
    try {
      loader.runWithDiagnostics(() => {
        throw Object.assign(new Error("wrong"), properties);
      });
    } catch (error) {
      return error.diagnostics[0].source;
    }
  };
  const source = { file: "rooms/cave.txt", line: 4, column: 2 };
  expect(getErrorLocation({ source })).toEqual(source);
  expect(getErrorLocation({ relatedFunction: loader.exports.f })).toEqual({ file: "main.ts", line: 2, column: 18 });
});
