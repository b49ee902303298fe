import { describe, expect, test } from "vitest";
import { Atari } from "../../src/emulator/atari.ts";
import { BareCpu } from "../../src/emulator/cpu.ts";
import { createFlatProgram } from "../../src/linker/flat.ts";
import { getBankCapacity, linkProgram } from "../../src/linker/link.ts";
import { createSourceLineFormatter, formatDasmProgram } from "../../src/linker/listing.ts";
import { assembleStatements } from "../../src/m6502/assemble.ts";
import { asm } from "../../src/m6502/parse.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { testWith } from "../support/tools.ts";
import {
  createMachineCode,
  createRoutine,
  createTable,
  createTestTarget,
  emitFiller,
  generateRoutines,
  RESULT_ADDRESS,
} from "./programs.ts";

const linkRoutines = (routines, target = createTestTarget(), variables = []) =>
  linkProgram(() => createMachineCode(routines, variables), target);

function getFirstDiagnostic(action) {
  try {
    action();
  } catch (error) {
    return error.diagnostics[0];
  }
  throw new Error("expected a CompileError, but none was thrown");
}

function runFlat(routines) {
  const { bytes, symbols } = assembleStatements(createFlatProgram(createMachineCode(routines)), { address: 0x4000 });
  const cpu = new BareCpu();
  cpu.memory.set(bytes, 0x4000);
  const { a, x, y } = cpu.callRoutine(symbols.get("run"), { registers: { a: 0, x: 0, y: 0, flags: 0x34 } });
  return [a, x, y];
}

/** Runs one frame, and records accesses to the write port, and to a hotspot from outside a trampoline or reset stub. */
function runLinked({ assembly, fragments }, startBank = 0) {
  const atari = new Atari(assembly.bytes, { startBank, seed: startBank + 1 });
  const switchFragments = fragments.filter(({ kind }) => kind === "stub" || kind === "reserved");
  const strayAccesses = [];
  let minStackPointer = 0xff;
  atari.runFrame();
  atari.traceBus(({ address, pc, stackPointer }) => {
    minStackPointer = Math.min(minStackPointer, stackPointer);
    const isHotspot = address >= 0x1ff4 && address <= 0x1ffb;
    const isIntended =
      isHotspot && switchFragments.some(({ offset, size }) => (pc & 0xfff) >= offset && (pc & 0xfff) < offset + size);
    if (!isIntended && (isHotspot || (address >= 0x1000 && address < 0x1080))) strayAccesses.push({ address, pc });
  });
  const cycles = atari.runFrame();
  return {
    result: [0, 1, 2].map((i) => atari.peek(RESULT_ADDRESS + i)),
    strayAccesses,
    stackBytes: 0xff - minStackPointer,
    cycles,
  };
}

describe("for any bank assignment", () => {
  test.each([
    [1, 3000],
    [2, 12000],
    [3, 24000],
    [4, 28500],
    [5, 28500],
  ])(
    "program %i of %i bytes returns the flat build's result, makes no stray access and reaches the reported stack depth",
    (seed, bytes) => {
      const routines = generateRoutines(seed, bytes);
      const program = linkRoutines(routines);
      expect(runLinked(program)).toMatchObject({
        result: runFlat(routines),
        strayAccesses: [],
        stackBytes: program.stack.bytes,
      });
    },
  );

  test("the program starts from any power-on bank", () => {
    const routines = generateRoutines(6, 9000);
    const program = linkRoutines(routines);
    for (let bank = 0; bank < 8; bank++) expect(runLinked(program, bank).result).toEqual(runFlat(routines));
  });

  testWith("dasm", "dasm rebuilds the image", () => {
    const { assembly } = linkRoutines(generateRoutines(7, 20000));
    expect(assembleWithDasm(formatDasmProgram(assembly, createSourceLineFormatter(new Map()))).bytes).toEqual(
      assembly.bytes,
    );
  });

  test("each bank starts with two identical 128-byte blocks, the SuperChip signature", () => {
    const { bytes } = linkRoutines(generateRoutines(8, 20000)).assembly;
    for (let offset = 0; offset < bytes.length; offset += 4096)
      expect(bytes.slice(offset, offset + 128)).toEqual(bytes.slice(offset + 128, offset + 256));
  });
});

