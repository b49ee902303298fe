import { RandomBytes } from "./random.ts";

export const SAVEKEY_BYTES = 0x8000;
export const SAVEKEY_PAGE_BYTES = 64;

/** 5 ms of the console's 1.19 MHz clock. */
export const WRITE_CYCLES = 5966;

const DEVICE_ADDRESS = 0xa0;
const SDA = 0x04;
const SCL = 0x08;

/** The byte of an I2C transfer that is in progress. */
type TransferPhase = "idle" | "device" | "addressHigh" | "addressLow" | "write" | "readStart" | "read";

/** The right controller port with no device. It models the RIOT's output pins, which 6502.ts does not implement. */
export class EmptyPort {
  private output = 0;
  private direction = 0;

  /** The low four bits of SWCHA. A line is high unless it is pulled low. */
  get pins(): number {
    return (this.output | ~this.direction) & 0x0f;
  }

  /** Handles a write of `value` to SWCHA ($280) or SWACNT ($281). */
  writePort(address: number, value: number, _cycle: number): void {
    if (address & 1) this.direction = value;
    else this.output = value;
  }
}

/** A SaveKey or AtariVox: a 24LC256 EEPROM on the I2C lines of the right joystick port. */
export class SaveKey extends EmptyPort {
  readonly memory: Uint8Array;
  /** The number of page writes that have started. */
  writeCount = 0;

  private clock = true;
  private data = true;
  private pullsLow = false;
  private phase: TransferPhase = "idle";
  private bitCount = 0;
  private byte = 0;
  private address = 0;
  private pageBuffer: { readonly address: number; readonly value: number }[] = [];
  private programmingAddresses: readonly number[] = [];
  private currentCycle = 0;
  private busyEndCycle = 0;

  /** The default `memory` is erased: every byte is $FF. */
  constructor(memory: Uint8Array = new Uint8Array(SAVEKEY_BYTES).fill(0xff)) {
    super();
    this.memory = memory;
  }

  override get pins(): number {
    return this.pullsLow ? super.pins & ~SDA : super.pins;
  }

  override writePort(address: number, value: number, cycle: number): void {
    super.writePort(address, value, cycle);
    this.currentCycle = cycle;

    const drivenPins = super.pins;
    const clock = (drivenPins & SCL) !== 0;
    const data = (drivenPins & SDA) !== 0;
    if (clock && this.clock && data !== this.data && !this.pullsLow) {
      if (data) this.handleStopCondition();
      else this.handleStartCondition();
    } else if (clock !== this.clock && this.phase !== "idle") {
      if (clock) this.sampleDataLine(data);
      else this.driveDataLine();
    }
    this.clock = clock;
    this.data = data;
  }

  /**
   * Simulates a power loss at CPU cycle `cycle`. A transfer without a stop condition is discarded, and the bytes of an
   * unfinished write cycle get random values from `seed`. The SaveKey can then be connected to a new console.
   */
  cutPower(cycle: number, seed = 1): void {
    const noiseSource = new RandomBytes(seed);
    if (cycle < this.busyEndCycle)
      for (const address of this.programmingAddresses) this.memory[address] = noiseSource.nextByte();
    Object.assign(this, new SaveKey(this.memory), { writeCount: this.writeCount });
  }

  private handleStartCondition(): void {
    this.phase = "device";
    this.bitCount = 0;
    this.pageBuffer = [];
  }

  private handleStopCondition(): void {
    if (this.phase === "write" && this.pageBuffer.length > 0) {
      for (const { address, value } of this.pageBuffer) this.memory[address] = value;
      this.programmingAddresses = this.pageBuffer.map(({ address }) => address);
      this.busyEndCycle = this.currentCycle + WRITE_CYCLES;
      this.writeCount++;
    }
    this.phase = "idle";
  }

  /** On the rising clock edge, the receiver reads the data line. The ninth bit of a byte is its acknowledge bit. */
  private sampleDataLine(data: boolean): void {
    if (this.phase !== "read" && this.bitCount < 8) this.byte = ((this.byte << 1) | Number(data)) & 0xff;
    if (this.phase === "read" && this.bitCount === 8 && data) this.phase = "idle";
    this.bitCount++;
  }

  /** On the falling clock edge, the transmitter can change the data line. */
  private driveDataLine(): void {
    this.pullsLow = false;
    if (this.bitCount === 9) {
      this.bitCount = 0;
      if (this.phase === "readStart" || this.phase === "read") {
        this.phase = "read";
        this.byte = this.memory[this.address];
        this.address = (this.address + 1) % SAVEKEY_BYTES;
      }
    }
    if (this.phase === "read") {
      this.pullsLow = this.bitCount < 8 && (this.byte & (0x80 >> this.bitCount)) === 0;
    } else if (this.bitCount === 8) {
      this.phase = this.receiveByte(this.byte);
      this.pullsLow = this.phase !== "idle";
    }
  }

  private receiveByte(byte: number): TransferPhase {
    switch (this.phase) {
      case "device":
        if ((byte & 0xfe) !== DEVICE_ADDRESS || this.currentCycle < this.busyEndCycle) return "idle";
        return byte & 1 ? "readStart" : "addressHigh";
      case "addressHigh":
        this.address = (byte << 8) % SAVEKEY_BYTES;
        return "addressLow";
      case "addressLow":
        this.address |= byte;
        return "write";
      default:
        // A write wraps around within its EEPROM page.
        this.pageBuffer.push({ address: this.address, value: byte });
        this.address += (this.address + 1) % SAVEKEY_PAGE_BYTES === 0 ? 1 - SAVEKEY_PAGE_BYTES : 1;
        return "write";
    }
  }
}
