/** Compiled code as one contiguous list of statements, for a host program without bank switching. */

import { FAULT_LABEL, type MachineCode } from "../compiler/machine-code.ts";
import { computeByteSize } from "../m6502/assemble.ts";
import type { Statement } from "../m6502/statement.ts";
import { renameSymbols } from "../m6502/symbols.ts";
import { emitTableStatements } from "./fragments.ts";

/** Returns the statements of the routines, followed by their tables. The caller must add any fault handler. */
export function listFlatStatements({ routines }: MachineCode): Statement[] {
  const tables = new Map(routines.flatMap((routine) => routine.tables).map((table) => [table.name, table]));
  return [
    ...routines.flatMap((routine) => routine.statements),
    ...[...tables.values()].flatMap((table) => emitTableStatements(table)),
  ];
}

/**
 * Returns a program like that of `createFlatProgram`, for static analysis only. Every routine is assembled at `address`
 * with its own copy of its tables, so the code may exceed the address space, and no routine affects another's timing.
 */
export function createOverlaidProgram(code: MachineCode, address: number, prologue: readonly Statement[]): Statement[] {
  const overlays = code.routines.map(({ statements, tables }, index) => {
    const labels = new Map(tables.map(({ name }) => [name, `toady_overlay${index}_${name}`]));
    return [
      ...statements.map((statement) => renameSymbols(statement, (name) => labels.get(name) ?? name)),
      ...tables.flatMap((table) => emitTableStatements(table, labels.get(table.name))),
    ];
  });
  let offset = 0;
  return [[...prologue, ...createFlatProgram({ ...code, routines: [] })], ...overlays].flatMap((statements) => {
    const origin: Statement = { kind: "origin", offset, address };
    offset += computeByteSize(statements);
    return [origin, ...statements];
  });
}

export const INFINITE_LOOP_FAULT_HANDLER: readonly Statement[] = [
  { kind: "label", name: FAULT_LABEL },
  { kind: "instruction", mnemonic: "jmp", mode: "absolute", operand: { symbol: FAULT_LABEL, offset: 0 } },
];

/**
 * Returns the complete input for `assemble`: the RAM equates, the code and, if `code` has range checks, a fault
 * handler.
 */
export const createFlatProgram = (code: MachineCode): Statement[] => [
  ...[...code.symbols].map(([name, offset]): Statement => ({ kind: "equate", name, value: { offset } })),
  ...listFlatStatements(code),
  ...(code.faults.length > 0 ? INFINITE_LOOP_FAULT_HANDLER : []),
];
