/** Programs in everyday TypeScript. Each case is a name, the body of `run`, and any top-level code. */
export type EverydayCase = readonly [name: string, body: string, topLevelCode?: string];

const STATE = `export const m = ram({ a: u8, b: u8, c: i8, on: flag, xs: array(5, u8), out: i16, out2: i16 });
export const enemies = pool(4, { x: u8, hp: int(0, 9), alive: flag });`;

export const createEverydayProgram = ([, body, topLevelCode = ""]: EverydayCase): string =>
  `${STATE}\n${topLevelCode}\nexport function run() {\n${body}\n}`;

const ARRAY_METHODS: EverydayCase[] = [
  ["forEach", "m.xs.forEach((x, i, all) => { all[i] = x + i; }); enemies.forEach((e) => { if (e.alive) e.x++; });"],
  [
    "some and every",
    "m.on = enemies.some((e) => e.alive && e.x > m.a); m.out = +m.xs.every(isEven);",
    "const isEven = (n) => n % 2 === 0;",
  ],
  [
    "find",
    "const e = enemies.find((e) => !e.alive); if (e) { e.alive = true; e.x = m.a; } m.out = m.xs.find((x) => x > m.b) ?? -1;",
  ],
  [
    "findIndex and findLast",
    "m.out = m.xs.findIndex((x) => x > m.a); m.out2 = m.xs.findLastIndex((x) => x < m.b); m.a = enemies.findLast((e) => e.alive)?.x ?? 7;",
  ],
  [
    "reduce",
    "m.out = m.xs.reduce((sum, x, i) => sum + x * i, 0); m.a = m.xs.reduce((a, b) => Math.max(a, b)); m.out2 = m.xs.reduceRight((a, b) => a - b);",
  ],
  ["reduce to an element", "const weakest = enemies.reduce((a, b) => (b.hp < a.hp ? b : a)); weakest.x = 0;"],
  [
    "reduce to a record",
    "const { lo, hi } = m.xs.reduce((r, x) => ({ lo: Math.min(r.lo, x), hi: Math.max(r.hi, x) }), { lo: 255, hi: 0 }); m.out = hi - lo;",
  ],
  [
    "a fused chain",
    "m.out = enemies.filter((e) => e.alive).map((e) => e.hp * 2).filter((n, i) => n > i).reduce((a, b) => a + b, 0);",
  ],
  [
    "a chain that writes the element that it tested",
    "enemies.filter((e) => e.alive).forEach((e) => { e.alive = e.hp > 3; });",
  ],
  [
    "a chain whose consumer changes a later test",
    "enemies.filter((e) => e.alive).forEach((e) => { enemies[3].alive = false; e.x++; });",
  ],
  [
    "a chain whose consumer changes a captured local",
    "let limit = m.a; for (const x of m.xs.filter((x) => x > limit)) limit = x; m.out = limit;",
  ],
  ["a chain whose producer has an effect", "m.on = m.xs.map((x) => x + m.b++).some((x) => x > 200);"],
  [
    "a chain that reads the intermediate array",
    "m.xs.filter((x) => x > 9).forEach((x, i, all) => { m.out += all.length; });",
  ],
  [
    "a stored filter",
    "const alive = enemies.filter((e) => e.alive); for (const e of enemies) e.alive = false; m.out = alive.length; if (alive.length > 0) alive[m.a % alive.length].x = 1;",
  ],
  [
    "a stored map",
    "const doubled = m.xs.map((x) => x * 2); m.xs.fill(0); m.out = doubled[m.a & 3]; m.out2 = Math.max(...doubled);",
  ],
  ["a spread of a filtered array", "m.out = Math.min(999, Math.min(...m.xs.filter((x) => x > m.a)));"],
  [
    "includes, indexOf and at",
    "m.on = m.xs.includes(m.a, 2); m.out = [m.a, m.b, 3].indexOf(m.xs[0]); m.out2 = m.xs.lastIndexOf(m.b); m.a = m.xs.at(m.c) ?? 9; m.b = m.xs.at(-1);",
  ],
  ["fill and copyWithin", "m.xs.copyWithin(m.c % 6, m.a & 3, m.b & 7); if (m.on) m.xs.fill(m.a, m.c >> 5, -1);"],
  [
    "entries and keys",
    "for (const [i, e] of enemies.entries()) if (e.alive) e.x = i; for (const i of m.xs.keys()) m.xs[i] += i;",
  ],
  [
    "sort and reverse",
    "if (m.on) m.xs.sort((a, b) => (a >> 4) - (b >> 4)); else m.xs.reverse(); [...enemies].sort((a, b) => a.hp - b.hp)[0].x = 0;",
  ],
  ["slice and concat", "const all = m.xs.slice(1, m.a & 7).concat(m.b, [1, 2]); m.out = all.length; m.out2 = all[1];"],
  [
    "methods of a constant table",
    "m.out = LEVELS.findIndex((level) => m.a < level.score); m.b = LEVELS.find((level) => level.score > m.b)?.lives ?? 0;",
    "const LEVELS = [{ score: 10, lives: 3 }, { score: 90, lives: 2 }, { score: 200, lives: 1 }];",
  ],
  ["nested callbacks", "m.out = enemies.filter((a) => enemies.some((b) => a !== b && a.x === b.x)).length;"],
];

