import { test } from "vitest";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";

const PRELUDE = `
export const m = ram({ a: u8, b: u8, c: u8, s: i8, on: flag, off: flag, list: array(4, u8), grid: array(3, array(3, u8)) });
export const actors = pool(4, { x: u8, alive: flag, bag: array(3, u8), brain: script });
export const hero = ram({ x: u8, y: u8 }), boss = ram({ y: u8, x: u8 });
const KINDS = [
  { name: "bat", hp: 1, flies: true, drop: 7, path: [1, 2, 3], hit() { m.c += this.hp; } },
  { name: "rat", hp: 9, flies: false, path: [4] },
  { name: "owl", hp: 4, flies: true, drop: 0, path: [], hit: () => { m.c ^= 5; } },
  { name: "eel", hp: 2, flies: false, drop: 3, path: [9, 8], hit() { m.c -= this.hp; } },
];
const find = () => { for (const e of actors) if (e.alive) return e; };
function* wait(n) { while (n-- > 0) yield; }`;

const expectBodySameAsNode = (body, topLevelCode = "") =>
  expectProgramSameAsNode(`${PRELUDE}\n${topLevelCode}\nexport function run() { ${body} }`, {
    builds: ["ir", "balanced/checked"],
  });

const expectNoFaults = (body, topLevelCode) => {
  const { faults } = expectBodySameAsNode(body, topLevelCode);
  if (faults.length > 0) throw new Error(`expected no faults, but got ${JSON.stringify(faults)}`);
};

test.each([
  ["an assignment's value is not wrapped", "m.b = (m.a = m.a + 200) >> 1; m.c = ++m.s >> 7;"],
  ["operands are read left to right", "let v = m.a; m.b = v + (v = m.c) + v++ + v; m.a += m.a++;"],
  ["the target is evaluated before the value", "let i = m.a & 1; m.list[i++] = i; m.list[i] += i = 0;"],
  [
    "logical operators return an operand",
    "m.c = (m.a && m.b) + (m.a || m.b) + +(m.on && m.s); m.off = !(m.on && m.a);",
  ],
  [
    "a boolean is not a number under ===",
    "m.off = m.on === (m.a & 1); m.b = +(m.on == (m.a & 1)); m.c = +(m.on !== 1);",
  ],
  ["logical assignment", "m.a ||= m.b++; m.on &&= m.c > 9; let e = find(); e ??= actors[3]; e.x++;"],
  ["fractions eliminated by constant folding", "m.a = m.b * (0.5 * 6) + Math.round(Math.PI) + 2 ** 3 + (7 / 2 | 0);"],
  [
    "rounded division",
    "const d = (m.b & 7) - 9; m.a = Math.ceil(m.s / d); m.c = Math.round(m.s / d); hero.x = (m.s / d) | 0; hero.y = ~~(m.s / 3);",
  ],
  ["many-argument minimum, and sign", "m.a = Math.min(m.a, m.b, 90, ...m.list); m.s = Math.sign(m.s);"],
  [
    "swaps",
    "[m.a, m.b] = [m.b, m.a]; [m.list[m.c & 3], m.list[0]] = [m.list[0], m.list[m.c & 3]]; ({ x: boss.y, y: boss.x } = hero);",
  ],
  [
    "destructuring reads eagerly",
    "const { x, y } = hero; hero.x = 0; const [p, , ...q] = m.list; m.list[2]++; m.a = x + y + p + q[0] + q.length;",
  ],
  ["defaults in patterns", "const { drop = 50, hp: health, size = m.b } = KINDS[m.a & 3]; m.c = drop + health + size;"],
  [
    "a let without an initialiser",
    "let v; if (m.on) v = m.a; else v = 3; let t; if (m.off) t = hero; else t = boss; t.x = v;",
  ],
  ["blocks of different layouts", "const who = m.on ? hero : m.off ? boss : actors[m.a & 3]; who.x += 3; m.b = who.x;"],
  ["a search that may return undefined", "const e = find(); if (!e) return; e.x++; m.a = actors.indexOf(e);"],
  [
    "optional chains",
    "m.a = find()?.x ?? 99; if (find()?.x) m.b++; KINDS[m.c & 3].hit?.(); m.list[0] = KINDS[m.c & 3].drop ?? m.s;",
  ],
  [
    "a running minimum over pool elements",
    "let best; for (const e of actors) if (e.alive && (!best || e.x < best.x)) best = e; if (best !== undefined) best.x = 200;",
  ],
  [
    "an element from the previous iteration",
    "let last = null; for (const e of actors) { if (last) last.x += e.x; last = e; }",
  ],
  ["pairs of elements", "for (const p of actors) for (const q of actors) if (p !== q && p.x === q.x) m.a++;"],
  [
    "strings among the options",
    'const { name } = KINDS[m.a & 3]; if (name === "owl") m.b++; switch (name) { case "bat": case "eel": m.c++; break; default: m.c--; }',
  ],
  [
    "a number compared with an optional property",
    "m.on = KINDS[m.a & 3].drop === (m.b & 7); m.off = KINDS[m.a & 3].drop !== (m.b & 7);",
  ],
  ["an optional property that is absent", "m.on = m.a === KINDS[1].drop; m.off = KINDS[1].drop;"],
  [
    "ragged arrays",
    "for (const step of KINDS[m.a & 3].path) m.b += step; const { path } = KINDS[m.c & 3]; if ((m.b & 3) < path.length) m.a = path[m.b & 3];",
  ],
  [
    "arrays within arrays and pools",
    "m.grid[m.a % 3][m.b % 3]++; actors[m.c & 3].bag[m.a % 3] = m.grid[m.b % 3][1]; for (const row of m.grid) for (const v of row) m.c += v;",
  ],
  ["methods receive their object as this", "const kind = KINDS[m.a & 3]; if (kind.hit) kind.hit();"],
  [
    "cases that are not constants",
    "switch (m.a & 7) { case 1: m.b++; case m.c++ & 7: m.b += 2; break; default: m.b = 0; case 2: case 1: m.b += 8; }",
  ],
  ["switch (true)", "switch (true) { case m.a < 9: m.b = 1; break; case m.on: m.b = 2; break; default: m.b = 3; }"],
  [
    "local functions share variables",
    "let n = 0; const add = (v) => { n += v; return n; }; twice(); function twice() { add(m.a); add(m.b); } m.c = n >> 1;",
  ],
  [
    "literals with run-time members",
    "for (const v of [m.a, m.b, 3]) { if (v === 7) continue; m.c += v; } m.a = [m.b, m.c, 9, 1][m.s & 3]; m.b = [5, 1, 4, 2][m.s & 3];",
  ],
  ["searches", "m.on = [1, 5, 200].includes(m.a); m.s = m.list.indexOf(m.b);"],
  [
    "type syntax has no run-time effect",
    "m.a = (<number>m.b)! + (m.c as number satisfies number); let v = 0; (v as number)++; m.b = v;",
  ],
])("%s", (_, body) => expectNoFaults(body));

