/** Compares `FastCpu` with 6502.ts on each opcode. test/adventure/bot/replays.test.ts compares entire replays. */
import { expect, test } from "vitest";
import { CpuHaltError, FastCpu } from "../../src/emulator/fast-cpu.ts";
import { RandomBytes } from "../../src/emulator/random.ts";
import { getInstructionSize, isReadModifyWrite, isStore, OPCODES } from "../../src/m6502/opcodes.ts";
import { F4SC } from "../../src/vcs/cartridge-schemes.ts";
import { ReferenceCpu } from "./reference-cpu.ts";

const TRIAL_COUNT = 48;
const [PROLOGUE, EPILOGUE, JUMP_TARGET, ROM_DATA] = [0xf100, 0xf140, 0xf1a0, 0xf600];
/** The prologue loads S, P, X, Y and A from five bytes at `INPUTS`, and jumps through the pointer after them. */
const INPUTS = 0xf180;
const POINTER = 0xe0;
const STACK_POINTER = 0xf0;

const splitWord = (word: number) => [word & 0xff, (word >> 8) & 0xff];

function encodeInstruction(mnemonic: string, mode = "implied", operand = 0) {
  return [OPCODES[mnemonic][mode], ...splitWord(operand)].slice(0, getInstructionSize({ mode }));
}

/** Returns a program whose bank 0 starts with `code`, and a function that writes more bytes to that bank. */
function createProgram(code: number[][]) {
  const rom = new Uint8Array(F4SC.bankCount * F4SC.bankSize);
  const writeRom = (address: number, ...bytes: number[][]) => rom.set(bytes.flat(), address & 0xfff);
  writeRom(PROLOGUE, ...code);
  writeRom(0xfffc, splitWord(PROLOGUE), splitWord(JUMP_TARGET));
  return { program: { rom, scheme: F4SC, kernelOffset: -1, kernelExitAddress: -1, faultOffset: -1 }, writeRom };
}

/** Returns a program that runs one instruction per frame, and then stores every register in RAM. */
function createOpcodeHarness() {
  const harness = createProgram([
    encodeInstruction("ldx", "absolute", INPUTS),
    encodeInstruction("txs"),
    encodeInstruction("lda", "absolute", INPUTS + 1),
    encodeInstruction("pha"),
    ...["ldx", "ldy", "lda"].map((mnemonic, index) => encodeInstruction(mnemonic, "absolute", INPUTS + 2 + index)),
    encodeInstruction("plp"),
    encodeInstruction("jmp", "indirect", INPUTS + 5),
  ]);
  harness.writeRom(
    EPILOGUE,
    ...["sta", "stx", "sty"].map((mnemonic, index) => encodeInstruction(mnemonic, "zeroPage", 0xfc + index)),
    encodeInstruction("php"),
    encodeInstruction("tsx"),
    encodeInstruction("stx", "zeroPage", 0xff),
    // P is also saved at a fixed address, because `txs` can move the stack out of RAM.
    encodeInstruction("pla"),
    encodeInstruction("sta", "zeroPage", 0xfb),
    ...[0, 2].flatMap((value) => [encodeInstruction("lda", "immediate", value), encodeInstruction("sta", "zeroPage")]),
    encodeInstruction("jmp", "absolute", PROLOGUE),
  );
  return harness;
}

const FORMS = Object.entries(OPCODES).flatMap(([mnemonic, opcodes]) =>
  Object.keys(opcodes).flatMap((mode) => (opcodes[mode] === undefined ? [] : { mnemonic, mode })),
);

