/** Register state transitions on control-flow edges. */

import { A, type ByteBlock, type ByteFunction, type Operand, REGISTERS, X, Y } from "./byte-ir.ts";
import { emitFlagTest } from "./instructions.ts";
import { isLive, type LiveSet } from "./liveness.ts";
import {
  createRegisterState,
  getRegisterOperand,
  getRegistersHolding,
  hashState,
  type InstructionEmitter,
  isDirty,
  type RegisterState,
  setRegisterOperand,
} from "./register-state.ts";

export function estimateEdgeFrequency(from: ByteBlock, to: ByteBlock): number {
  if (from.successors.length === 1) return from.frequency;
  if (to.predecessors.length === 1) return to.frequency;
  const otherSuccessors = from.successors.filter((next) => next !== to);
  const areOthersKnown = otherSuccessors.every((next) => next.predecessors.length === 1);
  const remainingFrequency = from.frequency - otherSuccessors.reduce((sum, next) => sum + next.frequency, 0);
  if (areOthersKnown && remainingFrequency > 0) return remainingFrequency;
  if (to.id <= from.id) return from.frequency * 0.8;
  return Math.min(
    to.frequency,
    from.frequency * (otherSuccessors.some(({ id }) => id <= from.id) ? 0.2 : 1 / from.successors.length),
  );
}

const isCompare = (state: RegisterState | undefined): boolean =>
  state?.mnemonic === "cmp" || state?.mnemonic === "cpx" || state?.mnemonic === "cpy";

/** Returns the carry on the edge to `successorIndex`, as implied by `exitState` and its final branch. */
function getEdgeCarry(exitState: RegisterState, successorIndex: number): 0 | 1 | undefined {
  if (exitState.mnemonic === "bcs" || exitState.mnemonic === "bcc")
    return (exitState.mnemonic === "bcs") === (successorIndex === 0) ? 1 : 0;
  return exitState.mnemonic === "beq" && successorIndex === 0 && isCompare(exitState.previous) ? 1 : exitState.carry;
}

export const hashExitState = (exitState: RegisterState): number =>
  hashState(exitState, (getEdgeCarry(exitState, 0) ?? 2) * 3 + (getEdgeCarry(exitState, 1) ?? 2));

/** Returns the register state on the edge to `successorIndex`. `live` is the successor's live-in set. */
export function getEdgeState(
  { terminator }: ByteBlock,
  exitState: RegisterState,
  successorIndex: number,
  live: LiveSet,
  { operands }: ByteFunction,
): RegisterState {
  const state = createRegisterState(
    [exitState.a, exitState.x, exitState.y],
    exitState.dirty,
    getEdgeCarry(exitState, successorIndex),
    exitState.flags,
  );
  const constant =
    successorIndex > 0
      ? undefined
      : terminator.kind === "zero"
        ? operands.getConstant(0)
        : terminator.kind === "equal"
          ? terminator.b
          : undefined;
  // After a successful equality test, the register is known to contain the constant.
  if (constant?.kind === "number" && terminator.a && isLive(live, constant) && !isLive(live, terminator.a)) {
    for (const register of REGISTERS)
      if (getRegisterOperand(state, register) === terminator.a) setRegisterOperand(state, register, constant);
  }
  return state;
}

const isLiveWithIndex = (operand: Operand, live: LiveSet): boolean =>
  isLive(live, operand) && (!operand.index || isLive(live, operand.index));

export function clearDeadOperands(state: RegisterState, live: LiveSet): void {
  if (state.a && !isLiveWithIndex(state.a, live)) setRegisterOperand(state, A, undefined);
  if (state.x && !isLiveWithIndex(state.x, live)) setRegisterOperand(state, X, undefined);
  if (state.y && !isLiveWithIndex(state.y, live)) setRegisterOperand(state, Y, undefined);
  if (state.flags && !isLiveWithIndex(state.flags, live)) state.flags = undefined;
}

/** Emits the lowest-cost instructions that establish the registers and flags of `target`, starting from `state`. */
export function emitStateTransition(
  emitter: InstructionEmitter,
  state: RegisterState,
  target: RegisterState,
  live: LiveSet,
  code: ByteFunction,
): RegisterState {
  const spillDirtyLocals = (start: RegisterState): RegisterState => {
    let candidate = start;
    for (const register of REGISTERS) {
      const local = getRegisterOperand(candidate, register) as Operand;
      if (isDirty(candidate, register) && isLive(live, local) && !(getRegistersHolding(target, local) & target.dirty))
        candidate = emitter.spillRegister(candidate, register);
    }
    return candidate;
  };
  let cheapest: RegisterState | undefined;
  for (const candidate of emitter.loadRegisters(spillDirtyLocals(state), [target.a, target.x, target.y], live)) {
    const result = spillDirtyLocals(candidate);
    if (!cheapest || result.cost < cheapest.cost) cheapest = result;
  }
  let result = cheapest as RegisterState;
  if (target.flags && result.flags !== target.flags)
    result = emitFlagTest(
      emitter,
      result,
      target.a === target.flags ? A : target.x === target.flags ? X : Y,
      code.operands,
      true,
    );
  return target.carry === undefined ? result : emitter.setCarry(result, target.carry);
}

/** Approximates the cost of `emitStateTransition` without searching. */
export function estimateTransitionCost(
  state: RegisterState,
  target: RegisterState,
  live: LiveSet,
  { cycleCost, xClobberCost }: InstructionEmitter,
): number {
  const [transferCost, memoryAccessCost] = [2 * cycleCost + 1, 3 * cycleCost + 2];
  let [cost, moveCount] = [0, 0];
  for (const register of REGISTERS) {
    const [current, required] = [getRegisterOperand(state, register), getRegisterOperand(target, register)];
    if (
      current &&
      isDirty(state, register) &&
      isLive(live, current) &&
      getRegistersHolding(state, current) % (1 << register) === 0 &&
      !(getRegistersHolding(target, current) & target.dirty)
    )
      cost += memoryAccessCost;
    if (!required || required === current) continue;
    const sources = getRegistersHolding(state, required);
    if (register === X) cost += xClobberCost;
    if (sources & (register === A ? 6 : 1)) {
      // A second register-to-register move may need a temporary in RAM.
      cost += moveCount++ > 0 && current && getRegistersHolding(target, current) ? 2 * memoryAccessCost : transferCost;
    } else if (sources) cost += target.a ? memoryAccessCost * (sources & state.dirty ? 2 : 1) : 2 * transferCost;
    else if (required.index)
      cost += memoryAccessCost * (state.x === required.index || state.y === required.index ? 1.3 : 2.3);
    else cost += required.kind === "number" ? transferCost + 1 : memoryAccessCost;
  }
  if (target.flags && (cost > 0 || state.flags !== target.flags)) cost += 2 * transferCost;
  return target.carry === undefined || target.carry === state.carry ? cost : cost + transferCost;
}
