import BatchedAccessCpu from "6502.ts/lib/machine/cpu/BatchedAccessCpu.js";
import { Bus } from "../../src/emulator/bus.ts";
import { FETCH_STATE } from "../../src/emulator/core.ts";
import type { HeadlessProgram } from "../../src/emulator/fast-cpu.ts";
import { HeadlessPeripherals } from "../../src/emulator/headless-peripherals.ts";
import { getKeyBits, type Key } from "../../src/emulator/keys.ts";

const Cpu = BatchedAccessCpu.default ?? BatchedAccessCpu;

/** The test oracle for `FastCpu`: the instruction-level CPU of 6502.ts, with the same bus and the same kernel skip. */
export class ReferenceCpu {
  readonly ram: Uint8Array;
  readonly cyclesByOffset: Float64Array;
  private readonly peripherals = new HeadlessPeripherals();
  private readonly program: HeadlessProgram;
  private readonly bus: Bus;
  private readonly cpu;

  constructor(program: HeadlessProgram) {
    const bus = new Bus(program.rom, program.scheme, this.peripherals);
    this.program = program;
    this.bus = bus;
    this.ram = bus.ram;
    this.cyclesByOffset = new Float64Array(program.rom.length);
    const read = (address: number) => bus.read(address);
    const write = (address: number, value: number) => bus.write(address, value);
    const readWord = (address: number) => read(address) | (read(address + 1) << 8);
    this.cpu = new Cpu({ read, peek: read, readWord, write, poke: write });
    this.cpu.setInvalidInstructionCallback(() => {
      throw new Error(`6502.ts jammed at $${this.cpu.getLastInstructionPointer().toString(16)}`);
    });
    while (this.cpu.executionState !== FETCH_STATE) this.cpu.cycle();
  }

  holdKeys(keys: readonly Key[]) {
    this.peripherals.keyBits = getKeyBits(keys);
  }

  runFrame() {
    const { cpu, bus, peripherals, program, cyclesByOffset } = this;
    peripherals.hasFrameEnded = false;
    for (let instructionCount = 0; !peripherals.hasFrameEnded; instructionCount++) {
      if (instructionCount > 100_000) throw new Error(`no VSYNC within ${instructionCount} instructions`);
      if (bus.getRomOffset(cpu.state.p) === program.kernelOffset) cpu.state.p = program.kernelExitAddress;
      const offset = bus.getRomOffset(cpu.state.p);
      // This core executes an instruction in its last cycle, so the cycles between fetch and execution can be skipped.
      cpu.cycle();
      cyclesByOffset[offset] += cpu._opCycles + 1;
      cpu._opCycles = 1;
      cpu.cycle();
    }
  }
}
