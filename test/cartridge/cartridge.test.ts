import { describe, expect, test } from "vitest";
import { buildCartridge } from "../../src/adventure/build.ts";
import { findFirstDifference } from "../../src/adventure/debug/compare.ts";
import { renderLastFrame } from "../../src/adventure/debug/run-replay.ts";
import { openProjectDirectory } from "../../src/cli/project-files.ts";
import { startGame } from "../../src/cli/testing.ts";
import { Atari, type AtariOptions } from "../../src/emulator/atari.ts";
import { createHeadlessCpu } from "../../src/emulator/headless.ts";
import { type Machine, readCell } from "../../src/emulator/machine.ts";
import { createRandomReplay, iterateFrameKeys } from "../../src/emulator/replay.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { getMirewoodCartridge } from "../support/mirewood.ts";
import { runStella } from "../support/stella.ts";
import { testWith } from "../support/tools.ts";
import { findTourReplay, GAMES } from "./games.ts";

const FRAME_CYCLES = 19_912;

describe.each(GAMES)("$name", ({ name, directory, game }) => {
  const built = name === "Mirewood" ? getMirewoodCartridge() : buildCartridge(openProjectDirectory(directory));
  const tour = findTourReplay(built);
  const stateVariables = built.linked.code.variables.filter(({ field }) => field);
  const readState = (machine: Pick<Machine, "peek">) =>
    Object.fromEntries(
      stateVariables.map((variable) => [
        variable.name,
        Array.from({ length: variable.length }, (_, index) => readCell(machine, variable, index)),
      ]),
    );

  function playTour(
    options: AtariOptions,
    afterFrame: (atari: Atari, cycles: number) => void,
    atari = new Atari(built.bin, options),
  ) {
    for (const keys of iterateFrameKeys(tour.replay, tour.frames)) {
      atari.holdKeys(keys);
      afterFrame(atari, atari.runFrame());
    }
    return atari;
  }

  const banks = name === "Mirewood" ? [0, 1, 2, 3, 4, 5, 6, 7] : [5];
  test.each(banks)(
    "from bank %i, with random RAM and undriven bits, every frame takes 19,912 cycles and has the reference state",
    (startBank) => {
      const reference = createHeadlessCpu(built);
      const inputs = [...iterateFrameKeys(tour.replay, tour.frames)];
      playTour({ startBank, seed: 100 + startBank, undrivenBits: true }, (atari, cycles) => {
        reference.holdKeys(inputs[reference.frames]);
        reference.runFrame();
        if (atari.frames > 1) expect([atari.frames, cycles]).toEqual([atari.frames, FRAME_CYCLES]);
        if (atari.frames % 16 === 1) expect(readState(atari)).toEqual(readState(reference));
      });
    },
  );

  test("every bus access satisfies the hardware's constraints", () => {
    const atari = new Atari(built.bin);
    const violations = new Set<string>();
    const syncLengths = new Set<number>();
    let [blanked, syncStart, opcode, minStackPointer] = [false, -1, 0, 0xff];
    atari.traceBus(({ kind, address, value, pc, cycle, stackPointer }) => {
      const checkRule = (isSatisfied: boolean, violation: string) =>
        isSatisfied || violations.add(`${violation} at $${pc.toString(16)}`);
      if (kind === "fetch") opcode = value;
      if (atari.frames > 0 && stackPointer >= 0x80) minStackPointer = Math.min(minStackPointer, stackPointer);
      // The dummy read of an indexed store is harmless, because the store follows at once.
      const isIndexedStore = [0x9d, 0x99, 0x91].includes(opcode);
      if (kind !== "write") checkRule((address & 0x1f80) !== 0x1000 || isIndexedStore, "a read of the write port");
      else checkRule((address & 0x1f80) !== 0x1080, "a write to the read port");
      if (kind !== "write" || (address & 0x10be) !== 0) return;
      if (address & 1) blanked = (value & 2) !== 0;
      else if (value & 2) {
        checkRule(blanked, "VSYNC without VBLANK");
        syncStart = cycle;
      } else if (syncStart >= 0) syncLengths.add(cycle - syncStart);
    });
    playTour({}, () => {}, atari);
    expect([[...violations], [...syncLengths]]).toEqual([[], [228]]);
    expect(0xff - minStackPointer).toBeLessThanOrEqual(built.report.ram.stack.bytes);
  });

  test("Node and the ROM agree on all declared state after each of 20,000 frames", () => {
    const native = startGame(game, directory);
    const rooms = new Set<string>();
    for (const seed of [1, 2]) {
      const onFrame = () => rooms.add(native.room);
      // Random input could select the password screen, so the first press starts a new game.
      const replay = [
        { frame: 20, keys: ["fire" as const] },
        ...createRandomReplay(seed, 10_000).filter(({ frame }) => frame > 22),
      ];
      expect(findFirstDifference(built, native, replay, { frames: 10_000, onFrame })).toBeUndefined();
    }
    expect(rooms.size).toBeGreaterThanOrEqual(3);
  });

  test("the comparison reports the first frame and field that differ", () => {
    const native = startGame(game, directory);
    const onFrame = () => native.frames === 90 && native.hero.health--;
    const difference = findFirstDifference(built, native, tour.replay, { frames: 100, onFrame });
    expect(difference).toMatchObject({ frame: 91, field: expect.stringMatching(/health/) });
  });

  testWith("dasm", "dasm rebuilds game.asm to the same bytes", () => {
    expect(Buffer.from(assembleWithDasm(built.formatTextFiles().asm).bytes).equals(built.bin)).toBe(true);
  });

  testWith("stella", "Stella keeps 262 lines, and agrees with 6502.ts on state and pixels", () => {
    const stops = Array.from({ length: Math.floor(tour.frames / 23) }, (_, index) => 9 + 23 * index);
    const stella = runStella(built.bin, { ...tour, snapshotFrames: stops });
    expect([stella.steadyFrames, stella.portFaults]).toEqual([tour.frames - 10, []]);
    playTour({}, (atari) => {
      const stop = stella.snapshots.find(({ frame }) => frame === atari.frames);
      if (!stop) return;
      const peek = (address: number) => (address & 0x1000 ? stop.superChip : stop.ram)[address & 0x7f];
      expect({ frame: stop.frame, ...readState({ peek }) }).toEqual({ frame: stop.frame, ...readState(atari) });
      expect([stop.frame, stop.pixels.findIndex((colour, index) => colour !== atari.pixels[index])]).toEqual([
        stop.frame,
        -1,
      ]);
    });
  });

  test("a screenshot at the end of a headless run equals that of the full emulator", () => {
    const screenshots = new Map<number, Uint8Array>();
    playTour({}, ({ frames, pixels }) => frames % 31 === 2 && screenshots.set(frames, pixels.slice()));
    for (const [frames, pixels] of screenshots) {
      expect([frames, Buffer.from(renderLastFrame(built, tour.replay, { frames })).equals(pixels)]).toEqual([
        frames,
        true,
      ]);
    }
  });
});
