/** Keeps given byte sequences out of ROM tables: such a table is stored XORed with a mask, which each read undoes. */
import { containsAnySequence } from "../../m6502/byte-search.ts";
import { listTables } from "../analysis/cost.ts";
import { getByteWidth, getEnclosingRange } from "../analysis/interval.ts";
import { createConstant, createValue } from "../ir/build.ts";
import { insertValue, listValues } from "../ir/graph.ts";
import type { Func, Region } from "../ir/types.ts";
import { encodeTable } from "./routines.ts";

/** A mask byte below 128 keeps each value's sign and byte width. */
const MAX_MASK_BYTE = 127;

interface MaskedTable {
  readonly region: Region;
  readonly mask: number;
}

/** Returns undefined if `table` needs no mask, or if no mask removes `sequences` from it. */
function findMask(table: Region, sequences: readonly (readonly number[])[]): MaskedTable | undefined {
  // The code must not depend on the contents of a patchable table.
  if (table.storedRowCount !== undefined || !containsAnySequence(encodeTable(table), sequences)) return undefined;
  for (let maskByte = 1; maskByte <= MAX_MASK_BYTE; maskByte++) {
    const mask = getByteWidth(table.range) === 1 ? maskByte : maskByte * 0x101;
    const values = table.values.map((value) => value ^ mask);
    const region = { ...table, values, range: getEnclosingRange(values) };
    if (!containsAnySequence(encodeTable(region), sequences)) return { region, mask };
  }
  return undefined;
}

/** Must run after optimisation, which could otherwise fold the mask back into the table. */
export function maskTables(funcs: readonly Func[], sequences: readonly (readonly number[])[]): void {
  const maskedTables = new Map(
    [...new Set(funcs.flatMap(listTables))].map((table) => [table, findMask(table, sequences)]),
  );
  for (const value of funcs.flatMap(listValues)) {
    const maskedTable = value.op === "load" ? maskedTables.get(value.region) : undefined;
    if (!maskedTable || !value.block) continue;
    const { region, mask } = maskedTable;
    const load = createValue({ op: "load", region }, value.args, value.source, region.range);
    insertValue(value.block, value.block.code.indexOf(value), load);
    // The value keeps its uses and its proven range.
    Object.assign(value, { op: "xor", args: [load, createConstant(mask)], region: undefined, bounds: undefined });
  }
}