const LISTS: EverydayCase[] = [
  [
    "a declared list",
    "const { queue } = s; if (m.on && queue.length < 4) queue.push(m.a); else m.out = queue.shift() ?? -1; m.out2 = queue.reduce((a, b) => a + b, 0);",
    "const s = ram({ queue: list(4, u8) });",
  ],
  [
    "an exported list",
    "if (m.on) s.stack.push(m.a); else if (m.a > 99) s.stack.splice(m.c % 3, 1); else m.out = s.stack.pop() ?? -1;",
    "export const s = ram({ stack: list(4, u8) });",
  ],
  [
    "lists in a pool",
    "const { path } = units[m.a & 1]; if (path.length < 3) path.unshift(m.b); else path.length = 1; m.out = path[0];",
    "export const units = pool(2, { path: list(3, u8) });",
  ],
  [
    "splice",
    "const xs = [...m.xs]; const removed = xs.splice(m.c % 7, m.a & 3, 7, 8); m.out = xs.reduce((a, b, i) => a + b * i, 0); m.out2 = removed.at(-1) ?? xs.length;",
  ],
  [
    "a top-level array as a stack",
    "if (m.on) { if (stack.length < 5) stack.push(m.a); } else m.out = stack.pop() ?? -1; m.out2 = stack.length;",
    "const stack: number[] = [];",
  ],
  [
    "a top-level array as a trail",
    "trail.push({ x: m.a, y: m.b }); if (trail.length > 3) trail.shift(); m.out = trail[0].x - trail[0].y;",
    "const trail = [];",
  ],
  [
    "a top-level array of strings",
    "if (m.on && !bag.includes('key')) bag.push('key'); if (m.a > 200) bag.splice(bag.indexOf('key'), 1); m.out = bag.length;",
    "const bag = ['sword'];",
  ],
  [
    "a local list",
    "const hits = []; for (const e of enemies) if (e.x > m.a) hits.push(e); for (const e of hits) e.x = hits.length;",
  ],
  [
    "a local array that is filled by index",
    "const squares = []; for (let i = 0; i < 4; i++) squares[i] = i * m.a; m.out = squares[m.b & 3];",
  ],
  [
    "a histogram",
    "const counts = new Array(4).fill(0); for (const x of m.xs) counts[x & 3]++; m.out = counts.indexOf(Math.max(...counts));",
  ],
  [
    "a list across a yield",
    "for (const u of units) if (u.brain.next().done) u.brain = visit(u);",
    "export const units = pool(2, { x: u8, brain: script }); function* visit(self) { for (const x of m.xs.filter((x) => x > self.x)) { self.x = x; yield; } }",
  ],
];

