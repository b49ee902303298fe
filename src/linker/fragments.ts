/**
 * Converts the units of each bank to fragments of final assembly: renames copies, and routes far references through
 * trampolines.
 */

import type { Table } from "../compiler/machine-code.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import { computeByteSize, FILL_BYTE } from "../m6502/assemble.ts";
import type { Statement } from "../m6502/statement.ts";
import { listLabels, renameSymbols } from "../m6502/symbols.ts";
import { getRamPortBytes, type Target } from "../m6502/target.ts";
import {
  createTrampoline,
  emitResetStub,
  emitVectors,
  getResetLabel,
  getResetStubBytes,
  getTrampolineLabel,
  type TrampolinePart,
} from "./trampolines.ts";
import { isReturningCall, type LinkUnit, listJumpTargets } from "./units.ts";

export interface Fragment {
  /**
   * A `stub` is part of a trampoline. A `reserved` fragment is space that the bank-switching scheme needs in every
   * bank.
   */
  readonly kind: "routine" | "table" | "section" | "stub" | "reserved";
  /** All copies of a routine or table have the same name. */
  readonly name: string;
  readonly bank: number;
  readonly size: number;
  readonly statements: readonly Statement[];
  readonly source?: SourceLocation;
  /** The offset from the start of the bank. */
  readonly offset?: number;
  readonly align?: number;
  /** Whether to place it before other routines, so that their sizes do not decide which of its branches cross pages. */
  readonly isCritical?: boolean;
  /** See `Table.lead` and `Section.lead`. */
  readonly lead?: number;
}

/** Fragments in two banks, each at `relativeOffset` from one common offset. */
export type Trampoline = readonly (Pick<TrampolinePart, "relativeOffset" | "sharingKey"> & {
  readonly fragment: Fragment;
})[];

export const emitTableStatements = ({ name, bytes, source }: Table, label: string = name): Statement[] => [
  { kind: "label", name: label, source },
  { kind: "data", bytes },
];

const createFragment = (
  kind: Fragment["kind"],
  name: string,
  bank: number,
  statements: readonly Statement[],
  offset?: number,
): Fragment => ({
  kind,
  name,
  bank,
  statements,
  offset,
  size: computeByteSize(statements),
});

/** `primaryBanks` maps each unit to the bank of the copy that keeps the original labels. `criticalBanks` is from `assignCriticalGroups`. */
export function createFragments(
  unitsByBank: readonly (readonly LinkUnit[])[],
  primaryBanks: ReadonlyMap<LinkUnit, number>,
  target: Target,
  criticalBanks: ReadonlyMap<LinkUnit, number>,
): { fragments: Fragment[]; trampolines: Trampoline[] } {
  const fragments: Fragment[] = [];
  const trampolines = new Map<string, Trampoline>();
  const emittedTables = new Set<Table>();
  const resetBank = [...primaryBanks].find(([unit]) => listLabels(unit.statements).includes(target.reset))?.[1] ?? 0;

  for (const [bank, units] of unitsByBank.entries()) {
    const copyLabels = new Map<string, string>();
    const addCopyLabel = (name: string): void => void copyLabels.set(name, `toady_copy${bank}_${name}`);
    for (const unit of units) if (primaryBanks.get(unit) !== bank) listLabels(unit.statements).forEach(addCopyLabel);
    for (const table of new Set(units.flatMap((unit) => unit.tables))) {
      if (emittedTables.has(table)) addCopyLabel(table.name);
      emittedTables.add(table);
      const { name, source, lead } = table;
      fragments.push({
        ...createFragment("table", name, bank, emitTableStatements(table, copyLabels.get(name))),
        source,
        lead,
      });
    }
    for (const unit of units) {
      const farReferences = unit.references.filter(({ to }) => !units.includes(to));
      for (const { label, to, returns } of farReferences) {
        const parts = createTrampoline(label, bank, primaryBanks.get(to) ?? bank, returns);
        const trampoline = parts.map((part) => ({
          relativeOffset: part.relativeOffset,
          sharingKey: part.sharingKey,
          fragment: createFragment("stub", label, part.bank, part.statements),
        }));
        trampolines.set(getTrampolineLabel(label, bank, returns), trampoline);
      }
      const statements = unit.statements.map((statement) =>
        renameSymbols(statement, (name) => {
          // A label in a routine's data is a jump-table entry, whereas a section may need the label's own address.
          const isJumpTarget = unit.kind === "routine" || listJumpTargets(statement).includes(name);
          const farReference =
            isJumpTarget &&
            farReferences.find(
              ({ label, to, returns }) => label === name && returns === isReturningCall(statement, to),
            );
          return farReference ? getTrampolineLabel(name, bank, farReference.returns) : (copyLabels.get(name) ?? name);
        }),
      );
      const { kind, name, size, source, offset, align, lead } = unit;
      fragments.push({
        kind,
        name,
        bank,
        size,
        statements,
        source,
        offset,
        align,
        lead,
        isCritical: criticalBanks.has(unit),
      });
    }
    fragments.push(...createReservedFragments(bank, resetBank, target));
  }
  return { fragments, trampolines: [...trampolines.values()] };
}

function createReservedFragments(bank: number, resetBank: number, { scheme, reset }: Target): Fragment[] {
  const { bankSize, reservedOffset, signature } = scheme;
  const createPadding = (length: number): number[] => new Array<number>(length).fill(FILL_BYTE);
  const stubBytes = getResetStubBytes(scheme);
  const vectors = emitVectors(stubBytes > 0 ? getResetLabel(bank) : reset);
  const hotspotBytes = createPadding(bankSize - reservedOffset - computeByteSize(vectors));
  if (signature) hotspotBytes.splice(signature.offset - reservedOffset, signature.bytes.length, ...signature.bytes);
  const hotspotsAndVectors: Statement[] = [{ kind: "data", bytes: hotspotBytes }, ...vectors];
  return [
    // Emulators and flash cartridges detect the RAM from identical ROM bytes at its two ports.
    createFragment("reserved", "RAM ports", bank, [{ kind: "data", bytes: createPadding(getRamPortBytes(scheme)) }], 0),
    createFragment(
      "reserved",
      "reset stub",
      bank,
      stubBytes > 0 ? emitResetStub(bank, reset, resetBank) : [],
      reservedOffset - stubBytes,
    ),
    createFragment("reserved", "hotspots and vectors", bank, hotspotsAndVectors, reservedOffset),
  ].filter(({ size }) => size > 0);
}
