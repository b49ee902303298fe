/** The abstract transfer function of each instruction, and the constraint that each branch outcome puts on a state. */
import type { ControlFlowGraph } from "../flow.ts";
import { AssemblyError, type Instruction } from "../statement.ts";
import {
  ANY_BIT,
  ANY_BYTE,
  type BinaryOperation,
  type ByteSet,
  type ByteSetTable,
  EMPTY_SET,
  memoiseOperation,
  type UnaryOperation,
} from "./byte-sets.ts";
import type { AccessResolver, OperandAnalyser } from "./operands.ts";
import {
  A,
  type AbstractState,
  C,
  CELLS_PER_ROW,
  type Cell,
  FIRST_RAM_CELL,
  FIRST_STACK_CELL,
  type FlagOrigin,
  N,
  NO_CELL,
  V,
  X,
  Y,
  Z,
} from "./state.ts";

export type TransferFunction = (state: AbstractState) => void;

/** Narrows `state` to the cases in which a flag has a given value. Returns false if that is infeasible. */
export type BranchCondition = (state: AbstractState) => boolean;

/** For each branch mnemonic: the tested flag, and the flag value for which the branch is taken. */
export const BRANCH_CONDITIONS: Readonly<Record<string, readonly [flag: Cell, value: number]>> = {
  bcc: [C, 0],
  bcs: [C, 1],
  bne: [Z, 0],
  beq: [Z, 1],
  bpl: [N, 0],
  bmi: [N, 1],
  bvc: [V, 0],
  bvs: [V, 1],
};

const REGISTERS: Readonly<Record<string, Cell>> = { a: A, p: A, x: X, y: Y };

export class InstructionSemantics {
  readonly #flow: ControlFlowGraph;
  readonly #sets: ByteSetTable;
  readonly #operands: OperandAnalyser;
  readonly #unary: Readonly<Record<string, UnaryOperation>>;
  readonly #binary: Readonly<Record<string, BinaryOperation>>;
  /** Indexed by flag and flag value: selects the members of a tested set that can produce that flag value. */
  readonly #flagFilters: Readonly<Record<Cell, readonly BinaryOperation[]>>;
  readonly #compareSets: BinaryOperation<{ readonly equal: ByteSet; readonly carry: ByteSet; readonly sign: ByteSet }>;

