import { expect, test } from "vitest";
import { SaveKey, WRITE_CYCLES } from "../../src/emulator/savekey.ts";

/** Returns an I2C master that, like the 2600, pulls a line low by configuring its pin as an output. */
function createI2cMaster(saveKey = new SaveKey()) {
  const clock = { cycle: 0 };
  const setLines = (scl: number, sda: number) => {
    clock.cycle += 6;
    saveKey.writePort(0x281, (1 - scl) * 8 + (1 - sda) * 4, clock.cycle);
  };
  const transferBit = (value: number) => {
    setLines(0, value);
    setLines(1, value);
    const received = (saveKey.pins >> 2) & 1;
    setLines(0, value);
    return received;
  };
  const transferByte = (value: number) =>
    [7, 6, 5, 4, 3, 2, 1, 0].reduce((received, index) => received * 2 + transferBit((value >> index) & 1), 0);
  const sendBytes = (...bytes: number[]) => {
    for (const [scl, sda] of [
      [0, 1],
      [1, 1],
      [1, 0],
    ])
      setLines(scl, sda);
    return bytes.every((value) => transferByte(value) === value && transferBit(1) === 0);
  };
  const sendStop = () => {
    for (const [scl, sda] of [
      [0, 0],
      [1, 0],
      [1, 1],
    ])
      setLines(scl, sda);
  };
  const receiveBytes = (count: number) =>
    Array.from({ length: count }, (_, index) => [transferByte(0xff), transferBit(Number(index === count - 1))][0]);
  return { saveKey, clock, sendBytes, sendStop, receiveBytes };
}

test("written bytes can be read after the write cycle ends", () => {
  const { clock, sendBytes, sendStop, receiveBytes } = createI2cMaster();
  expect(sendBytes(0xa0, 0x30, 0x01, 0x12, 0x00, 0xc3)).toBe(true);
  sendStop();
  expect(sendBytes(0xa0)).toBe(false);
  clock.cycle += WRITE_CYCLES;
  expect([sendBytes(0xa0, 0x30, 0x00), sendBytes(0xa1)]).toEqual([true, true]);
  expect(receiveBytes(5)).toEqual([0xff, 0x12, 0x00, 0xc3, 0xff]);
});

test("a write wraps within its page, and a read does not", () => {
  const { saveKey, clock, sendBytes, sendStop, receiveBytes } = createI2cMaster();
  sendBytes(0xa0, 0x30, 0x3f, 1, 2);
  sendStop();
  expect([saveKey.memory[0x303f], saveKey.memory[0x3000], saveKey.writeCount]).toEqual([1, 2, 1]);
  clock.cycle += WRITE_CYCLES;
  sendBytes(0xa0, 0x30, 0x3f);
  sendBytes(0xa1);
  expect(receiveBytes(2)).toEqual([1, 0xff]);
});

test("another device address is not acknowledged", () => expect(createI2cMaster().sendBytes(0xa2)).toBe(false));

test.each([
  ["before the stop condition discards the write", undefined, [0xff, 0xff, 0xff]],
  ["during the write cycle leaves random bytes", 100, expect.not.arrayContaining([1, 2])],
  ["after the write cycle keeps the write", WRITE_CYCLES, [1, 2, 0xff]],
])("a power loss %s", (_, delay, expected) => {
  const { saveKey, clock, sendBytes, sendStop } = createI2cMaster();
  sendBytes(0xa0, 0x30, 0x00, 1, 2);
  if (delay !== undefined) sendStop();
  saveKey.cutPower(clock.cycle + (delay ?? 0));
  const secondMaster = createI2cMaster(saveKey);
  secondMaster.sendBytes(0xa0, 0x30, 0x00);
  secondMaster.sendBytes(0xa1);
  expect(secondMaster.receiveBytes(3)).toEqual(expected);
});
