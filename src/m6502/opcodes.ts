/** The 6502's documented instructions, and the few undocumented ones that are stable: DCP, LAX and the longer NOPs. */
import { type AddressingMode, AssemblyError, type Instruction } from "./statement.ts";

type Encodings = Partial<Record<AddressingMode, number>>;
export type InstructionForm = Pick<Instruction, "mnemonic" | "mode">;

const createAccumulatorGroup = (base: number): Encodings => ({
  indirectX: base + 0x01,
  zeroPage: base + 0x05,
  immediate: base + 0x09,
  absolute: base + 0x0d,
  indirectY: base + 0x11,
  zeroPageX: base + 0x15,
  absoluteY: base + 0x19,
  absoluteX: base + 0x1d,
});

const createMemoryGroup = (base: number): Encodings => ({
  zeroPage: base + 0x06,
  absolute: base + 0x0e,
  zeroPageX: base + 0x16,
  absoluteX: base + 0x1e,
});

const createShiftGroup = (base: number): Encodings => ({ ...createMemoryGroup(base), implied: base + 0x0a });

const createSingleModeGroup = (mode: AddressingMode, opcodes: Record<string, number>): Record<string, Encodings> =>
  Object.fromEntries(Object.entries(opcodes).map(([mnemonic, opcode]) => [mnemonic, { [mode]: opcode }]));

export const OPCODES: Readonly<Record<string, Encodings>> = {
  ora: createAccumulatorGroup(0x00),
  and: createAccumulatorGroup(0x20),
  eor: createAccumulatorGroup(0x40),
  adc: createAccumulatorGroup(0x60),
  sta: { ...createAccumulatorGroup(0x80), immediate: undefined },
  lda: createAccumulatorGroup(0xa0),
  cmp: createAccumulatorGroup(0xc0),
  sbc: createAccumulatorGroup(0xe0),
  asl: createShiftGroup(0x00),
  rol: createShiftGroup(0x20),
  lsr: createShiftGroup(0x40),
  ror: createShiftGroup(0x60),
  dec: createMemoryGroup(0xc0),
  inc: createMemoryGroup(0xe0),
  ldx: { immediate: 0xa2, zeroPage: 0xa6, absolute: 0xae, zeroPageY: 0xb6, absoluteY: 0xbe },
  ldy: { immediate: 0xa0, zeroPage: 0xa4, absolute: 0xac, zeroPageX: 0xb4, absoluteX: 0xbc },
  stx: { zeroPage: 0x86, absolute: 0x8e, zeroPageY: 0x96 },
  sty: { zeroPage: 0x84, absolute: 0x8c, zeroPageX: 0x94 },
  cpx: { immediate: 0xe0, zeroPage: 0xe4, absolute: 0xec },
  cpy: { immediate: 0xc0, zeroPage: 0xc4, absolute: 0xcc },
  bit: { zeroPage: 0x24, absolute: 0x2c },
  jmp: { absolute: 0x4c, indirect: 0x6c },
  jsr: { absolute: 0x20 },
  nop: { implied: 0xea, immediate: 0x80, zeroPage: 0x04, absolute: 0x0c },
  lax: { indirectX: 0xa3, zeroPage: 0xa7, absolute: 0xaf, indirectY: 0xb3, zeroPageY: 0xb7, absoluteY: 0xbf },
  dcp: { zeroPage: 0xc7, absolute: 0xcf, zeroPageX: 0xd7, absoluteX: 0xdf },
  ...createSingleModeGroup("relative", {
    bpl: 0x10,
    bmi: 0x30,
    bvc: 0x50,
    bvs: 0x70,
    bcc: 0x90,
    bcs: 0xb0,
    bne: 0xd0,
    beq: 0xf0,
  }),
  ...createSingleModeGroup("implied", { clc: 0x18, sec: 0x38, cli: 0x58, sei: 0x78, clv: 0xb8, cld: 0xd8, sed: 0xf8 }),
  ...createSingleModeGroup("implied", { tax: 0xaa, tay: 0xa8, txa: 0x8a, tya: 0x98, tsx: 0xba, txs: 0x9a }),
  ...createSingleModeGroup("implied", { inx: 0xe8, iny: 0xc8, dex: 0xca, dey: 0x88 }),
  ...createSingleModeGroup("implied", { pha: 0x48, php: 0x08, pla: 0x68, plp: 0x28, rts: 0x60, rti: 0x40, brk: 0x00 }),
};