const LOCAL_OBJECTS: EverydayCase[] = [
  [
    "a mutable object",
    "const p = { x: 0, y: 0 }; for (const x of m.xs) if (x & 1) p.x += x; else p.y++; m.out = p.x - p.y;",
  ],
  [
    "an object that a callee assigns",
    "const p = { x: m.a, y: m.b }; const q = p; move(q, m.c); m.out = p.x + p.y;",
    "function move(p, by) { p.x += by; if (by < 0) p.y = 0; }",
  ],
  [
    "objects from several returns",
    "const d = getDirection(m.c); d.x *= 2; m.out = d.x + d.y; m.out2 = getDirection(m.a).y;",
    "function getDirection(n) { if (n < 0) return { x: -1, y: 0 }; if (n > 9) return { x: n, y: 1 }; return { x: 0, y: 0 }; }",
  ],
  [
    "a returned tuple",
    "const [q, r] = divide(m.a, 7); m.out = q; m.out2 = r;",
    "const divide = (a, b) => (a < b ? [0, a] : [Math.floor(a / b), a % b]);",
  ],
  [
    "an object or undefined",
    "const hit = findHit(); if (hit) m.out = hit.index + hit.depth; m.out2 = findHit()?.depth ?? -1;",
    "function findHit() { for (let i = 0; i < 5; i++) if (m.xs[i] > m.a) return { index: i, depth: m.xs[i] - m.a }; }",
  ],
  [
    "a discriminated union",
    "const action = decide(); switch (action.kind) { case 'move': m.out = action.dx; break; case 'wait': m.out = 0; }",
    "const decide = () => (m.on ? { kind: 'move', dx: m.c } : { kind: 'wait' });",
  ],
  [
    "a variable that holds objects",
    "let best = null; for (const e of enemies) if (!best || e.x < best.x) best = { x: e.x, e }; best.e.hp = 1; let p = { x: 1, y: 2 }; for (const x of m.xs) p = { ...p, x: p.x + x }; m.out = p.x + p.y;",
  ],
  [
    "a reference to one of two objects",
    "const a = { n: m.a }, b = { n: m.b }; const larger = a.n > b.n ? a : b; larger.n = 0; m.out = a.n - b.n; m.on = larger === a;",
  ],
  [
    "nested objects",
    "const box = { min: { x: 0, y: 0 }, size: [m.a, 2] }; box.min.x += m.b; box.size[1]++; m.out = box.min.x + box.size[0] * box.size[1];",
  ],
  [
    "an array of objects",
    "const points = [{ x: m.a }, { x: m.b }]; points[m.c & 1].x++; for (const p of points) p.x *= 2; m.out = points[0].x - points[1].x;",
  ],
  ["a swap in a local array", "const v = [m.a, m.b, 3]; [v[0], v[m.c & 1]] = [v[m.c & 1], v[0]]; m.out = v[0] - v[1];"],
  [
    "rest and spread",
    "const { x, ...rest } = { x: m.a, y: m.b, z: 1 }; const [head, ...tail] = m.xs; m.out = x + rest.y + rest.z + head + tail.length + tail[3];",
  ],
  [
    "a returned closure",
    "const next = createCounter(m.a); next(); m.out = next(); const f = m.on ? (n) => n + 1 : (n) => n * 2; m.out2 = f(m.b);",
    "function createCounter(n) { return () => ++n; }",
  ],
  ["a computed key", "const p = { x: m.a, y: m.b }; const axis = m.on ? 'x' : 'y'; p[axis] += 3; m.out = p.x - p.y;"],
  [
    "nested records in ram",
    "s.hero.position.x += s.hero.speed.x; const p = s.points[m.a & 1]; p.y = p.x; shift(s.hero.position); Object.assign(s.hero.speed, { x: 1 });",
    "const point = { x: u8, y: u8 }; export const s = ram({ hero: { position: point, speed: point }, points: array(2, point) }); const shift = (p) => p.y++;",
  ],
  [
    "a string union in ram",
    "switch (s.mode) { case 'idle': if (m.on) s.mode = 'walk'; break; case 'walk': s.mode = m.a > 9 ? 'jump' : 'idle'; break; default: s.mode = 'idle'; } m.out = SPEEDS[s.mode];",
    "export const s = ram({ mode: oneOf('idle', 'walk', 'jump') }); const SPEEDS = { idle: 0, walk: 2, jump: 5 };",
  ],
];

