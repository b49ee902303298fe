import { expect, test } from "vitest";
import { Atari, type BusAccess, getSampleRate } from "../../src/emulator/atari.ts";
import { BareCpu } from "../../src/emulator/cpu.ts";
import { iterateFrameKeys, parseReplay } from "../../src/emulator/replay.ts";
import { runStella } from "../support/stella.ts";
import { testWith } from "../support/tools.ts";
import { createTestRom } from "./test-rom.ts";

testWith("dasm", "the console starts in `startBank`, and `runFrame` returns the cycle count", () => {
  const rom = createTestRom();
  for (let startBank = 0; startBank < 8; startBank++) {
    const atari = new Atari(rom, { startBank, seed: startBank });
    atari.runFrame();
    expect([atari.runFrame(), atari.runFrame(), atari.peek(0x83)]).toEqual([19_912, 19_912, startBank]);
  }
});

testWith(["dasm", "stella"], "Stella and the console agree on frames, input, RAM and every colour", () => {
  const rom = createTestRom();
  const replay = parseReplay("5 right\n12 fire\n20 right select\n23 reset fire", "input");
  const atari = new Atari(rom);
  for (const keys of iterateFrameKeys(replay, 30)) {
    atari.holdKeys(keys);
    atari.runFrame();
  }
  const stella = runStella(rom, { frames: 30, replay, snapshotFrames: [8] });
  expect([stella.steadyFrames, stella.portFaults, stella.snapshots[0].superChip[0]]).toEqual([20, [], 3]);
  expect([stella.ram[0], stella.ram[1] & 3, stella.ram[2] >> 7, stella.superChip[0]]).toEqual([29, 2, 0, 10]);
  expect([atari.peek(0x80), atari.peek(0x81) & 3, atari.peek(0x82) >> 7, atari.peek(0xf080)]).toEqual([29, 2, 0, 10]);
  expect(new Set(atari.pixels).size).toBe(128);
  expect(stella.pixels.findIndex((colour, index) => colour !== atari.pixels[index])).toBe(-1);
});

testWith("dasm", "undriven bits are random only with `undrivenBits`", () => {
  const detectVaryingBits = (undrivenBits: boolean) => {
    const atari = new Atari(createTestRom(), { undrivenBits });
    atari.runFrames(2);
    const reads = Array.from({ length: 12 }, () => [atari.runFrame(), atari.peek(0x81), atari.peek(0x82)]);
    return [1, 2].map((column) => new Set(reads.map((row) => row[column])).size > 1);
  };
  expect([detectVaryingBits(false), detectVaryingBits(true)]).toEqual([
    [false, false],
    [true, true],
  ]);
});

testWith("dasm", "a snapshot restores RAM and audio state, and the tone has the TIA's frequency", () => {
  const atari = new Atari(createTestRom(), { sound: true });
  const runWithRightHeld = () => {
    atari.holdKeys(["right"]);
    const samples = Array.from({ length: 30 }, () => [atari.runFrame(), ...atari.samples].slice(1)).flat();
    return { samples, frames: atari.frames, steps: atari.peek(0xf080) };
  };
  atari.runFrames(3);
  atari.poke(0xf080, 7);
  const restoreSnapshot = atari.takeSnapshot();
  const firstRun = runWithRightHeld();
  restoreSnapshot();
  expect(runWithRightHeld()).toEqual(firstRun);
  expect(firstRun.steps).toBe(37);
  const risingEdgeCount = firstRun.samples.filter((sample, index) => sample > firstRun.samples[index - 1]).length;
  expect(Math.abs(risingEdgeCount * 2 - getSampleRate("ntsc") / 18 / 2)).toBeLessThan(4);
});

testWith("dasm", "a trace reports each bus access with its scanline cycle", () => {
  const atari = new Atari(createTestRom(), { startBank: 3 });
  const accesses: BusAccess[] = [];
  atari.runFrames(2);
  const stopTrace = atari.traceBus((access) => accesses.push(access));
  atari.runFrame();
  stopTrace();
  atari.runFrame();
  // WSYNC, then two stores of three cycles.
  expect(accesses.at(-1)).toMatchObject({ kind: "write", address: 0, value: 2, bank: 3, lineCycle: 6 });
  expect(accesses.filter(({ kind, address }) => kind === "write" && address === 2)).toHaveLength(262);
});

test("a jam and a hang throw errors", () => {
  expect(() => new Atari(new Uint8Array(0x8000).fill(0xf2)).runFrame()).toThrow("jammed");
  const infiniteLoopRom = Uint8Array.from({ length: 0x8000 }, (_, index) => (index % 2 ? 0xfe : 0x10));
  infiniteLoopRom.set([0x4c, 0x10, 0xfe], 0xe10);
  expect(() => new Atari(infiniteLoopRom).runFrame()).toThrow("no VSYNC");
});

test("the bare CPU calls a routine and counts its cycles", () => {
  const cpu = new BareCpu();
  // loop: dex, bne loop; pha, pla, sta $80, rts
  cpu.memory.set([0xca, 0xd0, 0xfd, 0x48, 0x68, 0x85, 0x80, 0x60], 0xf000);
  expect(cpu.callRoutine(0xf000, { registers: { x: 3, a: 9 } })).toMatchObject({
    cycles: 30,
    stopped: false,
    stackBytes: 3,
  });
  expect(cpu.memory[0x80]).toBe(9);
  expect(() => cpu.callRoutine(0xf000, { registers: { x: 0 }, maxCycles: 99 })).toThrow("no return");
  expect(cpu.callRoutine(0xf000, { registers: { x: 1 }, stopAddress: 0xf003 })).toMatchObject({
    cycles: 4,
    stopped: true,
  });
});
