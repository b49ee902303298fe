/** Enumerates the candidate instruction sequences for one operation or terminator, from a given register state. */

import {
  A,
  type ByteOperation,
  type ByteTerminator,
  type CarryInput,
  getConstantValue,
  type Operand,
  type OperandPool,
  REGISTERS,
  type Register,
  readsAnyPlane,
  X,
  Y,
} from "./byte-ir.ts";
import { applyBackwardTransfer, isLive, type LiveSet, markDead, markLive, needsCarry } from "./liveness.ts";
import {
  DECREMENT_MNEMONICS,
  getRegisterOperand,
  getRegistersHolding,
  INCREMENT_MNEMONICS,
  type InstructionEmitter,
  invalidateCopies,
  isDirty,
  type RegisterState,
  STORE_MNEMONICS,
  setRegisterOperand,
} from "./register-state.ts";

/** The live operands at each stage of an operation. */
export interface OperationLiveSets {
  readonly before: LiveSet;
  /** After the first operand is loaded into a register. */
  readonly loaded: LiveSet;
  /** After the operation overwrites that register. */
  readonly computed: LiveSet;
  readonly after: LiveSet;
}

export function computeLiveSets(operation: ByteOperation | ByteTerminator, after: LiveSet): OperationLiveSets {
  const [before, computed] = [after.slice(), after.slice()];
  applyBackwardTransfer(before, operation);
  const destination = "op" in operation ? operation.destination : undefined;
  if (destination) markDead(computed, destination);
  if (destination?.index) markLive(computed, destination.index);
  const loaded = computed.slice();
  // Either operand may be loaded first.
  for (const operand of operation.b ? [operation.a, operation.b] : [])
    if (operand) markLive(loaded, operand.index ?? operand);
  return { before, loaded, computed, after };
}

const COMPARE_MNEMONICS = ["cmp", "cpx", "cpy"] as const;

export class InstructionSelector {
  private readonly emitter: InstructionEmitter;
  private readonly operands: OperandPool;
  private readonly live: OperationLiveSets;
  private readonly candidates: RegisterState[];

  /** The selector appends its results to `candidates`. */
  constructor(
    emitter: InstructionEmitter,
    operands: OperandPool,
    live: OperationLiveSets,
    candidates: RegisterState[],
  ) {
    this.emitter = emitter;
    this.operands = operands;
    this.live = live;
    this.candidates = candidates;
  }

  selectOperation(state: RegisterState, operation: ByteOperation): void {
    const { op, carry } = operation;
    const [destination, a, b] = [operation.destination as Operand, operation.a as Operand, operation.b as Operand];
    if (op === "move") this.selectMove(state, destination, a);
    else if (op === "call") this.selectCall(state, operation);
    else if (op === "cmp") this.candidates.push(...this.selectComparison(state, a, b));
    else if (op === "loadIndirect") {
      for (const preparedState of this.emitter.loadRegister(state, Y, a, this.live.before, 0)) {
        for (const freedState of this.emitter.freeRegister(preparedState, A, this.live.computed, 1 << Y))
          this.recordResult(this.emitter.emitInstruction(freedState, "lda", undefined, Y), A, destination);
      }
    } else if (op === "rol" || op === "ror")
      this.selectShift(state, operation, carry === 0 ? (op === "rol" ? "asl" : "lsr") : op);
    else {
      this.selectAccumulatorOperation(state, operation, op, a, b);
      if (op !== "sbc" && a !== b && (b.kind !== "number" || a.kind === "number" || state.a === b))
        this.selectAccumulatorOperation(state, operation, op, b, a);
      if (op === "sbc" && getRegistersHolding(state, b) && a !== b && b.kind !== "number") {
        for (const preparedState of this.emitter.loadRegister(state, A, b, this.live.before, 0))
          this.selectReverseSubtraction(preparedState, operation);
      }
      if ((op === "adc" || op === "sbc") && !needsCarry(this.live.after)) this.selectIncrement(state, operation);
    }
  }

  /** Records that `register` contains the value of `destination` and that N and Z reflect it. Mutates `state`. */
  private recordResult(state: RegisterState, register: Register, destination: Operand): void {
    setRegisterOperand(state, register, undefined);
    state.flags = undefined;
    if (destination.kind === "local") {
      invalidateCopies(state, destination);
      setRegisterOperand(state, register, destination, true);
      state.flags = destination;
      this.candidates.push(state);
      return;
    }
    for (const { state: preparedState, indexRegister } of this.emitter.prepareAddress(
      state,
      STORE_MNEMONICS[register],
      destination,
      this.live.computed,
      1 << register,
    )) {
      const storedState = this.emitter.emitInstruction(
        preparedState,
        STORE_MNEMONICS[register],
        destination,
        indexRegister,
      );
      invalidateCopies(storedState, destination);
      if (!destination.index || getRegisterOperand(storedState, indexRegister) === destination.index) {
        setRegisterOperand(storedState, register, destination);
        if (!preparedState.flags) storedState.flags = destination;
      }
      this.candidates.push(storedState);
    }
  }