const OWNED_OBJECTS: EverydayCase[] = [
  [
    "a list of moving objects",
    "if (m.on && bullets.length < 3) bullets.push({ x: m.a & 63, dx: 2.5 }); for (let i = bullets.length - 1; i >= 0; i--) { const b = bullets[i]; if (b.x > 70) { bullets.splice(i, 1); continue; } b.x += b.dx; } m.out = bullets.reduce((sum, b) => sum + b.x, 0);",
    "const bullets = [];",
  ],
  [
    "a list of instances",
    "if (sparks.length < 3) sparks.push(new Spark(m.a & 7)); sparks.filter((s) => s.life !== 6).forEach((s) => s.update()); const dead = sparks.find((s) => s.isDead); if (dead) sparks.splice(sparks.indexOf(dead), 1); if (m.on) sparks.sort((a, b) => a.life - b.life); m.out = sparks.at(0)?.life ?? -1; if (m.a > 250) m.out2 = sparks.pop()?.life ?? 0;",
    "class Spark { constructor(public life) {} update() { if (this.life > 0) this.life--; } get isDead() { return this.life === 0; } } const sparks = [];",
  ],
  [
    "a local list of objects",
    "const runs = []; for (const x of m.xs) { const last = runs.at(-1); if (last && last.x === x) last.count++; else runs.push({ x, count: 1 }); } m.out = runs.length * 9 + runs[0].count;",
  ],
  [
    "returned arrays of different lengths",
    "const exits = listExits(m.a); exits.push(3); m.out = exits.reduce((a, b) => a * 2 + b, 0);",
    "function listExits(n) { if (n < 9) return []; return n > 200 ? m.xs.filter((x) => x > n) : [n, 1]; }",
  ],
  [
    "counted loops over a local array",
    "const v = [m.a, m.b, 3]; for (let i = 0; i < 3; i++) { if (v[i] > 250) continue; if (v[i] === 0) break; v[i] += i; } for (let i = 0; i < (m.c & 3); i++) m.out += v[i]; for (let i = 0; i < 3; i++) m.out2 += v[i++];",
  ],
  [
    "a variable whose object is replaced and assigned",
    "let p = { x: m.a, y: 0 }; for (const x of m.xs) { if (x > 200) p = { x: p.y, y: 2 }; p.x += 1.5; } m.out = p.x + p.y;",
  ],
  [
    "a nullable variable whose object is assigned",
    "let hit = null; for (const x of m.xs) if (x > m.a) { if (hit) hit.count++; else hit = { x, count: 1 }; } m.out = hit ? hit.x * hit.count : -1;",
  ],
  [
    "an accumulator that is assigned",
    "const r = m.xs.reduce((r, x) => { r.sum += x; if (x > 9) r.large.push(x); return r; }, { sum: 0, large: [] }); m.out = r.sum + r.large.length;",
  ],
  [
    "top-level variables that hold records",
    "if (m.on) spawn = { x: m.a, y: m.b }; if (spawn) m.out = spawn.x - spawn.y;",
    "let spawn = null;",
  ],
  [
    "the assignment of a nested record",
    "s.p = { x: s.p.y, y: s.p.x }; s.all[m.a & 1] = s.p;",
    "export const s = ram({ p: { x: u8, y: u8 }, all: array(2, { x: u8, y: u8 }) });",
  ],
];

