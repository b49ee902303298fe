/** report.json: the results of the proofs, and the cartridge's memory use. */

import type { Fault } from "../compiler/ir/types.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import { getDisplayLocation } from "../diagnostics/source-location.ts";
import { getVariableBytes, type LinkedProgram } from "../linker/link.ts";
import { listFlashCartridges } from "../vcs/flash-cartridges.ts";
import type { Tv } from "../vcs/tv.ts";
import { CURRENT_FORMAT } from "./project.ts";
import type { TimeReport } from "./timing-check.ts";

export interface Usage {
  readonly used: number;
  readonly size: number;
}

export interface MemoryItem {
  readonly name: string;
  readonly bytes: number;
  readonly source?: SourceLocation;
}

export interface RamItem extends MemoryItem {
  readonly address: number;
  /** If several fields are packed into the item's bytes, the bit mask of each by name. */
  readonly masks?: Readonly<Record<string, number>>;
}

export interface Report {
  readonly format: number;
  /** The name of the bank-switching scheme, such as "F4SC". */
  readonly scheme: string;
  /** The flash cartridges that are known to run `scheme`. */
  readonly flashCartridges: readonly string[];
  readonly tv: Tv;
  readonly time: TimeReport;
  /** `used` excludes padding, and includes the bytes that the cartridge scheme reserves in each bank. */
  readonly rom: Usage & {
    readonly banks: readonly Usage[];
    readonly byKind: Readonly<Record<"routine" | "table" | "section" | "stub" | "reserved", number>>;
    /** Largest first. A copy in another bank is listed again. */
    readonly items: readonly (MemoryItem & { readonly kind: string; readonly bank: number })[];
  };
  /** Zero page includes the stack and the kernel's scratch bytes. */
  readonly ram: Usage & {
    readonly zeroPage: Usage;
    readonly superChip: Usage;
    readonly stack: { readonly bytes: number; readonly calls: readonly string[] };
    readonly items: readonly RamItem[];
  };
  /** The range checks that remain in the ROM. */
  readonly checks: readonly (Fault & { readonly code: number })[];
  readonly warnings: readonly Diagnostic[];
}

const sumSizes = (sizes: readonly { readonly size: number }[]): number =>
  sizes.reduce((sum, { size }) => sum + size, 0);
const sortBySizeDescending = <T extends MemoryItem>(items: readonly T[]): T[] =>
  items.toSorted((a, b) => b.bytes - a.bytes);

export function createRomReport({ fragments, target, assembly }: LinkedProgram): Report["rom"] {
  const sumKind = (kind: string): number => sumSizes(fragments.filter((piece) => piece.kind === kind));
  const listedFragments = fragments.filter(({ kind }) => kind !== "stub" && kind !== "reserved");
  return {
    used: sumSizes(fragments),
    size: assembly.bytes.length,
    banks: Array.from({ length: target.scheme.bankCount }, (_, bank) => ({
      used: sumSizes(fragments.filter((piece) => piece.bank === bank)),
      size: target.scheme.bankSize,
    })),
    byKind: {
      routine: sumKind("routine"),
      table: sumKind("table"),
      section: sumKind("section"),
      stub: sumKind("stub"),
      reserved: sumKind("reserved"),
    },
    items: sortBySizeDescending(
      listedFragments.map(({ name, kind, bank, size, source }) => ({
        name,
        kind,
        bank,
        bytes: size,
        source: source && getDisplayLocation(source),
      })),
    ),
  };
}

export function createRamReport({ code, stack, target: { memory } }: LinkedProgram): Report["ram"] {
  // Variables overlay one another and the kernel's scratch bytes, so distinct addresses are counted.
  const listAddresses = (start: number, length: number): number[] => Array.from({ length }, (_, i) => start + i);
  const countUsedBytes = (space: string, reservedAddresses: readonly number[] = []): number => {
    const variables = code.variables.filter((variable) => variable.space === space);
    return new Set([
      ...reservedAddresses,
      ...variables.flatMap((variable) => listAddresses(variable.address, getVariableBytes(variable))),
    ]).size;
  };
  const { start, size } = memory.zeroPage;
  const stackAndScratchBytes = Math.max(stack.bytes, memory.scratch ?? 0);
  const zeroPage = {
    used: countUsedBytes("zeroPage", listAddresses(start + size - stackAndScratchBytes, stackAndScratchBytes)),
    size,
  };
  const superChip = { used: countUsedBytes("splitPort"), size: memory.splitPort?.size ?? 0 };
  const items = code.variables.map((variable) => {
    const { name, address, source } = variable;
    const maskEntries = code.variables.flatMap(({ bitField, ...field }) =>
      bitField && field.address === address ? [[field.name, bitField.mask] as const] : [],
    );
    const masks = maskEntries.length > 0 ? Object.fromEntries(maskEntries) : undefined;
    return { name, address, bytes: getVariableBytes(variable), masks, source: source && getDisplayLocation(source) };
  });
  return {
    used: zeroPage.used + superChip.used,
    size: sumSizes([zeroPage, superChip]),
    zeroPage,
    superChip,
    stack,
    items: sortBySizeDescending(items.filter(({ bytes }) => bytes > 0)),
  };
}

export const createReport = (linked: LinkedProgram, results: Pick<Report, "tv" | "time" | "warnings">): Report => ({
  format: CURRENT_FORMAT,
  scheme: linked.target.scheme.name,
  flashCartridges: listFlashCartridges(linked.target.scheme),
  ...results,
  rom: createRomReport(linked),
  ram: createRamReport(linked),
  checks: linked.code.faults.map(({ code, kind, claim, source }) => ({
    code,
    kind,
    claim,
    source: getDisplayLocation(source),
  })),
});
