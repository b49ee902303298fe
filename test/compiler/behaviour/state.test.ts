import { test } from "vitest";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";

const PROGRAMS = {
  "stores wrap as typed arrays do": `
    export const m = ram({ v: i16, w: u8, a: u8, b: i8, c: u16, d: i16 });
    export function run() { const v = m.v * 3 + m.w; m.a = v; m.b = v; m.c = v; m.d = v; }`,
  "narrow fields are sign-extended": `
    export const m = ram({ a: i8, b: int(-3, 3), c: int(200, 300), d: int(-200, -100), out: array(4, i16) });
    export function run() { m.out[0] = m.a; m.out[1] = m.b; m.out[2] = m.c; m.out[3] = m.d; }`,
  flags: `
    export const m = ram({ p: flag, q: flag, list: array(3, flag), i: int(0, 2) });
    export function run() { m.list[m.i] = m.p !== m.q; m.p = !m.p; m.q = m.list[0] && m.p; }`,
  "state that is not exported has its default initial value and persists between calls": `
    const own = ram({ count: u8, high: int(300, 400), low: int(-9, -2) });
    export const m = ram({ out: i16 });
    export function run() { m.out = own.count++ + own.high + own.low; if (own.high < 400) own.high++; }`,
  "top-level stores set the initial values": `
    const own = ram({ seed: u16, list: array(3, i8) });
    own.seed = 0xbeef; own.list[1] = -5;
    export const m = ram({ out: u16 });
    export function run() { m.out = own.seed++ + own.list[1]--; }`,
  "arrays of words": `
    export const m = ram({ list: array(5, i16), i: int(0, 4), j: int(0, 4) });
    export function run() { m.list[m.i] += m.list[m.j]; m.list[m.j]++; m.list[4 - m.i]--; }`,
  "two indexes may alias one cell": `
    export const m = ram({ list: array(3, u8), i: int(0, 2), j: int(0, 2), out: u8 });
    export function run() { m.list[m.i] = 1; m.list[m.j] = 2; m.list[0]++; m.out = m.list[m.i]; }`,
  "indexes with an offset": `
    export const m = ram({ list: array(6, u8), i: int(1, 4), far: int(250, 255), below: int(-6, -1) });
    export function run() { m.list[m.i - 1] = m.list[m.i + 1]; m.list[m.far - 250]++; m.list[m.below + 6] ^= 85; }`,
  "an index from another array": `
    export const m = ram({ order: array(4, int(0, 3)), list: array(4, u8), i: int(0, 3) });
    export function run() { m.list[m.order[m.order[m.i]]] -= m.list[m.order[3 - m.i]]; }`,
  "nested arrays": `
    export const m = ram({ grid: array(3, array(5, u8)), row: int(0, 2), column: int(0, 4), sum: u16 });
    export function run() { m.grid[m.row][m.column]++; const row = m.grid[2 - m.row]; for (const cell of row) m.sum += cell + row.length; }`,
  "an array as an argument": `
    export const m = ram({ p: array(3, u8), q: array(5, i8), out: i16 });
    function sum(list) { let total = 0; for (let i = 0; i < list.length; i++) total += list[i]; return total; }
    export function run() { const { p, q } = m; m.out = sum(p) - sum(q) + sum([1, 2]); }`,
  "pool elements are passed, returned, stored and compared": `
    export const m = ram({ i: int(0, 3), found: u8, same: flag });
    export const actors = pool(4, { x: u8, speed: int(-2, 2), alive: flag });
    const move = (self) => { self.x += self.speed; };
    function leftmost() { let best = actors[0]; for (const other of actors) if (other.x < best.x) best = other; return best; }
    export function run() {
      for (const actor of actors) if (actor.alive) move(actor);
      const first = leftmost();
      move(first);
      m.found = actors.indexOf(first) + actors.length;
      m.same = first === actors[m.i];
    }`,
  "every pair of a pool": `
    export const actors = pool(3, { x: u8, hits: u16, bag: array(2, u8) });
    const touch = (p, q) => { if (Math.abs(p.x - q.x) < 90) { p.hits++; q.bag[p.x & 1] = p.bag[1]; } };
    export function run() { for (const p of actors) for (const q of actors) if (p !== q) touch(p, q); }`,
  "tables of every width": `
    const BYTES = [0, 255, 7, 128], SIGNED = [-128, -1, 0, 127], WORDS = [-32768, 256, -1, 32767], TRUTHS = [true, false, false, true];
    export const m = ram({ i: int(0, 3), out: array(3, i16), on: flag });
    export function run() { m.out[0] = BYTES[m.i]; m.out[1] = SIGNED[m.i]; m.out[2] = WORDS[m.i]; m.on = TRUTHS[m.i]; }`,
  "tables of 256 entries and more": `
    const table = (length: number) => Array.from({ length }, (_, i) => (i * i + (i >> 8) * 77) % 251);
    const PAGE = table(256), LONG = table(700);
    export const m = ram({ i: u8, j: int(0, 699), p: u8, q: u8 });
    export function run() { m.p = PAGE[m.i]; m.q = LONG[m.j]; }`,
  "a typed array as a table": `
    const STEPS = Int8Array.of(-1, 200, 3);
    export const m = ram({ i: int(0, 2), out: i16 });
    export function run() { m.out = STEPS[m.i]; }`,
  "nested tables and arrays of objects": `
    const GRID = [[1, 2, 3], [40, 50, 600]];
    const KINDS = [{ box: { w: 8 }, path: [1, -1] }, { box: { w: 16 }, path: [5, 9] }, { box: { w: 4 }, path: [0, -70] }];
    export const m = ram({ i: int(0, 1), k: int(0, 2), out: i16 });
    export function run() { const { box, path } = KINDS[m.k]; m.out = GRID[m.i][m.k] + box.w + path[m.i]; for (const kind of KINDS) m.out += kind.box.w; }`,
  "rows of different lengths": `
    const TUNES = [[1], [2, 3, 4], [5, 6]];
    export const m = ram({ k: int(0, 2), out: u8 });
    export function run() { for (const note of TUNES[m.k]) m.out += note; m.out ^= TUNES[m.k].length; }`,
};

test.each(Object.entries(PROGRAMS))("%s", (_, program) => expectProgramSameAsNode(program));
