import { expect, test } from "vitest";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";

const createProgram = (body) => `
  export const m = ram({ a: u8, b: u8, x: int(0, 159) });
  const task = ram({ brain: script });
  const isOdd = (count: number) => (count & 1) === 1;
  const double = (count: number) => count * 2;
  function* behave() { ${body} }
  export function run() { if (task.brain.next().done) task.brain = behave(); }`;

const createLoop = (statements, start = 0) => createProgram(`let n = ${start}; while (true) { ${statements} yield; }`);

// The large steps take each counter past 16 bits within the 200 frames of the comparison.
test.each([
  ["n += 1001; m.a = n & 15;"],
  ["n += 1001; m.a = n;", 5],
  ["n += 1001; if (n % 60 === 0) m.a++; m.b = n % 7;"],
  ["n += 1001; m.a = (n >> 3) % 3; m.b = Math.floor(n / 10) % 4;"],
  ["n += 1001; m.a = Number(isOdd(n)) + (double(n) % 5);"],
  ["n -= 1001; m.a = (n ^ m.b) & 63;", -3],
  ["n += m.b * 8 - 200; m.a = n & 31;"],
  ["n += 1001; m.a = n > 5000 ? 1 : 0;"],
  ["n += 1001; if (n >= 3000 && (n - 3000) % 9 === 0) m.a++; m.b = Math.min(n, 2500) >> 4;", -4000],
  ["n += 1001; if (m.b === 7) n = 0; m.a = n % 10;"],
  ["n++; if (n === 60) n = 0; m.x = n;"],
  ["for (let i = 0; i < 3; i++) { n += 1001; yield; } m.a = n % 11;"],
])("a counter never overflows: %s", (statements, start) => {
  const builds = ["balanced/checked", "size/unchecked"];
  expect(expectProgramSameAsNode(createLoop(statements, start), { builds }).faults).toEqual([]);
});

test.each(["n++; m.a = n >> 12;", "n--; m.a = n % 60;", "n++; m.a = 100000 % n;"])(
  "a counter whose whole value is used is rejected: %s",
  (statements) => expect(() => expectProgramSameAsNode(createLoop(statements))).toThrow(/free-running-counter/),
);

test("a speed that ends its own loop is accepted", () => {
  const jump = "let y = 0, speed = -9; while (y < 40) { y += speed; speed++; m.a = y; yield; }";
  expect(expectProgramSameAsNode(createProgram(jump), { builds: ["balanced/checked"] }).faults).toEqual([]);
});
