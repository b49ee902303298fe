/** A backward analysis of how many low bytes of each value can affect the program. */
import type { Func, Value } from "../ir/types.ts";
import { getConstant } from "../ir/values.ts";
import { getByteWidth } from "./interval.ts";

/** Returns the low byte count of `user.args[index]` that determines the low `resultBytes` bytes of `user`. */
function getOperandDemand(user: Value, index: number, resultBytes: number): number {
  const constant = getConstant(user.args[1]);
  switch (user.op) {
    case "add":
    case "sub":
    case "mul":
    case "or":
    case "xor":
    case "check":
    case "phi":
      return resultBytes;
    case "and":
      return constant !== undefined && constant >= 0
        ? Math.min(resultBytes, getByteWidth({ lo: 0, hi: constant }))
        : resultBytes;
    case "wrap":
      return Math.min(resultBytes, getByteWidth(user.bounds));
    case "shl":
      return index === 0 ? resultBytes : Infinity;
    case "shr":
    case "ushr":
      return constant === undefined ? Infinity : resultBytes + Math.ceil((constant & 31) / 8);
    case "store":
      return index === 1 ? getByteWidth(user.region.range) : Infinity;
    default:
      return Infinity;
  }
}

/** The limit that makes the analysis of a shift in a loop converge. No value is wider. */
const MAX_DEMAND = 8;

/** A value that nothing uses has no entry. */
export function findDemandedBytes(func: Func): Map<Value, number> {
  const demands = new Map<Value, number>();
  const worklist: Value[] = [];
  const addDemand = (value: Value, byteCount: number): void => {
    // The sign extension of a value depends on all its bytes, so a demand that covers its width is unlimited.
    const demand = byteCount >= getByteWidth(value.estimate) ? MAX_DEMAND : byteCount;
    if (value.op === "const" || demand <= (demands.get(value) ?? 0)) return;
    demands.set(value, demand);
    worklist.push(value);
  };
  for (const { code, terminator } of func.blocks) {
    for (const arg of terminator.args) addDemand(arg, MAX_DEMAND);
    for (const value of code) if (value.op === "store" || value.op === "call") worklist.push(value);
  }
  for (let user = worklist.pop(); user; user = worklist.pop()) {
    const resultBytes = Math.min(demands.get(user) ?? MAX_DEMAND, getByteWidth(user.estimate));
    for (const [index, arg] of user.args.entries()) addDemand(arg, getOperandDemand(user, index, resultBytes));
  }
  return demands;
}