  private selectMove(state: RegisterState, destination: Operand, source: Operand): void {
    const { emitter, live } = this;
    for (const register of REGISTERS) {
      // Only STA supports every indexed mode, and a load into X or Y is no cheaper.
      if (register !== A && destination.index && getRegisterOperand(state, register) !== source) continue;
      for (const preparedState of emitter.loadRegister(state, register, source, live.before, 0)) {
        if (destination.kind === "local") {
          for (const freedState of emitter.freeRegister(preparedState, register, live.computed, 7))
            this.candidates.push(
              this.rebindRegister(emitter.emitInstruction(freedState), register, source, destination, true),
            );
          if (!isLive(live.after, source)) continue;
        }
        const addressings =
          destination.kind === "local"
            ? [{ state: preparedState, indexRegister: A }]
            : emitter.prepareAddress(
                preparedState,
                STORE_MNEMONICS[register],
                destination,
                live.computed,
                1 << register,
              );
        for (const addressing of addressings) {
          const storedState = emitter.emitInstruction(
            addressing.state,
            STORE_MNEMONICS[register],
            destination,
            addressing.indexRegister,
          );
          const isOnlyCopy =
            isDirty(storedState, register) &&
            isLive(live.after, source) &&
            getRegistersHolding(storedState, source) === 1 << register;
          if (destination.kind === "cell" && isLive(live.after, destination) && !isOnlyCopy)
            this.candidates.push(
              this.rebindRegister(emitter.emitInstruction(storedState), register, source, destination, false),
            );
          invalidateCopies(storedState, destination);
          this.candidates.push(storedState);
        }
      }
    }
  }

  private rebindRegister(
    state: RegisterState,
    register: Register,
    source: Operand,
    destination: Operand,
    dirty: boolean,
  ): RegisterState {
    const flagsReflectSource = state.flags === source;
    invalidateCopies(state, destination);
    if (destination.index && destination.index.plane === destination.plane) return state;
    setRegisterOperand(state, register, destination, dirty);
    if (flagsReflectSource) state.flags = destination;
    return state;
  }

  private ensureCarry(state: RegisterState, carry: CarryInput): RegisterState {
    return carry === 0 || carry === 1 ? this.emitter.setCarry(state, carry) : state;
  }

  private selectAccumulatorOperation(
    state: RegisterState,
    operation: ByteOperation,
    mnemonic: string,
    a: Operand,
    b: Operand,
  ): void {
    const { emitter, live } = this;
    const isArithmetic = mnemonic === "adc" || mnemonic === "sbc";
    let [second, carry] = [b, operation.carry];
    // A carry known to be the opposite of the required value contributes 1, so the constant is reduced by 1.
    const constant = getConstantValue(b) ?? 0;
    if (isArithmetic && constant > 0 && carry === (mnemonic === "adc" ? 0 : 1) && state.carry === 1 - carry)
      [second, carry] = [this.operands.getConstant(constant - 1), "any"];
    for (const first of emitter.loadRegister(state, A, a, live.before, 0)) {
      for (const { state: preparedState, indexRegister } of emitter.prepareAddress(
        first,
        mnemonic,
        second,
        live.loaded,
        1 << A,
      )) {
        for (const freedState of emitter.freeRegister(preparedState, A, live.computed, 1 << indexRegister)) {
          const nextState = emitter.emitInstruction(
            this.ensureCarry(freedState, carry),
            mnemonic,
            second,
            indexRegister,
          );
          if (isArithmetic) nextState.carry = operation.carryOut;
          this.recordResult(nextState, A, operation.destination as Operand);
        }
      }
    }
  }

  /** Computes a - b as ~b + a + 1 when b is already in A. The carry in and the carry out are the same as for SBC. */
  private selectReverseSubtraction(state: RegisterState, operation: ByteOperation): void {
    const { emitter, live } = this;
    const constant = getConstantValue(operation.a) ?? 255;
    const [term, carry] =
      operation.carry === 1 && state.carry === 0 && constant < 255
        ? ([this.operands.getConstant(constant + 1), 0] as const)
        : [operation.a as Operand, operation.carry];
    for (const { state: preparedState, indexRegister } of emitter.prepareAddress(
      state,
      "adc",
      term,
      live.before,
      1 << A,
    )) {
      for (const freedState of emitter.freeRegister(preparedState, A, live.computed, 1 << indexRegister)) {
        const nextState = emitter.emitInstruction(
          this.ensureCarry(emitter.emitInstruction(freedState, "eor", this.operands.getConstant(255)), carry),
          "adc",
          term,
          indexRegister,
        );
        nextState.carry = operation.carryOut;
        this.recordResult(nextState, A, operation.destination as Operand);
      }
    }
  }