/** For each addressing mode: the instruction size in bytes, and the cycle count of a read that crosses no page. */
const MODES: Readonly<Record<AddressingMode, { readonly size: number; readonly cycles: number }>> = {
  implied: { size: 1, cycles: 2 },
  immediate: { size: 2, cycles: 2 },
  relative: { size: 2, cycles: 2 },
  zeroPage: { size: 2, cycles: 3 },
  zeroPageX: { size: 2, cycles: 4 },
  zeroPageY: { size: 2, cycles: 4 },
  absolute: { size: 3, cycles: 4 },
  absoluteX: { size: 3, cycles: 4 },
  absoluteY: { size: 3, cycles: 4 },
  indirect: { size: 3, cycles: 5 },
  indirectX: { size: 2, cycles: 6 },
  indirectY: { size: 2, cycles: 5 },
};

const STACK_CYCLES: Readonly<Record<string, number>> = {
  pha: 3,
  php: 3,
  pla: 4,
  plp: 4,
  jsr: 6,
  rts: 6,
  rti: 6,
  brk: 7,
};
const STORE_MNEMONICS = new Set(["sta", "stx", "sty"]);
const READ_MODIFY_WRITE_MNEMONICS = new Set(["asl", "lsr", "rol", "ror", "inc", "dec", "dcp"]);

export const hasMode = (mnemonic: string, mode: AddressingMode): boolean => OPCODES[mnemonic]?.[mode] !== undefined;

export function getOpcode({ mnemonic, mode }: InstructionForm): number {
  const opcode = OPCODES[mnemonic]?.[mode];
  if (opcode === undefined) throw new AssemblyError(`${mnemonic} has no ${mode} addressing mode`);
  return opcode;
}

export const getInstructionSize = ({ mode }: InstructionForm): number => MODES[mode].size;

export const isStore = ({ mnemonic }: InstructionForm): boolean => STORE_MNEMONICS.has(mnemonic);

export const isReadModifyWrite = ({ mnemonic, mode }: InstructionForm): boolean =>
  mode !== "implied" && READ_MODIFY_WRITE_MNEMONICS.has(mnemonic);

/** Whether the mode adds its index to the low address byte first, which can cause a dummy read in the base's page. */
export const hasIndexCarry = ({ mode }: InstructionForm): boolean =>
  mode === "absoluteX" || mode === "absoluteY" || mode === "indirectY";

/** Whether `form` takes an extra cycle when indexing crosses a page. A write always takes that cycle. */
export const hasPageCrossPenalty = (form: InstructionForm): boolean =>
  hasIndexCarry(form) && !isStore(form) && !isReadModifyWrite(form);

/** Returns the cycle count of `form` when no page is crossed and no branch is taken. */
export function getBaseCycles(form: InstructionForm): number {
  if (form.mnemonic === "jmp" && form.mode === "absolute") return 3;
  const indexCarryCycles = hasIndexCarry(form) && !hasPageCrossPenalty(form) ? 1 : 0;
  return STACK_CYCLES[form.mnemonic] ?? MODES[form.mode].cycles + indexCarryCycles + (isReadModifyWrite(form) ? 2 : 0);
}

export const isSamePage = (a: number, b: number): boolean => a >> 8 === b >> 8;

/** Returns the cycle count of a taken branch from `address` to `target`. */
export const getTakenBranchCycles = (address: number, target: number): number =>
  isSamePage(address + 2, target) ? 3 : 4;
