import { CycleExactCpu, FETCH_STATE } from "./core.ts";
import { RandomBytes } from "./random.ts";

export interface Registers {
  a: number;
  x: number;
  y: number;
  /** The stack pointer. */
  s: number;
  /** The program counter. */
  p: number;
  flags: number;
}

export interface BareCpuOptions {
  /** Seeds the random values of the registers and flags at each call. */
  readonly seed?: number;
  /** `read` and `write` replace the flat memory, to attach a `Bus` or to observe accesses, including dummy reads. */
  readonly read?: (address: number) => number;
  readonly write?: (address: number, value: number) => void;
}

export interface CallOptions {
  /** Register values on entry. The others are random, with decimal mode off. */
  readonly registers?: Partial<Registers>;
  /** The call ends when it reaches this address, such as the routine that reports a range fault. */
  readonly stopAddress?: number;
  /** The call throws after this many cycles. */
  readonly maxCycles?: number;
}

export interface CallResult extends Registers {
  /** From the routine's first instruction to the end of its RTS. */
  readonly cycles: number;
  /** Whether the routine reached `stopAddress` instead of returning. */
  readonly stopped: boolean;
  /** The maximum stack depth in bytes, including the return address of the call. */
  readonly stackBytes: number;
}

const RETURN_ADDRESS = 0x0ff0;

/** A cycle-exact 6502 with 64K of flat memory and no peripherals, which runs one routine at a time. */
export class BareCpu {
  readonly memory = new Uint8Array(0x10000);
  private readonly cpu: InstanceType<typeof CycleExactCpu>;
  private readonly write: (address: number, value: number) => void;
  private readonly noiseSource: RandomBytes;

  constructor({ seed = 1, ...bus }: BareCpuOptions = {}) {
    const { memory } = this;
    const read = bus.read ?? ((address: number): number => memory[address]);
    this.write =
      bus.write ??
      ((address, value): void => {
        memory[address] = value;
      });
    const readWord = (address: number): number => read(address) | (read(address + 1) << 8);
    this.cpu = new CycleExactCpu({ read, peek: read, readWord, write: this.write, poke: this.write });
    this.cpu.setInvalidInstructionCallback(() => {
      throw new Error(`the CPU jammed at $${this.cpu.getLastInstructionPointer().toString(16)}`);
    });
    this.noiseSource = new RandomBytes(seed);
  }

  /** Calls the routine at `address` as JSR would, with the stack empty. */
  callRoutine(address: number, { registers, stopAddress, maxCycles = 1_000_000 }: CallOptions = {}): CallResult {
    const { cpu, noiseSource } = this;
    const { state } = cpu;
    this.write(0x1ff, (RETURN_ADDRESS - 1) >> 8);
    this.write(0x1fe, (RETURN_ADDRESS - 1) & 0xff);
    const flags = (noiseSource.nextByte() & 0xc3) | 0x34;
    Object.assign(
      state,
      { a: noiseSource.nextByte(), x: noiseSource.nextByte(), y: noiseSource.nextByte(), s: 0xfd, flags },
      registers,
      { p: address },
    );
    cpu.executionState = FETCH_STATE;

    let cycles = 0;
    let minStackPointer = state.s;
    while (cpu.executionState !== FETCH_STATE || (state.p !== RETURN_ADDRESS && state.p !== stopAddress)) {
      cpu.cycle();
      if (state.s < minStackPointer) minStackPointer = state.s;
      if (++cycles > maxCycles)
        throw new Error(`no return within maxCycles (${maxCycles}); PC is $${state.p.toString(16)}`);
    }
    const { a, x, y, s, p } = state;
    return {
      a,
      x,
      y,
      s,
      p,
      flags: state.flags,
      cycles,
      stopped: p === stopAddress,
      stackBytes: 0xff - minStackPointer,
    };
  }
}
