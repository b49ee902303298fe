/** Converts selected functions to routines for the linker, with their tables and remaining range checks. */
import { getRegionBytes, listTables } from "../analysis/cost.ts";
import { getByteWidth } from "../analysis/interval.ts";
import type { Fault, Func, Region } from "../ir/types.ts";
import type { MachineCode, Routine, Table } from "../machine-code.ts";
import type { BytePlane } from "./byte-ir.ts";
import { emitFunction } from "./emit.ts";
import type { SelectedFunction } from "./function.ts";
import type { MachineInstruction } from "./machine-blocks.ts";

const MAX_FAULT_CODES = 255;

export const listInstructions = ({ blocks }: SelectedFunction): MachineInstruction[] =>
  blocks.flatMap(({ instructions }) => instructions);

/** Returns the bytes of `table` plane by plane, low bytes first. */
export const encodeTable = (table: Region): number[] =>
  Array.from({ length: getByteWidth(table.range) }, (_, byte) =>
    table.values.map((value) => Math.floor(value / 256 ** byte) & 255),
  )
    .flat()
    .slice(0, getRegionBytes(table));

export function createRoutines(
  selectedFunctions: readonly SelectedFunction[],
  inZeroPage: ReadonlySet<Region>,
  callFrequencies: ReadonlyMap<Func, number>,
): Pick<MachineCode, "routines" | "faults"> {
  const faults = new Map<string, Fault & { code: number }>();
  const getFaultCode = (fault: Fault): number => {
    const { file, line, column } = fault.source;
    const key = [file, line, column, fault.claim].join();
    const codedFault = faults.get(key) ?? { ...fault, code: (faults.size % MAX_FAULT_CODES) + 1 };
    faults.set(key, codedFault);
    return codedFault.code;
  };
  const getSpace = ({ region, space }: BytePlane): BytePlane["space"] =>
    region?.space === "ram" ? (inZeroPage.has(region) || region.isFixed ? "zeroPage" : "splitPort") : space;
  const leadBytes = new Map<Region, number>();
  for (const { operand } of selectedFunctions.flatMap(listInstructions)) {
    const region = operand?.plane?.region;
    if (region) leadBytes.set(region, Math.max(leadBytes.get(region) ?? 0, -operand.value));
  }
  const tables = new Map<Region, Table>();
  const getTable = (region: Region): Table => {
    const { name, source } = region;
    const table = tables.get(region) ?? { name, bytes: encodeTable(region), lead: leadBytes.get(region) ?? 0, source };
    tables.set(region, table);
    return table;
  };

  const routines = selectedFunctions.map((selectedFunction): Routine => {
    const { func, blocks } = selectedFunction;
    const calls = new Map<string, number>();
    for (const { instructions, frequency } of blocks) {
      for (const { callee } of instructions)
        if (callee && !callee.inlineInstructions)
          calls.set(callee.name, (calls.get(callee.name) ?? 0) + frequency * (callFrequencies.get(func) ?? 0));
    }
    const referencedSymbols = new Set(
      listInstructions(selectedFunction).map(({ operand }) => operand?.plane?.symbol ?? operand?.expression?.symbol),
    );
    const referencedTables = listTables(func).filter(({ name }) => referencedSymbols.has(name));
    return {
      name: func.name,
      source: func.source,
      statements: emitFunction(selectedFunction, { getSpace, getFaultCode }),
      calls,
      tables: referencedTables.map(getTable),
    };
  });
  return { routines, faults: [...faults.values()] };
}
