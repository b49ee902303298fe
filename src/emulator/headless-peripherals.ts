import { KEY_BITS } from "../vcs/ports.ts";
import type { Peripherals } from "./bus.ts";
import { isRightPortWrite, isVsyncWrite } from "./register-decoding.ts";
import { EmptyPort } from "./savekey.ts";

/** Bit 3 of SWCHB: the TV type switch is set to colour. */
const COLOUR_SWITCH = 0x08;

/** The bit that drives each TIA register of the left port: INPT0, INPT1 and INPT4. The others read 0. */
const PAD_PRESENT = 0x100;
const INPUT_BITS: Readonly<Record<number, number | undefined>> = {
  8: PAD_PRESENT,
  9: KEY_BITS.fire2,
  12: KEY_BITS.fire,
};

/** The TIA and the RIOT without video, audio or time: the timer has always expired, and WSYNC takes no cycles. */
export class HeadlessPeripherals implements Peripherals {
  /** The `KEY_BITS` of the keys that are held. */
  keyBits = 0;
  /** The CPU cycle of the current write, which times the SaveKey. */
  cycle = 0;
  /** Set by a rising edge of VSYNC, and cleared by the CPU. */
  hasFrameEnded = false;

  private readonly rightPort: EmptyPort;
  private isVsyncOn = false;

  constructor(rightPort = new EmptyPort()) {
    this.rightPort = rightPort;
  }

  /** An input bit reads 0 while its key is held. */
  readRegister(address: number): number {
    const releasedBits = ~this.keyBits;
    const isTia = (address & 0x80) === 0;
    if (isTia) return (releasedBits | PAD_PRESENT) & (INPUT_BITS[address & 0x0f] ?? 0) ? 0x80 : 0;
    if (address & 4) return 0; // INTIM and TIMINT
    if (address & 2) return (releasedBits & (KEY_BITS.select | KEY_BITS.reset)) | COLOUR_SWITCH; // SWCHB
    return (releasedBits & 0xf0) | this.rightPort.pins; // SWCHA
  }

  writeRegister(address: number, value: number): void {
    if (isVsyncWrite(address)) {
      const isOn = (value & 2) !== 0;
      this.hasFrameEnded = isOn && !this.isVsyncOn;
      this.isVsyncOn = isOn;
    } else if (isRightPortWrite(address)) this.rightPort.writePort(address, value, this.cycle);
  }
}