test.each(FORMS)("$mnemonic $mode has the same registers, memory and cycles as in 6502.ts", (form) => {
  const { mnemonic, mode } = form;
  const random = new RandomBytes(OPCODES[mnemonic][mode]);
  const { program, writeRom } = createOpcodeHarness();
  writeRom(
    ROM_DATA,
    Array.from({ length: 0x200 }, () => random.nextByte()),
  );
  const [fast, reference] = [new FastCpu(program), new ReferenceCpu(program)];
  const jumpToEpilogue = encodeInstruction("jmp", "absolute", EPILOGUE);
  const edgeValues = [0, 1, 0x7f, 0x80, 0xff];
  const pickByte = () => edgeValues[random.nextByte() % 16] ?? random.nextByte();

  for (let trial = 0; trial < TRIAL_COUNT; trial++) {
    const [a, x, y] = [pickByte(), mnemonic === "txs" ? pickByte() | 0x80 : pickByte(), pickByte()];
    const ram = Uint8Array.from(fast.ram, pickByte);
    const writeRam = (address: number, bytes: number[]) => ram.set(bytes, fast.bus.getRamIndex(address));
    const instructionAddress = 0xf300 + random.nextByte();
    const nextAddress = instructionAddress + getInstructionSize(form);
    const index = mode.endsWith("X") ? x : mode.endsWith("Y") ? y : 0;

    const dataAddresses = [0x80 + (random.nextByte() % 0x60)];
    if (!mode.startsWith("zeroPage") && !isReadModifyWrite(form)) {
      const port = isStore(form) ? F4SC.ram.write : F4SC.ram.read;
      dataAddresses.push(port + (random.nextByte() & 0x7f), ROM_DATA + 0x100 + random.nextByte());
    }
    const dataAddress = dataAddresses[trial % dataAddresses.length];
    let operand = dataAddress - index;
    let jumpTarget = JUMP_TARGET;
    if (mode === "immediate") operand = pickByte();
    else if (mode === "relative") {
      // A displacement from -5 to 3 would overlap the branch or the jump after it.
      operand = 4 + (random.nextByte() % 247);
      jumpTarget = nextAddress + ((operand << 24) >> 24);
    } else if (mode === "indirect") {
      // With a pointer at the end of a page, the high byte is read from the start of the same page.
      operand = ROM_DATA + (trial % 2 ? 0xff : 0x10);
      writeRom(operand, [JUMP_TARGET & 0xff]);
      writeRom(ROM_DATA + ((operand + 1) & 0xff), [JUMP_TARGET >> 8]);
    } else if (mode.startsWith("indirect")) {
      writeRam(POINTER, splitWord(mode === "indirectX" ? dataAddress : dataAddress - y));
      operand = mode === "indirectX" ? POINTER - x : POINTER;
    } else if (mnemonic === "jmp" || mnemonic === "jsr") operand = JUMP_TARGET;
    else if (mnemonic === "rts") writeRam(STACK_POINTER + 1, splitWord(JUMP_TARGET - 1));
    else if (mnemonic === "rti") writeRam(STACK_POINTER + 2, splitWord(JUMP_TARGET));

    writeRom(INPUTS, [STACK_POINTER, random.nextByte(), x, y, a], splitWord(instructionAddress));
    writeRom(instructionAddress, encodeInstruction(mnemonic, mode, operand), jumpToEpilogue);
    writeRom(jumpTarget, jumpToEpilogue);
    const [actual, expected] = [fast, reference].map((cpu) => {
      cpu.ram.set(ram);
      cpu.runFrame();
      const cycles = [instructionAddress, nextAddress, jumpTarget].map(
        (address) => cpu.cyclesByOffset[address & 0xfff],
      );
      return `RAM ${cpu.ram.toHex()}, cycles ${cycles}`;
    });
    expect(actual, `trial ${trial}: A=${a} X=${x} Y=${y} operand=${operand}`).toBe(expected);
  }
});

test("code in RAM is executed", () => {
  const { program } = createProgram([encodeInstruction("jmp", "absolute", 0x80)]);
  const cpu = new FastCpu(program);
  const stores = [0xff, 0].flatMap((address) => encodeInstruction("sta", "zeroPage", address));
  cpu.ram.set([...encodeInstruction("lda", "immediate", 2), ...stores]);
  cpu.runFrame();
  expect([cpu.peek(0xff), cpu.frames]).toEqual([2, 1]);
});

test.each([
  ["a jam", [[0x02]], -1, { message: expect.stringContaining("jammed"), faultCode: undefined }],
  ["a hang", [encodeInstruction("jmp", "absolute", PROLOGUE)], -1, { message: expect.stringContaining("no VSYNC") }],
  ["a range fault", [encodeInstruction("lda", "immediate", 7)], (PROLOGUE + 2) & 0xfff, { faultCode: 7 }],
])("%s throws a CpuHaltError, and its frame is counted", (_, code, faultOffset, expectedError) => {
  const createCpu = () => new FastCpu({ ...createProgram(code).program, faultOffset });
  expect(() => createCpu().runFrame()).toThrow(CpuHaltError);
  const cpu = createCpu();
  expect(() => cpu.runFrame()).toThrow(expect.objectContaining(expectedError));
  expect(cpu.frames).toBe(1);
});