test.each([
  [
    "callbacks",
    "const each = (f) => { for (const e of actors) if (f(e)) return true; return false; };",
    "m.on = each((e) => e.x++ > m.a);",
  ],
  [
    "option objects",
    "function put({ x, y = 4 }) { hero.x = x; hero.y = y; }",
    "put({ x: m.a }); put({ ...hero, y: m.b + hero.y });",
  ],
  [
    "default and rest parameters",
    "const sum = (first = m.c++, ...more) => { for (const v of more) first += v; return first; };",
    "m.a = sum() + sum(m.b, 1, 2) + sum(undefined, m.b);",
  ],
  ["a result on some paths only", "function bump() { if (m.on) return true; m.a++; }", "if (bump()) m.b++; bump();"],
  [
    "classes instantiated at build time",
    "class Door { constructor(n) { this.n = n; } get open() { return m.a > this.n; } set open(v) { m.a = v ? this.n : 0; } shut = () => { m.b = this.n; }; } const DOORS = [new Door(3), new Door(90)];",
    "const d = DOORS[m.c & 1]; m.on = d.open; d.open = m.off; d.shut();",
  ],
  [
    "a getter in a case is evaluated in source order",
    "const o = { get next() { return m.c++ & 3; } };",
    "switch (m.a & 3) { case 0: m.b = 1; break; case o.next: m.b = 2; }",
  ],
  [
    "records keyed by numbers and strings",
    "enum D { L = -1, N, R } const BY = { [D.L]: 8, [D.N]: 2, [D.R]: 5 }, COST = { bat: 3, rat: 1, owl: 8, eel: 2 };",
    "m.a = BY[Math.sign(m.s)] + COST[KINDS[m.b & 3].name];",
  ],
  [
    "typed arrays, sets and maps",
    'const T = Uint8Array.of(9, 3, 250, 1), S = new Set([3, 9]), M = new Map([["a", 4], ["b", 6]]);',
    'm.a = T[m.a & 3] + M.get("b"); m.on = S.has(m.b); for (const [, v] of M) m.c += v; for (const [i, k] of KINDS.entries()) m.list[i] = k.hp;',
  ],
  [
    "a linked list",
    "const LIST = { v: 1, next: { v: 5, next: { v: 9, next: null } } };",
    "for (let n = LIST; n; n = n.next) m.a += n.v;",
  ],
  [
    "an array of functions",
    "const SYSTEMS = [() => m.a++, () => (m.b += m.a)];",
    "for (const system of SYSTEMS) system();",
  ],
  [
    "build-time lookups",
    "const id = buildTime((name) => KINDS.findIndex((k) => k.name === name)); const mark = (name) => { m.list[id(name)]++; };",
    'mark("owl"); mark(m.on ? "bat" : "eel");',
  ],
  [
    "dead branches are not lowered",
    "const DEBUG = false;",
    "if (DEBUG) console.log(m.a / 3); m.a = DEBUG ? Math.random() : 1; DEBUG && alert(1);",
  ],
  [
    "a generator's defaults are evaluated by its call",
    "function* go(self, to = m.a) { yield; self.x = to; }",
    "for (const e of actors) if (e.brain.next().done) e.brain = go(e);",
  ],
  [
    "plain functions that return generators",
    "function* add(self, n) { yield* wait(n & 3); self.x += n; return n; } const pick = (self) => (m.on ? add(self, 1) : add(self, m.a)); function* main(self) { m.b = yield* pick(self); }",
    "const i = m.c & 3; if (actors[i].brain.next().done) actors[i].brain = m.off ? main(actors[i]) : pick(actors[3 - i]);",
  ],
])("%s", (_, topLevelCode, body) => expectNoFaults(body, topLevelCode));

test.each([
  ["a ragged array's short row", "m.b = KINDS[m.a & 3].path[m.c & 1];"],
  ["an empty array", "if (m.a < 99) m.b = KINDS[2].path[m.c];"],
  ["an index past a pool", "if (m.on) m.a = actors[m.b & 7].x;"],
])("faults on %s", (_, body) => {
  if (expectBodySameAsNode(body).faults.length === 0) throw new Error("expected at least one fault, but got none");
});
