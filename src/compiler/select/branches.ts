/** Branch relaxation. The displacement of a 6502 branch is -128 to 127 bytes. */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { getInstructionSize } from "../../m6502/opcodes.ts";
import type { AddressingMode, Expression, Instruction, Statement } from "../../m6502/statement.ts";

export const INVERSE_BRANCHES: Readonly<Record<string, string>> = {
  beq: "bne",
  bne: "beq",
  bcs: "bcc",
  bcc: "bcs",
  bmi: "bpl",
  bpl: "bmi",
};

export const createInstruction = (
  mnemonic: string,
  mode: AddressingMode,
  operand?: Expression,
  source?: SourceLocation,
): Instruction => ({
  kind: "instruction",
  mnemonic,
  mode,
  operand,
  source,
});
export const createSymbolReference = (symbol: string): Expression => ({ symbol, offset: 0 });

const getTargetLabel = (statement: Instruction): string => statement.operand?.symbol as string;

/**
 * Relaxes each branch whose target is out of range. It is redirected to an equivalent `rts` or `jmp` if one is in
 * range. Otherwise it becomes a `jmp`, preceded by the inverse branch if it was conditional.
 */
export function relaxBranches(initialStatements: readonly Statement[], createLabel: () => string): Statement[] {
  let statements = [...initialStatements];
  /** The original target of each redirected branch. */
  const finalTargets = new Map<Statement, string>();
  for (;;) {
    const addresses = [0];
    const labels = new Map<string, number>();
    statements.forEach((statement, i) => {
      if (statement.kind === "label") labels.set(statement.name, i);
      addresses.push(
        addresses[i] +
          (statement.kind === "instruction"
            ? getInstructionSize(statement)
            : statement.kind === "data"
              ? statement.bytes.length
              : 0),
      );
    });
    const isInRange = (from: number, to: number, marginBytes = 0): boolean =>
      Math.abs(addresses[to] - addresses[from + 1] + 0.5) < 128 - marginBytes;
    const isReturn = (statement: Statement | undefined): boolean =>
      statement?.kind === "instruction" && statement.mnemonic === "rts";
    const addedLabels = new Map<number, string>();
    const jumps = new Map<number, string>();
    statements.forEach((statement, i) => {
      if (statement.kind === "instruction" && statement.mnemonic === "jmp" && statement.mode === "absolute")
        jumps.set(i, getTargetLabel(statement));
    });
    let changed = false;

    const relaxed = statements.map((statement, i): Statement[] => {
      if (
        statement.kind !== "instruction" ||
        statement.mode !== "relative" ||
        isInRange(i, labels.get(getTargetLabel(statement)) as number)
      )
        return [statement];
      changed = true;
      const finalTarget = finalTargets.get(statement) ?? getTargetLabel(statement);
      const jump = createInstruction("jmp", "absolute", createSymbolReference(finalTarget), statement.source);
      if (!statement.targets && !finalTargets.has(statement)) {
        const targetsReturn = isReturn(statements.slice(labels.get(finalTarget)).find(({ kind }) => kind !== "label"));
        const nearbyIndex = statements.findIndex(
          (candidate, j) =>
            (jumps.get(j) === finalTarget || (targetsReturn && isReturn(candidate))) &&
            isInRange(i, j, GROWTH_MARGIN_BYTES),
        );
        if (nearbyIndex >= 0) {
          if (!addedLabels.has(nearbyIndex)) addedLabels.set(nearbyIndex, createLabel());
          const branch = { ...statement, operand: createSymbolReference(addedLabels.get(nearbyIndex) as string) };
          finalTargets.set(branch, finalTarget);
          return [branch];
        }
      }
      jumps.set(i, finalTarget);
      if (statement.targets) return [jump];
      const name = createLabel();
      return [
        createInstruction(
          INVERSE_BRANCHES[statement.mnemonic],
          "relative",
          createSymbolReference(name),
          statement.source,
        ),
        jump,
        { kind: "label", name },
      ];
    });
    if (!changed) return statements;
    for (const [i, name] of addedLabels) relaxed[i].splice(relaxed[i].length === 1 ? 0 : 1, 0, { kind: "label", name });
    statements = relaxed.flat();
  }
}

/** The margin reserved for intervening branches that may be relaxed later. */
const GROWTH_MARGIN_BYTES = 12;
