import { describe, expect, test } from "vitest";
import * as displayApi from "../../../src/adventure/display/index.ts";
import type { TimingWindow } from "../../../src/m6502/target.ts";
import { REGISTERS } from "../../../src/vcs/hardware.ts";
import { SCRATCH_BYTES } from "../../../src/vcs/kernel-macros.ts";
import { emitBusyLoop } from "../../vcs/cartridge.ts";
import { buildCartridge } from "./cartridge.ts";
import { createSeededRandom, GRAPHICS, showRandomRoom, showRandomTextScreen } from "./fixtures.ts";

const game = buildCartridge(GRAPHICS);

test("on every screen, VSYNC is exact, the timer never underflows, and only scratch bytes are written", () => {
  const atari = game.powerOn();
  const getRandomInt = createSeededRandom(7);
  for (const showScreen of [
    displayApi.showBlankScreen,
    () => showRandomRoom(getRandomInt),
    () => showRandomTextScreen(1, getRandomInt),
    () => showRandomTextScreen(3, getRandomInt),
  ]) {
    showScreen();
    game.showFrame(atari);
    const start = atari.cycles;
    const writes: { address: number; value: number; cycle: number }[] = [];
    const stopTrace = atari.traceBus(({ kind, address, value, cycle }) => {
      if (kind === "write") writes.push({ address, value, cycle: cycle - start });
      else if (address >= 0x1000 && address < 0x1080) throw new Error("unexpected read of the SuperChip's write port");
    });
    atari.runFrame();
    stopTrace();
    const listWrites = (name: string) => writes.filter(({ address }) => address === REGISTERS.get(name));
    const [off, on] = listWrites("VSYNC");
    expect([on.cycle - off.cycle, off.value, on.value]).toEqual([19_912 - 228, 0, 2]);
    const vblankWrites = listWrites("VBLANK");
    expect(vblankWrites.map(({ value }) => value).join("")).toMatch(/^0+2$/);
    expect(vblankWrites[0].cycle).toBeGreaterThanOrEqual(40 * 76 - 5);
    const timerWrites = listWrites("TIM64T");
    for (const [index, { cycle, value }] of timerWrites.entries()) {
      expect((timerWrites[index + 1]?.cycle ?? timerWrites[0].cycle + 19_912) - cycle).toBeLessThan(64 * (value - 1));
    }
    const ram = writes.filter(({ address }) => (address & 0x1280) === 0x80).map(({ address }) => address & 0xff);
    expect(new Set(ram.filter((address) => address < 0x100 - SCRATCH_BYTES))).toEqual(
      new Set([game.getAddress("input_keys")]),
    );
  }
});

describe("the timing windows", () => {
  function measureFrameCycles(getCycles: (window: TimingWindow) => number) {
    const createRoutines = () =>
      Object.fromEntries(game.windows.map((window) => [window.entry, emitBusyLoop(getCycles(window))]));
    return buildCartridge({ ...GRAPHICS, actors: [], textScreens: [] }, { routines: createRoutines })
      .powerOn()
      .runFrame();
  }

  test("keep the frame length at every phase of their wait loops, up to their full budgets", () => {
    for (const spareCycles of [0, 1, 2, 3, 4, 5, 6, 7, 8, 90, 91, 92, 93, 94, 95, 96, 97, 98]) {
      expect(measureFrameCycles(({ cycles }) => cycles - spareCycles)).toBe(19_912);
    }
  });

  test.each(game.windows)("$name lengthens the frame when it exceeds its budget by one cycle", (overrunWindow) => {
    expect(measureFrameCycles((window) => window.cycles + Number(window === overrunWindow))).toBe(19_912 + 76);
  });
});
