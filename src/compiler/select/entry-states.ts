import {
  A,
  type ByteBlock,
  type ByteFunction,
  forEachRead,
  type Operand,
  REGISTERS,
  setsCarry,
  X,
  Y,
} from "./byte-ir.ts";
import { clearDeadOperands, getEdgeState } from "./edges.ts";
import { type LiveSet, needsCarry } from "./liveness.ts";
import {
  createRegisterState,
  getRegisterOperand,
  getRegistersHolding,
  hashState,
  isDirty,
  type RegisterState,
  setRegisterOperand,
} from "./register-state.ts";

/** Returns entry states for `block`: its predecessors' exit states, reduced to what every predecessor can establish. */
export function getCandidateEntryStates(
  block: ByteBlock,
  getExitStates: (block: ByteBlock) => Iterable<{ end: RegisterState; excessCost: number }>,
  live: LiveSet,
  code: ByteFunction,
): { start: RegisterState; excessCost: number }[] {
  const isJoin = block.predecessors.length > 1;
  const indexes = new Set(
    block.operations.flatMap(({ destination, a, b }) => [destination?.index, a?.index, b?.index]),
  );
  const candidates = new Map<number, { start: RegisterState; excessCost: number }>();
  const addCandidate = (start: RegisterState, excessCost: number): void => {
    const existing = candidates.get(hashState(start));
    // A state proposed by several predecessors is more likely to be optimal.
    if (existing) existing.excessCost = Math.min(existing.excessCost, excessCost) - (isJoin ? 0.1 : 0);
    else candidates.set(hashState(start), { start, excessCost });
  };
  const bestStates: RegisterState[] = [];
  for (const predecessor of block.predecessors) {
    for (const { end, excessCost } of getExitStates(predecessor)) {
      const start = getEdgeState(predecessor, end, predecessor.successors.indexOf(block), live, code);
      clearDeadOperands(start, live);
      for (const register of REGISTERS) {
        const { index, plane, bounds } = getRegisterOperand(start, register) ?? {};
        if (bounds && isJoin) setRegisterOperand(start, register, undefined);
        // On another path the index may be out of bounds, and the read could then access a hardware port.
        if (
          index &&
          ((isJoin && plane?.space !== "zeroPage") ||
            (register !== A && getRegisterOperand(start, register === X ? Y : X) !== index))
        )
          setRegisterOperand(start, register, undefined);
      }
      if (
        start.flags &&
        (!getRegistersHolding(start, start.flags) || block.operations.length > 0 || block.terminator.a !== start.flags)
      )
        start.flags = undefined;
      if (start.a && start.a.kind !== "local" && start.a !== start.flags && clobbersABeforeRead(block, start.a))
        setRegisterOperand(start, A, undefined);
      if (needsCarry(live) || !mayUseCarry(block)) start.carry = undefined;
      if (excessCost === 0) bestStates.push(start);
      // At a join, every predecessor must establish the entry state, so states with optional values rank lower.
      const minimalState = createRegisterState(
        [start.a, start.x, start.y].map((operand) =>
          operand?.kind === "local" || (operand && (indexes.has(operand) || operand === start.flags))
            ? operand
            : undefined,
        ),
        start.dirty,
        undefined,
        start.flags,
      );
      if (isJoin) addCandidate(minimalState, excessCost);
      addCandidate(start, excessCost + (isJoin ? 0.5 : 0));
    }
  }
  if (bestStates.length > 1) {
    const [first] = bestStates;
    const shared = createRegisterState([], 0);
    for (const register of REGISTERS) {
      const operand = getRegisterOperand(first, register);
      if (!operand?.index && bestStates.every((state) => getRegisterOperand(state, register) === operand))
        setRegisterOperand(
          shared,
          register,
          operand,
          bestStates.some((state) => isDirty(state, register)),
        );
    }
    addCandidate(shared, -1);
  }
  return [...candidates.values()];
}

/** Whether the block always overwrites A before it reads `operand`. */
function clobbersABeforeRead({ operations, terminator }: ByteBlock, operand: Operand): boolean {
  for (const operation of [...operations, terminator]) {
    let isRead = false;
    forEachRead(operation, (read) => {
      isRead ||= read === operand;
    });
    if (isRead) return false;
    if ("op" in operation && ["and", "ora", "eor", "call", "loadIndirect"].includes(operation.op)) return true;
    if ("op" in operation && setsCarry(operation) && operation.op !== "cmp" && operation.destination !== operation.a)
      return true;
  }
  return false;
}

/** Whether a known carry on entry to the block could save an instruction in it or in a successor. */
function mayUseCarry({ operations, terminator }: ByteBlock): boolean {
  const first = operations.find(setsCarry);
  return first ? first.op === "adc" || first.op === "sbc" : terminator.b?.kind !== "number";
}
