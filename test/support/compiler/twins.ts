/** Pairs of programs with the same logic: one in everyday TypeScript, and its twin in plain loops and scalars. */
import { COST_MODELS } from "../../../src/compiler/cost-model.ts";
import { compileTestProgram, loadTestProgram } from "./builds.ts";
import { createCpuMachine } from "./cpu-machine.ts";
import { createEverydayProgram } from "./everyday-cases.ts";
import { createReferenceRunner } from "./reference-run.ts";
import { createSourceFiles, generateRandomSteps } from "./test-program.ts";

/** The body of `run`, and any top-level code. */
type Program = readonly [body: string, topLevelCode?: string];

export const TWINS: readonly (readonly [name: string, everyday: Program, plain: Program])[] = [
  [
    "forEach",
    ["enemies.forEach((e) => { if (e.alive) e.x++; });"],
    ["for (let i = 0; i < 4; i++) if (enemies[i].alive) enemies[i].x++;"],
  ],
  [
    "some",
    ["if (enemies.some((e) => e.alive && e.x === m.a)) m.b++;"],
    ["for (let i = 0; i < 4; i++) if (enemies[i].alive && enemies[i].x === m.a) { m.b++; break; }"],
  ],
  [
    "every",
    ["m.on = m.xs.every((x) => x > m.a);"],
    ["let all = true; for (let i = 0; i < 5; i++) if (m.xs[i] <= m.a) { all = false; break; } m.on = all;"],
  ],
  [
    "find",
    ["const e = enemies.find((e) => !e.alive); if (e) { e.alive = true; e.x = m.a; }"],
    ["for (let i = 0; i < 4; i++) if (!enemies[i].alive) { enemies[i].alive = true; enemies[i].x = m.a; break; }"],
  ],
  [
    "find a number",
    ["m.b = m.xs.find((x) => x > m.a) ?? 0;"],
    ["let found = 0; for (let i = 0; i < 5; i++) if (m.xs[i] > m.a) { found = m.xs[i]; break; } m.b = found;"],
  ],
  [
    "findIndex",
    ["const i = m.xs.findIndex((x) => x > m.a); if (i >= 0) m.xs[i] = 0;"],
    ["for (let i = 0; i < 5; i++) if (m.xs[i] > m.a) { m.xs[i] = 0; break; }"],
  ],
  [
    "reduce",
    ["m.out = m.xs.reduce((sum, x) => sum + x, 0);"],
    ["let sum = 0; for (let i = 0; i < 5; i++) sum += m.xs[i]; m.out = sum;"],
  ],
  [
    "filter and length",
    ["m.a = enemies.filter((e) => e.alive).length;"],
    ["let n = 0; for (let i = 0; i < 4; i++) if (enemies[i].alive) n++; m.a = n;"],
  ],
  [
    "filter, map and reduce",
    ["m.a = enemies.filter((e) => e.alive).map((e) => e.hp * 2).reduce((a, b) => a + b, 0);"],
    ["let n = 0; for (let i = 0; i < 4; i++) if (enemies[i].alive) n += enemies[i].hp * 2; m.a = n;"],
  ],
  [
    "a filter in a const",
    ["const alive = enemies.filter((e) => e.alive); m.a = alive.length;"],
    ["let n = 0; for (let i = 0; i < 4; i++) if (enemies[i].alive) n++; m.a = n;"],
  ],
  [
    "includes",
    ["if (m.xs.includes(m.a)) m.b++;"],
    ["for (let i = 0; i < 5; i++) if (m.xs[i] === m.a) { m.b++; break; }"],
  ],
  ["fill", ["m.xs.fill(m.a, 1);"], ["const a = m.a; for (let i = 1; i < 5; i++) m.xs[i] = a;"]],
  ["copyWithin", ["m.xs.copyWithin(1, 0);"], ["for (let i = 4; i > 0; i--) m.xs[i] = m.xs[i - 1];"]],
  [
    "entries",
    ["for (const [i, e] of enemies.entries()) if (e.alive) e.x = i;"],
    ["for (let i = 0; i < 4; i++) if (enemies[i].alive) enemies[i].x = i;"],
  ],
  [
    "push and pop",
    [
      "if (m.on) { if (s.stack.length < 4) s.stack.push(m.a); } else m.b = s.stack.pop() ?? 0;",
      "const s = ram({ stack: list(4, u8) });",
    ],
    [
      "if (m.on) { if (s.count < 4) s.items[s.count++] = m.a; } else m.b = s.count > 0 ? s.items[--s.count] : 0;",
      "const s = ram({ items: array(4, u8), count: int(0, 4) });",
    ],
  ],
  [
    "splice of a plain array",
    ["if (queue.length < 4) queue.push(m.a); else { m.b = queue[0]; queue.splice(m.a & 3, 1); }", "const queue = [];"],
    [
      "if (s.count < 4) s.items[s.count++] = m.a; else { m.b = s.items[0]; for (let i = (m.a & 3) + 1; i < s.count; i++) s.items[i - 1] = s.items[i]; s.count--; }",
      "const s = ram({ items: array(4, u8), count: int(0, 4) });",
    ],
  ],
  [
    "a returned and a mutable object",
    [
      "const d = getDirection(m.c); const p = { x: m.a, y: m.b }; p.x += d.x * 6; p.y += d.y * 6; m.a = p.x; m.b = p.y;",
      "function getDirection(n) { if (Math.abs(n) > 9) return { x: Math.sign(n), y: 0 }; return { x: 0, y: n < 0 ? -1 : 1 }; }",
    ],
    [
      "let dx = 0, dy = 0; const n = m.c; if (Math.abs(n) > 9) dx = Math.sign(n); else dy = n < 0 ? -1 : 1; m.a += dx * 6; m.b += dy * 6;",
    ],
  ],
  [
    "objects that are all constant",
    [
      "const d = getDirection(m.c); m.a += d.x; m.b += d.y;",
      "function getDirection(n) { if (n < 0) return { x: -1, y: 0 }; if (n > 9) return { x: 1, y: 0 }; return { x: 0, y: 1 }; }",
    ],
    ["let dx = 0, dy = 0; if (m.c < 0) dx = -1; else if (m.c > 9) dx = 1; else dy = 1; m.a += dx; m.b += dy;"],
  ],
  [
    "a local array",
    ["const counts = [0, 0, 0, 0]; for (const x of m.xs) counts[x & 3]++; m.a = counts[m.b & 3];"],
    [
      "for (let i = 0; i < 4; i++) s.counts[i] = 0; for (const x of m.xs) s.counts[x & 3]++; m.a = s.counts[m.b & 3];",
      "const s = ram({ counts: array(4, u8) });",
    ],
  ],
  [
    "a local array that is only read",
    [
      "const sides = [m.a, m.b, m.xs[0], m.xs[1]]; let n = 0; for (let i = 0; i < sides.length; i++) if (sides[i] > 9) n++; m.c = n;",
    ],
    ["let n = 0; if (m.a > 9) n++; if (m.b > 9) n++; if (m.xs[0] > 9) n++; if (m.xs[1] > 9) n++; m.c = n;"],
  ],
  [
    "new",
    [
      "m.out = new Vector(m.a, m.b).add(new Vector(1, 2)).sum;",
      "class Vector { constructor(public x, public y) {} add(v) { return new Vector(this.x + v.x, this.y + v.y); } get sum() { return this.x + this.y; } }",
    ],
    ["m.out = m.a + 1 + (m.b + 2);"],
  ],
  [
    "class fields",
    [
      "timer.tick(); m.on = timer.isDone;",
      "class Timer { #count = 9; tick() { this.#count = this.#count > 0 ? this.#count - 1 : 9; } get isDone() { return this.#count === 0; } } const timer = new Timer();",
    ],
    [
      "s.count = s.count > 0 ? s.count - 1 : 9; m.on = s.count === 0;",
      "const s = ram({ count: int(0, 9) }); s.count = 9;",
    ],
  ],
  [
    "top-level let",
    ["frame = (frame + 1) & 63; if (++timer >= 60) timer = 0; m.a = frame + timer;", "let frame = 0, timer = 0;"],
    [
      "s.frame = (s.frame + 1) & 63; if (++s.timer >= 60) s.timer = 0; m.a = s.frame + s.timer;",
      "const s = ram({ frame: u8, timer: u8 });",
    ],
  ],
  [
    "a top-level let that is reset at a limit",
    ["timer++; if (timer === 60) { timer = 0; m.a++; }", "let timer = 0;"],
    ["s.timer++; if (s.timer === 60) { s.timer = 0; m.a++; }", "const s = ram({ timer: u8 });"],
  ],
  [
    "a string union",
    [
      "if (s.mode === 'idle') { if (m.on) s.mode = 'walk'; } else if (s.mode === 'walk') s.mode = m.a > 9 ? 'jump' : 'idle'; else { s.mode = 'idle'; m.b++; }",
      "const s = ram({ mode: oneOf('idle', 'walk', 'jump') });",
    ],
    [
      "if (s.mode === 0) { if (m.on) s.mode = 1; } else if (s.mode === 1) s.mode = m.a > 9 ? 2 : 0; else { s.mode = 0; m.b++; }",
      "const s = ram({ mode: int(0, 2) });",
    ],
  ],
  [
    "number | undefined",
    [
      "const i = search(m.a); if (i !== undefined) m.xs[i] = 0; m.b = search(m.b) ?? 9;",
      "function search(x) { for (let i = 0; i < 5; i++) if (m.xs[i] === x) return i; }",
    ],
    [
      "const i = search(m.a); if (i !== -1) m.xs[i] = 0; const j = search(m.b); m.b = j === -1 ? 9 : j;",
      "function search(x) { for (let i = 0; i < 5; i++) if (m.xs[i] === x) return i; return -1; }",
    ],
  ],
  [
    "Infinity",
    [
      "let best = Infinity, slot = 0; for (let i = 0; i < 4; i++) if (enemies[i].alive && enemies[i].hp < best) { best = enemies[i].hp; slot = i; } m.a = slot;",
    ],
    [
      "let best = 255, slot = 0; for (let i = 0; i < 4; i++) if (enemies[i].alive && enemies[i].hp < best) { best = enemies[i].hp; slot = i; } m.a = slot;",
    ],
  ],
  [
    "Infinity with byte values",
    ["let best = Infinity; for (const x of m.xs) if (x < best) best = x; m.a = best;"],
    ["let best = 255; for (const x of m.xs) if (x < best) best = x; m.a = best;"],
  ],
  ["powers", ["m.out = (m.c >> 1) ** 2 + 2 ** (m.a & 7);"], ["const c = m.c >> 1; m.out = c * c + (1 << (m.a & 7));"]],
  [
    "a squared distance",
    ["m.on = (m.a - m.b) ** 2 + (m.xs[0] - m.xs[1]) ** 2 > 400;"],
    ["const dx = Math.abs(m.a - m.b), dy = Math.abs(m.xs[0] - m.xs[1]); m.on = dx * dx + dy * dy > 400;"],
  ],
  [
    "a list of objects",
    [
      "if (m.on && shots.length < 3) shots.push({ x: m.a & 63, dx: m.b & 3 }); for (const s of shots) s.x = (s.x + s.dx) & 63; if (m.c > 99 && shots.length > 0) { m.a = shots[0].x; shots.shift(); }",
      "const shots = [];",
    ],
    [
      "if (m.on && s.count < 3) { s.x[s.count] = m.a & 63; s.dx[s.count++] = m.b & 3; } for (let i = 0; i < s.count; i++) s.x[i] = (s.x[i] + s.dx[i]) & 63; if (m.c > 99 && s.count > 0) { m.a = s.x[0]; for (let i = 1; i < s.count; i++) { s.x[i - 1] = s.x[i]; s.dx[i - 1] = s.dx[i]; } s.count--; }",
      "const s = ram({ x: array(3, u8), dx: array(3, u8), count: int(0, 3) });",
    ],
  ],
  [
    "a constant Map",
    ["m.b = PRICES.get(m.a & 3) ?? 0;", "const PRICES = new Map([[0, 10], [1, 25], [3, 99]]);"],
    ["m.b = PRICES[m.a & 3];", "const PRICES = [10, 25, 0, 99];"],
  ],
  [
    "a generator",
    ["for (const i of range(m.a & 3)) m.xs[i]++;", "function* range(n) { for (let i = 0; i < n; i++) yield i; }"],
    ["const n = m.a & 3; for (let i = 0; i < n; i++) m.xs[i]++;"],
  ],
  ["a fractional factor", ["m.a = Math.floor(m.b * 0.75);"], ["m.a = (m.b * 3) >> 2;"]],
  [
    "a fractional variable",
    ["x += 1.5; if (x > 100) x = 0; m.a = Math.floor(x);", "let x = 0;"],
    ["s.halves += 3; if (s.halves > 200) s.halves = 0; m.a = s.halves >> 1;", "const s = ram({ halves: u8 });"],
  ],
  [
    "a sine table",
    [
      "m.b = 80 + Math.round(SINE[m.a & 31] * 20);",
      "const SINE = Array.from({ length: 32 }, (_, i) => Math.sin((i * Math.PI) / 16));",
    ],
    [
      "m.b = 80 + SINE[m.a & 31];",
      "const SINE = Array.from({ length: 32 }, (_, i) => Math.round(Math.sin((i * Math.PI) / 16) * 20));",
    ],
  ],
];

/** Returns the mean cycles of `program` at the default level, and the state after each call. */
export function measureProgram(program: Program): { cycles: number; states: number[][] } {
  const files = createSourceFiles(createEverydayProgram(["", ...program]));
  const runner = createReferenceRunner(files);
  const { calls } = runner.runSteps(generateRandomSteps(runner.fields, 200));
  const testProgram = loadTestProgram(files);
  const { board, code } = compileTestProgram(testProgram, "balanced/checked", undefined, COST_MODELS.balanced.decide);
  let totalCycles = 0;
  const callEntry: typeof board.callEntry = (entry) => {
    const result = board.callEntry(entry);
    if (entry === "run") totalCycles += result.cycles;
    return result;
  };
  const machine = createCpuMachine({ memory: board.memory, callEntry }, code, testProgram.fields);
  machine.powerOn();
  const states = calls.map(({ before }) => {
    machine.writeState(before);
    machine.callEntry("run");
    return machine.readState();
  });
  return { cycles: totalCycles / calls.length, states };
}