  /** Adds or subtracts 1, 2 or the carry alone, using increment and decrement instructions. */
  private selectIncrement(state: RegisterState, operation: ByteOperation): void {
    const { emitter, live } = this;
    const [destination, a] = [operation.destination as Operand, operation.a as Operand];
    const isIncrement = operation.op === "adc";
    const constant = getConstantValue(operation.b);
    const isCarryOnly = constant === 0 && operation.carry === "flag";
    if (!isCarryOnly && ((constant !== 1 && constant !== 2) || operation.carry !== (isIncrement ? 0 : 1))) return;
    const emitIncrement = (
      start: RegisterState,
      mnemonic: string,
      operand?: Operand,
      indexRegister?: Register,
    ): RegisterState => {
      // A branch emitted within a block skips exactly one instruction.
      const first = isCarryOnly
        ? emitter.emitInstruction(start, isIncrement ? "bcc" : "bcs")
        : constant === 2
          ? emitter.emitInstruction(start, mnemonic, operand, indexRegister)
          : start;
      const nextState = emitter.emitInstruction(first, mnemonic, operand, indexRegister);
      if (isCarryOnly)
        nextState.cost -= ((nextState.cost - first.cost) * emitter.cycleCost) / (1 + emitter.cycleCost) / 2;
      return nextState;
    };
    if (destination === a) {
      for (const { state: preparedState, indexRegister } of emitter.prepareAddress(
        state,
        isIncrement ? "inc" : "dec",
        destination,
        live.before,
        0,
      )) {
        const nextState = emitIncrement(preparedState, isIncrement ? "inc" : "dec", destination, indexRegister);
        invalidateCopies(nextState, destination);
        nextState.flags = isCarryOnly ? undefined : destination;
        this.candidates.push(nextState);
      }
    }
    if (isCarryOnly) return;
    for (const register of [X, Y] as const) {
      for (const preparedState of emitter.loadRegister(state, register, a, live.before, 0)) {
        for (const freedState of emitter.freeRegister(preparedState, register, live.computed, 0))
          this.recordResult(
            emitIncrement(freedState, (isIncrement ? INCREMENT_MNEMONICS : DECREMENT_MNEMONICS)[register] as string),
            register,
            destination,
          );
      }
    }
  }

  private selectShift(state: RegisterState, operation: ByteOperation, mnemonic: string): void {
    const { emitter, live } = this;
    const [destination, a] = [operation.destination as Operand, operation.a as Operand];
    const carry = operation.carry === 1 ? 1 : "any";
    const carryOut = getConstantValue(a) === 0 ? 0 : operation.carryOut;
    for (const preparedState of emitter.loadRegister(state, A, a, live.before, 0)) {
      for (const freedState of emitter.freeRegister(preparedState, A, live.computed, 0)) {
        const nextState = emitter.emitInstruction(this.ensureCarry(freedState, carry), mnemonic);
        nextState.carry = carryOut;
        this.recordResult(nextState, A, destination);
      }
    }
    if (destination !== a) return;
    for (const { state: preparedState, indexRegister } of emitter.prepareAddress(
      state,
      mnemonic,
      destination,
      live.before,
      0,
    )) {
      const nextState = emitter.emitInstruction(
        this.ensureCarry(preparedState, carry),
        mnemonic,
        destination,
        indexRegister,
      );
      invalidateCopies(nextState, destination);
      [nextState.carry, nextState.flags] = [carryOut, destination];
      this.candidates.push(nextState);
    }
  }

  private selectComparison(state: RegisterState, a: Operand, b: Operand): RegisterState[] {
    const { emitter, live } = this;
    const candidates: RegisterState[] = [];
    for (const register of b.index ? [A] : REGISTERS) {
      for (const first of emitter.loadRegister(state, register, a, live.before, 0)) {
        for (const { state: preparedState, indexRegister } of emitter.prepareAddress(
          first,
          COMPARE_MNEMONICS[register],
          b,
          live.loaded,
          1 << register,
        )) {
          const nextState = emitter.emitInstruction(preparedState, COMPARE_MNEMONICS[register], b, indexRegister);
          [nextState.carry, nextState.flags] = getConstantValue(b) === 0 ? [1, a] : [undefined, undefined];
          candidates.push(nextState);
        }
      }
    }
    return candidates;
  }

