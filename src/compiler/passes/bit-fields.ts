/** Rewrites accesses to a region as accesses to some bits of the bytes of another region. */
import type { Access } from "../analysis/access-sites.ts";
import type { CostModel } from "../cost-model.ts";
import { createConstant, createValue } from "../ir/build.ts";
import { insertValue } from "../ir/graph.ts";
import type { Block, Operation, Region, Value } from "../ir/types.ts";

export interface BitField {
  /** The bits of the byte that the field occupies. */
  readonly mask: number;
  /** The stored bits are the value shifted left by this count, or right if it is negative. */
  readonly shift: number;
}

export const shiftLeft = (value: number, count: number): number => (count < 0 ? value >> -count : value << count);

function insertBefore(access: Value, operation: Operation, args: (Value | number)[]): Value {
  const block = access.block as Block;
  const operands = args.map((arg) => (typeof arg === "number" ? createConstant(arg) : arg));
  return insertValue(block, block.code.indexOf(access), createValue(operation, operands, access.source));
}

const insertShift = (access: Value, value: Value, count: number): Value =>
  count === 0 ? value : insertBefore(access, { op: count < 0 ? "shr" : "shl" }, [value, Math.abs(count)]);

const isFlag = ({ mask, shift }: BitField): boolean => shift > 0 && mask === 1 << shift;

/** Returns whether a read must mask off `occupiedBits`, the bits of all fields, because its shift leaves some. */
const requiresMask = ({ mask, shift }: BitField, occupiedBits: number): boolean =>
  (occupiedBits & ~mask) >> Math.max(shift, 0) !== 0;

/** An access in a loop or on the worst-case path runs more often than its function's frequency suggests. */
const CYCLE_WEIGHT = 8;

/** Returns the cost, in bytes of ROM, that `access` gains if it is redirected to `field`. */
export function estimateAccessCost(
  { op, args }: Access,
  field: BitField,
  occupiedBits: number,
  { bytesPerCycle }: CostModel,
): number {
  const isConstantStore = op === "store" && args[1].op === "const";
  const shiftCount = isConstantStore || (op === "load" && isFlag(field)) ? 0 : Math.abs(field.shift);
  const maskCount = Number(requiresMask(field, occupiedBits));
  // A load passes through A, which often costs a transfer or a spill. A store must combine the other bits.
  const [bytes, cycles] = op === "load" ? [2 * maskCount + 2, 2 * maskCount + 2] : isConstantStore ? [4, 6] : [9, 13];
  return bytes + shiftCount + CYCLE_WEIGHT * bytesPerCycle * (cycles + 2 * shiftCount);
}

/** `region.range.hi` must have the bits of all its fields set. The caller must normalise the graph afterwards. */
export function redirectLoad(load: Access, region: Region, field: BitField): void {
  const byte = insertBefore(load, { op: "load", region }, load.args);
  const isMasked = isFlag(field) || requiresMask(field, region.range.hi);
  const bits = isMasked ? insertBefore(load, { op: "and" }, [byte, field.mask]) : byte;
  load.replacement = isFlag(field)
    ? insertBefore(load, { op: "ne" }, [bits, 0])
    : insertShift(load, bits, -field.shift);
  load.replacement.range = load.range;
}

export function redirectStore(store: Access, region: Region, { mask, shift }: BitField): void {
  const [index, value] = store.args;
  const bits = insertShift(store, value, shift);
  const byte = insertBefore(store, { op: "load", region }, [index]);
  const setsEveryBit = value.op === "const" && value.value << shift === mask;
  const otherBits = setsEveryBit ? byte : insertBefore(store, { op: "and" }, [byte, 0xff & ~mask]);
  Object.assign(store, { region, args: [index, insertBefore(store, { op: "or" }, [otherBits, bits])] });
}
