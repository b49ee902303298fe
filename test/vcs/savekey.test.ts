import { expect, test } from "vitest";
import { SAVEKEY_BYTES, SaveKey } from "../../src/emulator/savekey.ts";
import { asm } from "../../src/m6502/parse.ts";
import { emitData } from "../../src/vcs/kernel-macros.ts";
import { I2C } from "../../src/vcs/ports.ts";
import { runStella } from "../support/stella.ts";
import { testWith } from "../support/tools.ts";
import { buildBlankCartridge } from "./cartridge.ts";

const ADDRESS_STEPS = [
  [I2C.start, 0xa0],
  [I2C.send, 0x30],
  [I2C.send, 0x41],
];
const BYTES = [0x5a, 0x00, 0x81];
const STEPS = [
  ...ADDRESS_STEPS,
  ...BYTES.map((byte) => [I2C.send, byte]),
  [I2C.stop, 0],
  ...ADDRESS_STEPS,
  [I2C.start, 0xa1],
  [I2C.receive, 0],
  [I2C.receive, 0],
  [I2C.receiveLast, 0],
];

const [COUNTER, STATUSES, RECEIVED] = [0x90, 0xa0, 0xb0];

/** Performs one of `STEPS` in each frame, and logs its status and data byte. */
const game = buildBlankCartridge({
  onVerticalBlank: asm`
        ldx ${COUNTER}
        cpx #${STEPS.length}
        bcs .done
        lda .steps,x
        sta saveKey_step
        lda .bytes,x
        sta saveKey_data
.done:  rts
.steps:
        ${emitData(STEPS.map(([step]) => step))}
.bytes:
        ${emitData(STEPS.map(([, byte]) => byte))}`,
  onOverscan: asm`
        ldx ${COUNTER}
        cpx #${STEPS.length}
        bcs .done
        lda saveKey_step
        sta ${STATUSES},x
        lda saveKey_data
        sta ${RECEIVED},x
        inc ${COUNTER}
.done:`,
});

function runSteps(saveKey?: SaveKey) {
  const atari = game.powerOn({ saveKey });
  for (const _ of STEPS) expect(atari.runFrame()).toBe(19_912);
  return Uint8Array.from({ length: 128 }, (_, offset) => atari.peek(0x80 + offset));
}

const readLog = (ram: Uint8Array, address: number) => [...ram.subarray(address - 0x80, address - 0x80 + STEPS.length)];

function expectRoundTrip(ram: Uint8Array, memory: Uint8Array) {
  expect(readLog(ram, STATUSES)).toEqual(STEPS.map(() => I2C.done));
  expect(readLog(ram, RECEIVED).slice(-3)).toEqual(BYTES);
  expect([...memory.subarray(0x3040, 0x3045)]).toEqual([0xff, ...BYTES, 0xff]);
}

test("bytes are written and read back, without changing the frame length", () => {
  const saveKey = new SaveKey();
  expectRoundTrip(runSteps(saveKey), saveKey.memory);
});

test("with no device connected, no byte that is sent is acknowledged", () => {
  const isSendStep = (step: number) => step === I2C.start || step === I2C.send;
  expect(readLog(runSteps(), STATUSES)).toEqual(
    STEPS.map(([step]) => (isSendStep(step) ? I2C.notAcknowledged : I2C.done)),
  );
});

testWith("stella", "bytes are written and read back with Stella's SaveKey", () => {
  const saveKey = new Uint8Array(SAVEKEY_BYTES).fill(0xff);
  const { ram, steadyFrames } = runStella(game.rom, { frames: 30, saveKey });
  expectRoundTrip(ram, saveKey);
  expect(steadyFrames).toBe(20);
});