const VECTOR = `class Vector {
  constructor(public x: number, public y = 0) {}
  add(other) { return new Vector(this.x + other.x, this.y + other.y); }
  scale(n) { this.x *= n; this.y *= n; return this; }
  get size() { return Math.abs(this.x) + Math.abs(this.y); }
}`;

const CLASSES: EverydayCase[] = [
  [
    "new",
    "const v = new Vector(m.a, m.c).add(new Vector(1)); m.out = v.scale(2).size; m.on = v instanceof Vector;",
    VECTOR,
  ],
  [
    "an instance in a loop variable",
    "let sum = new Vector(0); for (const x of m.xs) sum = sum.add(new Vector(x, 1)); m.out = sum.size;",
    VECTOR,
  ],
  [
    "a top-level instance",
    "timer.tick(); if (m.on) timer.reset(); m.out = timer.remaining;",
    "class Timer { #count = 3; static #limit = 9; tick() { if (this.#isRunning()) this.#count--; } #isRunning() { return this.#count > 0; } reset() { this.#count = Timer.#limit; } get remaining() { return this.#count; } } const timer = new Timer();",
  ],
  [
    "an array of instances",
    "for (const actor of actors) actor.update(); actors[m.a % 3].hp = m.b; m.out = actors[m.b % 3].hp; m.out2 = Actor.updateCount;",
    "class Actor { static updateCount = 0; hp = 5; update() { Actor.updateCount = (Actor.updateCount + 1) & 63; if (this.hp > 0) this.hp--; } } class Troll extends Actor { update() { super.update(); this.hp |= 4; } } const actors = [new Actor(), new Troll(), new Actor()];",
  ],
  [
    "inheritance with new",
    "const s = new Square(m.a & 15); s.grow(); m.out = s.area(); m.out2 = s.onHit();",
    "abstract class Shape { protected scale = 1; #id: number; origin: { x: number }; constructor(id) { this.#id = id; this.origin = { x: id }; } area() { return this.#id + this.origin.x; } grow() { this.scale++; this.origin.x++; } } class Rectangle extends Shape { w; constructor(w, readonly h) { super(7); if (w > 3) this.w = w; else this.w = 3; } area() { return super.area() + this.w * this.h * this.scale; } } class Square extends Rectangle { onHit = () => this.w; constructor(n) { super(n, n); } }",
  ],
  [
    "setters",
    "const h = new Health(); h.value = m.c; hero.value -= 1; if (m.on) hero.value = m.a; m.out = h.value + hero.value;",
    "class Health { #value = 9; get value() { return this.#value; } set value(n) { this.#value = Math.max(0, Math.min(20, n)); } } const hero = new Health();",
  ],
  [
    "top-level let",
    "score += m.a; if (lives > 0) lives--; else lives = 3; isOver = !isOver; mode = m.on ? 'play' : mode; m.out = score + lives; m.on = isOver && mode === 'play';",
    "let score = 0, lives = 3, isOver = false, mode = 'title';",
  ],
  [
    "top-level let with sentinels",
    "if (m.on) target = enemies.find((e) => e.alive); if (target) target.x++; if (m.a < best) best = m.a; last = m.b > 99 ? m.b : last; m.out = best + (last ?? -1);",
    "let target, best = Infinity, last: number | undefined;",
  ],
  ["a 32-bit top-level let", "seed = (seed * 75 + 74) % 65537; m.out = seed >> 2;", "let seed = 1;"],
  [
    "variables that closures share",
    "if (m.on) first.add(); else second.add(); m.out = first.get() * 16 + second.get();",
    "function createCounter() { let n = 0; return { add() { n = (n + 1) & 7; }, get: () => n }; } const first = createCounter(), second = createCounter();",
  ],
  [
    "plain top-level objects and arrays",
    "player.position.x = m.a; player.hp ^= 1; grid[m.a & 1][m.b & 1] = m.c; bytes[m.a & 3] += m.b; m.out = player.position.x + player.hp + grid[1][m.b & 1] + bytes[2]; m.on = grid[0].includes(0);",
    "const player = { position: { x: 0 }, hp: 3 }, grid = [[0, 0], [0, 0]], bytes = new Uint8Array(4);",
  ],
];

