import { beforeAll, expect, test } from "vitest";
import { buildCartridge, type Cartridge } from "../../../src/adventure/build.ts";
import { findFirstDifference } from "../../../src/adventure/debug/compare.ts";
import { getEngineModule, getSlots } from "../../../src/adventure/debug/debug-map.ts";
import { state } from "../../../src/adventure/program.ts";
import { readCell } from "../../../src/emulator/machine.ts";
import { createRandomReplay, parseReplay } from "../../../src/emulator/replay.ts";
import { runStella } from "../../support/stella.ts";
import { testWith } from "../../support/tools.ts";
import { combatProject, startInHall } from "./combat-game.ts";

let cartridge: Cartridge;
beforeAll(() => {
  cartridge = buildCartridge(combatProject);
});

test("Node and the ROM agree in a fight with every action and both kinds of projectile", () => {
  const entry = parseReplay("30 fire\n32\n50 right", "entry");
  const fight = createRandomReplay(3, 1500).map(({ frame, keys }, index) => ({
    frame: frame + 180,
    keys: [...keys.filter((key) => key !== "left"), ...[["fire2"], [], [], ["fire"], []][index % 5]],
  }));
  const masks = new Set();
  const onFrame = () => masks.add(state.projectileSlots.mask);
  expect(
    findFirstDifference(cartridge, startInHall(4, 8), [...entry, ...fight], { frames: 1700, onFrame }),
  ).toBeUndefined();
  expect([masks.has(15), cartridge.linked.code.faults]).toEqual([true, []]);
});

// Stella's debugger has no command that presses button C.
testWith("stella", "Stella detects the Genesis pad, reads its second button as released, and holds 262 lines", () => {
  const run = runStella(cartridge.bin, { frames: 90, replay: parseReplay("30 fire\n32", "start") });
  const memory = { peek: (address: number) => (address & 0x1000 ? run.superChip : run.ram)[address & 0x7f] };
  const { keys } = getSlots(cartridge, getEngineModule(cartridge).state.input);
  expect([run.leftController, readCell(memory, keys), run.steadyFrames]).toEqual(["Sega Genesis", 0, 80]);
});
