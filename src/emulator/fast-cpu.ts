/**
 * The headless emulator: an instruction-level 6502 interpreter that runs a cartridge's logic and skips its kernel. It
 * counts cycles exactly but makes no dummy accesses, and its peripherals are `HeadlessPeripherals`. It therefore suits
 * only a ROM whose logic depends on neither the beam position nor the timer.
 */

import {
  getBaseCycles,
  getInstructionSize,
  hasPageCrossPenalty,
  isReadModifyWrite,
  OPCODES,
} from "../m6502/opcodes.ts";
import type { AddressingMode } from "../m6502/statement.ts";
import { type CartridgeScheme, getRamPortBytes } from "../m6502/target.ts";
import { FRAME_LINES, LINE_CYCLES } from "../vcs/hardware.ts";
import { Bus, CARTRIDGE_SELECT } from "./bus.ts";
import { HeadlessPeripherals } from "./headless-peripherals.ts";
import { getKeyBits, type Key } from "./keys.ts";
import { type Machine, type Slot, writeCell } from "./machine.ts";
import type { SaveKey } from "./savekey.ts";

/** Code is identified by its offset in `rom`, because banks can share addresses. An offset of -1 is never reached. */
export interface HeadlessProgram {
  readonly rom: Uint8Array;
  readonly scheme: CartridgeScheme;
  /** On reaching this offset, execution continues at `kernelExitAddress` in the same bank. */
  readonly kernelOffset: number;
  readonly kernelExitAddress: number;
  /** The range fault handler, which is entered with the fault code in A. */
  readonly faultOffset: number;
}

export interface FastCpuOptions {
  readonly saveKey?: SaveKey;
  /** Whether to record `cyclesByOffset`, which costs about 15% of the speed. The default is true. */
  readonly profile?: boolean;
}

/** The cartridge reached its range fault handler, executed an unsupported opcode, or stopped generating VSYNC. */
export class CpuHaltError extends Error {
  /** Defined only for a range fault. */
  readonly faultCode?: number;

  constructor(message: string, faultCode?: number) {
    super(message);
    this.faultCode = faultCode;
  }
}

const FRAME_CYCLES = FRAME_LINES * LINE_CYCLES;
const TIMEOUT_CYCLES = 60 * FRAME_CYCLES;
const RESET_VECTOR = 0xfffc;
const BREAK_VECTOR = 0xfffe;
const STACK_PAGE = 0x100;
const INTERRUPT_FLAG = 0x04;
const DECIMAL_FLAG = 0x08;

// An opcode decodes to an index into each list. The switches use literal indexes, which V8 compiles to jump tables.
const MODES: readonly AddressingMode[] = [
  ...(["implied", "immediate", "relative", "zeroPage", "zeroPageX", "zeroPageY"] as const),
  ...(["absolute", "absoluteX", "absoluteY", "indirect", "indirectX", "indirectY"] as const),
];
const MNEMONICS = `? lda ldx ldy lax ora and eor adc sbc cmp cpx cpy bit nop dcp inc dec asl rol lsr ror sta stx sty
  bpl bmi bvc bvs bcc bcs bne beq jmp jsr rts pha pla php plp tax tay txa tya tsx txs inx iny dex dey clc sec clv
  cld sed cli sei brk rti`.split(/\s+/);

// The bits of a decoded opcode. Bits 0-5 are the operation, 6-9 the mode, 10-11 the size and 12-15 the base cycles.
const READS_MEMORY = 1 << 16;
const WRITES_MEMORY = 1 << 17;
const HAS_PAGE_CROSS_PENALTY = 1 << 18;

const DECODED_OPCODES = new Int32Array(256);
for (const [operation, mnemonic] of MNEMONICS.entries()) {
  for (const [modeIndex, mode] of MODES.entries()) {
    const opcode = OPCODES[mnemonic]?.[mode];
    if (opcode === undefined) continue;
    const form = { mnemonic, mode };
    const hasAddress = mode !== "implied" && mode !== "immediate";
    DECODED_OPCODES[opcode] =
      operation |
      (modeIndex << 6) |
      (getInstructionSize(form) << 10) |
      (getBaseCycles(form) << 12) |
      (hasAddress && operation < MNEMONICS.indexOf("sta") ? READS_MEMORY : 0) |
      (isReadModifyWrite(form) || /^st[axy]$/.test(mnemonic) ? WRITES_MEMORY : 0) |
      (hasPageCrossPenalty(form) ? HAS_PAGE_CROSS_PENALTY : 0);
  }
}