const VALUES: EverydayCase[] = [
  [
    "a pattern that stops a generator",
    "const [a, b] = count(); m.out = a + b; function* pair() { yield m.c; yield 2; } const g = pair(); m.out2 = g.next().value + g.next().value;",
    "function* count() { while (true) yield m.a++; }",
  ],
  [
    "computed strings, freeze and flatMap",
    "m.out = KEYS[(m.on ? 'a' : 'b') + 'x'] + Object.freeze({ n: m.a }).n + m.xs.flatMap((x) => [x, 1]).length;",
    "const KEYS = { ax: 1, bx: 2 };",
  ],
  [
    "number | undefined",
    "const n = search(m.a); if (n !== undefined) m.out = n; m.out2 = search(m.b) ?? -1; m.on = !n; m.b = withDefault(n);",
    "function search(x) { for (let i = 0; i < 5; i++) if (m.xs[i] === x) return i; } const withDefault = (n = 77) => n;",
  ],
  [
    "a variable without an initialiser",
    "let best; for (const x of m.xs) if (x > m.a && (best === undefined || x < best)) best = x; m.out = best == null ? -1 : best; m.on = typeof best === 'number'; m.out2 = +(best === m.b);",
  ],
  ["boolean | null", "const answer = m.a > 99 ? m.on : null; m.out = answer === null ? 2 : answer ? 1 : 0;"],
  [
    "Infinity",
    "let nearest = Infinity, farthest = -Infinity, target; for (const e of enemies) { if (!e.alive) continue; const d = Math.abs(e.x - m.a); if (d < nearest) { nearest = d; target = e; } farthest = Math.max(farthest, d); } if (target) target.hp = 0; m.out = nearest === Infinity ? -1 : nearest; m.out2 = Number.isFinite(farthest) ? farthest : -1; m.on = nearest + 1 > m.b;",
  ],
  ["powers", "m.out = m.c ** 2 + 2 ** (m.a & 7) + 3 ** (m.b & 3); m.out2 = Math.pow(m.c, 3) + (m.a & 7) ** (m.b & 3);"],
  ["throw", "m.out = check(m.a);", "function check(n) { if (n > 200) throw new RangeError('bad ' + n); return n; }"],
  [
    "Map and Set",
    "m.out = PRICES.get(m.a & 7) ?? -1; m.on = PRICES.has(m.b) || SOLID.has(m.a); for (const [key, price] of PRICES) m.out2 += key * price; PRICES.forEach((price) => m.b += price); m.a = SOLID.size + +new Set([1, 5]).has(m.c);",
    "const PRICES = new Map([[1, 10], [2, 25], [5, 99]]), SOLID = new Set([3, 4]);",
  ],
  [
    "Object functions",
    "for (const [name, cost] of Object.entries(COSTS)) if (name !== 'bow') m.out += cost; m.out2 = Object.keys(COSTS).length + Object.values({ a: m.a, b: m.b }).reduce((a, b) => a + b); for (const key in COSTS) m.b += COSTS[key];",
    "const COSTS = { bow: 3, axe: 5, key: 9 };",
  ],
  [
    "a generator in for…of",
    "for (const n of range(m.a & 7)) { if (n === 2) continue; if (n > m.b) break; m.out += n; } m.out2 = [...getNeighbours(m.a)].length; const [first] = getNeighbours(m.b); m.b = first;",
    "function* range(n) { for (let i = 0; i < n; i++) yield i; } function* getNeighbours(x) { if (x > 0) yield x - 1; yield* [x + 1, x]; yield* range(2); }",
  ],
  [
    "a generator with next",
    "const g = count(m.a); const first = g.next(); m.out = first.value + g.next().value; m.out2 = g.next().value; m.on = g.next().done;",
    "function* count(n) { yield n; yield n * 2; return 7; }",
  ],
  [
    "a script that yields values",
    "const { value, done } = s.brain.next(); if (done) s.brain = wiggle(); else m.out += value;",
    "const s = ram({ brain: script }); function* wiggle() { yield 1; yield m.c; }",
  ],
  [
    "an iterable class",
    "for (const n of new Span(m.a & 3)) m.out += n;",
    "class Span { constructor(public end) {} *[Symbol.iterator]() { for (let i = 0; i <= this.end; i++) yield i; } }",
  ],
  [
    "hoisted functions",
    "switch (m.a & 1) { case 0: m.out = twice(m.b); function twice(n) { return n * 2; } } if (m.on) { m.out2 = inner(); function inner() { return m.c; } }",
  ],
];