const createPaddedRoutine = (name, body, size, calls = []) =>
  createRoutine(name, asm`${body}\n${emitFiller(size)}`, { calls });
const listBanksByName = ({ fragments }, name) =>
  fragments.filter((fragment) => fragment.name === name && fragment.kind !== "stub").map(({ bank }) => bank);

test("a far call takes 32 cycles and a near call 12", () => {
  const measureFrameCycles = (size) =>
    runLinked(
      linkRoutines([
        createPaddedRoutine("run", asm`jsr other\nrts`, 2000),
        createPaddedRoutine("other", asm`rts`, size),
      ]),
    ).cycles;
  expect(measureFrameCycles(3000) - measureFrameCycles(100)).toBe(32 - 12);
});

test("the most frequently called callee is in the caller's bank", () => {
  for (const [hot, cold] of [
    ["one", "two"],
    ["two", "one"],
  ]) {
    const run = createPaddedRoutine("run", asm`jsr one\njsr two\nrts`, 1500, [
      [hot, 5],
      [cold, 0.1],
    ]);
    const program = linkRoutines([
      run,
      createPaddedRoutine("one", asm`rts`, 1500),
      createPaddedRoutine("two", asm`rts`, 1500),
    ]);
    expect(listBanksByName(program, hot)).toEqual(listBanksByName(program, "run"));
    expect(listBanksByName(program, cold)).not.toEqual(listBanksByName(program, "run"));
  }
});

test("a small helper and its table are copied into each bank that calls it often", () => {
  const helper = createRoutine("helper", asm`lda steps,x\nrts`, { tables: [createTable("steps", 4)] });
  const callers = [
    createPaddedRoutine("run", asm`jsr helper\njmp other`, 3000, [["helper", 4]]),
    createPaddedRoutine("other", asm`inx\njmp helper`, 3000, [["helper", 4]]),
  ];
  const program = linkRoutines([...callers, helper]);
  expect(listBanksByName(program, "helper")).toHaveLength(2);
  expect(listBanksByName(program, "steps")).toEqual(listBanksByName(program, "helper"));
  expect(runLinked(program).result).toEqual(runFlat([...callers, helper]));
});

test("a branch is not placed where its dummy read would access a hotspot", () => {
  // At its first free address, this loop would branch from $1Fxx back to $1EF4.
  const obstacle = { name: "wall", statements: emitFiller(0xef2 - 0x200), offset: 0x200 };
  const loop = createRoutine(
    "run",
    asm`ldx #2\n.again:\n${Array.from({ length: 40 }, () => asm`iny`)}\ndex\nbne .again\nrts\n${emitFiller(190)}`,
  );
  const program = linkRoutines(
    [loop],
    createTestTarget([0, 1, 2, 3, 4, 5, 6, 7].map((bank) => ({ ...obstacle, bank }))),
  );
  expect(program.fragments.find(({ name, kind }) => name === "run" && kind === "routine").offset).toBe(0xefc - 2);
  expect(runLinked(program)).toMatchObject({ result: [0, 0, 80], strayAccesses: [] });
});

test("a table indexed from before its start is not placed where a dummy read would access the write port", () => {
  const run = createRoutine("run", asm`jsr read\nrts\n${emitFiller(3600)}`);
  const read = createRoutine("read", asm`ldx #200\nlda late-200,x\nrts\n${emitFiller(250)}`, {
    tables: [createTable("late", 900, 200)],
  });
  expect(runLinked(linkRoutines([run, read]))).toMatchObject({ result: runFlat([run, read]), strayAccesses: [] });
});

test("a compiled name may equal a symbol of the target", () => {
  const routines = [createRoutine("run", asm`jmp reset`), createRoutine("reset", asm`lda #9\nrts`)];
  expect(runLinked(linkRoutines(routines)).result[0]).toBe(9);
});

test("the signature of another scheme is reported with the table that contains it", () => {
  const text = { name: "credits", lead: 0, bytes: [...Buffer.from("BY LENIN")] };
  const { warnings } = linkRoutines([createRoutine("run", asm`rts`, { tables: [text] })]);
  expect(warnings).toMatchObject([{ code: "misleading-text", cause: expect.stringContaining("credits") }]);
});