/** Returns the BCD sum in bits 0-7 and the carry in bit 8. */
function addDecimal(a: number, value: number, carry: number): number {
  const low = (a & 0x0f) + (value & 0x0f) + carry;
  const high = (a >> 4) + (value >> 4) + (low > 9 ? 1 : 0);
  return (low % 10) | ((high % 10) << 4) | (high > 9 ? 0x100 : 0);
}

/** Returns the BCD difference in bits 0-7 and the carry (no borrow) in bit 8. */
function subtractDecimal(a: number, value: number, carry: number): number {
  const low = (a & 0x0f) - (value & 0x0f) - (1 - carry);
  const high = (a >> 4) - (value >> 4) - (low < 0 ? 1 : 0);
  return (((low < 0 ? low + 10 : low) | ((high < 0 ? high + 10 : high) << 4)) & 0xff) | (high < 0 ? 0 : 0x100);
}

/** Implements every opcode that the assembler can emit. In decimal mode, N, V and Z follow 6502.ts. */
export class FastCpu implements Machine {
  readonly bus: Bus;
  /** `bus.ram`. Between frames it is the cartridge's entire state, so copying it saves or restores a game. */
  readonly ram: Uint8Array;
  /** The total cycles spent in the instruction at each offset of the ROM. Empty if `profile` is false. */
  readonly cyclesByOffset: Float64Array;
  frames = 0;

  private readonly program: HeadlessProgram;
  private readonly peripherals: HeadlessPeripherals;
  /** N is bit 7 or bit 8 of `result`, and Z is set if its low byte is 0. `modeFlags` holds I and D. */
  private registers = { pc: 0, stack: 0xfd, a: 0, x: 0, y: 0, result: 1, carry: 0, overflow: 0, modeFlags: 0 };

  /** Creates the power-on state, with RAM zeroed and bank 0 selected. */
  constructor(program: HeadlessProgram, { saveKey, profile = true }: FastCpuOptions = {}) {
    this.program = program;
    this.peripherals = new HeadlessPeripherals(saveKey);
    this.bus = new Bus(program.rom, program.scheme, this.peripherals);
    this.ram = this.bus.ram;
    this.cyclesByOffset = new Float64Array(profile ? program.rom.length : 0);
    this.registers.pc = this.readPointer(RESET_VECTOR);
    this.registers.modeFlags = INTERRUPT_FLAG;
  }

  holdKeys(keys: readonly Key[]): void {
    this.peripherals.keyBits = getKeyBits(keys);
  }

  /** Holds `keyBits`, a combination of `KEY_BITS`, and runs one frame. */
  runFrameWithKeys(keyBits: number): void {
    this.peripherals.keyBits = keyBits;
    this.runFrame();
  }

