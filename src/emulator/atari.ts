import type { CartridgeScheme } from "../m6502/target.ts";
import { detectScheme } from "../vcs/cartridge-schemes.ts";
import { getFrameLines, TV_STANDARDS, type Tv } from "../vcs/tv.ts";
import { BatchedClock, type BoardInternals } from "./batched-clock.ts";
import { Bus, RIOT_RAM_BYTES } from "./bus.ts";
import { BusCartridge } from "./bus-cartridge.ts";
import { Controllers } from "./controllers.ts";
import { AudioBuffer, Board, Config, FETCH_STATE, NTSC_PALETTE, PAL_PALETTE, Surface } from "./core.ts";
import type { Key } from "./keys.ts";
import type { Machine } from "./machine.ts";
import { RandomBytes } from "./random.ts";
import { isRightPortWrite, isVblankWrite, isVsyncWrite } from "./register-decoding.ts";
import { EmptyPort, type SaveKey } from "./savekey.ts";
import { takeSnapshot } from "./snapshot.ts";

export const SCREEN_WIDTH = 160;
export const SCREEN_HEIGHT = 212;
/** The scanline of row 0, after 3 lines of VSYNC and 37 of vertical blank. PAL50's extra lines are not counted. */
export const FIRST_LINE = 40;

/** The TIA outputs two samples for each scanline. */
export const getSamplesPerFrame = (tv: Tv): number => 2 * getFrameLines(tv);
export const getSampleRate = (tv: Tv): number => getSamplesPerFrame(tv) * TV_STANDARDS[tv].frameRate;

const CLOCKS_PER_SECOND = 60 * 262 * 228;

export interface AtariOptions {
  /** The default is detected from the ROM image. */
  readonly scheme?: CartridgeScheme;
  /** The standard that the ROM was built for, which positions `pixels` and sets the length of `samples`. */
  readonly tv?: Tv;
  /** Seeds the random power-on contents of RAM and the registers, and the undriven bits. */
  readonly seed?: number;
  /** The bank that is selected at power-on. */
  readonly startBank?: number;
  /** Whether the undriven bits (TIA 5..0; SWCHB 5, 4 and 2) read as random values. */
  readonly undrivenBits?: boolean;
  /** Whether to fill `samples`. */
  readonly sound?: boolean;
  readonly saveKey?: SaveKey;
  /** Whether to use `BatchedClock`, with which `BusAccess.lineCycle` lags. */
  readonly batchedClock?: boolean;
}

/** One cycle on the bus, dummy reads included. */
export interface BusAccess {
  readonly kind: "fetch" | "read" | "write";
  /** The 13-bit address of the 6507. */
  readonly address: number;
  readonly value: number;
  /** The address of the instruction. */
  readonly pc: number;
  /** The bank that is selected after the access. */
  readonly bank: number;
  /** CPU cycles since power-on. */
  readonly cycle: number;
  /** The cycle of the scanline on which the access ends, as kernel comments count it. */
  readonly lineCycle: number;
  readonly stackPointer: number;
}

/** The private members of 6502.ts 1.1.4 that this adapter uses. */
type PrivateMembers = BoardInternals & {
  _pia: { ram: Uint8Array; read(address: number): number };
  _tia: { _palette: Uint32Array };
};

/** Converts `pixels`, which are TIA colours as in `Atari.pixels`, to the bytes of an RGBA image. */
export function convertToRgba(pixels: Uint8Array, tv: Tv = "ntsc"): Uint8ClampedArray<ArrayBuffer> {
  const palette = tv === "ntsc" ? NTSC_PALETTE : PAL_PALETTE;
  const image = new Uint32Array(pixels.length);
  for (let index = 0; index < pixels.length; index++) image[index] = palette[pixels[index] >> 1];
  return new Uint8ClampedArray(image.buffer);
}

