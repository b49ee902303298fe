import { expect, test } from "vitest";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";

const STATE = `export const m = ram({ a: u8, b: i8, w: i16, x: int(0, 159), far: int(-300, 300), list: array(5, u8), grid: array(2, array(3, u8)) });
  export const actors = pool(3, { x: u8, brain: script });
  const TABLE = [1, 2, 3], KINDS = [{ cost: 4, act() { m.a++; } }, { cost: 9, act() { m.b++; } }];
  function* count() { let frames = 0; while (frames >= 0) { frames += 3000; m.w = frames >> 4; yield; } }`;
const BODY_LINE = STATE.split("\n").length + 1;

const collectFaults = (body) => expectProgramSameAsNode(`${STATE}\nexport function run() { ${body} }`).faults;

test.each([
  ["store", "m.x = m.a;"],
  ["store", "m.x = m.b;"],
  ["store", "m.x = m.w;"],
  ["store", "m.x++;"],
  ["store", "m.x -= 2;"],
  ["store", "m.far = m.w;"],
  ["store", "m.x = m.a; m.x = 0;"],
  ["store", "if (m.x < 159) { m.x = 159; m.x++; }"],
  ["index", "m.list[m.a & 7] = 1;"],
  ["index", "m.a = m.list[m.b];"],
  ["index", "m.a = m.list[m.w];"],
  ["index", "m.grid[0][m.a & 3]++;"],
  ["index", "actors[m.a & 3].x = 1;"],
  ["index", "m.a = TABLE[m.a & 3];"],
  ["index", "m.a = KINDS[m.a & 3].cost;"],
  ["index", "KINDS[m.a & 3].act();"],
  ["index", "for (let i = 0; i <= (m.a & 7); i++) m.list[i] = 0;"],
  ["division", "m.a = m.w % (m.a & 3);"],
  ["division", "m.w = Math.floor(m.w / (m.b >> 6));"],
  ["division", "m.w = Math.trunc(100 / (m.a & 1));"],
  ["overflow", "let v = 1; for (let i = 0; i < m.a; i++) v = v * 3 + 1; m.w = v >> 12;"],
])("%s: %s", (kind, body) => expect(collectFaults(body)).toEqual([{ kind, line: BODY_LINE }]));

test("overflow: a script's local that increases without bound", () =>
  expect(collectFaults("if (actors[0].brain.next().done) actors[0].brain = count();")).toEqual([
    { kind: "overflow", line: BODY_LINE - 1 },
  ]));

test.each([
  "if (m.a < 160) m.x = m.a;",
  "m.a = m.b !== 0 ? m.w % m.b : 0;",
  "if (m.b >= 0 && m.b < 5 && m.list[m.b] > 9) m.a++;",
  "for (let i = 0; i < (m.a & 1); i++) m.w = Math.floor(1000 / (m.a & 1));",
  "let sum = 0; for (let i = 0; i < 200; i++) sum += m.a; m.w = sum >> 1;",
])("no fault: %s", (body) => expect(collectFaults(body)).toEqual([]));
