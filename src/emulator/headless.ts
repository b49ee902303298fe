/** Runs a linked program of any engine on `FastCpu`, and interprets the results. */

import type { ModuleLoader } from "../compiler/load/index.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { LinkedProgram } from "../linker/link.ts";
import { attributeCyclesToFunctions, type FunctionCycles } from "../toolchain/cycle-profile.ts";
import { KERNEL_ENTER } from "../vcs/frame-loop.ts";
import { KERNEL_LEAVE } from "../vcs/kernel-macros.ts";
import type { Atari } from "./atari.ts";
import { listRamAddresses } from "./bus.ts";
import { createRangeFaultDiagnostic } from "./diagnostics.ts";
import { type CpuHaltError, FastCpu, type HeadlessProgram } from "./fast-cpu.ts";
import type { Machine } from "./machine.ts";
import type { SaveKey } from "./savekey.ts";

export function getHeadlessProgram({ assembly, flow, target }: LinkedProgram): HeadlessProgram {
  const getLabelOffset = (label: string): number => {
    const lineIndex = flow.findLabel(label);
    return lineIndex === undefined ? -1 : flow.getLine(lineIndex).offset;
  };
  return {
    rom: assembly.bytes,
    scheme: target.scheme,
    kernelOffset: getLabelOffset(KERNEL_ENTER),
    kernelExitAddress: assembly.symbols.get(KERNEL_LEAVE) ?? -1,
    faultOffset: getLabelOffset(target.fault),
  };
}

export const createHeadlessCpu = ({ linked }: { readonly linked: LinkedProgram }, saveKey?: SaveKey): FastCpu =>
  new FastCpu(getHeadlessProgram(linked), { saveKey });

/** Returns a diagnostic for each range check that has `error.faultCode`. Checks share codes only if there are over 255. */
export const createFaultDiagnostics = (
  faults: LinkedProgram["code"]["faults"],
  error: CpuHaltError,
  frame: number,
): Diagnostic[] =>
  faults.filter(({ code }) => code === error.faultCode).map((fault) => createRangeFaultDiagnostic(fault, frame));

/** Returns the cycles that `cpu` has spent in each source function, in descending order. Assembly sections are excluded. */
export function computeCycleProfile(
  { linked, loader }: { readonly linked: LinkedProgram; readonly loader: ModuleLoader },
  { cyclesByOffset }: { readonly cyclesByOffset: ArrayLike<number> },
): FunctionCycles[] {
  const { assembly, fragments, target } = linked;
  const sections = fragments.filter(({ kind }) => kind === "section");
  const isCompiledCode = (romOffset: number): boolean =>
    !sections.some(({ bank, offset, size }) => (romOffset - bank * target.scheme.bankSize - offset) >>> 0 < size);
  const steps = assembly.lines.flatMap(({ statement, offset }, lineIndex) =>
    statement.kind === "instruction" && cyclesByOffset[offset] > 0 && isCompiledCode(offset)
      ? [{ lineIndex, callers: [], cycles: cyclesByOffset[offset] }]
      : [],
  );
  return attributeCyclesToFunctions(steps, linked, loader.definitions);
}

/** Makes `atari`, which must be at power-on, continue from `machine`. Between frames, a cartridge's entire state is in RAM. */
export function copyRamToConsole(machine: Machine, atari: Atari): void {
  // After two frames, no TIA register depends on its power-on value.
  atari.runFrames(2);
  for (const address of listRamAddresses(atari.bus.scheme)) atari.poke(address, machine.peek(address));
  atari.frames = machine.frames;
}
