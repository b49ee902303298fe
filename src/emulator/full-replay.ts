/** Runs a program on the complete console, as one that reads collision latches or paddles needs. */
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { LinkedProgram } from "../linker/link.ts";
import type { Tv } from "../vcs/tv.ts";
import { Atari } from "./atari.ts";
import { createRangeFaultDiagnostic } from "./diagnostics.ts";
import { createFaultMap, findFaultCode } from "./fault-map.ts";
import type { SaveKey } from "./savekey.ts";

export interface FullConsole {
  readonly atari: Atari;
  /** Returns a diagnostic for each range check that can have stopped the cartridge, or none if it is running. */
  listFaults(): Diagnostic[];
}

export function powerOnConsole(linked: LinkedProgram, tv: Tv, saveKey?: SaveKey): FullConsole {
  const atari = new Atari(linked.assembly.bytes, {
    scheme: linked.target.scheme,
    tv,
    saveKey,

    batchedClock: true,
  });
  const faultMap = createFaultMap({ linked });
  return {
    atari,
    listFaults() {
      const faultCode = findFaultCode(atari, faultMap);
      return linked.code.faults
        .filter(({ code }) => code === faultCode)
        .map((fault) => createRangeFaultDiagnostic(fault, atari.frames));
    },
  };
}

/** Returns an array that from now on counts the cycles of the instruction at each offset of the ROM. */
export function recordCyclesByOffset(atari: Atari): Float64Array {
  const { bankCount, bankSize } = atari.bus.scheme;
  const cyclesByOffset = new Float64Array(bankCount * bankSize);
  let offset = 0;
  atari.traceBus(({ kind, address }) => {
    if (kind === "fetch") offset = atari.bus.getRomOffset(address);
    cyclesByOffset[offset]++;
  });
  return cyclesByOffset;
}
