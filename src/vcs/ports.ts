/** The RAM blocks through which compiled code accesses the joystick, the audio channels and the SaveKey. */
import { int, pool, ram, u8 } from "../lang/public.ts";

/** The bit masks of `input.keys`. A bit is 1 while its key is pressed. */
export const KEY_BITS = {
  right: 0x80,
  left: 0x40,
  down: 0x20,
  up: 0x10,
  fire: 0x08,
  fire2: 0x04,
  select: 0x02,
  reset: 0x01,
};

/** The frame loop writes this block at the start of every frame. */
export const input = ram({ keys: u8 });

/** The two audio channels. On a cartridge, the cells are the TIA's registers, so compiled code must not read them. */
export const audio = pool(2, { control: u8, divider: u8, volume: u8 });

/** The register of the first channel, for each field of `audio`. */
export const AUDIO_REGISTERS = { control: "AUDC0", divider: "AUDF0", volume: "AUDV0" };

/**
 * I2C bus operations. Store one in `saveKey.step` to start it; that field is `done` or `notAcknowledged` once it
 * completes.
 */
export const I2C = {
  done: 0,
  /** The byte sent was not acknowledged: the device is absent, or busy for about 5 ms after a write. */
  notAcknowledged: 1,
  /** Sends a start condition, then `saveKey.data`. */
  start: 2,
  send: 3,
  /** Reads a byte into `saveKey.data` and acknowledges it, which requests the next byte. */
  receive: 4,
  /** Reads a byte into `saveKey.data`, then sends a stop condition. */
  receiveLast: 5,
  /** Sends a stop condition, which starts the EEPROM's write cycle for the bytes that it received. */
  stop: 6,
};

/** Each call of the SaveKey driver performs the operation in `step`. The engine's kernel dispatch makes the call. */
export const saveKey = ram({ step: int(0, 6), data: u8 });
