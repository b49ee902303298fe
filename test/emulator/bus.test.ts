import CartridgeF4 from "6502.ts/lib/machine/stella/cartridge/CartridgeF4.js";
import { expect, test } from "vitest";
import { Atari } from "../../src/emulator/atari.ts";
import { Bus, listRamAddresses } from "../../src/emulator/bus.ts";
import { BusCartridge } from "../../src/emulator/bus-cartridge.ts";
import { FastCpu } from "../../src/emulator/fast-cpu.ts";
import { RandomBytes } from "../../src/emulator/random.ts";
import { createHotspotScheme, F4SC } from "../../src/vcs/cartridge-schemes.ts";

test("an F4SC bus matches the F4 cartridge of 6502.ts on random accesses", () => {
  const random = new RandomBytes(1);
  const rom = Uint8Array.from({ length: 0x8000 }, () => random.nextByte());
  let value = 0;
  const cartridges = [new BusCartridge(new Bus(rom, F4SC)), new (CartridgeF4.default ?? CartridgeF4)(rom)];
  for (const cartridge of cartridges) {
    cartridge.setBus({ getLastDataBusValue: () => value });
    // 6502.ts maps its RAM only after the first write.
    cartridge.write(0x1000, 0);
  }
  const readValues: number[][] = [[], []];
  for (let access = 0; access < 20_000; access++) {
    const address = [0x1000, 0x1100, 0x1f00][random.nextByte() % 3] + random.nextByte();
    const isWrite = random.nextByte() < 80;
    value = random.nextByte();
    for (const [index, cartridge] of cartridges.entries()) {
      if (isWrite) cartridge.write(address, value);
      // A read of the write port returns an undefined value, so only its effect on the read port is compared.
      else readValues[index].push(address < 0x1080 ? [cartridge.read(address), 0][1] : cartridge.read(address));
    }
  }
  expect(readValues[0]).toEqual(readValues[1]);
});

test("RIOT RAM is mirrored in the stack page, and `ram` has the order of `listRamAddresses`", () => {
  const bus = new Bus(new Uint8Array(0x8000), F4SC);
  bus.write(0x1ff, 1);
  bus.write(0x2ff, 2);
  bus.poke(0xf085, 3);
  expect([bus.read(0xff), bus.read(0x1085)]).toEqual([1, 3]);
  expect(listRamAddresses(F4SC).map((address) => bus.peek(address))).toEqual([...bus.ram]);
});

test("an image of the wrong size is rejected", () => {
  expect(() => new Bus(new Uint8Array(100), F4SC)).toThrow("has 100 bytes; expected 32768 for F4SC");
  expect(() => new Atari(new Uint8Array(100))).toThrow("has 100 bytes; expected");
});

test.each([undefined, F4SC.ram])("both emulators run a 64-bank scheme (cartridge RAM: %o)", (ram) => {
  const scheme = createHotspotScheme({ name: "BF", bankCount: 64, firstHotspot: 0x1f80, ram });
  const rom = new Uint8Array(scheme.bankCount * scheme.bankSize);
  for (let bank = 0; bank < scheme.bankCount; bank++) {
    // bit $1fbd (selects bank 61); lda #bank; sta $80; sta $f000; lda #2; sta VSYNC
    const code = [0x2c, 0xbd, 0x1f, 0xa9, bank, 0x85, 0x80, 0x8d, 0x00, 0xf0, 0xa9, 2, 0x85, 0];
    rom.set(code, bank * scheme.bankSize + 0x100);
    rom.set([0x00, 0xf1], bank * scheme.bankSize + 0xffc);
  }
  const program = { rom, scheme, kernelOffset: -1, kernelExitAddress: -1, faultOffset: -1 };
  for (const machine of [new FastCpu(program), new Atari(rom, { scheme, startBank: 40 })]) {
    machine.runFrame();
    expect([machine.bus.bank, machine.peek(0x80), machine.peek(0xf080)]).toEqual([61, 61, ram ? 61 : 0]);
  }
});