  /** Runs to the next rising edge of VSYNC. Throws a `CpuHaltError`; `frames` then includes the frame that halted. */
  runFrame(): void {
    const { bus, peripherals, cyclesByOffset } = this;
    const { rom, scheme, kernelOffset, kernelExitAddress, faultOffset } = this.program;
    const isProfiling = cyclesByOffset.length > 0;
    const cartridgeSelect = CARTRIDGE_SELECT;
    const bankMask = scheme.bankSize - 1;
    // An instruction that starts in this range of a bank overlaps neither a RAM port nor a hotspot.
    const [minCodeOffset, maxCodeOffset] = [getRamPortBytes(scheme), scheme.reservedOffset - 3];
    const startCycle = this.frames++ * FRAME_CYCLES;
    let { pc, stack, a, x, y, result, carry, overflow, modeFlags } = this.registers;
    let frameCycles = 0;
    peripherals.hasFrameEnded = false;

    while (true) {
      const offsetInBank = pc & bankMask;
      const offset = bus.bankOffset + offsetInBank;
      let decoded: number;
      let operand: number;
      if (pc & cartridgeSelect && offsetInBank >= minCodeOffset && offsetInBank <= maxCodeOffset) {
        if (offset === kernelOffset) {
          pc = kernelExitAddress;
          continue;
        }
        if (offset === faultOffset) throw new CpuHaltError(`range fault ${a} in frame ${this.frames}`, a);
        decoded = DECODED_OPCODES[rom[offset]];
        operand = rom[offset + 1] | (rom[offset + 2] << 8);
      } else {
        decoded = DECODED_OPCODES[this.readByte(pc)];
        operand = this.readOperand(pc, (decoded >> 10) & 3);
      }
      pc = (pc + ((decoded >> 10) & 3)) & 0xffff;
      let cycles = (decoded >> 12) & 15;

      let address = operand & 0xff;
      let value = a;
      // biome-ignore format: one case per line
      switch ((decoded >> 6) & 15) {
        case 1: value = address; break; // immediate
        case 2: address = (pc + ((operand << 24) >> 24)) & 0xffff; break; // relative
        case 4: address = (operand + x) & 0xff; break; // zeroPageX
        case 5: address = (operand + y) & 0xff; break; // zeroPageY
        case 6: address = operand; break; // absolute
        case 7: address = operand + x; break; // absoluteX
        case 8: address = operand + y; break; // absoluteY
        case 9: address = this.readPointer(operand); break; // indirect
        case 10: address = this.readPointer((operand + x) & 0xff); break; // indirectX
        case 11: operand = this.readPointer(address); address = operand + y; break; // indirectY
      }
      if (decoded & READS_MEMORY) {
        value = bus.read(address);
        if (decoded & HAS_PAGE_CROSS_PENALTY && (address ^ operand) > 0xff) cycles++;
      }

      let isBranchTaken = false;
      // biome-ignore format: one case per line
      switch (decoded & 63) {
        case 1: result = a = value; break; // lda
        case 2: result = x = value; break; // ldx
        case 3: result = y = value; break; // ldy
        case 4: result = a = x = value; break; // lax
        case 5: result = a |= value; break; // ora
        case 6: result = a &= value; break; // and
        case 7: result = a ^= value; break; // eor
        case 8: case 9: { // adc, sbc
          const isAddition = (decoded & 63) === 8;
          const addend = isAddition ? value : value ^ 0xff;
          let sum = a + addend + carry;
          if (modeFlags & DECIMAL_FLAG) sum = isAddition ? addDecimal(a, value, carry) : subtractDecimal(a, value, carry);
          else overflow = (a ^ sum) & (addend ^ sum) & 0x80;
          carry = sum >> 8; result = a = sum & 0xff; break;
        }
        case 10: carry = a >= value ? 1 : 0; result = (a - value) & 0xff; break; // cmp
        case 11: carry = x >= value ? 1 : 0; result = (x - value) & 0xff; break; // cpx
        case 12: carry = y >= value ? 1 : 0; result = (y - value) & 0xff; break; // cpy
        case 13: overflow = value & 0x40; result = (a & value) | ((value & 0x80) << 1); break; // bit
        case 14: break; // nop
        case 15: value = (value - 1) & 0xff; carry = a >= value ? 1 : 0; result = (a - value) & 0xff; break; // dcp
        case 16: result = value = (value + 1) & 0xff; break; // inc
        case 17: result = value = (value - 1) & 0xff; break; // dec
        // In each pair, the rotation has the odd index, so `decoded & carry` is the bit that is shifted in.
        case 18: case 19: // asl, rol
          result = ((value << 1) | (decoded & carry)) & 0xff; carry = value >> 7; value = result;
          if ((decoded & WRITES_MEMORY) === 0) a = value;
          break;
        case 20: case 21: // lsr, ror
          result = (value >> 1) | ((decoded & carry) << 7); carry = value & 1; value = result;
          if ((decoded & WRITES_MEMORY) === 0) a = value;
          break;
        case 22: break; // sta
        case 23: value = x; break; // stx
        case 24: value = y; break; // sty
        case 25: isBranchTaken = (result & 0x180) === 0; break; // bpl
        case 26: isBranchTaken = (result & 0x180) !== 0; break; // bmi
        case 27: isBranchTaken = overflow === 0; break; // bvc
        case 28: isBranchTaken = overflow !== 0; break; // bvs
        case 29: isBranchTaken = carry === 0; break; // bcc
        case 30: isBranchTaken = carry !== 0; break; // bcs
        case 31: isBranchTaken = (result & 0xff) !== 0; break; // bne
        case 32: isBranchTaken = (result & 0xff) === 0; break; // beq
        case 33: pc = address; break; // jmp
        case 34: stack = this.pushWord(stack, pc - 1); pc = address; break; // jsr
        case 35: pc = this.readStackWord(stack) + 1; stack = (stack + 2) & 0xff; break; // rts
        case 36: stack = this.pushByte(stack, a); break; // pha
        case 37: stack = (stack + 1) & 0xff; result = a = this.readByte(STACK_PAGE | stack); break; // pla
        case 38: case 57: { // php, brk
          const isBreak = (decoded & 63) === 57;
          if (isBreak) stack = this.pushWord(stack, pc + 1);
          stack = this.pushByte(stack, (result & 0x180 ? 0xb0 : 0x30) | (overflow ? 0x40 : 0) | modeFlags | (result & 0xff ? 0 : 2) | carry);
          if (isBreak) { modeFlags |= INTERRUPT_FLAG; pc = this.readPointer(BREAK_VECTOR); }
          break;
        }
        case 39: case 58: // plp, rti
          stack = (stack + 1) & 0xff; value = this.readByte(STACK_PAGE | stack);
          result = ((value & 0x80) << 1) | (~value & 2); overflow = value & 0x40; carry = value & 1;
          modeFlags = value & (DECIMAL_FLAG | INTERRUPT_FLAG);
          if ((decoded & 63) === 58) { pc = this.readStackWord(stack); stack = (stack + 2) & 0xff; }
          break;
        case 40: result = x = a; break; // tax
        case 41: result = y = a; break; // tay
        case 42: result = a = x; break; // txa
        case 43: result = a = y; break; // tya
        case 44: result = x = stack; break; // tsx
        case 45: stack = x; break; // txs
        case 46: result = x = (x + 1) & 0xff; break; // inx
        case 47: result = y = (y + 1) & 0xff; break; // iny
        case 48: result = x = (x - 1) & 0xff; break; // dex
        case 49: result = y = (y - 1) & 0xff; break; // dey
        case 50: carry = 0; break; // clc
        case 51: carry = 1; break; // sec
        case 52: overflow = 0; break; // clv
        case 53: modeFlags &= ~DECIMAL_FLAG; break; // cld
        case 54: modeFlags |= DECIMAL_FLAG; break; // sed
        case 55: modeFlags &= ~INTERRUPT_FLAG; break; // cli
        case 56: modeFlags |= INTERRUPT_FLAG; break; // sei
        default: throw this.createHaltError("the CPU jammed on an unsupported opcode", pc);
      }
      if (isBranchTaken) {
        cycles += (pc ^ address) > 0xff ? 2 : 1;
        pc = address;
      }

      if (isProfiling) cyclesByOffset[offset] += cycles;
      frameCycles += cycles;
      if (decoded & WRITES_MEMORY) {
        peripherals.cycle = startCycle + frameCycles;
        bus.write(address, value);
        if (peripherals.hasFrameEnded) break;
      }
      if (frameCycles > TIMEOUT_CYCLES) throw this.createHaltError("no VSYNC within 1 second", pc);
    }
    this.registers = { pc, stack, a, x, y, result, carry, overflow, modeFlags };
  }