  constructor(flow: ControlFlowGraph, sets: ByteSetTable, operands: OperandAnalyser) {
    this.#flow = flow;
    this.#sets = sets;
    this.#operands = operands;
    const unary: Record<string, (byte: number) => number> = {
      isZero: (byte) => Number(byte === 0),
      bit7: (byte) => byte >> 7,
      bit6: (byte) => (byte >> 6) & 1,
      bit0: (byte) => byte & 1,
      toBit7: (byte) => byte << 7,
      not: (byte) => ~byte,
      left: (byte) => byte << 1,
      right: (byte) => byte >> 1,
      in: (byte) => byte + 1,
      de: (byte) => byte - 1,
    };
    this.#unary = Object.fromEntries(
      Object.entries(unary).map(([name, operation]) => [name, sets.liftUnary(operation)]),
    );
    this.#binary = {
      and: sets.liftBitwise((a, b) => a & b),
      ora: sets.liftBitwise((a, b) => a | b),
      eor: sets.liftBitwise((a, b) => a ^ b),
    };
    const createSignFilter = (sign: number): BinaryOperation =>
      sets.createFilter((byte, comparand) => comparand >= 256 || ((byte - comparand) & 255) >> 7 === sign);
    this.#flagFilters = {
      [Z]: [
        sets.createFilter((byte, comparand) => byte !== comparand),
        sets.createFilter((byte, comparand) => sets.hasMember(comparand, byte)),
      ],
      [C]: [
        sets.createFilter((byte, comparand) => byte < sets.getMax(comparand)),
        sets.createFilter((byte, comparand) => byte >= sets.getMin(comparand)),
      ],
      [N]: [createSignFilter(0), createSignFilter(1)],
    };
    this.#compareSets = memoiseOperation((a, b) => {
      const [left, right] = [sets.members[a], sets.members[b]];
      const createFlagSet = (canBeSet: boolean, canBeClear: boolean): ByteSet =>
        canBeSet && canBeClear ? ANY_BIT : Number(canBeSet);
      const signs = b < 256 ? left.map((byte) => ((byte - b) & 255) >> 7) : [0, 1];
      return {
        equal: createFlagSet(
          right.some((byte) => sets.hasMember(a, byte)),
          a !== b || a >= 256,
        ),
        carry: createFlagSet(sets.getMax(a) >= sets.getMin(b), sets.getMin(a) < sets.getMax(b)),
        sign: createFlagSet(signs.includes(1), signs.includes(0)),
      };
    });
  }

  createBranchCondition(mnemonic: string, isTaken: boolean): BranchCondition {
    const [flag, takenValue] = BRANCH_CONDITIONS[mnemonic];
    const expectedValue = isTaken ? takenValue : 1 - takenValue;
    const filterByFlag = this.#flagFilters[flag]?.[expectedValue];
    return (state) => {
      const value = state.readCell(flag);
      if (value < 2) return value === expectedValue;
      state.narrowCell(flag, expectedValue);
      const test = flag === C ? state.carryOrigin : state.zeroOrigin;
      if (!test || !filterByFlag) return true;
      const narrowed = filterByFlag(
        state.readCell(test.register === NO_CELL ? test.memory : test.register),
        test.comparand ?? 0,
      );
      if (narrowed === EMPTY_SET) return false;
      if (test.register !== NO_CELL) state.narrowCell(test.register, narrowed);
      if (test.memory === NO_CELL) return true;
      state.narrowCell(test.memory, narrowed);
      for (let register = A; register <= Y; register++)
        if (state.registerAliases[register] === test.memory) state.narrowCell(register, narrowed);
      return true;
    };
  }

  /** The instruction at `lineIndex` must not transfer control. The caller adds its base cycles to the state. */
  createTransferFunction(lineIndex: number): TransferFunction {
    const { readRange } = this.#flow.getLine(lineIndex).statement as Instruction;
    const transfer = this.#createBaseTransferFunction(lineIndex);
    if (!readRange) return transfer;
    const [resolveAccess, assumedValues] = [
      this.#operands.createResolver(lineIndex),
      this.#sets.internRange(readRange.lo, readRange.hi),
    ];
    return (state) => {
      const { uniqueCell } = resolveAccess(state);
      const narrowed =
        uniqueCell === NO_CELL ? EMPTY_SET : this.#flagFilters[Z][1](state.readCell(uniqueCell), assumedValues);
      if (narrowed !== EMPTY_SET) state.narrowCell(uniqueCell, narrowed);
      transfer(state);
    };
  }

  #createBaseTransferFunction(lineIndex: number): TransferFunction {
    const { mnemonic } = this.#flow.getLine(lineIndex).statement as Instruction;
    const operands = this.#operands;
    const resolveAccess = operands.createResolver(lineIndex);
    const readOperand = (state: AbstractState): ByteSet => operands.readValue(resolveAccess(state), state);
    const register = REGISTERS[mnemonic[2]];
    switch (mnemonic) {
      case "lda":
      case "ldx":
      case "ldy":
        return (state) => {
          const access = resolveAccess(state);
          this.#writeResult(state, register, operands.readValue(access, state), access.uniqueCell);
        };
      case "sta":
      case "stx":
      case "sty":
        return (state) => {
          const access = resolveAccess(state);
          operands.writeValue(access, state, state.readCell(register));
          if (access.uniqueCell !== NO_CELL) state.registerAliases[register] = access.uniqueCell;
        };
      case "tax":
      case "tay":
      case "txa":
      case "tya": {
        const sourceRegister = REGISTERS[mnemonic[1]];
        return (state) =>
          this.#writeResult(state, register, state.readCell(sourceRegister), state.registerAliases[sourceRegister]);
      }
      case "inx":
      case "iny":
      case "dex":
      case "dey": {
        const stepValue = this.#unary[mnemonic.slice(0, 2)];
        return (state) => this.#writeResult(state, register, stepValue(state.readCell(register)));
      }
      case "inc":
      case "dec":
        return this.#createReadModifyWrite(resolveAccess, this.#unary[mnemonic.slice(0, 2)]);
      case "asl":
      case "rol":
      case "lsr":
      case "ror":
        return this.#createShift(resolveAccess, mnemonic);
      case "and":
      case "ora":
      case "eor": {
        const operation = this.#binary[mnemonic];
        return (state) => this.#writeResult(state, A, operation(state.readCell(A), readOperand(state)));
      }
      case "adc":
      case "sbc":
        if (this.#isDecimalMode(lineIndex)) return (state) => this.#executeAdd(state, ANY_BYTE, ANY_BYTE);
        if (mnemonic === "adc") return (state) => this.#executeAdd(state, readOperand(state));
        return (state) => this.#executeAdd(state, this.#unary.not(readOperand(state)));
      case "cmp":
      case "cpx":
      case "cpy":
        return (state) => this.#executeCompare(state, register, readOperand(state));
      case "bit":
        return (state) => this.#executeBitTest(state, readOperand(state));
      case "clc":
      case "sec":
        return (state) => setCarry(state, Number(mnemonic === "sec"));
      case "clv":
        return (state) => state.setFlag(V, 0);
      case "pha":
      case "php":
        return (state) => {
          if (FIRST_STACK_CELL + state.stackDepth === CELLS_PER_ROW)
            throw new AssemblyError(
              `the push after label ${this.#flow.getPrecedingLabel(lineIndex)} exceeds the ${state.stackDepth} stack bytes that WCET analysis tracks`,
            );
          state.writeCell(FIRST_STACK_CELL + state.stackDepth++, mnemonic === "pha" ? state.readCell(A) : ANY_BYTE);
        };
      case "pla":
        return (state) => this.#writeResult(state, A, pullByte(state));
      case "plp":
        return (state) => {
          pullByte(state);
          for (const flag of [C, Z, N, V]) state.setFlag(flag, ANY_BIT);
          state.zeroOrigin = state.carryOrigin = undefined;
        };
      case "nop":
      case "cld":
      case "sed":
        return () => {};
      default:
        throw new AssemblyError(
          `WCET analysis does not support ${mnemonic} after label ${this.#flow.getPrecedingLabel(lineIndex)}`,
        );
    }
  }

  #setResultFlags(state: AbstractState, value: ByteSet, test: FlagOrigin | undefined): void {
    state.setFlag(Z, value < 256 ? Number(value === 0) : this.#unary.isZero(value));
    state.setFlag(N, value < 256 ? value >> 7 : this.#unary.bit7(value));
    state.zeroOrigin = test;
  }

  #writeResult(state: AbstractState, register: Cell, value: ByteSet, memory: Cell = NO_CELL): void {
    state.writeCell(register, value);
    state.registerAliases[register] = memory;
    this.#setResultFlags(state, value, { register, memory, comparand: undefined });
  }

  #createReadModifyWrite(
    resolveAccess: AccessResolver,
    transformValue: (value: ByteSet, state: AbstractState) => ByteSet,
  ): TransferFunction {
    return (state) => {
      const access = resolveAccess(state);
      const value = transformValue(this.#operands.readValue(access, state), state);
      this.#operands.writeValue(access, state, value);
      const [register, memory] =
        access.uniqueCell >= FIRST_RAM_CELL ? [NO_CELL, access.uniqueCell] : [access.uniqueCell, NO_CELL];
      this.#setResultFlags(
        state,
        value,
        access.uniqueCell === NO_CELL ? undefined : { register, memory, comparand: undefined },
      );
    };
  }

  #createShift(resolveAccess: AccessResolver, mnemonic: string): TransferFunction {
    const { left, right, bit7, bit0, toBit7 } = this.#unary;
    const [shift, getCarryOut] = mnemonic.endsWith("l") ? [left, bit7] : [right, bit0];
    return this.#createReadModifyWrite(resolveAccess, (value, state) => {
      const carryIn = mnemonic === "rol" ? state.readCell(C) : mnemonic === "ror" ? toBit7(state.readCell(C)) : 0;
      setCarry(state, getCarryOut(value));
      return this.#binary.ora(shift(value), carryIn);
    });
  }

  /** Compiled code sets decimal mode only within a run of instructions that has no label. */
  #isDecimalMode(lineIndex: number): boolean {
    for (let index = lineIndex - 1; ; index--) {
      const statement = this.#flow.getLine(index)?.statement;
      if (!statement || statement.kind === "label") return false;
      if (statement.kind === "instruction" && /^(sed|cld)$/.test(statement.mnemonic))
        return statement.mnemonic === "sed";
    }
  }

  #executeAdd(state: AbstractState, addend: ByteSet, augend = state.readCell(A)): void {
    const { value, carry, overflow } = this.#sets.addWithCarry(augend, addend, state.readCell(C));
    this.#writeResult(state, A, value);
    setCarry(state, carry);
    state.setFlag(V, overflow);
  }

  #executeCompare(state: AbstractState, register: Cell, comparand: ByteSet): void {
    const registerValue = state.readCell(register);
    const { equal, carry, sign } = this.#compareSets(registerValue, comparand);
    state.setFlag(C, carry);
    state.setFlag(Z, equal);
    state.setFlag(N, sign);
    state.zeroOrigin = state.carryOrigin = { register, memory: state.registerAliases[register], comparand: comparand };
  }

  #executeBitTest(state: AbstractState, value: ByteSet): void {
    const { isZero, bit7, bit6 } = this.#unary;
    // A trampoline's BIT result is independent of A. Not reading A lets more calls share one memoised analysis.
    state.setFlag(Z, value === ANY_BYTE ? ANY_BIT : isZero(this.#binary.and(state.readCell(A), value)));
    state.setFlag(N, bit7(value));
    state.setFlag(V, bit6(value));
    state.zeroOrigin = undefined;
  }
}

function setCarry(state: AbstractState, value: ByteSet): void {
  state.setFlag(C, value);
  state.carryOrigin = undefined;
}

export const pullByte = (state: AbstractState): ByteSet =>
  state.stackDepth > 0 ? state.readCell(FIRST_STACK_CELL + --state.stackDepth) : ANY_BYTE;
