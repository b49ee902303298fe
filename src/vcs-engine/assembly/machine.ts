/** Executes one instruction of a kernel on sets of values. A state splits wherever a live flag or a cycle count can differ. */
import { CompileError } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Assembly } from "../../m6502/assembly.ts";
import {
  getBaseCycles,
  getTakenBranchCycles,
  hasPageCrossPenalty,
  isReadModifyWrite,
  isStore,
} from "../../m6502/opcodes.ts";
import type { Instruction } from "../../m6502/statement.ts";
import { BEAM } from "../../vcs/hardware.ts";
import { createForeignWriteDiagnostic } from "../diagnostics.ts";
import { ANY_BYTE, type Bytes, CARRY, createSingleton, OPERATIONS, OVERFLOW, SetAlu } from "./alu.ts";
import { BRANCHES, computeLiveFlags, getOperationName } from "./flags.ts";
import { type Access, type Cells, FIRST_STACK_CELL, KernelMemory, type Variable } from "./memory.ts";
import { throwAssemblyError } from "./source-lines.ts";

export interface MachineState {
  /** The index of the next line of the assembly. */
  readonly index: number;
  /** The cycles since the start of the kernel's first scanline. */
  readonly time: number;
  /** Flags that are not live are 0. */
  readonly flags: number;
  readonly cells: Cells;
  /** The line indexes to which the active calls return. */
  readonly returnIndexes: readonly number[];
}

/** `isSync` is set after a store to WSYNC, whose wait is not included in `time`. */
export type Successor = MachineState & { readonly isSync?: boolean };

const UNUSED_OPERAND = createSingleton(0);
const setCell = (cells: Cells, key: number | string, value: Bytes): Cells => new Map(cells).set(key, value);

export class KernelMachine {
  /** The most bytes that any state has had on the stack. */
  stackBytes = 0;
  readonly liveFlags: readonly number[];
  private readonly assembly: Assembly;
  private readonly alu = new SetAlu();
  private readonly memory: KernelMemory;
  private readonly labelIndexes: ReadonlyMap<unknown, number>;

  constructor(assembly: Assembly, origin: number, variables: ReadonlyMap<string, Variable>) {
    this.assembly = assembly;
    this.memory = new KernelMemory(assembly, origin, variables, this.alu);
    this.liveFlags = computeLiveFlags(assembly);
    this.labelIndexes = new Map(
      assembly.lines.map(({ statement }, index) => [statement.kind === "label" && statement.name, index]),
    );
  }

  /** Returns one state for each combination of the flags that are live at `state`. */
  listFlagCombinations(state: MachineState): MachineState[] {
    const liveFlags = this.liveFlags[state.index];
    return Array.from({ length: 256 }, (_, flags) => ({ ...state, flags })).filter(
      ({ flags }) => (flags & liveFlags) === flags,
    );
  }

  /** Throws a `CompileError` if the instruction can write what it does not own, or cannot be analysed. */
  executeInstruction(state: MachineState, instruction: Instruction): Successor[] {
    const { mnemonic, mode } = instruction;
    const source = instruction.source as SourceLocation;
    const next = { ...state, index: state.index + 1, time: state.time + getBaseCycles(instruction) };
    const readRegister = (name: string): Bytes => state.cells.get(name) ?? ANY_BYTE;
    if (mode === "relative" || /^(jmp|jsr|rts)$/.test(mnemonic)) return this.executeJump(state, next, instruction);
    if (isStore(instruction))
      return [
        this.writeMemory(next, this.memory.listAccesses(instruction, state.cells), readRegister(mnemonic[2]), source),
      ];
    if (/^p[hl][ap]$/.test(mnemonic)) return this.executeStackAccess(next, mnemonic, source);
    switch (mnemonic) {
      case "nop":
      case "cld":
      case "sei":
      case "cli":
        return [next];
      case "clc":
      case "sec":
        return [{ ...next, flags: (state.flags & ~CARRY) | Number(mnemonic === "sec") }];
      case "clv":
        return [{ ...next, flags: state.flags & ~OVERFLOW }];
      case "txs":
        if (state.returnIndexes.length > 0)
          throwAssemblyError("a subroutine of a kernel cannot change the stack pointer", source);
        return [{ ...next, cells: setCell(state.cells, "s", readRegister("x")) }];
      default:
        if (!OPERATIONS[getOperationName(mnemonic)])
          throwAssemblyError(`a kernel cannot use ${mnemonic}`, source, "Remove it.");
        return this.executeOperation(next, instruction);
    }
  }

