import { getDisplayLocation } from "../diagnostics/source-location.ts";
import type { LinkedProgram } from "../linker/link.ts";
import { FAULT_CODE } from "../vcs/kernels/fault.ts";
import type { Atari } from "./atari.ts";

/** The serialisable data with which a web page identifies the range check that halted a cartridge. */
export interface FaultMap {
  /** The bank of the code that draws the fault screen. Other banks can have the same addresses. */
  readonly bank: number;
  /** The start address of that code. */
  readonly startAddress: number;
  /** The end address of that code, exclusive. */
  readonly endAddress: number;
  /** The RAM address at which that code stores the fault code. */
  readonly codeAddress: number;
  readonly checks: readonly { readonly faultCode: number; readonly text: string }[];
}

/** Returns undefined if the program has no range checks. */
export function createFaultMap({ linked }: { readonly linked: LinkedProgram }): FaultMap | undefined {
  const { assembly, target, code, flow } = linked;
  if (code.faults.length === 0) return undefined;
  const getAddress = (symbol: string): number => assembly.symbols.get(symbol) ?? -1;
  const checks = code.faults.map((fault) => {
    const { file, line } = getDisplayLocation(fault.source);
    return {
      faultCode: fault.code,
      text: `range fault ${fault.code} at ${file}:${line}: check failed: ${fault.claim}`,
    };
  });
  return {
    bank: flow.getBank(flow.getLabelIndex(target.fault)),
    startAddress: getAddress(target.fault),
    endAddress: getAddress("fault_lines"),
    codeAddress: getAddress(FAULT_CODE),
    checks,
  };
}

/** Returns the fault code if `atari`, between frames, is in the fault screen's code. */
export function findFaultCode(
  atari: Pick<Atari, "bank" | "pc" | "peek">,
  faults: FaultMap | undefined,
): number | undefined {
  const isStopped =
    faults && atari.bank === faults.bank && atari.pc >= faults.startAddress && atari.pc < faults.endAddress;
  return isStopped ? atari.peek(faults.codeAddress) : undefined;
}
