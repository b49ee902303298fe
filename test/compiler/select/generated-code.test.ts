import { expect, test } from "vitest";
import { generateMachineCode } from "../../../src/compiler/backend.ts";
import { getBaseCycles } from "../../../src/m6502/opcodes.ts";
import { loadTestProgram } from "../../support/compiler/builds.ts";
import { expectProgramSameAsNode } from "../../support/compiler/expect.ts";
import { createSourceFiles } from "../../support/compiler/test-program.ts";

const ZERO_PAGE = { zeroPage: { start: 0x80, size: 128 } };
const createRamAllocator = (program, options = {}) =>
  generateMachineCode(loadTestProgram(createSourceFiles(program)).lowerProgram(), {
    optimize: "balanced",
    checked: true,
    memory: ZERO_PAGE,
    ...options,
  });

function compileInstructions(fields, body) {
  const program = `export const m = ram({ ${fields} }); export function run() { ${body} }`;
  expectProgramSameAsNode(program, { builds: ["balanced/checked"] });
  return createRamAllocator(program)(0).routines.flatMap(({ statements }) =>
    statements.filter(({ kind }) => kind === "instruction"),
  );
}

test.each([
  ["n: u8", "m.n++;", "inc rts"],
  ["n: u16", "m.n++;", "inc bne inc rts"],
  ["row: array(40, u8)", "for (let i = 0; i < 40; i++) m.row[i] = 0;", "ldx lda sta dex bpl rts"],
  ["n: u8", "m.n = (m.n >> 1) ^ (m.n & 1 ? 0xb8 : 0);", "lda lsr bcc eor sta rts"],
  ["a: u8, b: u8, low: u8", "m.low = (m.a * 256 + m.b + 3) & 255;", "lda clc adc sta rts"],
  ["a: u8, b: u8", "m.a = Math.max(m.a - m.b, 0);", "lda sec sbc bcs lda sta rts"],
])("with { %s }, `%s` compiles to %s", (fields, body, expected) => {
  expect(
    compileInstructions(fields, body)
      .map(({ mnemonic }) => mnemonic)
      .join(" "),
  ).toBe(expected);
});

test("a proximity test of two screen positions takes 15 cycles, including its branch", () => {
  const code = compileInstructions("a: int(0, 159), b: int(0, 159), n: u8", "if (Math.abs(m.a - m.b) <= 5) m.n++;");
  const instructionsThroughBranch = code.slice(0, code.findIndex(({ mode }) => mode === "relative") + 1);
  expect(instructionsThroughBranch.reduce((sum, instruction) => sum + getBaseCycles(instruction), 1)).toBe(15);
});

test("many out-of-range branches to one label are relaxed correctly", () => {
  const statements = Array.from(
    { length: 40 },
    (_, i) => `if (m.row[${i % 8}] === ${i}) break away; m.row[${(i * 3) % 8}] += m.n ^ ${i};`,
  );
  expectProgramSameAsNode(
    `export const m = ram({ n: u8, row: array(8, u8) }); export function run() { away: { ${statements.join(" ")} m.n = 0; } m.n++; }`,
    { builds: ["size/checked"] },
  );
});

test("all RAM can be allocated, and an overflow of one byte is reported with the largest consumers", () => {
  const memory = { ...ZERO_PAGE, splitPort: { write: 0x1000, read: 0x1080, size: 128 } };
  const allocateRam = (lastArrayLength) =>
    createRamAllocator(
      `export const m = ram({ a: array(100, u8), b: array(90, u8), c: array(28, u8), d: array(${lastArrayLength}, u8) }); export function run() { m.a[0]++; m.b[1]++; m.c[2]++; m.d[3]++; }`,
      { memory },
    )(6);
  expect(allocateRam(32).variables.reduce((sum, { length }) => sum + length, 0)).toBe(250);
  expect(() => allocateRam(33)).toThrow(
    expect.objectContaining({
      diagnostics: [
        expect.objectContaining({
          code: "ram-full",
          cause: expect.stringContaining("capacity by 1 byte"),
          detail: expect.arrayContaining(["    100  m_a (main.ts:1)"]),
        }),
      ],
    }),
  );
});

test("unchecked code assembles when an index is always out of bounds", () => {
  const program = `export const m = ram({ at: int(0, 511), row: array(4, u8) });
    export function run() { if (m.at === 254) m.row[m.at] = 1; }`;
  expectProgramSameAsNode(program, { builds: ["size/unchecked"] });
});

test("a loop may branch on its own counter", () => {
  const program = `export const m = ram({ tick: u8, row: array(2, u8) });
    export function run() { for (let i = 0; i < 2; i++) if ((m.tick & 7) === 5 && i) m.row[i] = 0; }`;
  expectProgramSameAsNode(program);
});

test("a sign bit that is both tested and stored keeps its value after the test", () => {
  const program = `export const m = ram({ x: int(-3, 1), on: flag });
    export function run() { m.on = ((m.x >> 12) & 128) !== 0; }`;
  expectProgramSameAsNode(program);
});