  private executeOperation(next: MachineState, instruction: Instruction): Successor[] {
    const { mnemonic, mode } = instruction;
    const readRegister = (name: string): Bytes => next.cells.get(name) ?? ANY_BYTE;
    const register = /^(ld.|cp.|in[xy]|de[xy]|t..)$/.test(mnemonic) ? mnemonic[2] : "a";
    const name = getOperationName(mnemonic);
    const applyOperation = (
      state: MachineState,
      first: Bytes,
      second: Bytes,
      storeResult: (state: MachineState, results: Bytes, operands: Bytes) => Successor,
    ): Successor[] =>
      this.alu
        .evaluate(name, first, second, state.flags & CARRY, this.liveFlags[state.index])
        .map(({ flags, results, operands }) =>
          storeResult(
            { ...state, flags: (state.flags & ~(OPERATIONS[name]?.changedFlags ?? 0)) | flags },
            results,
            operands,
          ),
        );
    const storeInRegister = (state: MachineState, results: Bytes, operands: Bytes): Successor => {
      const cells = setCell(state.cells, register, name === "cmp" ? operands : results);
      return { ...state, cells: mnemonic === "lax" ? setCell(cells, "x", results) : cells };
    };
    if (mode === "implied")
      return applyOperation(
        next,
        readRegister(mnemonic[0] === "t" ? mnemonic[1] : register),
        UNUSED_OPERAND,
        storeInRegister,
      );

    const accesses = mode === "immediate" ? undefined : this.memory.listAccesses(instruction, next.cells);
    const readAll = (group: readonly Access[]): Bytes =>
      group.reduce((bytes, access) => bytes | this.memory.readByte(access, next.cells), 0n);
    const operandsByPenalty: [penalty: number, value: Bytes][] = accesses
      ? [...Map.groupBy(accesses, ({ crossesPage }) => Number(crossesPage))].map(([penalty, group]) => [
          penalty,
          readAll(group),
        ])
      : (hasPageCrossPenalty(instruction) ? [0, 1] : [0]).map((penalty) => [
          penalty,
          mode === "immediate" ? this.memory.readImmediate(instruction) : ANY_BYTE,
        ]);
    return operandsByPenalty.flatMap(([penalty, value]) => {
      const state = { ...next, time: next.time + penalty };
      const storeInMemory = (result: MachineState, bytes: Bytes): Successor =>
        this.writeMemory(result, accesses, bytes, instruction.source as SourceLocation);
      if (mnemonic === "dcp") {
        const [{ results }] = this.alu.evaluate("dec", value, UNUSED_OPERAND, 0, 0);
        return applyOperation(storeInMemory(state, results), readRegister("a"), results, storeInRegister);
      }
      if (isReadModifyWrite(instruction)) return applyOperation(state, value, UNUSED_OPERAND, storeInMemory);
      if (mnemonic === "bit") return applyOperation(state, value, readRegister("a"), (result) => result);
      return name === "load"
        ? applyOperation(state, value, UNUSED_OPERAND, storeInRegister)
        : applyOperation(state, readRegister(register), value, storeInRegister);
    });
  }

  private writeMemory(
    state: MachineState,
    accesses: readonly Access[] | undefined,
    value: Bytes,
    source: SourceLocation,
  ): Successor {
    const isSync = !!accesses?.some(({ variable, offset }) => !variable && offset === BEAM.syncAddress);
    const problem = !accesses
      ? "an address that the build cannot determine"
      : (accesses.map((access) => this.memory.checkWrite(access, value)).find(Boolean) ??
        (isSync && accesses.length > 1 ? "WSYNC on some paths only" : undefined));
    if (problem || !accesses) throw new CompileError([createForeignWriteDiagnostic(problem ?? "", source)]);
    let { cells } = state;
    for (const { variable, offset } of accesses) {
      const oldValue =
        variable && accesses.length > 1 ? (cells.get(variable.firstCell + offset) ?? variable.ranges[offset]) : 0n;
      if (variable) cells = setCell(cells, variable.firstCell + offset, value | oldValue);
    }
    return { ...state, cells, isSync };
  }

