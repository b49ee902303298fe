/**
 * The contents of the registers and flags after an instruction sequence, and the candidate sequences that load an
 * operand. A local is either up to date in its RAM slot, or dirty: present only in a register, and spilled on eviction.
 */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { getBaseCycles, getInstructionSize, hasMode, OPCODES } from "../../m6502/opcodes.ts";
import type { AddressingMode } from "../../m6502/statement.ts";
import {
  A,
  dependsOnOperand,
  getConstantValue,
  type MemorySpace,
  type Operand,
  type OperandsByRegister,
  REGISTERS,
  type Register,
  type Signature,
  X,
  Y,
} from "./byte-ir.ts";
import { isLive, type LiveSet } from "./liveness.ts";

export interface RegisterState {
  a: Operand | undefined;
  x: Operand | undefined;
  y: Operand | undefined;
  /** A bit mask of the registers that contain a dirty local. */
  dirty: number;
  carry: 0 | 1 | undefined;
  /** The operand whose value N and Z reflect. */
  flags: Operand | undefined;
  cost: number;
  /** The state before the last instruction, which the next fields describe. Some transitions have no instruction. */
  previous: RegisterState | undefined;
  mnemonic: string | undefined;
  operand: Operand | undefined;
  /** The register that indexes the operand, or A for none. */
  indexRegister: Register;
  callee: Signature | undefined;
  source: SourceLocation | undefined;
}

export function createRegisterState(
  [a, x, y]: OperandsByRegister,
  dirty: number,
  carry?: 0 | 1,
  flags?: Operand,
): RegisterState {
  const unset = undefined;
  return {
    a,
    x,
    y,
    dirty,
    carry,
    flags,
    cost: 0,
    previous: unset,
    mnemonic: unset,
    operand: unset,
    indexRegister: A,
    callee: unset,
    source: unset,
  };
}

export const getRegisterOperand = (state: RegisterState, register: Register): Operand | undefined =>
  register === A ? state.a : register === X ? state.x : state.y;
export const isDirty = (state: RegisterState, register: Register): boolean => (state.dirty & (1 << register)) !== 0;
export const getRegistersHolding = (state: RegisterState, operand: Operand): number =>
  (state.a === operand ? 1 : 0) | (state.x === operand ? 2 : 0) | (state.y === operand ? 4 : 0);

export function setRegisterOperand(
  state: RegisterState,
  register: Register,
  operand: Operand | undefined,
  dirty = false,
): void {
  if (register === A) state.a = operand;
  else if (register === X) state.x = operand;
  else state.y = operand;
  state.dirty = dirty ? state.dirty | (1 << register) : state.dirty & ~(1 << register);
}

/** Invalidates every register and flag of `state` whose operand depends on `written`. */
export function invalidateCopies(state: RegisterState, written: Operand): void {
  if (state.a && dependsOnOperand(state.a, written)) setRegisterOperand(state, A, undefined);
  if (state.x && dependsOnOperand(state.x, written)) setRegisterOperand(state, X, undefined);
  if (state.y && dependsOnOperand(state.y, written)) setRegisterOperand(state, Y, undefined);
  if (state.flags && dependsOnOperand(state.flags, written)) state.flags = undefined;
}

const getOperandKey = (operand: Operand | undefined): number => (operand ? operand.id + 1 : 0);

const mixHash = (hash: number, part: number): number => Math.imul(hash ^ (hash >>> 13), 0x2c1b3c6d) + part;

/** Hashes the register and flag contents of `state`. A collision only removes a candidate from the search. */
export const hashState = (state: RegisterState, changesX = 0): number =>
  mixHash(
    mixHash(
      mixHash(mixHash(mixHash(1, getOperandKey(state.a)), getOperandKey(state.x)), getOperandKey(state.y)),
      getOperandKey(state.flags),
    ),
    state.dirty + 8 * (state.carry ?? 2) + 32 * changesX,
  ) & 0x3fffffff;

