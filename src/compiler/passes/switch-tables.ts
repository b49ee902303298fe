/** Converts a switch to table lookups if its arms differ only in the constants that they store or pass to phis. */
import { intersectRanges } from "../analysis/interval.ts";
import { appendBinary, appendValue, createConstant } from "../ir/build.ts";
import { getEdgeArgs, getPhis, normaliseGraph, replaceTerminator } from "../ir/graph.ts";
import type { Block, Func, Value } from "../ir/types.ts";
import { getConstant, isSameValue } from "../ir/values.ts";
import type { TableStore } from "./tabulate.ts";

/** The approximate size of one arm in bytes, including its jump-table entry. */
const ARM_BYTES = 6;

export function convertSwitchesToTables(func: Func, tables: TableStore): boolean {
  const changed = func.blocks.filter((block) => convertSwitch(block, tables)).length > 0;
  if (changed) normaliseGraph(func);
  return changed;
}

function convertSwitch(block: Block, tables: TableStore): boolean {
  const { terminator, successors: arms } = block;
  if (terminator.kind !== "switch" || arms.length < 3) return false;
  const [firstArm] = arms;
  const [joinBlock] = firstArm.successors;
  const [value] = terminator.args;
  const { lo, hi } = intersectRanges(value.range, value.estimate);
  const matchesFirstArm = ({ predecessors, successors, code }: Block): boolean =>
    predecessors.length === 1 &&
    successors.length === 1 &&
    successors[0] === joinBlock &&
    code.length === firstArm.code.length &&
    code.every((store, i) => {
      const referenceStore = firstArm.code[i];
      return (
        store.op === "store" &&
        referenceStore.op === "store" &&
        store.region === referenceStore.region &&
        isSameValue(store.args[0], referenceStore.args[0])
      );
    });
  if (lo > hi || hi - lo >= Math.min(256, ARM_BYTES * arms.length) || !arms.every(matchesFirstArm)) return false;
  const rows = arms.map((arm) => [...arm.code.map(({ args }) => args[1]), ...getEdgeArgs(arm, joinBlock)]);
  const columns = rows[0].map((_, i) => rows.map((row) => row[i]));
  const isUniform = (column: Value[]): boolean => column.every((entry) => isSameValue(entry, column[0]));
  if (!columns.every((column) => isUniform(column) || column.every(({ op }) => op === "const"))) return false;

  const armIndexes = Array.from({ length: hi - lo + 1 }, (_, i) =>
    terminator.cases.findIndex((caseValues) => caseValues.includes(lo + i)),
  );
  const index = appendBinary(block, "sub", value, createConstant(lo), terminator.source);
  const results = columns.map((column) => {
    if (isUniform(column)) return column[0];
    const region = tables.internTable(armIndexes.map((arm) => getConstant(column.at(arm)) as number));
    return appendValue(block, { op: "load", region }, [index], terminator.source);
  });
  for (const [i, store] of firstArm.code.entries()) store.args[1] = results[i];
  for (const [i, phi] of getPhis(joinBlock).entries())
    phi.args[joinBlock.predecessors.indexOf(firstArm)] = results[firstArm.code.length + i];
  replaceTerminator(block, { kind: "jump", args: [], source: terminator.source }, [firstArm]);
  return true;
}
