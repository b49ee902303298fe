/** Stores ROM tables of small values in different bits of one table. */
import { type AccessSite, findAccessSites } from "../analysis/access-sites.ts";
import type { CostModel } from "../cost-model.ts";
import { normaliseGraph } from "../ir/graph.ts";
import type { Func, Region } from "../ir/types.ts";
import { type BitField, estimateAccessCost, redirectLoad, shiftLeft } from "./bit-fields.ts";

interface Column {
  readonly table: Region;
  /** The union of the bits of all values. */
  readonly usedBits: number;
  readonly loads: readonly AccessSite[];
}

interface Merge {
  readonly fields: readonly (readonly [Column, BitField])[];
  readonly savedBytes: number;
}

/** A shorter table cannot repay the code that extracts its values. */
const MIN_ROW_COUNT = 16;

const SHIFTS = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, 6, 7];

function listColumns(funcs: readonly Func[]): Column[] {
  return [...findAccessSites(funcs, "rom")]
    .filter(([{ values, range, storedRowCount }]) => {
      return storedRowCount === undefined && values.length >= MIN_ROW_COUNT && range.lo >= 0 && range.hi <= 0xff;
    })
    .map(([table, loads]) => ({ table, loads, usedBits: table.values.reduce((bits, value) => bits | value) }));
}

const listPlacements = ({ usedBits }: Column): BitField[] =>
  SHIFTS.map((shift) => ({ shift, mask: shiftLeft(usedBits, shift) })).filter(
    ({ shift, mask }) => mask <= 0xff && shiftLeft(mask, -shift) === usedBits,
  );

/** Returns the placement of both columns in one byte that saves the most, if any is profitable. */
function findBestMerge(first: Column, second: Column, getCostModel: (func: Func) => CostModel): Merge | undefined {
  // Tables are copied into each bank that reads them, so only those with a common reader are certain to save space.
  if (!first.loads.some(({ func }) => second.loads.some((other) => other.func === func))) return undefined;
  const rowCounts = [first, second].map(({ table }) => table.values.length);
  let best: Merge | undefined;
  for (const firstField of listPlacements(first)) {
    for (const secondField of listPlacements(second)) {
      if (firstField.mask & secondField.mask) continue;
      const fields: Merge["fields"] = [
        [first, firstField],
        [second, secondField],
      ];
      let savedBytes = 2 * Math.min(...rowCounts) - Math.max(...rowCounts);
      for (const [{ loads }, field] of fields) {
        for (const { access, func } of loads)
          savedBytes -= estimateAccessCost(access, field, firstField.mask | secondField.mask, getCostModel(func));
      }
      if (savedBytes > (best?.savedBytes ?? 0)) best = { fields, savedBytes };
    }
  }
  return best;
}

export function mergeTables(
  funcs: readonly Func[],
  getCostModel: (func: Func) => CostModel,
  createUniqueName: (hint: string) => string,
): void {
  const columns = listColumns(funcs);
  const merges = columns.flatMap((first, index) =>
    columns.slice(index + 1).flatMap((second) => findBestMerge(first, second, getCostModel) ?? []),
  );
  const mergedColumns = new Set<Column>();
  for (const { fields } of merges.sort((a, b) => b.savedBytes - a.savedBytes)) {
    if (fields.some(([column]) => mergedColumns.has(column))) continue;
    const [[{ table }]] = fields;
    const values = Array.from({ length: Math.max(...fields.map(([{ table }]) => table.values.length)) }, (_, row) =>
      fields.reduce((byte, [{ table }, { shift }]) => byte | shiftLeft(table.values[row] ?? 0, shift), 0),
    );
    const region: Region = {
      name: createUniqueName(`${table.name}_merged`),
      space: "rom",
      values,
      range: { lo: 0, hi: fields.reduce((bits, [, { mask }]) => bits | mask, 0) },
      source: table.source,
    };
    for (const [column, field] of fields) {
      mergedColumns.add(column);
      for (const { access } of column.loads) redirectLoad(access, region, field);
    }
  }
  if (mergedColumns.size > 0) funcs.forEach(normaliseGraph);
}
