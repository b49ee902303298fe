/** Reads and writes a SaveKey or an AtariVox in the right port. The frame loop transfers one byte per frame. */
import { createInvalidOptionError } from "../../diagnostics/definition-error.ts";
import { buildTime, type Script, type StateArray } from "../../lang/index.ts";
import { I2C, saveKey as port } from "../../vcs/ports.ts";

const PAGE_BYTES = 64;
const DEVICE_BYTES = 32_768;
const WRITE_COMMAND = 0xa0;
const READ_COMMAND = 0xa1;

/** The EEPROM wraps a write at the end of a page. */
const checkLength = buildTime((length: number): void => {
  if (length > PAGE_BYTES)
    throw createInvalidOptionError("SaveKey", "the array's length", length, `at most ${PAGE_BYTES}`);
});

/** Returns false if the device does not acknowledge. */
function* transferByte(step: number, data: number): Script<boolean> {
  port.data = data;
  port.step = step;
  while (port.step >= I2C.start) yield;
  return port.step === I2C.done;
}

function* selectAddress(address: number, length: number): Script<boolean> {
  if (address < 0 || address >= DEVICE_BYTES || (address % PAGE_BYTES) + length > PAGE_BYTES)
    throw new RangeError("the bytes lie within one 64-byte page of the SaveKey");
  for (let index = 0; index < 3; index++) {
    const data = index === 0 ? WRITE_COMMAND : index === 1 ? address >> 8 : address;
    if (!(yield* transferByte(index === 0 ? I2C.start : I2C.send, data & 255))) return false;
  }
  return true;
}

/** Fills `bytes` from `address`. Returns false, and changes nothing, if there is no device. An unwritten byte is 255. */
export function* readSaveKey(address: number, bytes: StateArray<number>): Script<boolean> {
  checkLength(bytes.length);
  if (!(yield* selectAddress(address, bytes.length)) || !(yield* transferByte(I2C.start, READ_COMMAND))) return false;
  for (let index = 0; index < bytes.length; index++) {
    yield* transferByte(index === bytes.length - 1 ? I2C.receiveLast : I2C.receive, 0);
    bytes[index] = port.data;
  }
  return true;
}

/** Stores `bytes` at `address`. Returns false if there is no device. */
export function* writeSaveKey(address: number, bytes: StateArray<number>): Script<boolean> {
  checkLength(bytes.length);
  if (!(yield* selectAddress(address, bytes.length))) return false;
  for (let index = 0; index <= bytes.length; index++) {
    const isLast = index === bytes.length;
    if (!(yield* transferByte(isLast ? I2C.stop : I2C.send, isLast ? 0 : bytes[index] & 255))) return false;
  }
  return true;
}
