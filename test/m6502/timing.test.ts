import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BareCpu } from "../../src/emulator/cpu.ts";
import { assembleStatements } from "../../src/m6502/assemble.ts";
import { ControlFlowGraph } from "../../src/m6502/flow.ts";
import { asm } from "../../src/m6502/parse.ts";
import { computeStackUsage } from "../../src/m6502/stack.ts";
import { ByteSetTable } from "../../src/m6502/timing/byte-sets.ts";
import { UnboundedLoopError, WcetAnalyser } from "../../src/m6502/timing/wcet.ts";

const JSR_CYCLES = 6;

/** `statements` must define the routine `run`. `inputs` lists the possible values of $80, $81 and so on. */
function createHarness(statements, address = 0xf000) {
  const assembly = assembleStatements(asm`main: jsr run\n.idle: jmp .idle\nfault: jmp fault\n${statements}`, {
    address,
  });
  const flow = new ControlFlowGraph(assembly, []);
  const analyser = new WcetAnalyser({
    flow,
    memory: { zeroPage: { start: 0x80, size: 128 } },
    arrays: [],
    stopLabel: "fault",
  });
  const cpu = new BareCpu();
  cpu.memory.set(assembly.bytes, address);
  const computeBound = (inputs) =>
    analyser.computeCallBound(
      1,
      inputs.map((values, index) => [0x80 + index, analyser.sets.internSet(values)]),
    );
  const measureWorstCycles = (inputs, index = 0, inputValues = []) => {
    if (index < inputs.length)
      return Math.max(...inputs[index].map((value) => measureWorstCycles(inputs, index + 1, [...inputValues, value])));
    cpu.memory.set(inputValues, 0x80);
    const { cycles, stopped } = cpu.callRoutine(assembly.symbols.get("run"), {
      stopAddress: assembly.symbols.get("fault"),
    });
    return stopped ? 0 : JSR_CYCLES + cycles;
  };
  return {
    computeBound,
    measureWorstCycles,
    flow,
    measureStackBytes: () => cpu.callRoutine(assembly.symbols.get("run")).stackBytes,
  };
}

function expectExactBound(statements, inputs, address) {
  const { computeBound, measureWorstCycles } = createHarness(statements, address);
  const { cycles, getPath } = computeBound(inputs);
  expect(cycles).toBe(measureWorstCycles(inputs));
  expect(getPath().reduce((sum, step) => sum + step.cycles, 0)).toBe(cycles);
}

const listIntegersUpTo = (last) => Array.from({ length: last + 1 }, (_, value) => value);

test("a loop is unrolled to its maximum trip count, including page-crossing penalties", () => {
  const sum = asm`
    run:   ldx $80
    .next: lda table,x
           dex
           bpl .next
           rts
    table: .byte 1,2,3,4,5,6,7,8`;
  for (const address of [0xf000, 0xf0ea, 0xf0f2]) expectExactBound(sum, [[7]], address);
  expectExactBound(sum, [listIntegersUpTo(5)]);
});

test("only the jump table entries that the index can select are analysed", () => {
  const dispatch = asm`
    run:    ldx $80
            lda highs,x
            pha
            lda lows,x
            pha
            rts            ; @to cheap,costly,middle
    lows:   .byte <cheap-1, <costly-1, <middle-1
    highs:  .byte >cheap-1, >costly-1, >middle-1
    costly: inc $90
    middle: inc $91
    cheap:  rts`;
  for (const indexes of [[0], [0, 2], [0, 1, 2]]) expectExactBound(dispatch, [indexes]);
});

test("a callee's path for one carry result is not combined with the caller's branch for the other", () => {
  const program = asm`
    run:   jsr check
           bcc .done
           inc $90
           inc $90
    .done: rts
    check: lda $80
           beq .no
           sec
           rts
    .no:   inc $91
           inc $91
           clc
           rts`;
  expectExactBound(program, [[0, 1]]);
});

test("a memoised call is not reused for other inputs, and paths to the fault handler are excluded", () => {
  const { computeBound, measureWorstCycles } = createHarness(asm`
    run:   jsr delay
           inc $80
    delay: ldx $80
           cpx #9
           bcs fault
    .wait: dex
           bpl .wait
           rts`);
  for (const value of [2, 5, 3, 2]) expect(computeBound([[value]]).cycles).toBe(measureWorstCycles([[value]]));
  expect(computeBound([listIntegersUpTo(255)]).cycles).toBeLessThan(150);
});

test("a loop that value analysis cannot bound is accepted with @passes and rejected without it", () => {
  const createSearchLoop = (annotation) => asm`
    run:   ldx $80
    .next:        ; ${annotation}
           inx
           txa
           and #7
           tax
           cpx $81
           bne .next
           rts`;
  expectExactBound(createSearchLoop("@passes 8"), [listIntegersUpTo(7), listIntegersUpTo(7)]);
  expect(() => createHarness(createSearchLoop("")).computeBound([listIntegersUpTo(7), listIntegersUpTo(7)])).toThrow(
    UnboundedLoopError,
  );
});

