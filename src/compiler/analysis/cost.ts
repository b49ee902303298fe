/** Approximate costs of IR, for profitability decisions. Instruction selection computes exact costs. */
import { listValues } from "../ir/graph.ts";
import type { Block, Func, Region, Value } from "../ir/types.ts";
import { getConstant, getExactLog2 } from "../ir/values.ts";
import { getByteWidth, isBounded } from "./interval.ts";

export interface Cost {
  readonly cycles: number;
  readonly bytes: number;
}

const createCost = (cycles: number, bytes: number): Cost => ({ cycles, bytes });
const getValueWidth = ({ range }: Value): number => (isBounded(range) ? Math.min(2, getByteWidth(range)) : 2);

function estimateShiftCost(value: Value, shiftCount: number): Cost {
  // A shift by 6 or 7 bits rotates in the opposite direction, and one bit can often stay in the carry.
  const steps = [0, 1, 2, 3, 4, 5, 4, 2][shiftCount % 8];
  const isMultiByte = Math.min(getValueWidth(value), getValueWidth(value.args[0])) > 1;
  return isMultiByte ? createCost(7 * steps, 3 * steps) : createCost(2 * steps, steps);
}

/** `demandedBytes` is the number of result bytes that are read. */
export function estimateCost(value: Value, demandedBytes = 2): Cost {
  const constantOperand = getConstant(value.args[1]);
  const bytes = Math.min(getValueWidth(value), demandedBytes);
  switch (value.op) {
    case "phi":
    case "const":
    case "wrap":
      return createCost(0, 0);
    case "load":
      return value.args[0].op === "const" ? createCost(1, 1) : createCost(4, 3);
    case "store":
      return createCost(5, 3 * getValueWidth(value.args[1]));
    case "call":
      return createCost(12, 3 + 2 * value.args.length);
    case "add":
    case "sub":
      return createCost(2 + 2 * bytes ** 2, 1 + 2 * bytes ** 2);
    case "and":
      return constantOperand === 255 || constantOperand === 65535 ? createCost(0, 0) : createCost(2, 2);
    case "shl":
    case "shr":
    case "ushr":
      return constantOperand === undefined ? createCost(35, 10) : estimateShiftCost(value, constantOperand);
    case "mul": {
      if (constantOperand === undefined) return createCost(150, 25);
      const exponent = getExactLog2(constantOperand);
      return exponent === undefined ? createCost(18 * bytes ** 2, 10 * bytes ** 2) : estimateShiftCost(value, exponent);
    }
    case "floorDiv":
    case "truncDiv":
    case "rem":
      return createCost(80, 22);
    case "abs":
    case "min":
    case "max":
    case "check":
      return createCost(6, 7);
    default:
      return createCost(2, 2);
  }
}

export function estimateTerminatorBytes({ terminator, successors }: Block): number {
  if (terminator.kind === "switch") return 4 * successors.length;
  return terminator.kind === "branch" ? 3 : 0;
}

export function estimateCodeBytes(blocks: Iterable<Block>): number {
  let bytes = 0;
  for (const block of blocks)
    bytes = block.code.reduce((sum, value) => sum + estimateCost(value).bytes, bytes + estimateTerminatorBytes(block));
  return bytes;
}

export const listTables = (func: Func): Region[] => [
  ...new Set(
    listValues(func).flatMap((value) => (value.op === "load" && value.region.space === "rom" ? [value.region] : [])),
  ),
];

export const getRegionBytes = ({ values, range, storedRowCount = values.length }: Region): number =>
  values.length * (getByteWidth(range) - 1) + storedRowCount;