  /** Moves the stack pointer by `step`. Returns the state, and the addresses of the byte that is pushed or pulled. */
  private moveStackPointer(state: MachineState, step: 1 | -1): [MachineState, number[]] {
    const pointers = this.alu.listMembers(state.cells.get("s") ?? ANY_BYTE);
    const movedPointers = pointers.reduce((bytes, pointer) => bytes | createSingleton(pointer + step), 0n);
    return [
      { ...state, cells: setCell(state.cells, "s", movedPointers) },
      pointers.map((pointer) => (step > 0 ? pointer + 1 : pointer) & 255),
    ];
  }

  /** A push can also write a TIA register, if the stack pointer is in their range. */
  private pushByte(state: MachineState, value: Bytes, source: SourceLocation, isCall = false): Successor {
    const [moved, addresses] = this.moveStackPointer(state, -1);
    const cell = 0x100 + addresses[0];
    if (addresses.length === 1 && cell >= FIRST_STACK_CELL) {
      this.stackBytes = Math.max(this.stackBytes, 0x200 - cell);
      return { ...moved, cells: setCell(moved.cells, cell, value) };
    }
    return this.writeMemory(
      moved,
      isCall ? undefined : addresses.map((offset) => ({ offset, crossesPage: false })),
      value,
      source,
    );
  }

  private executeStackAccess(next: MachineState, mnemonic: string, source: SourceLocation): Successor[] {
    if (mnemonic[1] === "h")
      return [this.pushByte(next, mnemonic === "pha" ? (next.cells.get("a") ?? ANY_BYTE) : ANY_BYTE, source)];
    const [state, addresses] = this.moveStackPointer(next, 1);
    const value = addresses.reduce((bytes, address) => bytes | (state.cells.get(0x100 + address) ?? ANY_BYTE), 0n);
    if (value === 0n) throwAssemblyError("this instruction pulls a return address", source);
    if (mnemonic === "plp")
      throwAssemblyError("a kernel cannot use plp, which can set decimal mode", source, "Remove it.");
    return this.alu
      .evaluate("load", value, UNUSED_OPERAND, 0, this.liveFlags[state.index])
      .map(({ flags, results }) => ({
        ...state,
        flags: (state.flags & (CARRY | OVERFLOW)) | flags,
        cells: setCell(state.cells, "a", results),
      }));
  }

  /** The two bytes of a return address are modelled as empty sets. */
  private executeJump(state: MachineState, next: MachineState, instruction: Instruction): Successor[] {
    const { mnemonic, mode, operand, targets } = instruction;
    const source = instruction.source as SourceLocation;
    const { lines } = this.assembly;
    if (mnemonic === "rts") {
      const [halfPulled, [address]] = this.moveStackPointer(next, 1);
      const index = state.returnIndexes.at(-1);
      if (index === undefined || state.cells.get(0x100 + address) !== 0n)
        throwAssemblyError(
          "rts has no return address on the stack",
          source,
          "A kernel ends after its last instruction, or at `jmp kernel_end`.",
        );
      return [{ ...this.moveStackPointer(halfPulled, 1)[0], index, returnIndexes: state.returnIndexes.slice(0, -1) }];
    }
    const findLabel = (name: string | undefined): number =>
      ((mode === "indirect" || operand?.offset === 0) && this.labelIndexes.get(name)) ||
      throwAssemblyError("the target of this jump is not a label of the kernel", source);
    if (mode === "indirect") {
      const indexes = (targets ?? []).map(findLabel);
      return this.memory.listWords(instruction, state.cells).map((address) => ({
        ...next,
        index:
          indexes.find((index) => lines[index].address === address) ??
          throwAssemblyError(
            "the vector can hold an address that is not among this jump's targets",
            source,
            "List the labels in a comment: `; @to first, second`.",
          ),
      }));
    }
    const index = findLabel(operand?.symbol);
    if (mnemonic === "jsr") {
      const pushed = this.pushByte(this.pushByte(next, 0n, source, true), 0n, source, true);
      return [{ ...pushed, index, returnIndexes: [...state.returnIndexes, next.index] }];
    }
    const branch = BRANCHES[mnemonic];
    if (!branch) return [{ ...next, index }];
    const isTaken = ((state.flags & branch[0]) !== 0) === branch[1];
    return [
      isTaken
        ? { ...state, index, time: state.time + getTakenBranchCycles(lines[state.index].address, lines[index].address) }
        : next,
    ];
  }
}
