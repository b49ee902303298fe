/** What the assembly of a stock kernel is generated from, and the scanlines that all of them share. */

import { getBaseCycles } from "../../m6502/opcodes.ts";
import { asm } from "../../m6502/parse.ts";
import type { Statement } from "../../m6502/statement.ts";
import type { Section } from "../../m6502/target.ts";
import { LINE_CYCLES } from "../../vcs/hardware.ts";
import type { state } from "../runtime/frame.ts";
import type { Settings } from "../runtime/settings.ts";

export type BlockName = keyof typeof state;

export interface KernelContext extends Settings {
  /** The NTSC colour of each playfield row. */
  readonly rowColours?: readonly number[];
  isUsed(block: BlockName, key?: string): boolean;
  /** Returns the field's value if the game never stores it. */
  findConstant(block: BlockName, key: string): number | undefined;
}

export interface KernelAssembly {
  readonly entryLabel: string;
  /** The scanlines that the kernel needs before `PICTURE_LINE`, including that of its entry. */
  readonly setupLines: number;
  /** The earliest line on which overscan can start, if that may be after `OVERSCAN_LINE`. */
  readonly overscanLine?: number;
  /** The size of each scratch variable. They are allocated downwards from the end of zero page. */
  readonly scratch: Readonly<Record<string, number>>;
  /** `emitWait` waits until cycle 0 of a scanline. Its `label` names a polling loop, which must not cross a page. */
  createSections(emitWait: (line: number, label: string) => Statement[]): Section[];
}

/** The first visible scanline. It has only the background; 176 lines of objects follow it. */
export const PICTURE_LINE = 40;

/** The first scanline below the picture. */
export const FOOTER_LINE = 217;

/** A stock kernel jumps here in `FOOTER_LINE` or the line after it. */
export const FOOTER_LABEL = "toady_footer";

/** Returns an upper bound on the scanlines that `statements`, which have no loop, take. */
export function countMaxLines(statements: readonly Statement[]): number {
  const cycles = statements.map((statement) =>
    statement.kind === "instruction" ? getBaseCycles(statement) + Number(statement.mode === "relative") : 0,
  );
  return Math.ceil(cycles.reduce((sum, count) => sum + count, 0) / LINE_CYCLES);
}

/** Emits a loop of 5 times `iterationCount` plus 1 cycles. It changes X. */
export const emitDelayLoop = (iterationCount: number, label: string): Statement[] => asm`
        ldx #${iterationCount}
${label}:
        dex
        bne ${label}        ; @page
`;
