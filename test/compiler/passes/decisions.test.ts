import { expect, test } from "vitest";
import { COST_MODELS } from "../../../src/compiler/cost-model.ts";
import { tuneConfiguration } from "../../../src/compiler/tune.ts";
import { compileTestProgram, loadTestProgram } from "../../support/compiler/builds.ts";
import { findContractViolation } from "../../support/compiler/contract.ts";
import { createCpuMachine } from "../../support/compiler/cpu-machine.ts";
import { createReferenceRunner } from "../../support/compiler/reference-run.ts";
import { createSourceFiles, generateRandomSteps } from "../../support/compiler/test-program.ts";

const FIELDS = "a: u8, b: u8, c: u8, small: int(0, 7), word: u16, row: array(16, u8), copy: array(16, u8)";

/** Compiles `body` with the decisions that start with `prefix` set to `result`, and compares the code with Node. */
function compileWithDecision(body, prefix, result, build = "balanced/checked") {
  const files = createSourceFiles(`export const m = ram({ ${FIELDS} }); export function run() { ${body} }`);
  const runner = createReferenceRunner(files);
  const testProgram = loadTestProgram(files);
  const { board, code } = compileTestProgram(testProgram, build, undefined, (key, isRecommended) =>
    key.startsWith(prefix) ? result : isRecommended,
  );
  const { fields } = testProgram;
  const reference = runner.runSteps(generateRandomSteps(runner.fields, 60));
  expect(findContractViolation(reference, createCpuMachine(board, code, fields), { fields })).toBeUndefined();
  return code.routines.flatMap(({ statements }) => statements.flatMap(({ mnemonic }) => mnemonic ?? [])).join(" ");
}

test.each([
  ["reduce strength", "for (let i = 0; i < 3; i++) m.copy[m.small + 3 * i] = m.row[15 - m.small - i];"],
  ["reassociate", "for (let i = 0; i < 16; i++) m.copy[i] = (m.a + m.row[i] - m.b + 3) & 255;"],
  ["rotate", "for (let i = 0; i < m.small; i++) m.a ^= m.row[i];"],
  ["reverse", "for (let i = 0; i < 16; i++) if (m.row[i] > m.b) m.a = (m.a + m.row[i]) & 255;"],
  ["tabulate", "let n = 0; for (let bits = m.a & 31; bits; bits >>= 1) n += bits & 1; m.b = n;"],
  ["tabulate", "m.b = ((m.a & 1) << 3) | ((m.a & 2) << 1) | ((m.a & 4) >> 1) | ((m.a & 8) >> 3);"],
  ["count the bits", "m.word = m.a * m.small;"],
  ["multiply from the low bit", "m.word = m.a * (m.b >> 1);"],
  ["unroll multiplication", "m.word = m.a * m.b;"],
  ["unroll multiplication", "m.word = ((m.a - m.b) * m.small) & 0xffff;"],
  ["unroll division", "const word = m.word; m.word = Math.floor(word / 10); m.a = word % 10;"],
  ["skip leading steps", "m.word = Math.floor((m.word >> 2) / (m.b | 4));"],
  ["compare again", "const d = m.a - m.b; if (m.c > 9) m.c = Math.abs(d); m.small = d < 0 ? 1 : 5;"],
])("both results of the decision `%s` match Node, and differ, for `%s`", (prefix, body) => {
  expect(compileWithDecision(body, prefix, true)).not.toBe(compileWithDecision(body, prefix, false));
});

test.each([
  ["m.a = ((m.a << 1) | (m.b >> 7)) & 255; m.b = (m.b << 1) & 255;", "rol"],
  ["const bit = m.a & 1; m.a >>= 1; m.b = (m.b >> 1) | (bit << 7);", "ror"],
  ["m.b = (m.b >> 1) | (m.a & 128);", "ror"],
  ["m.word = (m.word >> 1) | ((m.a & 1) << 15);", "ror"],
])("`%s` moves the bit through the carry with %s", (body, mnemonic) => {
  const code = compileWithDecision(body, "none", false);
  expect(code).toContain(mnemonic);
  expect(code).not.toContain("ora");
});

test("a repeated sequence is outlined for size, but not for speed", () => {
  const body = [1, 2, 3].map((n) => `if (m.row[${n}]) { m.a ^= m.b; m.b ^= m.c; m.c ^= m.a; m.copy[${n}] = 1; }`);
  expect(compileWithDecision(body.join(""), "none", false, "size/checked")).toContain("jsr");
  expect(compileWithDecision(body.join(""), "none", false, "speed/checked")).not.toContain("jsr");
});

test("tuning keeps the decisions that improve the score, including one that another uncovers", () => {
  const compileTrial = ({ costModel: { decide } }) => ({
    cycles: 100 - (decide("faster", false) ? 10 + (decide("uncovered", false) ? 10 : 0) : 0),
    bytes: 100 + (decide("larger", true) ? 50 : 0) + (decide("useless", false) ? 1 : 0),
    hasCheck: false,
  });
  const tuned = tuneConfiguration({ costModel: COST_MODELS.balanced, checked: true }, compileTrial);
  expect(compileTrial(tuned)).toMatchObject({ cycles: 80, bytes: 100 });
});
