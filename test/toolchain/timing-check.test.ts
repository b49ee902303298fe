import { expect, test } from "vitest";
import { generateMachineCode } from "../../src/compiler/backend.ts";
import { loadModules } from "../../src/compiler/load/index.ts";
import { lowerToIr } from "../../src/compiler/lower/index.ts";
import { formatDiagnostic } from "../../src/diagnostics/format.ts";
import { linkProgram } from "../../src/linker/link.ts";
import { checkFrameTiming } from "../../src/toolchain/timing-check.ts";
import { createTestTarget } from "../linker/programs.ts";

/** Checks the program's `run` against a budget of `cycles`, in the scenarios that it exports. */
function checkTiming(text, cycles = 2000) {
  const source = `import { array, flag, int, pool, ram, script, u8, u16 } from "toady2600";${text}`;
  const loaded = loadModules("game.ts", { readProjectFile: () => source });
  const { run, scenarios = [{ name: "any frame", assume: [] }] } = loaded.exports;
  const target = { ...createTestTarget(), windows: [{ name: "the frame", entry: "run", cycles }] };
  try {
    const allocateRam = generateMachineCode(lowerToIr(loaded, { entries: { run } }), {
      optimize: "balanced",
      checked: true,
      memory: target.memory,
    });
    return checkFrameTiming(linkProgram(allocateRam, target), scenarios, loaded.definitions, "Do less.");
  } catch (error) {
    if (!error.diagnostics) throw error;
    return {
      problems: error.diagnostics,
      text: error.diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, () => source)).join("\n"),
    };
  }
}

const ROOMS = `
  const world = ram({ room: int(0, 1), start: flag, noise: array(40, u8) });
  const slots = pool(2, { x: u8, brain: script });
  function* idler(self) { while (true) { self.x++; yield; } }
  function stir(self) {
    for (let i = 0; i < 40; i++) world.noise[i] += self.x;
  }
  function* worker(self) { while (true) { yield; stir(self); yield; } }
  export function run() {
    for (const slot of slots) {
      if (!world.start) slot.brain.next();
      else if (world.room === 0) slot.brain = idler(slot);
      else slot.brain = worker(slot);
    }
    world.start = slots[0].x === 7;
    world.room = slots[1].x & 1;
  }
  const room = (name, line, ...brains) => ({
    name,
    source: { file: "rooms/a.txt", line },
    assume: brains.map((brain, index) => ({ container: slots[index], key: "brain", values: [brain] })),
  });
  export const scenarios = [room("room calm", 1, idler, idler), room("room half", 20, idler, worker), room("room busy", 40, worker, worker)];`;

test("each scenario is bounded with its own scripts", () => {
  const { scenarios, windows } = checkTiming(ROOMS, 5000);
  const [calm, half, busy] = ["calm", "half", "busy"].map((name) => scenarios[`room ${name}`]["the frame"]);
  expect(calm).toBeLessThan(200);
  expect(half - calm).toBeGreaterThan(40 * 10);
  expect(busy - half).toBeGreaterThan(40 * 10);
  expect(windows).toMatchObject([{ name: "room busy", worst: busy, budget: 5000 }]);
});

test("a window may use its whole budget, and one cycle more is rejected with the scenario and the costliest function", () => {
  const [{ worst }] = checkTiming(ROOMS, 5000).windows;
  expect(checkTiming(ROOMS, worst).problems).toBeUndefined();
  const { problems } = checkTiming(ROOMS, worst - 1);
  expect(problems).toMatchObject([{ code: "overrun", source: { file: "rooms/a.txt", line: 40 } }]);
  expect(problems[0].cause).toBe(
    `room busy: worst-case the frame time is ${worst} cycles; the budget is ${worst - 1} (1 over)`,
  );
  expect(problems[0].detail[1]).toMatch(/\d+ {2}stir \(game\.ts:5\)/);
});

test("an unbounded loop is rejected at its line", () => {
  const { problems, text } = checkTiming(`
    const m = ram({ x: u8, goal: u8 });
    export function run() {
      m.goal++;
      while (m.x !== m.goal) {
        m.x += 2;
      }
    }`);
  expect(problems).toMatchObject([{ code: "endless-loop" }]);
  expect(text).toMatch(
    /^game\.ts:5:\d+: loop has no iteration bound and no `yield` on every path\n {2}5 \| +while \(m\.x/,
  );
});

test("a script's loop that yields on only some paths is rejected", () => {
  const { problems } = checkTiming(`
    const slots = pool(1, { x: u8, brain: script });
    function* waiter(self) {
      while (true) {
        if (self.x > 9) yield;
      }
    }
    export function run() {
      if (slots[0].x++ === 0) slots[0].brain = waiter(slots[0]);
      slots[0].brain.next();
    }`);
  expect(problems).toMatchObject([{ code: "endless-loop", source: { line: 4 } }]);
});

test("a bounded loop that takes many frames of cycles is rejected at its line", () => {
  const { problems } = checkTiming(`
    const m = ram({ x: u8 });
    export function run() {
      for (let i = 0; i < 60000; i++) m.x = (m.x >> 1) ^ (i & 255);
    }`);
  expect(problems).toMatchObject([{ code: "long-loop", source: { line: 4 } }]);
});

test.each([
  "for (let n = 2; n > 0; n--) { while (moves(self)) yield; }",
  "for (let n = 0; n < 3; n++) { if (moves(self)) yield; }",
  "for (let n = 3; n--; ) { if (moves(self)) yield* wait(200); }",
  "const turns = self.x & 3; for (let n = 0; n < turns; n++) { while (moves(self)) yield; }",
  "for (let a = 0; a < 2; a++) for (let b = 0; b < 2; b++) { while (moves(self)) yield; }",
])("a script's counted loop is bounded by its own iteration count: %s", (loop) => {
  const { windows, text } = checkTiming(
    `
    const slots = pool(2, { x: u8, brain: script });
    const world = ram({ start: flag, noise: array(8, u8) });
    function moves(self) { for (let i = 0; i < 8; i++) world.noise[i] += self.x; return world.noise[3] > 9; }
    function* wait(frames) { for (let n = frames; n > 0; n--) yield; }
    function* walker(self) { while (true) { ${loop} self.x++; yield; } }
    export function run() {
      for (const slot of slots) if (world.start) slot.brain = walker(slot); else slot.brain.next();
      world.start = slots[0].x === 7;
    }`,
    100_000,
  );
  expect(text).toBeUndefined();
  // Two slots make at most four calls each, of about 200 cycles.
  expect(windows[0].worst).toBeGreaterThan(2 * 2 * 150);
  expect(windows[0].worst).toBeLessThan(2 * 5 * 250);
});