export const LOAD_MNEMONICS = ["lda", "ldx", "ldy"] as const;
export const STORE_MNEMONICS = ["sta", "stx", "sty"] as const;
const TRANSFER_MNEMONICS = [[undefined, "tax", "tay"], ["txa"], ["tya"]] as const;
export const INCREMENT_MNEMONICS = [undefined, "inx", "iny"] as const;
export const DECREMENT_MNEMONICS = [undefined, "dex", "dey"] as const;
const READ_MODIFY_WRITE_MNEMONICS: ReadonlySet<string> = new Set(["inc", "dec", "asl", "lsr", "rol", "ror"]);
export const X_WRITING_MNEMONICS: ReadonlySet<string> = new Set(["ldx", "tax", "inx", "dex"]);

export const Y_WRITING_MNEMONICS: ReadonlySet<string> = new Set(["ldy", "tay", "iny", "dey"]);
/** Breaks ties in favour of A, so that Y is preserved for callers. */
const Y_CLOBBER_COST = 0.05;

const ZERO_PAGE_MODES = ["zeroPage", "zeroPageX", "zeroPageY"] as const;
const ABSOLUTE_MODES = ["absolute", "absoluteX", "absoluteY"] as const;

/**
 * Returns the addressing mode with which `mnemonic` accesses `space` using `indexRegister`, or undefined if none
 * exists.
 */
export function getMemoryMode(
  mnemonic: string,
  space: MemorySpace,
  indexRegister: Register,
): AddressingMode | undefined {
  const modes = OPCODES[mnemonic];
  if (space === "zeroPage" && modes[ZERO_PAGE_MODES[indexRegister]] !== undefined)
    return ZERO_PAGE_MODES[indexRegister];
  if (space !== "zeroPage" && READ_MODIFY_WRITE_MNEMONICS.has(mnemonic)) return undefined;
  return modes[ABSOLUTE_MODES[indexRegister]] !== undefined ? ABSOLUTE_MODES[indexRegister] : undefined;
}

/** A read of `(toady_locals),y` is represented by `indexRegister` Y and no `operand`. */
export function getAddressingMode(
  mnemonic: string,
  operand: Operand | undefined,
  indexRegister: Register,
  space = operand?.plane?.space,
): AddressingMode | undefined {
  if (operand)
    return operand.kind === "number" ? "immediate" : getMemoryMode(mnemonic, space ?? "zeroPage", indexRegister);
  if (indexRegister === Y) return "indirectY";
  return mnemonic === "jsr" ? "absolute" : OPCODES[mnemonic].relative === undefined ? "implied" : "relative";
}

/**
 * Returns the column of `INSTRUCTION_COSTS`: operand kind (none, constant, zero page, absolute) * 3 + `indexRegister`.
 */
const getOperandFormIndex = (operand: Operand | undefined, indexRegister: Register): number =>
  indexRegister +
  (!operand ? 0 : operand.kind === "number" ? 3 : !operand.plane || operand.plane.space === "zeroPage" ? 6 : 9);

/** Indexed by mnemonic and operand form. An entry is undefined if the instruction does not exist. */
const INSTRUCTION_COSTS = new Map(
  Object.keys(OPCODES).map((mnemonic) => {
    const listMemoryModes = (space: MemorySpace): (AddressingMode | undefined)[] =>
      REGISTERS.map((indexRegister) => getMemoryMode(mnemonic, space, indexRegister));
    const modes = [
      ...REGISTERS.map((indexRegister) => getAddressingMode(mnemonic, undefined, indexRegister)),
      "immediate" as const,
      undefined,
      undefined,
      ...listMemoryModes("zeroPage"),
      ...listMemoryModes("rom"),
    ];
    const changesX = Number(X_WRITING_MNEMONICS.has(mnemonic));
    return [
      mnemonic,
      modes.map((mode) =>
        mode && hasMode(mnemonic, mode)
          ? {
              cycles: getBaseCycles({ mnemonic, mode }),
              bytes: getInstructionSize({ mnemonic, mode }),
              changesX,
              changesY: Number(Y_WRITING_MNEMONICS.has(mnemonic)),
            }
          : undefined,
      ),
    ];
  }),
);

const getInstructionCost = (
  mnemonic: string,
  operand: Operand | undefined,
  indexRegister: Register,
): InstructionCost | undefined => INSTRUCTION_COSTS.get(mnemonic)?.[getOperandFormIndex(operand, indexRegister)];

interface InstructionCost {
  readonly cycles: number;
  readonly bytes: number;
  readonly changesX: number;
  readonly changesY: number;
}

/** A state in which an operand is addressable, and the index register to use. */
export interface AddressedOperand {
  readonly state: RegisterState;
  readonly indexRegister: Register;
}