/** The 6502.ts adapter: a complete console and its cartridge, accurate to the colour clock. */
export class Atari implements Machine {
  /** The last completed frame in row-major order, as TIA colours with bit 0 clear. Blanked pixels are 0. */
  readonly pixels = new Uint8Array(SCREEN_WIDTH * SCREEN_HEIGHT);
  /** The audio samples of the last frame: mono, from 0 to 1. */
  readonly samples: Float32Array<ArrayBuffer>;
  /** The number of completed `runFrame` calls. */
  frames = 0;

  readonly bus: Bus;

  private readonly board: InstanceType<typeof Board>;
  private readonly internals: PrivateMembers;
  private readonly clock: { tick(clocks: number): void };
  private readonly canvas = new Uint32Array(SCREEN_WIDTH * SCREEN_HEIGHT);
  private readonly noiseSource: RandomBytes;
  private readonly rightPort: EmptyPort;
  private readonly controllers = new Controllers();
  private vsync = false;
  private frameEnded = false;

  constructor(rom: Uint8Array, options: AtariOptions = {}) {
    const { scheme = detectScheme(rom), seed = 1, startBank = 0, undrivenBits, sound, saveKey, batchedClock } = options;
    const { tv = "ntsc" } = options;
    this.samples = new Float32Array(getSamplesPerFrame(tv));
    this.bus = new Bus(rom, scheme);
    this.bus.bank = startBank;
    const frameStart = 36 + TV_STANDARDS[tv].extraBlankLines;
    const config = Config.create({ randomSeed: seed, pcmAudio: sound === true, frameStart });
    this.board = new Board(config, new BusCartridge(this.bus));
    this.internals = this.board as unknown as PrivateMembers;
    this.clock = batchedClock ? new BatchedClock(this.internals) : this.board;
    this.noiseSource = new RandomBytes(seed);
    this.rightPort = saveKey ?? new EmptyPort();

    // The RIOT of 6502.ts has randomised its RAM. From here on, it uses the storage of `this.bus`.
    const riot = this.internals._pia;
    this.bus.ram.set(riot.ram);
    riot.ram = this.bus.ram.subarray(0, RIOT_RAM_BYTES);

    this.connectPorts(undrivenBits === true);
    this.connectVideo();
    if (sound) this.connectSound(tv);
    this.board.trap.addHandler(({ message }) => {
      throw new Error(`the CPU jammed in ${this.formatLocation()}: ${message}`);
    });
  }

  /** CPU cycles since power-on. */
  get cycles(): number {
    return this.internals._cpuCycles;
  }

  get bank(): number {
    return this.bus.bank;
  }

  /** The address of the current instruction. */
  get pc(): number {
    return this.board.getCpu().getLastInstructionPointer();
  }

  /** Holds `keys` and releases all others, until the next call. */
  holdKeys(keys: readonly Key[]): void {
    this.controllers.holdKeys(keys);
    // The fire buttons go through 6502.ts, which models their latches.
    this.board.getJoystick0().getFire().toggle(keys.includes("fire"));
    this.board.getJoystick1().getFire().toggle(keys.includes("p2-fire"));
  }

  /**
   * Runs to the next rising edge of VSYNC, and returns the elapsed CPU cycles. The first frame is the start-up, as in
   * Stella. Throws if the CPU jams, or after one emulated second without VSYNC.
   */
  runFrame(): number {
    const startCycle = this.cycles;
    this.frameEnded = false;
    this.clock.tick(CLOCKS_PER_SECOND);
    if (!this.frameEnded) throw new Error(`no VSYNC within 1 second, in ${this.formatLocation()}`);
    this.frames++;
    return this.cycles - startCycle;
  }

  runFrames(frameCount: number): void {
    for (let frame = 0; frame < frameCount; frame++) this.runFrame();
  }

  /** Reads RAM or ROM without side effects. */
  peek(address: number): number {
    return this.bus.peek(address);
  }

  /** Writes RAM. For cartridge RAM, `address` can be in either port. */
  poke(address: number, value: number): void {
    this.bus.poke(address, value);
  }

