import { expect, test } from "vitest";
import { linkGame } from "../../src/adventure/build.ts";
import { runReplay } from "../../src/adventure/debug/run-replay.ts";
import { Atari } from "../../src/emulator/atari.ts";
import { readCell } from "../../src/emulator/machine.ts";
import { createRandomReplay, iterateFrameKeys } from "../../src/emulator/replay.ts";
import { linkProgram } from "../../src/linker/link.ts";
import { emitFiller } from "../linker/programs.ts";
import { createEditedProject } from "../support/projects.ts";

const game = linkGame(createEditedProject());
const { code, target, fragments } = game.linked;

/** With most of five banks filled, the linker must distribute the same code over more banks. */
const fillerSections = [0, 1, 2, 3, 4].map((bank) => ({
  name: "wall",
  bank,
  offset: 0x100,
  statements: emitFiller(2900),
}));
const spreadProgram = linkProgram(() => code, { ...target, sections: [...target.sections, ...fillerSections] });

test("a replay produces the same states under a different bank assignment", () => {
  const listRoutineBanks = (list) =>
    list.filter(({ kind }) => kind === "routine").map(({ name, bank }) => `${name} ${bank}`);
  expect(
    listRoutineBanks(spreadProgram.fragments).filter(
      (routineBank) => !listRoutineBanks(fragments).includes(routineBank),
    ).length,
  ).toBeGreaterThan(5);
  const recordStates = (linked) => {
    const states = [];
    const readCells = (machine) =>
      code.variables.flatMap((item) => item.field?.cells.map((_, i) => readCell(machine, item, i)) ?? []);
    runReplay({ ...game, linked }, createRandomReplay(3, 3000), {
      frames: 3000,
      onFrame: (machine) => states.push(readCells(machine).join()),
    });
    return states;
  };
  const [expectedStates, actualStates] = [game.linked, spreadProgram].map(recordStates);
  expect(new Set(expectedStates).size).toBeGreaterThan(2000);
  expect(actualStates.findIndex((state, frame) => state !== expectedStates[frame])).toBe(-1);
  expect(actualStates).toHaveLength(3000);
});

test("there is no unintended access to a hotspot or the write port, and the stack stays within its reported depth", () => {
  const atari = new Atari(spreadProgram.assembly.bytes);
  const unintendedAccesses = [];
  let [portRead, minStackPointer] = [undefined, 0xff];
  atari.runFrame();
  atari.traceBus(({ kind, address, pc, bank, stackPointer }) => {
    const getFragment = () => spreadProgram.getFragment({ offset: bank * 4096 + (pc & 0xfff) });
    // An indexed store reads its own cell first, which does no harm because the write follows at once.
    if (portRead !== undefined && (kind !== "write" || address !== portRead))
      unintendedAccesses.push({ address: portRead, pc });
    portRead = kind !== "write" && address >> 7 === 0x20 ? address : undefined;
    const isHotspot = address >= 0x1ff4 && address <= 0x1ffb;
    const isInTrampoline = () =>
      spreadProgram.fragments.some(
        (item) => item.kind === "stub" && (pc & 0xfff) - item.offset >= 0 && (pc & 0xfff) - item.offset < item.size,
      );
    if (isHotspot && !isInTrampoline()) unintendedAccesses.push({ address, pc });
    if (kind === "fetch" && stackPointer < minStackPointer && getFragment().kind === "routine")
      minStackPointer = stackPointer;
  });
  for (const keys of iterateFrameKeys(createRandomReplay(3, 120), 120)) {
    atari.holdKeys(keys);
    atari.runFrame();
  }
  expect(unintendedAccesses).toEqual([]);
  expect(0xff - minStackPointer).toBeGreaterThan(4);
  expect(0xff - minStackPointer).toBeLessThanOrEqual(spreadProgram.stack.bytes);
});