const LOAD_ORDERS: readonly (readonly Register[])[] = [
  [A, X, Y],
  [A, Y, X],
  [X, Y, A],
  [Y, X, A],
  [X, A, Y],
  [Y, A, X],
];

/** Generates candidate instruction sequences. `preserveMask` is a bit mask of the registers that must not change. */
export class InstructionEmitter {
  /** The cost of one cycle in the current block, in bytes. */
  cycleCost = 1;
  /** The cost added for each write to X, because callers benefit if X is preserved. */
  xClobberCost = 0;
  source: SourceLocation | undefined;

  /** Returns a new, mutable successor of `state`, after the instruction `mnemonic` if that is defined. */
  emitInstruction(
    state: RegisterState,
    mnemonic?: string,
    operand?: Operand,
    indexRegister: Register = A,
  ): RegisterState {
    let { cost } = state;
    if (mnemonic) {
      const instructionCost = getInstructionCost(mnemonic, operand, indexRegister) as InstructionCost;
      cost +=
        instructionCost.cycles * this.cycleCost +
        instructionCost.bytes +
        instructionCost.changesX * this.xClobberCost +
        instructionCost.changesY * Y_CLOBBER_COST;
    }
    const { a, x, y, dirty, carry, flags } = state;
    return {
      a,
      x,
      y,
      dirty,
      carry,
      flags,
      cost,
      previous: state,
      mnemonic,
      operand,
      indexRegister,
      callee: undefined,
      source: this.source,
    };
  }

  /** Stores the dirty local in `register` to its RAM slot. */
  spillRegister(state: RegisterState, register: Register): RegisterState {
    const local = getRegisterOperand(state, register) as Operand;
    const next = this.emitInstruction(state, STORE_MNEMONICS[register], local);
    next.dirty &= ~getRegistersHolding(state, local);
    return next;
  }

  private transferRegister(state: RegisterState, from: Register, to: Register): RegisterState {
    const next = this.emitInstruction(state, TRANSFER_MNEMONICS[from][to]);
    setRegisterOperand(next, to, getRegisterOperand(state, from), isDirty(state, from));
    next.flags = getRegisterOperand(state, from);
    return next;
  }

  private isOnlyCopy(state: RegisterState, register: Register, live: LiveSet, clobberMask: number): boolean {
    const operand = getRegisterOperand(state, register) as Operand;
    return (
      isDirty(state, register) &&
      isLive(live, operand) &&
      (getRegistersHolding(state, operand) & ~(clobberMask | (1 << register))) === 0
    );
  }

  /**
   * Returns the states in which `register` can be overwritten. Copies in the registers of `clobberMask` are ignored.
   */
  freeRegister(
    state: RegisterState,
    register: Register,
    live: LiveSet,
    preserveMask: number,
    clobberMask = 0,
  ): RegisterState[] {
    if (!this.isOnlyCopy(state, register, live, clobberMask)) return [state];
    const candidates = [this.spillRegister(state, register)];
    for (const to of REGISTERS) {
      if (
        TRANSFER_MNEMONICS[register][to] &&
        !((preserveMask | clobberMask) & (1 << to)) &&
        !this.isOnlyCopy(state, to, live, clobberMask | (1 << register))
      )
        candidates.push(this.transferRegister(state, register, to));
    }
    return candidates;
  }

  prepareAddress(
    state: RegisterState,
    mnemonic: string,
    operand: Operand,
    live: LiveSet,
    preserveMask: number,
  ): AddressedOperand[] {
    const { index } = operand;
    if (!index) {
      if (!getInstructionCost(mnemonic, operand, A)) return [];
      const dirty = getRegistersHolding(state, operand) & state.dirty;
      return [
        { state: dirty ? this.spillRegister(state, dirty & 1 ? A : dirty & 2 ? X : Y) : state, indexRegister: A },
      ];
    }
    const candidates: AddressedOperand[] = [];
    if (state.x === index && getInstructionCost(mnemonic, operand, X)) return [{ state, indexRegister: X }];
    for (const indexRegister of INDEX_REGISTERS) {
      if (
        !getInstructionCost(mnemonic, operand, indexRegister) ||
        (getRegisterOperand(state, indexRegister) !== index && preserveMask & (1 << indexRegister))
      )
        continue;
      for (const addressedState of this.loadRegister(state, indexRegister, index, live, preserveMask))
        candidates.push({ state: addressedState, indexRegister });
    }
    return candidates;
  }

