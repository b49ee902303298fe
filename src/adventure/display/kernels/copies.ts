/** Gives each copy of a kernel its own symbols. */
import type { Statement } from "../../../m6502/statement.ts";
import { renameSymbols } from "../../../m6502/symbols.ts";

export const getCopyLabel = (name: string, copyIndex: number): string =>
  copyIndex === 0 ? name : `copy${copyIndex}_${name}`;

/** Renames every label and equate that `statements` define. */
export function renameCopy(statements: readonly Statement[], copyIndex: number): Statement[] {
  const names = new Set(
    statements.flatMap((statement) =>
      statement.kind === "label" || statement.kind === "equate" ? statement.name : [],
    ),
  );
  const getName = (name: string): string => (names.has(name) ? getCopyLabel(name, copyIndex) : name);
  return statements.map((statement) => {
    const renamed = renameSymbols(statement, getName);
    return statement.kind === "equate" ? { ...renamed, name: getName(statement.name) } : renamed;
  });
}
