import { describe, expect, test } from "vitest";
import { BareCpu } from "../../src/emulator/cpu.ts";
import { assembleStatements } from "../../src/m6502/assemble.ts";
import { getBaseCycles, hasMode, OPCODES } from "../../src/m6502/opcodes.ts";
import { asm } from "../../src/m6502/parse.ts";
import { formatDasmSource } from "../../src/m6502/print.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { testWith } from "../support/tools.ts";

const forms = Object.entries(OPCODES).flatMap(([mnemonic, modes]) =>
  Object.keys(modes)
    .filter((mode) => hasMode(mnemonic, mode))
    .map((mode) => ({ kind: "instruction", mnemonic, mode })),
);

function expectSameAsDasm(statements) {
  const { bytes, lines, symbols } = assembleStatements(statements);
  const text = formatDasmSource(
    lines.map((line) => line.statement),
    symbols,
  );
  expect(assembleWithDasm(` processor 6502\n${text}`).bytes).toEqual(bytes);
}

const createOrigin = (offset, address) => ({ kind: "origin", offset, address });

describe("dasm produces the same bytes", () => {
  testWith("dasm", "for every opcode, with zero-page operands defined before and after their use", () => {
    const createInstructions = (operand) =>
      forms.flatMap((form, index) => {
        const labelName = `here_${operand.symbol}_${index}`;
        if (form.mode === "relative")
          return [
            { kind: "label", name: labelName },
            { ...form, operand: { symbol: labelName, offset: 0 } },
          ];
        return form.mode === "implied" ? form : { ...form, operand };
      });
    expectSameAsDasm([
      ...asm`early = $81`,
      createOrigin(0, 0xf000),
      ...[{ offset: 5 }, { symbol: "early", offset: -1 }, { symbol: "late", offset: 2 }].flatMap(createInstructions),
      ...asm`late = $90`,
    ]);
  });

  testWith("dasm", "for banks, alignment, address bytes and an index that wraps in zero page", () => {
    expectSameAsDasm([
      createOrigin(0, 0x1000),
      ...asm`
        cell = $82
        first: lda #<second-1
               ldx #>second+300
               ldy #-3
               align 256
               .word first, second`,
      { kind: "instruction", mnemonic: "lda", mode: "zeroPageX", operand: { symbol: "cell", offset: -200 } },
      { kind: "instruction", mnemonic: "lda", mode: "zeroPageX", operand: { symbol: "cell", offset: 200 } },
      createOrigin(0x1010, 0x3010),
      ...asm`second: .byte 1, -1, $fe, %101, <first`,
    ]);
  });

  testWith("dasm", "for arbitrary comment text", () => {
    const texts = ["/* open", "*/", '"', "a\n lda #1", "a\r brk", "é\0😀", "x".repeat(5000), "{1} \\", "/*/"];
    const createNop = (comment) => ({ kind: "instruction", mnemonic: "nop", mode: "implied", comment });
    expectSameAsDasm([
      createOrigin(0, 0xf000),
      ...texts.flatMap((text) => [{ kind: "comment", text }, createNop(text)]),
    ]);
  });
});

test("the cycle count of every non-branching instruction matches 6502.ts", () => {
  const sequentialForms = forms.filter(
    ({ mnemonic, mode }) => mode !== "relative" && !/jmp|jsr|rt.|brk/.test(mnemonic),
  );
  for (const form of sequentialForms) {
    const cpu = new BareCpu();
    const { bytes } = assembleStatements([
      { ...form, operand: form.mode === "implied" ? undefined : { offset: 0x80 } },
    ]);
    cpu.memory.set(bytes, 0xf000);
    const { cycles } = cpu.callRoutine(0xf000, { stopAddress: 0xf000 + bytes.length, registers: { x: 1, y: 1 } });
    expect(cycles, `${form.mnemonic} ${form.mode}`).toBe(getBaseCycles(form));
  }
});

test("constants use zero page unless the suffix is .w, and local labels are scoped to the preceding global label", () => {
  const delay = asm`
    .wait: dex
           bne .wait`;
  const { bytes } = assembleStatements(asm`
    cell = ${0x80}
    one: lda cell
         ${delay}
    two: lda.w cell
         lda cell,y
         ${delay}`);
  expect([...bytes]).toEqual([0xa5, 0x80, 0xca, 0xd0, 0xfd, 0xad, 0x80, 0, 0xb9, 0x80, 0, 0xca, 0xd0, 0xfd]);
});

test.each([
  [() => asm`sta #1`, /sta has no immediate addressing mode/],
  [() => asm`lda one+two`, /one symbol/],
  [() => asm`nop ; @pgae`, /annotation @pgae is not valid/],
  [() => asm`jmp nowhere`, /symbol "nowhere" is not defined/],
  [() => asm`twice:\ntwice:`, /"twice" is already defined/],
  [() => asm`lda #256`, /operand 256; expected an 8-bit value/],
  [() => asm`nop\nbne far\nalign 256\nfar:`, /bytes from its target/],
  [() => asm`jmp ($02ff)`, /vector .* crosses a page boundary/],
  [() => asm`lda $f0f8,x ; @page 9`, /crosses a page/],
])("invalid assembly is rejected: %#", (createStatements, message) => {
  expect(() => assembleStatements(createStatements())).toThrow(message);
});

describe("cycle annotations", () => {
  const createCheck =
    (statements, address = 0xf000) =>
    () =>
      assembleStatements(statements, { address, scanlineTiming: { lineCycles: 76, syncAddress: 2 } });
  const createNops = (nopCount) => Array.from({ length: nopCount }, () => asm`nop`);

  test("a store must end on its annotated cycle on every path", () => {
    const createScanline = (extraCode) => asm`
      start: sta 2
             bcc .skip
             ${extraCode}
      .skip: sta 9   ; @6
             rts`;
    expect(createCheck(createScanline([]))).toThrow(/at cycle 5 or 6; expected 6/);
    expect(createCheck(createScanline(asm`nop`))).toThrow(/at cycle 6 or 7; expected 6/);
    expect(createCheck(asm`sta 2\nnop\nsta 9 ; @5\nrts`)).not.toThrow();
  });

  test("a sync store must not end after its annotated cycle", () => {
    const createScanline = (nopCount) => asm`sta 2\nbit 0\n${createNops(nopCount)}\nsta 2 ; @..76\nrts`;
    expect(createCheck(createScanline(35))).not.toThrow();
    expect(createCheck(createScanline(36))).toThrow(/cycle 78/);
  });

  test("a loop with no sync store must take an integer number of scanlines, so a page crossing fails the check", () => {
    const loop = asm`
            sta 2
      row:           ; @0
            bit 0
            ${createNops(34)}
            dey
            bne row
            rts`;
    expect(createCheck(loop)).not.toThrow();
    expect(createCheck(loop, 0xf0f0)).toThrow(/"row"/);
  });

  test("the check follows a bounded loop and a subroutine call", () => {
    const createScanline = (lastCycle) => asm`
      start:   sta 2
      .divide:        ; @passes 11
               sbc #15
               bcs .divide
               jsr delay
               sta 16 ; @19..${lastCycle}
               rts
      delay:   rts`;
    expect(createCheck(createScanline(69))).not.toThrow();
    expect(createCheck(createScanline(68))).toThrow(/69; expected 19..68/);
  });

  test("an annotation that is unreachable from a sync store or @from label is an error", () => {
    expect(createCheck(asm`sta 9 ; @3\nrts`)).toThrow(/is unreachable/);
    expect(createCheck(asm`here: ; @from 10\nsta 9 ; @13\nrts`)).not.toThrow();
  });
});
