/** Tables that can be patched after compilation, because the code depends only on the bit width of their values. */

import { listTables } from "./analysis/cost.ts";
import { getCoveringMask } from "./analysis/interval.ts";
import { formatProgram, listReachableFuncs } from "./ir/print.ts";
import type { Program, Region } from "./ir/types.ts";
import type { MachineCode } from "./machine-code.ts";
import { encodeTable } from "./select/routines.ts";

/** Fills the padding rows at the end of a table, which are never read. This value occurs in no game data. */
export const PADDING_SENTINEL = 0x7ea5_ab1e;

/** The minimum `range.hi` of a patchable table. */
const MIN_UPPER_BOUND = 127;

export interface ProgramFingerprint {
  /** Equal for two programs if and only if they differ only in the contents of their patchable tables. */
  readonly text: string;
  readonly patchableTables: ReadonlyMap<string, Region>;
}

/**
 * Marks each table that ends in padding rows as patchable. The first padding row is stored, with every bit of the
 * table's range set.
 */
export function markPatchableTables(program: Program): ProgramFingerprint {
  const tables = [...new Set(listReachableFuncs(program).flatMap(listTables))];
  const patchableTables = tables.filter(({ values }) => values.at(-1) === PADDING_SENTINEL);
  for (const table of patchableTables) {
    const rows = table.values.slice(0, table.values.indexOf(PADDING_SENTINEL));
    const hi = getCoveringMask(Math.max(MIN_UPPER_BOUND, ...rows));
    const values = table.values.map((value) => (value === PADDING_SENTINEL ? hi : value));
    Object.assign(table, { values, range: { lo: 0, hi }, storedRowCount: rows.length + 1 });
  }
  const regions = [...program.state, ...tables].map(({ name, range, values, storedRowCount }) =>
    [name, range.lo, range.hi, storedRowCount === undefined ? values : `${values.length} rows`].join(" "),
  );
  return {
    text: [...regions, formatProgram(program)].join("\n"),
    patchableTables: new Map(patchableTables.map((table) => [table.name, table])),
  };
}

/** Returns `code` with the patchable tables of another program that has the same fingerprint text. */
export function patchTables(code: MachineCode, { patchableTables }: ProgramFingerprint): MachineCode {
  const routines = code.routines.map((routine) => ({
    ...routine,
    tables: routine.tables.map((table) => {
      const region = patchableTables.get(table.name);
      return region ? { ...table, bytes: encodeTable(region) } : table;
    }),
  }));
  return { ...code, routines };
}
