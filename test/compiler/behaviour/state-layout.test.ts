import { describe, expect, test } from "vitest";
import { generateMachineCode } from "../../../src/compiler/backend.ts";
import { getVariableBytes } from "../../../src/linker/link.ts";
import { loadTestProgram } from "../../support/compiler/builds.ts";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";
import { createSeededRandom } from "../../support/compiler/random.ts";
import { createSourceFiles } from "../../support/compiler/test-program.ts";

const EXPORTED_STATE = "export const m = ram({ a: u8, b: u8, out: u16 });";

/** Checks the behaviour of `source` against Node, and returns its code. Only `m` is exported. */
function compileAndCompare(source: string, ramBytes = 128) {
  const program = `${EXPORTED_STATE}\n${source}`;
  expectProgramSameAsNode(program);
  const memory = { zeroPage: { start: 0x80, size: ramBytes } };
  const ir = loadTestProgram(createSourceFiles(program)).lowerProgram();
  return generateMachineCode(ir, { optimize: "size", checked: true, memory })(0);
}

const countStateBytes = ({ variables }) =>
  variables.filter(({ name }) => name.startsWith("s_")).reduce((sum, variable) => sum + getVariableBytes(variable), 0);

describe("state that is not exported takes", () => {
  test.each([
    [
      "no byte if every store writes its initial value, also through another such field",
      0,
      `const s = ram({ level: int(1, 200), bonus: u8 });
      export function restart() { s.level = 1; s.bonus = s.level - 1; }
      export function run() { m.out = m.a + s.level + s.bonus; }`,
    ],
    [
      "no byte if one function stores it before each load, also across a call",
      0,
      `const s = ram({ pair: array(2, u8) });
      function mix(x: number, y: number) { for (let i = 0; i < 5; i++) m.out += (x ^ i) + (y & i); }
      export function other() { mix(m.b, 3); mix(m.a, m.b); }
      function sortPair() {
        s.pair[0] = m.a; s.pair[1] = m.b;
        if (s.pair[0] > s.pair[1]) { s.pair[0] = m.b; s.pair[1] = m.a; }
        mix(m.a, 1); mix(m.b, m.a);
        m.out += s.pair[0] - 2 * s.pair[1];
      }
      export function run() { sortPair(); }`,
    ],
    [
      "its byte if one path loads it before a store",
      1,
      `const s = ram({ last: u8 });
      export function run() { if (m.a & 1) s.last = m.b; m.out = s.last; }`,
    ],
    ["its byte if it is only stored", 1, "const s = ram({ trace: u8 }); export function run() { s.trace = m.a; }"],
    [
      "only the cells up to its highest index",
      6,
      `const s = ram({ row: array(20, u16) });
      export function run() { s.row[m.a % 3] += m.b; m.out = s.row[m.b & 1]; }`,
    ],
    [
      "one byte for eight bits of small fields",
      1,
      `const s = ram({ open: flag, lit: flag, side: int(0, 3), level: int(3, 12) });
      export function write() {
        if (m.a & 1) s.open = m.b > 9;
        if (m.a & 2) s.lit = true; else if (m.a & 16) s.lit = false;
        if (m.a & 4) s.side = m.b & 3;
        if (m.a & 8) s.level = 3 + (m.b & 7);
      }
      export function read() { m.out = (s.open ? 1 : 0) + (s.lit ? 2 : 0) + 4 * s.side + 16 * s.level; }`,
    ],
    [
      "one byte for each element of a pool of small fields",
      4,
      `const s = pool(4, { alive: flag, health: int(0, 99) });
      export function write() { if (m.a & 4) s[m.a & 3].alive = m.b > 99; else s[m.a & 3].health = m.b >> 2; }
      export function read() { m.out = s[m.b & 3].alive ? s[m.a & 3].health : 500; }`,
    ],
    [
      "a whole byte for a small field that bounds a loop",
      2,
      `const s = ram({ count: int(0, 7), open: flag });
      export function write() { s.count = m.a & 7; s.open = m.b > 9; }
      export function drain() { while (s.count > 0) { s.count--; m.out += s.open ? 3 : 5; } }`,
    ],
  ])("%s", (_, expectedBytes, source) => {
    expect(countStateBytes(compileAndCompare(source))).toBe(expectedBytes);
  });
});

test.each([1, 2, 3, 4, 5, 6])("random small fields behave as in Node when they are packed, seed %i", (seed) => {
  const random = createSeededRandom(seed);
  const limits = Array.from({ length: 8 }, () => 1 + random(2 ** (1 + random(5))));
  const statements = limits.flatMap((limit, index) => [
    `if (m.a & ${1 << random(8)}) s.f${index} = Math.min(m.b >> ${random(7)}, ${limit});`,
    `if (m.b & ${1 << random(8)} && s.f${random(8)} > 0) s.f${index} = ${random(limit + 1)};`,
    `if (s.f${index} < ${limit} && m.a > ${random(256)}) s.f${index}++;`,
  ]);
  const { variables } = compileAndCompare(`
    const s = ram({ ${limits.map((limit, index) => `f${index}: int(0, ${limit})`)} });
    export function write() { ${statements.join("\n")} }
    export function read() { m.out = ${limits.map((_, index) => `s.f${index} * ${2 * index + 1}`).join(" + ")}; }`);
  expect(variables.filter(({ bitField }) => bitField).length).toBeGreaterThan(2);
});

test("two tables of small values that one function reads share their bytes", () => {
  const { routines } = compileAndCompare(`
    const ROWS = Array.from({ length: 128 }, (_, i) => ({ kind: (i * i >> 3) % 3, y: 8 * ((i * 7) % 11) }));
    export function run() { m.out = ROWS[m.a & 127].y + 256 * ROWS[m.b & 127].kind; }`);
  expect(routines.flatMap(({ tables }) => tables).map(({ bytes }) => bytes.length)).toEqual([128]);
});
