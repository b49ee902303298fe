/** Uses the carry flag directly where the code would otherwise reload or recompute the bit that it contains. */

import {
  type ByteBlock,
  type ByteFunction,
  type ByteOperation,
  dependsOnOperand,
  forEachRead,
  getConstantValue,
  type Operand,
  setsCarry,
} from "./byte-ir.ts";
import { Liveness, needsCarry } from "./liveness.ts";

export function forwardCarries(code: ByteFunction): void {
  const readCounts: number[] = new Array(code.operands.all.length).fill(0);
  for (const { operations, terminator } of code.blocks)
    for (const operation of [...operations, terminator]) forEachRead(operation, ({ id }) => readCounts[id]++);
  for (const block of code.blocks) {
    mergeRepeatedShifts(block, readCounts, code.operands.scratch);
    foldCarryIntoAdditions(block, readCounts, code.operands.getConstant(0));
    convertToSignTest(block, readCounts);
    convertToCarryTest(block, readCounts);
  }
}

/** Merges a shift that only sets the carry with another shift of the same byte, as in a rotation across bytes. */
function mergeRepeatedShifts(block: ByteBlock, readCounts: number[], scratch: Operand): void {
  const isUnread = ({ destination }: ByteOperation): boolean =>
    destination?.kind === "local" && readCounts[destination.id] === 0;
  for (const shift of block.operations.filter(({ op, a }) => (op === "rol" || op === "ror") && a?.kind === "local")) {
    const { operations } = block;
    const index = operations.indexOf(shift);
    const earlierIndex = operations.findLastIndex(
      ({ op, a, destination }, i) => i < index && (destination === shift.a || (op === shift.op && a === shift.a)),
    );
    const earlier = operations[earlierIndex];
    if (!earlier || earlier.destination === shift.a || shift.carry !== 0) continue;
    if (isUnread(shift) && !operations.slice(earlierIndex + 1, index).some(setsCarry)) operations.splice(index, 1);
    // The repeated shift remains only if its carry is read.
    else if (earlier.carry === 0 && isUnread(earlier) && earlier.destination !== scratch) {
      operations.splice(index + 1, 0, {
        ...shift,
        op: "move",
        a: earlier.destination,
        carry: "any",
        carryOut: undefined,
      });
      shift.destination = scratch;
      readCounts[(earlier.destination as Operand).id]++;
    }
  }
}

/** Rewrites the addition of a byte that was materialised from the carry as an addition of the carry itself. */
function foldCarryIntoAdditions(block: ByteBlock, readCounts: readonly number[], zero: Operand): void {
  for (const sum of block.operations.filter(({ op, carry }) => op === "adc" && carry === 0)) {
    const precedingOperations = block.operations.slice(0, block.operations.indexOf(sum));
    for (const side of ["a", "b"] as const) {
      const copy = findCarryCopy(precedingOperations, sum[side], readCounts);
      if (copy?.ifClear !== 0 || copy.ifSet !== 1) continue;
      [sum.a, sum.b, sum.carry] = [sum[side === "a" ? "b" : "a"], zero, "flag"];
      block.operations = block.operations.filter((operation) => !copy.clobberingOperations.includes(operation));
      break;
    }
  }
}

function convertToSignTest(block: ByteBlock, readCounts: number[]): void {
  const { terminator, operations } = block;
  const index = operations.findLastIndex(({ destination }) => destination === terminator.a);
  const mask = operations[index];
  if (terminator.kind !== "zero" || mask?.op !== "and" || getConstantValue(mask.b) !== 128) return;
  if (operations.slice(index).some(({ destination }) => destination === mask.a)) return;
  // If the masked byte has another reader, the AND remains, so its operand gains a reader.
  if (mask.a && mask.destination && readCounts[mask.destination.id] > 1) readCounts[mask.a.id]++;
  block.terminator = { ...terminator, kind: "negative", a: mask.a };
  block.successors.reverse();
}

function convertToCarryTest(block: ByteBlock, readCounts: readonly number[]): void {
  const { terminator, operations } = block;
  const returned = terminator.kind === "return" && terminator.carry === "flag" ? operations.at(-1) : undefined;
  if (returned?.op === "cmp" && getConstantValue(returned.b) === 1) {
    const copy = findCarryCopy(operations.slice(0, -1), returned.a, readCounts);
    if (copy?.ifClear === 0)
      block.operations = operations.filter(
        (operation) => operation !== returned && !copy.clobberingOperations.includes(operation),
      );
  } else if ((terminator.kind === "zero" || terminator.kind === "negative") && !terminator.b) {
    const copy =
      (terminator.kind === "negative" &&
        (findShiftedOutBit(operations, "rol", terminator.a) ?? findBorrow(operations, terminator.a))) ||
      findCarryCopy(operations, terminator.a, readCounts);
    if (!copy) return;
    const satisfiesCondition = (value: number): boolean => (terminator.kind === "zero" ? value === 0 : value > 127);
    block.operations = operations.filter((operation) => !copy.clobberingOperations.includes(operation));
    block.successors = [copy.ifSet, copy.ifClear].map((value) => block.successors[satisfiesCondition(value) ? 0 : 1]);
    block.terminator = { kind: "carry", carry: "flag", source: terminator.source };
  }
}

