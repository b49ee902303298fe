import { test } from "vitest";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";

const STATE = "export const m = ram({ a: u8, b: i8, k: int(0, 2), out: i16, on: flag });";

const PROGRAMS = {
  "arguments and results of every width": `
    function mix(p: number, q: number, r: number, s: boolean): number { return s ? p * 4 - q : r - p; }
    export function run() { m.out = mix(m.a, m.b, m.out, m.on) + mix(m.b, 3, m.a, false) - mix(1, m.a, 300, m.k > 0); }`,
  "a local is preserved across calls": `
    function bump(by: number) { for (let i = 0; i < by; i++) m.a += i; return m.a; }
    export function run() { const before = m.a; for (let i = 0; i < 3; i++) m.out += bump(i + m.k) - bump(m.k) + before; }`,
  "calls as arguments of the same function": `
    const gap = (p: number, q: number) => { m.b++; return Math.abs(p - q) & 255; };
    export function run() { m.out = gap(gap(m.a, 7), gap(m.b, gap(m.k, m.a))); }`,
  "boolean results": `
    function inside(v: number) { if (v < 8) return false; m.out++; return v <= 144; }
    export function run() { m.on = inside(m.a); if (!inside(m.b) || inside(m.a + m.k)) m.a = 0; }`,
  "parameters are passed by value": `
    function drain(v: number) { v >>= 1; m.a = 0; m.out += v; }
    export function run() { drain(m.a); drain(m.b); }`,
  "default parameters": `
    const add = (v: number, by = 3) => { m.out += v + by; };
    export function run() { add(m.a); add(m.a, m.b); }`,
  "a chain of calls": `
    const f0 = (v: number) => { m.out += v; return m.out & 63; };
    ${[1, 2, 3, 4].map((n) => `const f${n} = (v: number) => (f${n - 1}(v) + f${n - 1}(v ^ ${n}) + v) & 127;`).join("\n")}
    export function run() { m.a = f4(m.a); }`,
  "closures from a factory": `
    const scaled = (by: number, base: number) => (v: number) => v * by + base;
    const double = scaled(2, -1), tenfold = scaled(10, 5);
    export function run() { m.out = double(m.a) - tenfold(m.b); }`,
  "a function as an argument": `
    const twice = (f: (v: number) => number, v: number) => f(f(v));
    const half = (v: number) => v >> 1;
    const next = (v: number) => v + m.k;
    export function run() { m.out = twice(half, m.b) + twice(next, m.a); }`,
  "a table of functions": `
    const MOVES = [(v: number) => v + 1, (v: number) => { m.on = true; return -v; }, (v: number) => v << 2];
    export function run() { m.out = MOVES[m.k](m.a); }`,
  "methods of objects selected at run time": `
    const KINDS = [{ cost: 1, act() { m.a++; } }, { cost: 500, act() { m.b--; } }, { cost: -4, act() {} }];
    export function run() { const kind = KINDS[m.k]; kind.act(); m.out = kind.cost; }`,
  "a function selected by a condition": `
    const up = () => { m.a++; }, down = () => { m.a--; };
    export function run() { (m.on ? up : down)(); }`,
  "strings and objects specialise the callee": `
    const SPEEDS = { slow: { by: 1 }, fast: { by: 40 } };
    const go = (name: "slow" | "fast") => { m.out += SPEEDS[name].by; if (name === "fast") m.on = true; };
    export function run() { go("slow"); if (m.k) go("fast"); }`,
  "destructuring of build-time objects": `
    const BOX = { width: 8, edge: { left: -3 } };
    const right = ({ width }: typeof BOX, x: number) => x + width;
    export function run() { const { edge: { left } } = BOX; m.out = right(BOX, m.a) + left; }`,
  enums: `
    enum Dir { Left, Right = 5, Up }
    const enum Bit { Low = 1, High = 1 << 7 }
    export function run() { m.out = m.a & Bit.High ? Dir.Up : m.k === Dir.Left ? Dir.Right : Bit.Low; }`,
  "any TypeScript at the top level": `
    class Wave { constructor(readonly height: number) {} at(i: number) { return Math.round(Math.sin(i / 5) * this.height); } }
    const SINE = Array.from({ length: 32 }, (_, i) => new Wave(100).at(i));
    export function run() { m.out = SINE[m.a & 31] as number; }`,
  "buildTime functions": `
    const indexOf = buildTime((name: string) => ["bow", "key"].indexOf(name));
    export function run() { m.a |= 1 << indexOf("key"); }`,
  "a build-time condition eliminates its dead branch": `
    const USES = { floats: false };
    export function run() { if (USES.floats) m.a = Math.random(); else m.a++; }`,
  "several entries share state and helpers": `
    const add = (v: number) => { m.out += v; m.on = m.out < 0; };
    export function first() { add(m.a); }
    export function second() { add(m.b); add(m.k); }`,
};

test.each(Object.entries(PROGRAMS))("%s", (_, program) => expectProgramSameAsNode(`${STATE}${program}`));

test("functions, state and constants can be imported from other modules", () =>
  expectProgramSameAsNode({
    "main.ts": `
      import heal, { hero as player, LOW, HIGH } from "./hero.ts";
      import * as maths from "./maths.ts";
      export const m = ram({ by: u8, out: u8 });
      export function run() { heal(m.by); m.out = maths.clamp(player.health, LOW, HIGH); }`,
    "hero.ts": `
      import { clamp } from "./maths.ts";
      const twice = (v: number) => v * 2;
      export const hero = ram({ health: int(0, 24) }), LOW = twice(1), HIGH = twice(9);
      export default function heal(by: number) { hero.health = clamp(hero.health + (by & 7) - 3, 0, 24); }`,
    "maths.ts": "export const clamp = (v: number, lo: number, hi: number) => Math.max(lo, Math.min(hi, v));",
  }));
