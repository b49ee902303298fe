import { expect, test } from "vitest";
import { getBankCapacity, linkProgram } from "../../src/linker/link.ts";
import { asm } from "../../src/m6502/parse.ts";
import { listBanks } from "../../src/m6502/target.ts";
import { createHotspotScheme, F4SC } from "../../src/vcs/cartridge-schemes.ts";
import { emitPowerOn } from "../../src/vcs/frame-loop.ts";
import { createMachineCode, createRoutine, createTestTarget } from "../linker/programs.ts";

test("F4SC selects its eight banks at $1FF4 to $1FFB, in every mirror of the cartridge window", () => {
  expect(listBanks(F4SC).map(F4SC.getHotspot)).toEqual([
    0x1ff4, 0x1ff5, 0x1ff6, 0x1ff7, 0x1ff8, 0x1ff9, 0x1ffa, 0x1ffb,
  ]);
  expect([0x1ff4, 0x3ff5, 0xfffb].map(F4SC.getSelectedBank)).toEqual([0, 1, 7]);
  for (const address of [0x1ff3, 0x1ffc, 0x0ff4, 0x2ff4]) expect(F4SC.getSelectedBank(address)).toBeUndefined();
});

test("the linker takes the bank count, the RAM ports and the signature from the scheme", () => {
  const signature = { offset: 0xff8, bytes: [...Buffer.from("TEST")] };
  const scheme = createHotspotScheme({ name: "test", bankCount: 16, firstHotspot: 0x1fe0, signature });
  const code = createMachineCode([createRoutine("run", asm`rts`)]);
  const { bytes } = linkProgram(() => code, createTestTarget([], scheme)).assembly;
  expect([bytes.length, getBankCapacity(scheme)]).toEqual([65_536, 0xfe0 - 6]);
  for (const bank of listBanks(scheme)) {
    expect([...bytes.subarray(4096 * bank + 0xff8, 4096 * bank + 0xffc)]).toEqual(signature.bytes);
  }
});

test("the power-on code rejects cartridge RAM of a size that it cannot clear", () => {
  const ram = { write: 0xf000, read: 0xf100, size: 256 };
  expect(() => emitPowerOn({ ...F4SC, ram })).toThrow("ram.size is 256; expected 128");
});