/** A byte's value for each state of the carry. */
interface CarryCopy {
  readonly ifClear: number;
  readonly ifSet: number;
  /** The operations that must be removed to preserve the carry. */
  readonly clobberingOperations: readonly ByteOperation[];
}

/**
 * Returns the bit of `byte` that is in the carry, if the last operation that set the carry shifted `byte` with `op`.
 */
function findShiftedOutBit(
  operations: readonly ByteOperation[],
  op: "rol" | "ror",
  byte: Operand | undefined,
): CarryCopy | undefined {
  const last = operations.findLast((operation) => operation.destination === byte || setsCarry(operation));
  return last?.op === op && last.a === byte && last.destination !== byte
    ? { ifClear: 0, ifSet: op === "rol" ? 128 : 1, clobberingOperations: [] }
    : undefined;
}

/** Returns the sign of `byte` as a function of the carry, if the last operation that set the carry computed it. */
function findBorrow(operations: readonly ByteOperation[], byte: Operand | undefined): CarryCopy | undefined {
  const last = operations.findLast((operation) => operation.destination === byte || setsCarry(operation));
  return last?.borrowsIfNegative && last.destination === byte
    ? { ifClear: 128, ifSet: 0, clobberingOperations: [] }
    : undefined;
}

/** Returns `byte` as a function of the carry, if it was computed from the carry alone and the carry is unchanged. */
function findCarryCopy(
  operations: readonly ByteOperation[],
  byte: Operand | undefined,
  readCounts: readonly number[],
): CarryCopy | undefined {
  const index = operations.findLastIndex((operation) => operation.destination === byte);
  const definition = operations[index];
  if (!byte || !definition) return undefined;
  const b = getConstantValue(definition.b);
  const laterOperations = operations.slice(index + 1);
  if (definition.op === "and" && b === 1 && !laterOperations.some(({ destination }) => destination === definition.a))
    return findShiftedOutBit(operations, "ror", definition.a);
  if (laterOperations.some(setsCarry)) return undefined;
  const fromCarry = definition.carry === "flag" && getConstantValue(definition.a) === 0;
  const isOnlyUse = readCounts[byte.id] === 1;
  // SBC of 0 and 0 borrows exactly when the incoming carry is clear, so it preserves the carry.
  if (fromCarry && definition.op === "sbc" && b === 0)
    return { ifClear: 255, ifSet: 0, clobberingOperations: isOnlyUse ? [definition] : [] };
  if (!isOnlyUse) return undefined;
  if (fromCarry && (definition.op === "rol" || (definition.op === "adc" && b === 0)))
    return { ifClear: 0, ifSet: 1, clobberingOperations: [definition] };
  if (definition.op !== "eor" || b === undefined) return undefined;
  const inner = findCarryCopy(operations.slice(0, index), definition.a, readCounts);
  return (
    inner && {
      ifClear: inner.ifClear ^ b,
      ifSet: inner.ifSet ^ b,
      clobberingOperations: [...inner.clobberingOperations, definition],
    }
  );
}

/** Increments or decrements a 16-bit value in place, branching over the high byte unless the low byte wraps. */
export function lowerWordIncrements(code: ByteFunction): void {
  const liveness = new Liveness(code);
  const lastOfChain = new Set<ByteOperation>();
  for (const block of code.blocks)
    liveness.walkBackwards(block, (operation, after) => needsCarry(after) || lastOfChain.add(operation));
  const blocks = [...code.blocks];
  for (const block of blocks) {
    const { operations } = block;
    const index = operations.findIndex((low, i) => {
      const high = operations[i + 1];
      const isUnitStep =
        (low.op === "adc" || low.op === "sbc") &&
        low.carry === Number(low.op === "sbc") &&
        getConstantValue(low.b) === 1;
      const isCarry =
        high?.op === low.op && high.carry === "flag" && getConstantValue(high.b) === 0 && lastOfChain.has(high);
      return (
        isUnitStep &&
        isCarry &&
        low.destination === low.a &&
        high.destination === high.a &&
        low.destination?.plane?.space === "zeroPage" &&
        !dependsOnOperand(high.destination as Operand, low.destination)
      );
    });
    if (index < 0) continue;
    const [low, high] = operations.slice(index);
    const isIncrement = low.op === "adc";
    const continuation: ByteBlock = {
      ...block,
      operations: [...(isIncrement ? [] : [low]), ...operations.slice(index + 2)],
      loop: undefined,
    };
    const terminator: ByteBlock["terminator"] = { kind: "jump", carry: "any", source: low.source };
    const overflowBlock: ByteBlock = {
      ...continuation,
      operations: [{ ...low, destination: high.destination, a: high.a }],
      terminator,
      successors: [continuation],
      frequency: block.frequency / 256,
    };
    low.carryOut = overflowBlock.operations[0].carryOut = undefined;
    Object.assign(block, {
      operations: operations.slice(0, index + Number(isIncrement)),
      terminator: { ...terminator, kind: "zero", a: low.destination },
      successors: [overflowBlock, continuation],
    });
    blocks.push(continuation);
  }
}