  private selectCall(state: RegisterState, operation: ByteOperation): void {
    const { emitter, live } = this;
    const { signature, args } = operation.call as NonNullable<ByteOperation["call"]>;
    const { clobberMask } = signature;
    const preserveMask = REGISTERS.reduce<number>(
      (mask, register) => (args[register] ? mask | (1 << register) : mask),
      0,
    );
    let candidates = emitter.loadRegisters(state, args, live.before);
    for (const register of REGISTERS)
      if (clobberMask & (1 << register))
        candidates = candidates.flatMap((candidate) =>
          emitter.freeRegister(candidate, register, live.computed, preserveMask, clobberMask),
        );
    for (const preparedState of candidates) {
      const nextState = emitter.emitInstruction(preparedState, "jsr");
      nextState.callee = signature;
      if (clobberMask & (1 << X)) nextState.cost += emitter.xClobberCost;
      for (const register of REGISTERS) {
        const operand = getRegisterOperand(nextState, register);
        if (operand && (clobberMask & (1 << register) || readsAnyPlane(operand, signature.writtenPlanes)))
          setRegisterOperand(nextState, register, undefined);
      }
      [nextState.carry, nextState.flags] = [undefined, undefined];
      if (operation.destination) {
        invalidateCopies(nextState, operation.destination);
        setRegisterOperand(nextState, A, operation.destination, true);
      }
      this.candidates.push(nextState);
    }
  }

  /** For a conditional terminator, each candidate ends with the branch that is taken if the condition is true. */
  selectTerminator(state: RegisterState, { kind, a, b, carry }: ByteTerminator): void {
    const { emitter, live, candidates } = this;
    const addBranch = (preparedState: RegisterState, mnemonic: string): number =>
      candidates.push(emitter.emitInstruction(preparedState, mnemonic));
    if (kind === "carry") addBranch(state, "bcs");
    else if (kind === "return")
      for (const preparedState of emitter.loadRegisters(state, [a], live.before))
        candidates.push(emitter.emitInstruction(this.ensureCarry(preparedState, carry)));
    else if (!a) candidates.push(emitter.emitInstruction(state));
    else if (!b) {
      const mnemonic = kind === "zero" ? "beq" : "bmi";
      if (state.flags === a) addBranch(state, mnemonic);
      for (const register of REGISTERS) {
        for (const preparedState of emitter.loadRegister(state, register, a, live.before, 0)) {
          if (preparedState === state && state.flags === a) continue;
          addBranch(
            preparedState.flags === a ? preparedState : emitFlagTest(emitter, preparedState, register, this.operands),
            mnemonic,
          );
        }
      }
      if (kind === "negative" && !a.index && a.kind !== "number") {
        for (const { state: preparedState } of emitter.prepareAddress(state, "bit", a, live.before, 0))
          addBranch(Object.assign(emitter.emitInstruction(preparedState, "bit", a), { flags: undefined }), mnemonic);
      }
    } else {
      for (const preparedState of this.selectComparison(state, a, b))
        addBranch(preparedState, kind === "equal" ? "beq" : kind === "negative" ? "bmi" : "bcs");
      if (b.kind === "number" || kind === "negative") return;
      if (kind === "equal")
        for (const preparedState of this.selectComparison(state, b, a)) addBranch(preparedState, "beq");
      else if (getRegistersHolding(state, b) || a.kind === "number" || state.carry === 0) {
        // b - a - 1 borrows exactly when a >= b.
        const start = candidates.length;
        this.selectAccumulatorOperation(
          state,
          { op: "sbc", destination: this.operands.scratch, carry: 0 },
          "sbc",
          b,
          a,
        );
        for (const preparedState of candidates.splice(start)) addBranch(preparedState, "bcc");
      }
    }
  }
}

/** Emits instructions that set N and Z from `register`, preserving its value and, if `keepCarry` is true, the carry. */
export function emitFlagTest(
  emitter: InstructionEmitter,
  state: RegisterState,
  register: Register,
  operands: OperandPool,
  keepCarry = false,
): RegisterState {
  let nextState: RegisterState;
  if (register === A) nextState = emitter.emitInstruction(state, "ora", operands.getConstant(0));
  else if (keepCarry)
    nextState = emitter.emitInstruction(
      emitter.emitInstruction(state, INCREMENT_MNEMONICS[register]),
      DECREMENT_MNEMONICS[register],
    );
  else {
    nextState = emitter.emitInstruction(state, COMPARE_MNEMONICS[register], operands.getConstant(0));
    nextState.carry = 1;
  }
  nextState.flags = getRegisterOperand(state, register);
  return nextState;
}