test("the computed stack usage equals the maximum depth measured on the CPU", () => {
  const { flow, measureStackBytes } = createHarness(asm`
    run:   pha
           jsr inner
           pla
           jmp inner
    inner: jsr leaf
    leaf:  rts`);
  expect(computeStackUsage(flow, "main")).toEqual({ bytes: measureStackBytes(), calls: ["run", "inner", "leaf"] });
});

const byteListArbitrary = fc.oneof(
  fc.uniqueArray(fc.nat(255), { minLength: 1, maxLength: 5 }),
  fc
    .tuple(fc.nat(255), fc.nat(90))
    .map(([start, length]) => listIntegersUpTo(length).map((offset) => (start + offset) & 255)),
);

test("the result of a set operation contains the concrete result for every pair of members", () => {
  const sets = new ByteSetTable();
  const operations = [(a, b) => a & b, (a, b) => a | b, (a, b) => a ^ b].map((operation) => [
    operation,
    sets.liftBitwise(operation),
  ]);
  const property = fc.property(byteListArbitrary, byteListArbitrary, fc.nat(1), (left, right, carry) => {
    const [a, b] = [sets.internSet(left), sets.internSet(right)];
    const sum = sets.addWithCarry(a, b, carry);
    const toSigned = (byte) => (byte << 24) >> 24;
    return left.every((x) =>
      right.every((y) => {
        const total = toSigned(x) + toSigned(y) + carry;
        return (
          operations.every(([exact, lifted]) => sets.hasMember(lifted(a, b), exact(x, y))) &&
          sets.hasMember(sum.value, total & 255) &&
          sets.hasMember(sum.carry, (x + y + carry) >> 8) &&
          sets.hasMember(sum.overflow, Number(total !== toSigned(total)))
        );
      }),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

const addressArbitrary = fc.constantFrom("$80", "$81", "$82");
const instructionArbitrary = fc.oneof(
  fc.constantFrom(..."tax tay txa tya inx iny dex dey asl lsr rol ror clc sec".split(" ")),
  fc
    .tuple(
      fc.constantFrom(..."lda ldx ldy sta stx sty inc dec asl ror adc sbc and ora eor cmp cpx cpy bit".split(" ")),
      addressArbitrary,
    )
    .map((words) => words.join(" ")),
  fc
    .tuple(
      fc.constantFrom(..."lda ldx adc sbc and ora eor cmp cpx cpy".split(" ")),
      fc.constantFrom(0, 1, 2, 127, 128, 255),
    )
    .map((words) => words.join(" #")),
  fc.constantFrom("jsr helper", "pha\nlda $81\npla", "and #1\ntax\ninc $80,x", "and #1\ntax\nsty $81,x\nlda $80,x"),
  fc.tuple(fc.constantFrom(..."bcc bcs beq bne bpl bmi bvc bvs".split(" ")), fc.integer({ min: 2, max: 5 })),
  fc.tuple(fc.constantFrom(..."bcc bcs beq bne".split(" ")), fc.integer({ min: 2, max: 5 })),
);

test("on random code the bound is at least the measured cycle count, and is exact for constant inputs", () => {
  const formatInstructions = (instructions, name) =>
    [...instructions, ...listIntegersUpTo(4).map(() => "nop")]
      .map(
        (instruction, index) =>
          `${name}${index}: ${typeof instruction === "string" ? instruction : `${instruction[0]} ${name}${index + instruction[1]}`}`,
      )
      .join("\n");
  const inputArbitrary = fc.uniqueArray(fc.oneof(fc.nat(3), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const programArbitrary = fc.array(instructionArbitrary, { minLength: 8, maxLength: 30 });
  const property = fc.property(
    programArbitrary,
    programArbitrary,
    fc.tuple(inputArbitrary, inputArbitrary, inputArbitrary),
    (main, helper, inputs) => {
      const { computeBound, measureWorstCycles } = createHarness(asm`
      run: lda $80
           ldx $81
           ldy $82
           clc
           clv
           ${formatInstructions(main, "m")}
           rts
      helper:
           ${formatInstructions(
             helper.filter((instruction) => instruction !== "jsr helper"),
             "h",
           )}
           rts`);
      expect(computeBound(inputs).cycles).toBeGreaterThanOrEqual(measureWorstCycles(inputs));
      const constantInputs = inputs.map((values) => values.slice(0, 1));
      expect(computeBound(constantInputs).cycles).toBe(measureWorstCycles(constantInputs));
    },
  );
  fc.assert(property, { seed: 2, numRuns: 400 });
});