  loadRegister(
    state: RegisterState,
    register: Register,
    operand: Operand,
    live: LiveSet,
    preserveMask: number,
  ): RegisterState[] {
    if (getRegisterOperand(state, register) === operand) return [state];
    const candidates: RegisterState[] = [];
    const sources =
      getRegistersHolding(state, operand) | (operand.index ? getRegistersHolding(state, operand.index) : 0);
    for (const availableState of this.freeRegister(state, register, live, preserveMask | sources)) {
      const from =
        register === A
          ? availableState.x === operand
            ? X
            : availableState.y === operand
              ? Y
              : register
          : availableState.a === operand
            ? A
            : register;
      if (from !== register) {
        candidates.push(this.transferRegister(availableState, from, register));
        continue;
      }
      const delta =
        register === A
          ? undefined
          : ((getConstantValue(operand) ?? Number.NaN) -
              (getConstantValue(getRegisterOperand(availableState, register)) ?? Number.NaN)) &
            255;
      if (delta === 1 || delta === 255) {
        candidates.push(
          this.recordLoad(
            this.emitInstruction(availableState, (delta === 1 ? INCREMENT_MNEMONICS : DECREMENT_MNEMONICS)[register]),
            register,
            operand,
          ),
        );
        continue;
      }
      // Loading the index can move another local into this register, or evict the second copy of its local.
      for (const { state: addressedState, indexRegister } of this.prepareAddress(
        availableState,
        LOAD_MNEMONICS[register],
        operand,
        live,
        preserveMask | (register === A ? 0 : 1 << register),
      )) {
        for (const freedState of this.freeRegister(addressedState, register, live, 7))
          candidates.push(
            this.recordLoad(
              this.emitInstruction(freedState, LOAD_MNEMONICS[register], operand, indexRegister),
              register,
              operand,
            ),
          );
      }
      const otherRegister = register === X ? Y : X;
      if (
        register !== A &&
        getRegisterOperand(availableState, otherRegister) === operand &&
        !(preserveMask & 1) &&
        !this.isOnlyCopy(availableState, A, live, 1 << register)
      ) {
        candidates.push(this.transferRegister(this.transferRegister(availableState, otherRegister, A), A, register));
      }
    }
    return candidates;
  }

  private recordLoad(state: RegisterState, register: Register, operand: Operand): RegisterState {
    setRegisterOperand(state, register, operand);
    state.flags = operand;
    return state;
  }

  setCarry(state: RegisterState, carry: 0 | 1): RegisterState {
    if (state.carry === carry) return state;
    const next = this.emitInstruction(state, carry ? "sec" : "clc");
    next.carry = carry;
    return next;
  }

  /** Loads each of `requiredOperands` into its register, trying each distinct load order. */
  loadRegisters(state: RegisterState, requiredOperands: OperandsByRegister, live: LiveSet): RegisterState[] {
    let missingMask = 0;
    for (const register of REGISTERS)
      if (requiredOperands[register] && getRegisterOperand(state, register) !== requiredOperands[register])
        missingMask |= 1 << register;
    if (missingMask === 0) return [state];
    const results: RegisterState[] = [];
    const triedOrders = new Set<string>();
    for (const order of LOAD_ORDERS) {
      const key = order.filter((register) => requiredOperands[register]).join();
      if (triedOrders.has(key)) continue;
      triedOrders.add(key);
      let [candidates, preserveMask] = [[state], 0];
      for (const register of order) {
        const operand = requiredOperands[register];
        if (!operand) continue;
        const next: RegisterState[] = [];
        for (const candidate of candidates)
          next.push(...this.loadRegister(candidate, register, operand, live, preserveMask));
        [candidates, preserveMask] = [next, preserveMask | (1 << register)];
      }
      results.push(...candidates);
      const isSimple =
        (missingMask & (missingMask - 1)) === 0 &&
        !requiredOperands[31 - Math.clz32(missingMask)]?.index &&
        !state.dirty;
      if (isSimple && results.length > 0) break;
    }
    return results;
  }
}

const INDEX_REGISTERS: readonly Register[] = [X, Y];
