/** Assembly macros that kernels share. */
import { asm } from "../m6502/parse.ts";
import type { Expression, Statement } from "../m6502/statement.ts";

/**
 * A kernel jumps to `OVERSCAN_LABEL` during the line before `OVERSCAN_LINE`. One that finishes earlier jumps to
 * `KERNEL_LEAVE`, which waits for that line.
 */
export const OVERSCAN_LABEL = "toady_overscan";
export const KERNEL_LEAVE = "toady_kernel_done";

/**
 * The size of the kernels' scratch area at the end of zero page. Between two calls of compiled code, no local or return
 * address is live there.
 */
export const SCRATCH_BYTES = 35;

/** Returns equates that allocate variables in the scratch area. `sizes` maps each symbol to its byte count. */
export function allocateScratchBytes(sizes: Readonly<Record<string, number>>): Statement[] {
  let address = 0x100 - SCRATCH_BYTES;
  return Object.entries(sizes).map(([name, size]) => {
    address += size;
    if (address > 0x100)
      throw new RangeError(
        `scratch variable ${name} ends at byte ${address - 0x100 + SCRATCH_BYTES}; the scratch area has ${SCRATCH_BYTES} bytes`,
      );
    return { kind: "equate", name, value: { offset: address - size } };
  });
}

/** Emits a delay of `cycles`, which must be 0 or at least 2. It preserves A, X, Y and the carry. */
export function emitDelay(cycles: number): Statement[] {
  const oddCycleDelay = cycles % 2 === 1 ? asm`bit $80` : [];
  return [...oddCycleDelay, ...Array.from({ length: (cycles - 3 * oddCycleDelay.length) / 2 }, () => asm`nop`).flat()];
}

export function emitTable(name: string, bytes: readonly (number | Expression)[]): Statement[] {
  return [{ kind: "label", name }, ...emitData(bytes)];
}

export const emitTables = (tablesByName: Readonly<Record<string, readonly (number | Expression)[]>>): Statement[][] =>
  Object.entries(tablesByName).map(([name, bytes]) => emitTable(name, bytes));

export const emitData = (bytes: readonly (number | Expression)[]): Statement[] =>
  Array.from({ length: Math.ceil(bytes.length / 16) }, (_, line) => ({
    kind: "data",
    bytes: bytes.slice(16 * line, 16 * line + 16),
  }));

export const getLowByte = (symbol: string, offset = 0): Expression => ({ symbol, offset, part: "low" });
export const getHighByte = (symbol: string, offset = 0): Expression => ({ symbol, offset, part: "high" });

/**
 * Emits one scanline that positions `object` at the value of `variable` plus `shift` pixels, effective after the next
 * HMOVE strobe. Each loop iteration is 15 pixels, and the remainder becomes the fine motion. A missile or the ball
 * starts one pixel to the left of a player that is strobed on the same cycle.
 */
export const emitHorizontalPosition = (object: "P0" | "M0" | "BL", shift: number, variable: string): Statement[] => asm`
        sta WSYNC           ; @..76
        lda.w ${variable}
        clc
        adc #${shift - (object === "P0" ? 14 : 13)}
.divide${object}:           ; @passes 9
        sbc #15
        bcs .divide${object} ; @page
        eor #7
        asl
        asl
        asl
        asl
        sta HM${object}
        sta RES${object}
`;
