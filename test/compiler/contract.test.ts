/** Checks that the test harness detects each kind of contract violation, using deliberately incorrect machines. */
import { describe, expect, test } from "vitest";
import { linkProgram, NO_CODE } from "../../src/linker/link.ts";
import { asm } from "../../src/m6502/parse.ts";
import { createBankedBoard, createBankedMemoryMap, createBankedTarget } from "../support/compiler/banked-board.ts";
import { findContractViolation } from "../support/compiler/contract.ts";
import { createReferenceRunner } from "../support/compiler/reference-run.ts";
import { createSourceFiles } from "../support/compiler/test-program.ts";

/** `computeNextValue` takes `a` and returns its next value, or the kind of fault to halt with. */
function getViolationKind(body, a, computeNextValue, options = {}) {
  const reference = createReferenceRunner(
    createSourceFiles(`export const m = ram({ a: int(0, 9) }); const T = [1, 2]; export function run() { ${body} }`),
  );
  let cells = [];
  const machine = {
    powerOn() {},
    writeState(values) {
      cells = values;
    },
    readState: () => cells,
    callEntry() {
      const result = computeNextValue(cells[0]);
      if (typeof result === "string") return [{ kind: result, claim: "", source: { line: 1 } }];
      cells = [result];
    },
  };
  return findContractViolation(reference.runSteps([{ a }]), machine, {
    fields: reference.fields,
    hasHiddenState: false,
    ...options,
  })?.kind;
}

const EXPONENTIAL_LOOP = "let v = 1; for (let i = 0; i < m.a; i++) v *= 4; m.a = v & 1;";

test.each([
  ["m.a++;", 3, 4, undefined],
  ["m.a++;", 3, 5, "wrong state"],
  ["m.a++;", 9, "store", undefined],
  ["m.a++;", 9, 0, "missed fault"],
  ["m.a++;", 3, "store", "false fault"],
  ["m.a = (5 % m.a) | 0;", 0, "division", undefined],
  ["m.a = (5 % m.a) | 0;", 0, "index", "false fault"],
  ["m.a = (5 % m.a) | 0;", 1, "division", "false fault"],
  ["m.a = T[T[m.a] & 1] | 0;", 2, "index", undefined],
  ["m.a = T[T[m.a] & 1] | 0;", 1, "index", "false fault"],
  [EXPONENTIAL_LOOP, 8, "overflow", undefined],
  [EXPONENTIAL_LOOP, 7, "overflow", "false fault"],
])("%s with a = %i and result %s: violation is %s", (body, a, result, kind) =>
  expect(getViolationKind(body, a, () => result)).toBe(kind),
);

test("an unchecked build may differ only where a check was omitted", () => {
  expect(getViolationKind("m.a++;", 9, () => 0, { omitsCheck: () => true })).toBeUndefined();
  expect(getViolationKind("m.a++;", 3, () => 0, { omitsCheck: () => true })).toBe("wrong state");
  expect(getViolationKind(EXPONENTIAL_LOOP, 8, () => 1, { omitsCheck: () => true })).toBeUndefined();
  expect(getViolationKind(EXPONENTIAL_LOOP, 8, () => 1, { omitsCheck: () => false })).toBe("wrong state");
});

describe("the banked bus", () => {
  function runAssembly(lines) {
    const statements = asm`toady_initialise:\nrts\nrun:\n${lines.replaceAll("; ", "\n")}\nrts`;
    const target = createBankedTarget(createBankedMemoryMap(32), ["run"], 0x100);
    const linked = linkProgram(NO_CODE, {
      ...target,
      sections: [...target.sections, { name: "run", statements, bank: 3 }],
    });
    const variables = [0x1080, 0xf8].map((address) => ({ address, length: 2, width: 1 }));
    const board = createBankedBoard({ ...linked, code: { ...linked.code, variables } });
    board.callEntry("run");
    return board.memory;
  }

  test("allows a far call and an indexed store", () =>
    expect(runAssembly("lda #7; ldx #1; sta $1000,x")[0x1081]).toBe(7));

  test.each([
    ["ldx #0; inc $1000,x", "write to the non-variable|read the write port"],
    ["ldx #1; lda $1000,x", "read the write port"],
    ["ldx #$10; lda $10f8,x", "read the write port"],
    ["sta $1080", "write to the non-variable"],
    ["sta $f0", "write to the non-variable"],
    ["ldx #1; lda $1200,x", "hotspot"],
    ["pha; pha; pha; pla; pla; pla", "stack overwrote"],
  ])("rejects %s", (lines, messagePattern) => expect(() => runAssembly(lines)).toThrow(new RegExp(messagePattern)));
});