  /** Calls `listener` for every bus cycle. Returns a function that ends the trace. */
  traceBus(listener: (access: BusAccess) => void): () => void {
    const bus = this.board.getBus();
    const cpu = this.board.getCpu();
    const reportAccess = (kind: BusAccess["kind"]): void =>
      listener({
        kind,
        address: bus.getLastAddresBusValue(),
        value: bus.getLastDataBusValue(),
        pc: this.pc,
        bank: this.bank,
        cycle: this.cycles,
        lineCycle: Math.floor(this.internals._tia._hctr / 3),
        stackPointer: cpu.state.s,
      });
    const handleRead = (): void => reportAccess(cpu.executionState === FETCH_STATE ? "fetch" : "read");
    const handleWrite = (): void => reportAccess("write");
    bus.event.read.addHandler(handleRead);
    bus.event.write.addHandler(handleWrite);
    return (): void => {
      bus.event.read.removeHandler(handleRead);
      bus.event.write.removeHandler(handleWrite);
    };
  }

  /** Returns a function that restores the current state of the console and its SaveKey. Call it between frames. */
  takeSnapshot(): () => void {
    return takeSnapshot(this, [this.canvas]);
  }

  private formatLocation(): string {
    return `bank ${this.bank} at $${this.pc.toString(16)}`;
  }

  private connectPorts(undrivenBits: boolean): void {
    const bus = this.board.getBus();
    const { _pia: riot, _tia: tia } = this.internals;
    bus.event.write.addHandler(() => {
      const address = bus.getLastAddresBusValue();
      const value = bus.getLastDataBusValue();
      if (isVsyncWrite(address)) this.setVsync((value & 2) !== 0);
      else if (isVblankWrite(address)) this.controllers.writeVblank(value, this.cycles);
      else if (isRightPortWrite(address)) this.rightPort.writePort(address, value, this.cycles);
    });

    const { controllers } = this;
    const getUndrivenBits = (mask: number): number => (undrivenBits ? this.noiseSource.nextByte() & mask : 0);
    const readRiot = riot.read.bind(riot);
    riot.read = (address): number => {
      const value = readRiot(address);
      if ((address & 0x287) === 0x280) return controllers.portA & (0xf0 | this.rightPort.pins);
      return (address & 0x287) === 0x282 ? controllers.portB | getUndrivenBits(0x34) : value;
    };
    const readTia = tia.read.bind(tia);
    tia.read = (address): number => {
      const isPaddleInput = (address & 0x0c) === 0x08;
      const value = isPaddleInput ? controllers.readInput(address & 3, this.cycles) : readTia(address);
      return undrivenBits ? (value & 0xc0) | getUndrivenBits(0x3f) : value;
    };
  }

  private setVsync(isOn: boolean): void {
    if (isOn && !this.vsync) {
      this.frameEnded = true;
      // This makes `tick` return after the current cycle.
      this.internals._trap = true;
    }
    this.vsync = isOn;
  }

  private connectVideo(): void {
    const video = this.board.getVideoOutput();
    const surface = Surface.createFromArrayBuffer(SCREEN_WIDTH, SCREEN_HEIGHT, this.canvas.buffer);
    // With this palette the low byte of each pixel is the colour that the ROM wrote.
    this.internals._tia._palette = Uint32Array.from({ length: 128 }, (_, index) => 0xff000000 | (index << 1));
    video.setSurfaceFactory(() => surface);
    video.newFrame.addHandler(() => this.pixels.set(this.canvas));
  }

  private connectSound(tv: Tv): void {
    const channel = this.board.getPCMChannel();
    const buffer = new AudioBuffer(new Float32Array(this.samples.length), getSampleRate(tv));
    channel.setFrameBufferFactory(() => buffer);
    channel.newFrame.addHandler(() => this.samples.set(buffer.getContent()));
  }
}
