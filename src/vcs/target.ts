/** Combines a cartridge scheme, the frame loop and an engine's kernels into a target for the linker. */
import type { SourceLocation } from "../diagnostics/source-location.ts";
import { getBankCapacity } from "../linker/link.ts";
import type { CartridgeScheme, Section, Target } from "../m6502/target.ts";
import { emitFrameLoop, emitPowerOn, type FrameLoopOptions, listTimingWindows, RESET_LABEL } from "./frame-loop.ts";
import { BEAM, REGISTERS, ZERO_PAGE } from "./hardware.ts";
import { emitTable, SCRATCH_BYTES } from "./kernel-macros.ts";
import { emitFaultScreen, FAULT_LABEL } from "./kernels/fault.ts";
import { SAVEKEY_DRIVER } from "./kernels/savekey.ts";
import { listConflictingSignatures } from "./signatures.ts";

export interface VcsTargetOptions extends FrameLoopOptions {
  readonly scheme: CartridgeScheme;
  /** Whether to link the SaveKey driver, which the kernel dispatch calls at `SAVEKEY_STEP_LABEL`. */
  readonly saveKey: boolean;
  /** The engine's kernels and their data. */
  readonly sections: readonly Section[];
  /** The size of the kernels' scratch area. The default is `SCRATCH_BYTES`. */
  readonly scratchBytes?: number;
  /** See `Target.source`. */
  readonly source: SourceLocation;
}

/**
 * Returns the bytes that a kernel's bank reserves for the trampolines into and out of the kernel. The jump into each
 * bank needs its own 3 offsets in the frame loop's bank, so the range of offsets grows with the bank count.
 */
const getKernelTrampolineBytes = ({ bankCount }: CartridgeScheme): number => 14 + (bankCount > 8 ? 3 * bankCount : 0);

/** Returns the maximum size in bytes of a kernel and its data in one bank. */
export const getKernelCapacity = (scheme: CartridgeScheme): number =>
  getBankCapacity(scheme) - getKernelTrampolineBytes(scheme);

/** Returns the bank of the frame loop, the power-on code, the fault screen and the SaveKey driver. */
export const getFrameLoopBank = ({ bankCount }: CartridgeScheme): number => bankCount - 1;

/** The sections write the `input` block of ports.ts; with `options.saveKey`, also `saveKey`. */
export function createVcsTarget(options: VcsTargetOptions): Target {
  const { scheme, tv, source } = options;
  const bank = getFrameLoopBank(scheme);
  const sections: Section[] = [
    // Without a SuperChip, code at offset 0 keeps the image from having the SuperChip's signature.
    { name: "frame loop", bank, offset: scheme.ram ? undefined : 0, align: 256, statements: emitFrameLoop(options) },
    { name: "power-on", bank, statements: emitPowerOn(scheme) },
    { name: "fault screen", bank, statements: emitFaultScreen(tv) },
    ...options.sections,
  ];
  if (options.saveKey) sections.push({ name: "SaveKey", bank, align: 128, statements: SAVEKEY_DRIVER });
  if (tv === "pal60") {
    // Stella 8 is to detect PAL60 from this string. Earlier versions read it only from the file name.
    const marker = Array.from("PAL60", (character) => character.charCodeAt(0));
    sections.push({ name: "PAL60 marker", statements: emitTable("toady_pal60", marker) });
  }
  return {
    memory: { zeroPage: ZERO_PAGE, splitPort: scheme.ram, scratch: options.scratchBytes ?? SCRATCH_BYTES },
    scheme,
    symbols: REGISTERS,
    sections,
    source,
    reset: RESET_LABEL,
    fault: FAULT_LABEL,
    windows: listTimingWindows(options),
    beam: BEAM,
    conflictingSignatures: listConflictingSignatures(scheme),
  };
}
