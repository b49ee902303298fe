/** The common representation of compiled routines and hand-written sections in the linker. */

import { FAULT_LABEL, type Routine, type Table } from "../compiler/machine-code.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import { computeByteSize, resolveAddressingModes } from "../m6502/assemble.ts";
import { AssemblyError, type Statement } from "../m6502/statement.ts";
import { listLabels, renameSymbols, type SymbolTable } from "../m6502/symbols.ts";
import type { Section, Target } from "../m6502/target.ts";

export interface LinkUnit extends Section {
  readonly kind: "routine" | "section";
  readonly size: number;
  readonly source?: SourceLocation;
  readonly tables: readonly Table[];
  readonly references: UnitReference[];
}

/** The minimum `weight` of a call that is on a worst-case path. */
export const CRITICAL_WEIGHT = 1;

/** A unit's jumps or calls to one label of another unit. */
export interface UnitReference {
  readonly from: LinkUnit;
  readonly to: LinkUnit;
  readonly label: string;
  /** False for a jump that never returns, whose trampoline has no return path. */
  readonly returns: boolean;
  /** The estimated execution count in one run of the entries. */
  weight: number;
}

/** `renameSymbol` maps compiled names to ones that do not collide with the target's. */
export function createLinkUnits(
  routines: readonly Routine[],
  target: Target,
  constants: SymbolTable,
  renameSymbol: (name: string) => string,
): LinkUnit[] {
  const sections = target.sections.map((section): LinkUnit => {
    const statements = resolveAddressingModes(section.statements, constants);
    const boundaries = statements.map((statement) => (statement.kind === "align" ? statement.boundary : 1));
    const align = boundaries.reduce((a, b) => Math.max(a, b), section.align ?? 1);
    const size = computeByteSize(statements, section.offset);
    return { ...section, kind: "section", statements, align, size, tables: [], references: [] };
  });
  const tables = new Map(
    routines
      .flatMap((routine) => routine.tables)
      .map((table) => [table.name, { ...table, name: renameSymbol(table.name) }]),
  );
  const resolveSymbol = (name: string): string => (name === FAULT_LABEL ? target.fault : renameSymbol(name));
  const routineUnits = routines.map(
    (routine): LinkUnit => ({
      kind: "routine",
      name: renameSymbol(routine.name),
      source: routine.source,
      statements: routine.statements.map((statement) => renameSymbols(statement, resolveSymbol)),
      size: computeByteSize(routine.statements),
      tables: [...new Set(routine.tables.map((table) => tables.get(table.name) ?? table))],
      references: [],
    }),
  );
  const units = [...sections, ...routineUnits];
  const unitsByLabel = new Map(
    units.flatMap((unit) => listLabels(unit.statements).map((label) => [label, unit] as const)),
  );
  for (const unit of units) collectReferences(unit, unitsByLabel);
  for (const [index, routine] of routines.entries()) {
    const weights = new Map([...routine.calls].map(([name, weight]) => [renameSymbol(name), weight]));
    for (const reference of routineUnits[index].references) reference.weight = weights.get(reference.label) ?? 0;
  }
  const referencedUnits = new Set([
    unitsByLabel.get(target.reset),
    ...units.flatMap((unit) => unit.references.map(({ to }) => to)),
  ]);
  return units.filter((unit) => referencedUnits.has(unit) || unit !== unitsByLabel.get(target.fault));
}

/** Returns the labels to which `statement` transfers control. */
export function listJumpTargets(statement: Statement): readonly string[] {
  if (statement.kind !== "instruction") return [];
  const { mnemonic, mode, operand, targets = [] } = statement;
  const isDirectJump = mode === "absolute" && (mnemonic === "jsr" || mnemonic === "jmp");
  return isDirectJump && operand?.symbol !== undefined ? [operand.symbol] : targets;
}

export const isReturningCall = (statement: Statement, to: LinkUnit): boolean =>
  to.kind === "routine" || (statement.kind === "instruction" && statement.mnemonic === "jsr");

function collectReferences(from: LinkUnit, unitsByLabel: ReadonlyMap<string, LinkUnit>): void {
  for (const statement of from.statements) {
    const jumpTargets = listJumpTargets(statement);
    for (const label of jumpTargets) {
      const to = unitsByLabel.get(label);
      if (!to || to === from) continue;
      const returns = isReturningCall(statement, to);
      if (from.references.some((reference) => reference.label === label && reference.returns === returns)) continue;
      from.references.push({ from, to, label, returns, weight: 1 });
    }
    if (statement.kind !== "instruction" || statement.mode === "immediate" || jumpTargets.length > 0) continue;
    const definingUnit = unitsByLabel.get(statement.operand?.symbol ?? "");
    if (definingUnit && definingUnit !== from && (from.bank === undefined || from.bank !== definingUnit.bank)) {
      throw new AssemblyError(
        `${from.name} references ${statement.operand?.symbol} in ${definingUnit.name}, which may be in another bank; expected both to have the same \`bank\``,
      );
    }
  }
}
