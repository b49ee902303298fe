import { expect, test } from "vitest";
import { Atari } from "../../src/emulator/atari.ts";
import { KEYS } from "../../src/emulator/keys.ts";
import { asm } from "../../src/m6502/parse.ts";
import { SCRATCH_BYTES } from "../../src/vcs/kernel-macros.ts";
import { KEY_BITS } from "../../src/vcs/ports.ts";
import { buildBlankCartridge, emitBusyLoop } from "./cartridge.ts";

const game = buildBlankCartridge();

test("from every bank, with random RAM and registers, power-on clears RAM and every frame has 262 lines", () => {
  for (let startBank = 0; startBank < 8; startBank++) {
    const atari = new Atari(game.rom, { seed: 10 + startBank, startBank, undrivenBits: true });
    atari.runFrames(1);
    expect([1, 2, 3].map(() => atari.runFrame())).toEqual([19_912, 19_912, 19_912]);
    for (let index = 0; index < 128; index++) {
      expect(atari.peek(0xf080 + index)).toBe(0);
      if (index < 128 - SCRATCH_BYTES) expect(atari.peek(0x80 + index)).toBe(0);
    }
  }
});

test.each(["joystick", "genesis"])("with a %s, each key sets its bit of `input.keys`", (controller) => {
  const atari = buildBlankCartridge({}, controller).powerOn();
  for (const key of KEYS) {
    atari.holdKeys([key]);
    expect(atari.runFrame()).toBe(19_912);
    const isRead = key !== "fire2" || controller === "genesis";
    expect(atari.peek(game.getAddress("input_keys"))).toBe(isRead ? KEY_BITS[key] : 0);
  }
});

test("a joystick, which leaves INPT0 and INPT1 low, does not press the second button", () => {
  const atari = buildBlankCartridge({ onOverscan: asm`lda #$82\nsta VBLANK` }, "genesis").powerOn();
  atari.bus.poke(game.getAddress("input_keys"), 0xff);
  atari.runFrame();
  expect(atari.peek(game.getAddress("input_keys"))).toBe(0);
});

test.each(game.windows)("the derived budget of $name is exact", ({ entry, cycles }) => {
  const measureFrameCycles = (routineCycles: number) =>
    buildBlankCartridge({ [entry]: emitBusyLoop(routineCycles) })
      .powerOn()
      .runFrame();
  expect([measureFrameCycles(cycles), measureFrameCycles(cycles + 1)]).toEqual([19_912, 19_912 + 76]);
});