test("a signature that an address or two adjacent fragments form is removed by moving a fragment", () => {
  const tables = [
    { name: "first", lead: 0, bytes: [...Buffer.from("...LEN")] },
    { name: "second", lead: 0, bytes: [...Buffer.from("IN...")] },
  ];
  const routines = [createRoutine("run", asm`lda first\nrts`, { tables })];
  const linkAvoiding = (bytes) =>
    linkRoutines(routines, { ...createTestTarget(), conflictingSignatures: bytes && [{ bytes, minCount: 1 }] });
  const { assembly } = linkAvoiding(undefined);
  const address = assembly.symbols.get("first");
  for (const bytes of [[...Buffer.from("LENIN")], [0xad, address & 255, address >> 8]]) {
    const linked = linkAvoiding(bytes);
    const images = [assembly.bytes, linked.assembly.bytes].map((image) => Buffer.from(image));
    expect([images.map((image) => image.includes(Buffer.from(bytes))), linked.warnings]).toEqual([[true, false], []]);
  }
});

describe("limits", () => {
  const capacity = getBankCapacity(createTestTarget().scheme);
  const mainBytes = linkRoutines([createRoutine("run", asm`rts`)]).fragments.find(({ name }) => name === "main").size;

  test("every byte of the ROM can be used, and one more is rejected with a list of the largest allocations", () => {
    const createFullRom = (extraBytes) => [
      createPaddedRoutine("run", asm`rts`, capacity - mainBytes - 1),
      ...[1, 2, 3, 4, 5, 6, 7].flatMap((n) => [
        createPaddedRoutine(`large${n}`, [], 2000 + 100 * n),
        createPaddedRoutine(`small${n}`, [], capacity - 2000 - 100 * n + (n === 1 ? extraBytes : 0)),
      ]),
    ];
    expect(linkRoutines(createFullRom(0)).fragments.reduce((sum, { size }) => sum + size, 0)).toBe(32768);
    const { code, cause, detail } = getFirstDiagnostic(() => linkRoutines(createFullRom(1)));
    expect([code, cause]).toEqual(["rom-full", "the program exceeds the ROM capacity of 30576 bytes by 1 byte"]);
    expect(detail.slice(1, 3).join()).toMatch(/run.*2700 +large7/);
  });

  test("a routine and its tables must fit in one bank", () => {
    const createTableReader = (length) => [
      createRoutine("run", asm`rts`),
      createRoutine("reader", asm`rts`, { tables: [createTable("map", length)] }),
    ];
    expect(listBanksByName(linkRoutines(createTableReader(capacity - 1)), "map")).toHaveLength(1);
    expect(getFirstDiagnostic(() => linkRoutines(createTableReader(capacity)))).toMatchObject({
      code: "larger-than-bank",
      cause: expect.stringContaining("by 1 byte"),
    });
  });

  test("the stack may fill zero page up to the last variable, and no further", () => {
    const routines = [createRoutine("run", asm`jsr inner\nrts`), createRoutine("inner", asm`rts`)];
    const linkWithVariable = (length) =>
      linkRoutines(routines, createTestTarget(), [
        { name: "buffer", address: 0x80, space: "zeroPage", length, width: 1 },
      ]);
    expect(linkWithVariable(124).stack).toEqual({ bytes: 4, calls: ["run", "inner"] });
    expect(getFirstDiagnostic(() => linkWithVariable(125))).toMatchObject({
      code: "stack-overflow",
      cause: expect.stringContaining("by 1 byte"),
    });
  });
});

test("a diagnostic points to the largest allocation in the author's files, or else to the target's source", () => {
  const source = { file: "bat.ts", line: 7, column: 1 };
  const routines = [createRoutine("run", asm`rts`)];
  const variable = { name: "buffer", address: 0x80, space: "zeroPage", length: 127, width: 1 };
  const getSource = (variables) =>
    getFirstDiagnostic(() => linkRoutines(routines, createTestTarget(), variables)).source;
  expect(
    getSource([
      { ...variable, length: 1, source: { ...source, line: 2 } },
      { ...variable, source },
    ]),
  ).toEqual(source);
  expect(getSource([variable])).toEqual(createTestTarget().source);
});
