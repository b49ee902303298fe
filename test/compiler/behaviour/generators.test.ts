import { test } from "vitest";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";

const STATE = `
  export const m = ram({ seed: u8, k: int(0, 1), out: i16 });
  export const actors = pool(3, { x: u8, ended: flag, brain: script });
  function* wait(frames: number) { for (let i = 0; i < frames; i++) yield; }`;

/** Restarts `behave` in each slot whose script has ended. */
const ENTRY_SOURCE = `
  export function run() {
    for (const self of actors) {
      self.ended = self.brain.next().done === true;
      if (self.ended) self.brain = behave(self);
    }
  }`;

const SCRIPTS = {
  "consecutive yields": "function* behave(self) { self.x = 1; yield; self.x += 2; yield; yield; m.out++; }",
  "a generator without a yield": "function* behave(self) { self.x++; }",
  "an infinite loop":
    "function* behave(self) { while (true) { while (self.x < 200) { self.x += 40; yield; } self.x = 0; yield; } }",
  "each slot keeps its own locals": `function* behave(self) {
    const home = self.x, far = self.x * 100 - m.seed, odd = (m.seed & 1) === 1;
    for (let i = 0; i < 3; i++) { yield; self.x = home + i; }
    m.out = odd ? far : -far; }`,
  "state is reloaded after a yield":
    "function* behave(self) { if (m.seed < 100) { yield; self.x = m.seed < 100 ? 1 : 2; } m.out = 5; yield; m.out++; }",
  "yield* with arguments": "function* behave(self) { yield* wait(self.x & 3); self.x++; yield* wait(2); m.out--; }",
  "yield* returns a value inside an arithmetic expression": `
    function* until(limit: number) { for (let i = 0; i < 5; i++) { if (m.seed < limit) return i; yield; } return -1; }
    function* behave(self) { m.out = self.x + (yield* until(60)) * 10 + (yield* until(self.x)); }`,
  "yield* nests": `
    function* blink(self, times: number) { for (let i = times; i > 0; i--) { self.x ^= 255; yield* wait(i); } }
    function* behave(self) { for (let round = 0; round < 2; round++) yield* blink(self, round + 1); }`,
  "yields inside switch, labels and for...of": `function* behave(self) {
    path: for (const step of [3, -2, 7]) { switch (m.seed & 3) {
      case 0: yield; case 1: self.x += step; yield; continue path; case 2: if (self.x > 200) return; break; default: yield; break path; }
      m.out += step; } }`,
  "another element is live across a yield":
    "function* behave(self) { const other = actors[m.k]; yield; other.x = self.x; yield; other.x++; }",
  "calls between yields": `
    function step(self, by: number) { if (self.x + by > 255) return false; self.x += by; return true; }
    function* behave(self) { const by = 30 + (m.seed & 31); while (step(self, by)) yield; step(actors[0], by); self.x = by; }`,
  "a local that counts frames":
    "function* behave(self) { let frames = 0; while (m.seed > 20) { frames++; yield; } m.out = frames; }",
  "yield* of a generator selected at run time": `
    const MOODS = [function* (self) { self.x++; yield; }, function* (self) { yield* wait(2); self.x = 0; }];
    function* behave(self) { yield* MOODS[m.k](self); m.out++; }`,
};

test.each(Object.entries(SCRIPTS))("%s", (_, scripts) => expectProgramSameAsNode(STATE + scripts + ENTRY_SOURCE));

test("different generators share a field, and are stopped and replaced while suspended", () =>
  expectProgramSameAsNode(`${STATE}
    const walker = (by: number) => ({ *behave(self) { for (let i = 0; i < 4; i++) { self.x += by * i; yield; } } });
    const KINDS = [walker(1), walker(-3), { *behave(self) { const kept = m.out; yield* wait(3); m.out = kept + self.x; } }];
    export function run() {
      for (const self of actors) {
        if ((self.x & 7) === 0) self.brain = KINDS[m.seed % 3].behave(self);
        else if ((self.x & 15) === 1) self.brain.return();
        self.brain.next();
      }
    }`));

test("arguments are evaluated by the call, and the body starts at the first resume", () =>
  expectProgramSameAsNode(`
    export const m = ram({ a: u8, out: u16, story: script });
    function* tell(first: number) { m.out = first + m.a; yield; m.out = first; }
    export function run() { if (m.story.next().done) m.story = tell(m.a++); }`));

test("a script resumes the scripts of another field", () =>
  expectProgramSameAsNode(`${STATE}
    const director = ram({ plan: script });
    function* walk(self, steps: number) { for (let i = 0; i < steps; i++) { self.x++; yield; } }
    function* direct() { for (const actor of actors) { actor.brain = walk(actor, m.seed & 3); while (!actor.brain.next().done) yield; } }
    export function run() { if (director.plan.next().done) director.plan = direct(); }`));

test("a field whose scripts have more than 255 resume points in all", () =>
  expectProgramSameAsNode(`${STATE}
    const createScript = (by: number) => function* (self) { self.x += by; yield; m.out = by; ${"yield;".repeat(12)} self.x ^= by; };
    const SCRIPTS = Array.from({ length: 20 }, (_, index) => createScript(index + 1));
    export function run() {
      for (const self of actors) {
        self.ended = self.brain.next().done === true;
        if (self.ended) self.brain = SCRIPTS[m.seed % 20](self);
        else if (m.seed === 7) self.brain.return();
      }
    }`));
