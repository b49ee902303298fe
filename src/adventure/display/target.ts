/** The linker target of an adventure game: the frame loop, with the kernels that the game's graphics need. */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { computeByteSize } from "../../m6502/assemble.ts";
import type { CartridgeScheme, Section, Target } from "../../m6502/target.ts";
import { getRamPortBytes } from "../../m6502/target.ts";
import { PALETTES } from "../../vcs/colours.ts";
import type { FrameLoopOptions } from "../../vcs/frame-loop.ts";
import { createVcsTarget, getFrameLoopBank, getKernelCapacity } from "../../vcs/target.ts";
import type { Tv } from "../../vcs/tv.ts";
import { checkGraphics } from "./check-graphics.ts";
import { type GraphicsData, GraphicsError } from "./graphics.ts";
import { getCopyLabel, renameCopy } from "./kernels/copies.ts";
import { emitCustomHudSetup } from "./kernels/custom-hud.ts";
import { BLANK_FRAME_CALL, emitKernelDispatch, emitTextBankLookup } from "./kernels/dispatch.ts";
import { emitHud, emitHudSetup } from "./kernels/hud.ts";
import { LATE_ENTRY_LABEL, ROOM_KERNEL, ROOM_VARIABLES } from "./kernels/room.ts";
import { emitReflectionEquates, emitSpriteData, packSingleBank, shouldReverseShapes } from "./kernels/sprite-packer.ts";
import { createTextBanks, hasScreenGroups } from "./kernels/text-banks.ts";

export interface DisplayTargetOptions {
  readonly scheme: CartridgeScheme;
  readonly tv: Tv;
  readonly saveKey: boolean;
  readonly controller?: FrameLoopOptions["controller"];
  /** See `Target.source`. */
  readonly source: SourceLocation;
}

export interface DisplayTarget {
  readonly target: Target;
  /** The names of the state blocks that the assembly only reads. Field `x` of block `m` is the symbol `m_x`. */
  readonly readBlocks: readonly ("display" | "actors" | "audio" | "spriteBank" | "screenGroup" | "hudNumbers")[];
  /** The names of the state blocks that the assembly writes. */
  readonly writtenBlocks: readonly ("input" | "saveKey")[];
}

/** The bytes of the frame loop's bank that the HUD cannot use: the other sections, and the trampolines of the entries. */
const FRAME_LOOP_BYTES = 900;

/** Throws a `GraphicsError` if the kernels cannot display `graphics`. */
export function createDisplayTarget(graphics: GraphicsData, options: DisplayTargetOptions): DisplayTarget {
  checkGraphics(graphics);
  const { scheme } = options;
  const palette = PALETTES[options.tv];
  const bankBytes = getKernelCapacity(scheme);
  const textBanks = createTextBanks(graphics, palette, bankBytes);
  const spriteBanks = graphics.spriteBanks ?? [packSingleBank(graphics, bankBytes) ?? []].flat();
  if (spriteBanks.length === 0)
    throw new GraphicsError(`${graphics.actors.length} sprite frames exceed one bank; expected \`spriteBanks\``);
  const isReversed = shouldReverseShapes(spriteBanks, palette);
  const isBanked = spriteBanks.length > 1;
  const entryLabels = isBanked ? spriteBanks.map((_, index) => getCopyLabel(LATE_ENTRY_LABEL, index)) : [];

  // The jumps between the frame loop and the kernels are cycle-counted, so it is fixed which of them cross banks.
  const frameLoopBank = getFrameLoopBank(scheme);
  const textBankLookup = emitTextBankLookup(textBanks, hasScreenGroups(graphics));
  const nearHud = emitHud(graphics, palette, spriteBanks[0], entryLabels, false);
  // The lookup starts on a page boundary, which can leave a gap of one page.
  const lookupBytes = textBankLookup.reduce((sum, statements) => sum + computeByteSize(statements) + 256, 0);
  const isHudFar = computeByteSize(nearHud) + lookupBytes + FRAME_LOOP_BYTES > bankBytes;
  const hudBank = frameLoopBank - Number(isHudFar);
  const roomBank = hudBank - 1;
  const firstTextBank = roomBank - spriteBanks.length;
  const sections: Section[] = [
    {
      name: "HUD, icons and colours",
      bank: hudBank,
      align: 256,
      statements: isHudFar ? emitHud(graphics, palette, spriteBanks[0], entryLabels, true) : nearHud,
    },
    ...spriteBanks.map((spriteBank, index) => ({
      name: "room kernel and sprites",
      bank: roomBank - index,
      align: 256,
      // The HUD computes pointers into the first copy, so every copy must have the same offset.
      offset: isBanked ? getRamPortBytes(scheme) : undefined,
      statements: [
        ...(index === 0 ? [...ROOM_VARIABLES, ...emitReflectionEquates(isReversed)] : []),
        ...renameCopy([...ROOM_KERNEL, ...emitSpriteData(spriteBank, palette, isReversed)], index),
      ],
    })),
    ...textBankLookup.map((statements) => ({
      name: "text bank lookup",
      bank: frameLoopBank,
      align: 256,
      statements,
    })),
    ...textBanks.map(({ statements }, index) => ({
      name: "text kernel, font and text screens",
      bank: firstTextBank - index,
      statements,
    })),
  ];

  return {
    target: createVcsTarget({
      ...options,
      sections,
      vsyncCode: graphics.hud ? emitCustomHudSetup(graphics.hud, palette) : emitHudSetup(palette),
      kernelDispatch: emitKernelDispatch(textBanks, hasScreenGroups(graphics), options.saveKey),
      blankFrameCall: BLANK_FRAME_CALL,
    }),
    readBlocks: [
      "display",
      "actors",
      "audio",
      ...(graphics.hud?.gauges.some((gauge) => gauge.kind === "number" && gauge.valueIndex !== undefined)
        ? (["hudNumbers"] as const)
        : []),
      ...(isBanked ? (["spriteBank"] as const) : []),
      ...(hasScreenGroups(graphics) ? (["screenGroup"] as const) : []),
    ],
    writtenBlocks: options.saveKey ? ["input", "saveKey"] : ["input"],
  };
}