const FRACTIONS: EverydayCase[] = [
  [
    "a distance",
    "const square = (m.a - m.b) ** 2 + m.c ** 2; m.out = Math.floor(Math.sqrt(square)) + 300 * Math.ceil(Math.sqrt(m.a * 9)); m.out2 = Math.round(Math.sqrt(square));",
  ],
  [
    "rounding",
    "m.out = Math.floor(m.c * 0.75) + Math.round(m.c * 1.5) + Math.ceil(m.a / 4 + 0.5); m.out2 = Math.trunc(m.c * -0.375) + ((m.c * 2.5) | 0); m.b *= 0.5;",
  ],
  [
    "a fractional local",
    "let x = m.a, v = -2; for (let i = 0; i < 6; i++) { x += v; v = Math.min(v + 0.75, 1.5); } m.out = x * 4; m.on = x % 1 === 0.5 || Math.abs(v) > m.b / 2;",
  ],
  [
    "a fractional top-level let",
    "x += m.on ? 1.5 : -0.25; if (x > 20 || x < 0) x = 10; m.out = Math.floor(x);",
    "let x = 10;",
  ],
  [
    "fixed fields",
    "s.vy = Math.min(s.vy * 0.875 + 0.25, 3); s.y = Math.max(0, Math.min(s.y + s.vy, 191)); m.out = Math.round(s.y);",
    "export const s = ram({ y: fixed(0, 191), vy: fixed(-4, 4, 4) });",
  ],
  [
    "fractions as arguments and results",
    "m.out = Math.floor(interpolate(m.a, m.b, (m.c & 7) / 8));",
    "const interpolate = (a, b, t) => a + (b - a) * t;",
  ],
  [
    "decimal constants",
    "m.out = Math.floor(m.a * 0.1) + Math.round(m.c * 0.35); m.out2 = Math.floor(m.b * (m.on ? 0.8 : 1.1)); m.on = m.a / 3 > m.b;",
  ],
  [
    "a sine table",
    "m.out = Math.round(SINE[m.a & 31] * 20); m.out2 = Math.round(m.b + SINE[m.c & 31] * 12) + Math.floor(SINE[m.a & 31] * (m.b & 15));",
    "const SINE = Array.from({ length: 32 }, (_, i) => Math.sin((i * Math.PI) / 16));",
  ],
  [
    "a table of binary fractions",
    "m.out = Math.floor(m.a + SINE[m.b & 15] * m.c);",
    "const SINE = Array.from({ length: 16 }, (_, i) => Math.round(Math.sin((i * Math.PI) / 8) * 64) / 64);",
  ],
  [
    "Math.sin and Math.sqrt",
    "m.out = Math.round(Math.sin((m.a * Math.PI) / 128) * 40); m.out2 = Math.floor(Math.sqrt(m.b));",
  ],
];

export const EVERYDAY_CASES = { ARRAY_METHODS, LISTS, LOCAL_OBJECTS, OWNED_OBJECTS, CLASSES, VALUES, FRACTIONS };
