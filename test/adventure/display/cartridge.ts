/**
 * Runs the kernels on 6502.ts without compiled code: tests write the state blocks in Node, and copy them to the
 * emulated RAM.
 */

import {
  actors,
  audio,
  display,
  type GraphicsData,
  hudNumbers,
  input,
  saveKey,
} from "../../../src/adventure/display/index.ts";
import { FIRST_VISIBLE_LINE, SCREEN_WIDTH } from "../../../src/adventure/display/render.ts";
import { createDisplayTarget } from "../../../src/adventure/display/target.ts";
import { Atari, type AtariOptions } from "../../../src/emulator/atari.ts";
import { getFields } from "../../../src/lang/index.ts";
import { linkProgram, NO_CODE } from "../../../src/linker/link.ts";
import { F4SC } from "../../../src/vcs/cartridge-schemes.ts";
import type { Tv } from "../../../src/vcs/tv.ts";
import { createEntrySections, type Routines } from "../../vcs/cartridge.ts";

export interface CartridgeOptions {
  readonly tv?: Tv;
  /** Whether the routines are in a different bank from the frame loop. */
  readonly far?: boolean;
  /** The RAM that holds the blocks which the kernels only read. */
  readonly space?: "zeroPage" | "superChip";
  /**
   * An RTS is appended to each routine. `getSuperChipBytes` returns the SuperChip contents for the current state in
   * Node.
   */
  readonly routines?: (getSuperChipBytes: () => number[]) => Routines;
}

const BLOCKS = { display, actors, audio, input, saveKey, hudNumbers };

export function buildCartridge(
  graphics: GraphicsData,
  { tv = "ntsc", space = "superChip", routines, far }: CartridgeOptions = {},
) {
  const source = { file: "game.ts", line: 1, column: 1 };
  const { target, writtenBlocks } = createDisplayTarget(graphics, { scheme: F4SC, tv, saveKey: true, source });
  const writtenFields = new Set(writtenBlocks.flatMap((name) => getFields(BLOCKS[name]) ?? []));
  let [zeroPageAddress, superChipAddress] = [0x80, 0xf080];
  const fields = Object.entries(BLOCKS).flatMap(([prefix, block]) =>
    (getFields(block) ?? []).map((field) => {
      const inZeroPage = writtenFields.has(field) || space === "zeroPage";
      const address = inZeroPage ? zeroPageAddress : superChipAddress;
      if (inZeroPage) zeroPageAddress += field.cells.length;
      else superChipAddress += field.cells.length;
      return { name: `${prefix}_${field.name}`, getAddress: address, field };
    }),
  );
  const listCellValues = () =>
    fields
      .filter(({ field }) => !writtenFields.has(field))
      .flatMap(({ getAddress, field }) => field.cells.map((cell, index) => [getAddress + index, Number(cell)]));
  const getSuperChipBytes = () => listCellValues().map(([, value]) => value);

  const entries = createEntrySections(routines?.(getSuperChipBytes) ?? {}, far ? 0 : 7);
  const { assembly, fragments } = linkProgram(NO_CODE, {
    ...target,
    symbols: new Map([...target.symbols, ...fields.map(({ name, getAddress }) => [name, getAddress] as const)]),
    sections: [...target.sections, ...entries],
  });

  return {
    rom: assembly.bytes,
    assembly,
    windows: target.windows,
    fragments,
    getAddress: (name: string) => assembly.symbols.get(name) ?? Number.NaN,
    /** Returns a console at the start of its first VSYNC. */
    powerOn(options: AtariOptions = {}) {
      const atari = new Atari(assembly.bytes, { undrivenBits: true, ...options });
      atari.runFrames(2);
      return atari;
    },
    /** Runs one frame that displays the current state in Node, and returns its cycle count. */
    showFrame(atari: Atari) {
      for (const [address, value] of listCellValues()) atari.poke(address, value);
      return atari.runFrame();
    },
  };
}

/** Describes the first pixel at which two images differ, or returns undefined if they are equal. */
export function describeFirstDifference(actual: Uint8Array, expected: Uint8Array): string | undefined {
  const pixelIndex = actual.findIndex((colour, index) => colour !== expected[index]);
  if (pixelIndex < 0) return undefined;
  const [x, line] = [pixelIndex % SCREEN_WIDTH, FIRST_VISIBLE_LINE + Math.floor(pixelIndex / SCREEN_WIDTH)];
  return `pixel ${x} of line ${line} is $${actual[pixelIndex].toString(16)}; expected $${expected[pixelIndex].toString(16)}`;
}
