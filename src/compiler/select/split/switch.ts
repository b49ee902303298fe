/** Splits a switch into a binary search tree of comparisons or a jump table. */
import * as I from "../../analysis/interval.ts";
import { createConstant } from "../../ir/build.ts";
import type { Range, Value } from "../../ir/types.ts";
import { type ByteBlock, type BytePlane, LOCALS_PLANE } from "../byte-ir.ts";
import { emitBranchIfAtLeast, emitBranchIfEqual } from "./compare.ts";
import type { ValueWriter } from "./values.ts";

export interface SwitchArm {
  readonly lo: number;
  readonly hi: number;
  readonly successor: number;
}

/** Partitions `range` into maximal intervals with the same successor. `cases` lists the values of each successor. */
export function computeSwitchArms(range: Range, cases: readonly number[][]): SwitchArm[] {
  const caseArms = cases.flatMap((numbers, successor) => numbers.map((lo) => ({ lo, hi: lo, successor })));
  const arms: SwitchArm[] = [];
  const addArm = (arm: SwitchArm): void => {
    if (arm.lo > arm.hi) return;
    const joined = arms.at(-1)?.successor === arm.successor ? arms.pop() : undefined;
    arms.push({ ...arm, lo: joined?.lo ?? arm.lo });
  };
  const addDefaultArm = (hi: number): void =>
    addArm({ lo: (arms.at(-1)?.hi ?? range.lo - 1) + 1, hi, successor: cases.length });
  for (const arm of caseArms.filter(({ lo }) => I.containsValue(range, lo)).sort((a, b) => a.lo - b.lo)) {
    addDefaultArm(arm.lo - 1);
    addArm(arm);
  }
  addDefaultArm(range.hi);
  return arms;
}

/** A table dispatch takes 13 bytes and about as many cycles as four comparisons. */
const MIN_TABLE_ARMS = 8;

export function splitSwitch(
  writer: ValueWriter,
  value: Value,
  arms: readonly SwitchArm[],
  successors: ByteBlock[],
  createTableName: () => string,
): void {
  const [first, last] = [arms[0], arms[arms.length - 1]];
  const size = last.hi - first.lo + 1;
  const emitTest = (op: "eq" | "lt", caseValue: number, trueBlock: ByteBlock, falseBlock: ByteBlock): void =>
    op === "eq"
      ? emitBranchIfEqual(writer, value, createConstant(caseValue), trueBlock, falseBlock)
      : emitBranchIfAtLeast(writer, value, createConstant(caseValue), falseBlock, trueBlock);
  const splitSubtree = (block: ByteBlock, subtreeArms: readonly SwitchArm[]): void => {
    writer.currentBlock = block;
    splitSwitch(writer, value, subtreeArms, successors, createTableName);
  };

  if (arms.length === 1) writer.setTerminator("jump", [successors[first.successor]]);
  else if (arms.length >= MIN_TABLE_ARMS && size <= 2 * arms.length && size <= 256) {
    const table = {
      low: createTableName(),
      high: createTableName(),
      entries: arms.flatMap(({ lo, hi, successor }) => Array(hi - lo + 1).fill(successor)),
    };
    // The tables follow this code, so a base a few bytes before them is still inside the routine.
    const isDirectIndex = first.lo >= 0 && first.lo <= 8 && last.hi <= 255;
    const [index] = isDirectIndex
      ? [writer.getLowByte(value)]
      : writer.emitCarryChain("sbc", [writer.getLowByte(value)], [writer.getConstant(first.lo % 256)]);
    [table.low, table.high].forEach((symbol, i) => {
      const plane: BytePlane = { symbol, start: 0, space: "rom" };
      writer.appendOperation(
        "move",
        writer.operands.getCell(LOCALS_PLANE, i),
        writer.operands.getCell(plane, isDirectIndex ? -first.lo : 0, index),
      );
    });
    const usedSuccessors = [...new Set(table.entries)];
    writer.setTerminator(
      "table",
      usedSuccessors.map((successor) => successors[successor]),
      { table: { ...table, entries: table.entries.map((entry) => usedSuccessors.indexOf(entry)) } },
    );
  } else {
    const isolatedArmIndex = arms.findIndex(
      (arm, i) => arm.lo === arm.hi && arms[i - 1] && arms[i - 1].successor === arms[i + 1]?.successor,
    );
    if (isolatedArmIndex > 0 && arms.length < 2 * MIN_TABLE_ARMS) {
      const continuation = writer.createRelativeBlock(0.7);
      emitTest("eq", arms[isolatedArmIndex].lo, successors[arms[isolatedArmIndex].successor], continuation);
      splitSubtree(
        continuation,
        arms.toSpliced(isolatedArmIndex - 1, 3, { ...arms[isolatedArmIndex - 1], hi: arms[isolatedArmIndex + 1].hi }),
      );
      return;
    }
    // An arm much wider than the others is the default: one comparison excludes it, and the rest may suit a jump table.
    const isDefault = arms.length > MIN_TABLE_ARMS && last.hi - last.lo > arms.length;
    const pivotIndex = isDefault ? arms.length - 1 : arms.length >> 1;
    const [low, high] = [
      writer.createRelativeBlock(pivotIndex / arms.length),
      writer.createRelativeBlock(1 - pivotIndex / arms.length),
    ];
    const { lo, hi, successor } = arms[pivotIndex];
    // One comparison distinguishes less, equal and greater.
    const isThreeWay = lo === hi && pivotIndex < arms.length - 1;
    if (isThreeWay && lo === 1 && first.lo === 0 && last.hi <= 255)
      writer.setTerminator("atLeast", [high, low], { a: writer.getLowByte(value), b: writer.getConstant(1) });
    else emitTest("lt", lo, low, high);
    splitSubtree(low, arms.slice(0, pivotIndex));
    writer.currentBlock = high;
    const above = isThreeWay ? writer.createRelativeBlock(1 - 1 / (arms.length - pivotIndex)) : high;
    if (isThreeWay) emitTest("eq", lo, successors[successor], above);
    splitSubtree(above, arms.slice(pivotIndex + Number(isThreeWay)));
  }
}