  peek(address: number): number {
    return this.bus.peek(address);
  }

  poke(address: number, value: number): void {
    this.bus.poke(address, value);
  }

  /** Writes cell `index` of `slot`, to set up a state. Has no effect if `slot` is undefined. */
  writeSlot(slot: Slot | undefined, value: number, index = 0): void {
    if (slot) writeCell(this, slot, index, value);
  }

  private createHaltError(cause: string, pc: number): CpuHaltError {
    return new CpuHaltError(`${cause}, in bank ${this.bus.bank} at $${pc.toString(16)}`);
  }

  private readByte(address: number): number {
    return this.bus.read(address);
  }

  /** Reads the operand of the instruction of `size` bytes at `pc`, for code in RAM or next to a hotspot. */
  private readOperand(pc: number, size: number): number {
    return (size > 1 ? this.readByte(pc + 1) : 0) | (size > 2 ? this.readByte(pc + 2) << 8 : 0);
  }

  /** As on the 6502, the address of the high byte wraps within the page of `address`. */
  private readPointer(address: number): number {
    return this.readByte(address) | (this.readByte((address & 0xff00) | ((address + 1) & 0xff)) << 8);
  }

  private readStackWord(stack: number): number {
    return this.readPointer(STACK_PAGE | ((stack + 1) & 0xff));
  }

  /** Returns the new stack pointer. */
  private pushByte(stack: number, value: number): number {
    this.bus.write(STACK_PAGE | stack, value & 0xff);
    return (stack - 1) & 0xff;
  }

  /** Returns the new stack pointer. */
  private pushWord(stack: number, value: number): number {
    return this.pushByte(this.pushByte(stack, value >> 8), value);
  }
}
