/** Resolves an operand to the RAM cells and ROM bytes that it can access, and to its page-crossing penalty. */
import type { ControlFlowGraph } from "../flow.ts";
import { hasPageCrossPenalty, isSamePage } from "../opcodes.ts";
import { AssemblyError, type Instruction } from "../statement.ts";
import { evaluateExpression } from "../symbols.ts";
import type { MemoryMap } from "../target.ts";
import { ANY_BYTE, type ByteSet, type ByteSetTable, EMPTY_SET } from "./byte-sets.ts";
import { A, type AbstractState, type Cell, FIRST_RAM_CELL, NO_CELL, X, Y } from "./state.ts";

/** An array in RAM; `address` is its read address. Indexed accesses through its symbol are assumed to be in bounds. */
export interface ArrayExtent {
  readonly address: number;
  readonly size: number;
}

export interface MemoryAccess {
  readonly cells: readonly Cell[];
  /** The values that the access can read outside RAM. */
  readonly nonRamValues: ByteSet;
  /** The accessed cell if it is uniquely determined, otherwise `NO_CELL`. */
  readonly uniqueCell: Cell;
  /** 1 if the access can incur the page-crossing penalty, otherwise 0. */
  readonly penaltyCycles: number;
}

export type AccessResolver = (state: AbstractState) => MemoryAccess;

/** A read through a pointer with more possible addresses than this yields `ANY_BYTE`. */
const MAX_POINTER_ADDRESSES = 256;

export class OperandAnalyser {
  readonly cellCount: number;
  readonly #flow: ControlFlowGraph;
  readonly #sets: ByteSetTable;
  readonly #memory: MemoryMap;
  readonly #arrays: readonly { readonly first: Cell; readonly last: Cell }[];

  constructor(flow: ControlFlowGraph, sets: ByteSetTable, memory: MemoryMap, arrays: readonly ArrayExtent[]) {
    this.#flow = flow;
    this.#sets = sets;
    this.#memory = memory;
    this.#arrays = arrays.map(({ address, size }) => ({
      first: this.getCell(address),
      last: this.getCell(address) + size - 1,
    }));
    this.cellCount = FIRST_RAM_CELL + memory.zeroPage.size + (memory.splitPort?.size ?? 0);
  }

  getCell(address: number): Cell {
    const { zeroPage, splitPort } = this.#memory;
    if (address >= zeroPage.start && address < zeroPage.start + zeroPage.size)
      return FIRST_RAM_CELL + address - zeroPage.start;
    if (!splitPort) return NO_CELL;
    const { read, write, size } = splitPort;
    if (address >= read && address < read + size) return FIRST_RAM_CELL + zeroPage.size + address - read;
    if (address >= write && address < write + size) return FIRST_RAM_CELL + zeroPage.size + address - write;
    return NO_CELL;
  }

  createResolver(lineIndex: number): AccessResolver {
    const instruction = this.#flow.getLine(lineIndex).statement as Instruction;
    const { mode, operand } = instruction;
    const createConstantResolver =
      (access: MemoryAccess): AccessResolver =>
      () =>
        access;
    if (!operand)
      return createConstantResolver({ cells: [A], nonRamValues: EMPTY_SET, uniqueCell: A, penaltyCycles: 0 });
    const base = evaluateExpression(operand, this.#flow.assembly.symbols);
    if (mode === "immediate")
      return createConstantResolver({ cells: [], nonRamValues: base & 255, uniqueCell: NO_CELL, penaltyCycles: 0 });
    if (mode === "zeroPage" || mode === "absolute")
      return createConstantResolver(this.#resolveAccess(lineIndex, [base], 0));
    if (mode === "indirectY" && hasPageCrossPenalty(instruction)) return this.#createIndirectResolver(lineIndex, base);
    if (!/^(zeroPage|absolute)[XY]$/.test(mode)) {
      throw new AssemblyError(
        `WCET analysis does not support the ${mode} access after label ${this.#flow.getPrecedingLabel(lineIndex)}`,
      );
    }
    const register = mode.endsWith("X") ? X : Y;
    const mask = mode.startsWith("zeroPage") ? 0xff : 0xffff;
    const accessCache = new Map<ByteSet, MemoryAccess>();
    const isInBounds = this.#createBoundsTest(operand.symbol);
    return (state) => {
      const index = state.readCell(register);
      let access = accessCache.get(index);
      if (!access) {
        const allAddresses = this.#sets.members[index].map((offset) => (base + offset) & mask);
        const inBoundsAddresses = allAddresses.length > 1 ? allAddresses.filter(isInBounds) : allAddresses;
        const addresses = inBoundsAddresses.length > 0 ? inBoundsAddresses : allAddresses;
        const crossesPage =
          hasPageCrossPenalty(instruction) &&
          (this.#flow.isRelocatable || addresses.some((address) => !isSamePage(base, address)));
        access = this.#resolveAccess(lineIndex, addresses, Number(crossesPage));
        accessCache.set(index, access);
      }
      return access;
    };
  }

  /** Returns a function that reads the possible values of the two bytes at `address`, low byte first. */
  createWordReader(lineIndex: number, address: number): (state: AbstractState) => ByteSet[] {
    const byteAccesses = [address, address + 1].map((byteAddress) => this.#resolveAccess(lineIndex, [byteAddress], 0));
    return (state) => byteAccesses.map((access) => this.readValue(access, state));
  }

  readValue({ cells, nonRamValues, uniqueCell, penaltyCycles }: MemoryAccess, state: AbstractState): ByteSet {
    state.cycles += penaltyCycles;
    if (uniqueCell !== NO_CELL) return state.readCell(uniqueCell);
    let value = nonRamValues;
    for (const cell of cells) value = this.#sets.computeUnion(value, state.readCell(cell));
    return value;
  }

  writeValue({ cells, uniqueCell }: MemoryAccess, state: AbstractState, value: ByteSet): void {
    if (uniqueCell !== NO_CELL) state.writeCell(uniqueCell, value);
    else for (const cell of cells) state.writeCellWeakly(cell, value);
  }

  #createIndirectResolver(lineIndex: number, pointer: number): AccessResolver {
    const readPointer = this.createWordReader(lineIndex, pointer);
    const accessCache = new Map<string, MemoryAccess>();
    return (state) => {
      const addressParts = [...readPointer(state), state.readCell(Y)];
      const access = accessCache.get(`${addressParts}`) ?? this.#resolveIndirectAccess(lineIndex, addressParts);
      accessCache.set(`${addressParts}`, access);
      return access;
    };
  }

  #resolveIndirectAccess(lineIndex: number, addressParts: readonly ByteSet[]): MemoryAccess {
    const [lowBytes, highBytes, indexes] = addressParts.map((set) => this.#sets.members[set]);
    const penaltyCycles = Number(
      this.#flow.isRelocatable || lowBytes[lowBytes.length - 1] + indexes[indexes.length - 1] > 255,
    );
    if (lowBytes.length * highBytes.length * indexes.length > MAX_POINTER_ADDRESSES)
      return { cells: [], nonRamValues: ANY_BYTE, uniqueCell: NO_CELL, penaltyCycles: penaltyCycles };
    const addresses = highBytes.flatMap((high) => lowBytes.flatMap((low) => indexes.map((y) => high * 256 + low + y)));
    return this.#resolveAccess(lineIndex, addresses, penaltyCycles);
  }

  #resolveAccess(lineIndex: number, addresses: readonly number[], penaltyCycles: number): MemoryAccess {
    const cells: Cell[] = [];
    const bytes: (number | undefined)[] = [];
    for (const address of addresses) {
      const cell = this.getCell(address);
      if (cell === NO_CELL) bytes.push(this.#flow.readRom(lineIndex, address));
      else cells.push(cell);
    }
    const nonRamValues =
      bytes.length === 0
        ? EMPTY_SET
        : bytes.every((byte) => byte !== undefined)
          ? this.#sets.internSet(bytes)
          : ANY_BYTE;
    return {
      cells,
      nonRamValues: nonRamValues,
      uniqueCell: addresses.length === 1 ? (cells[0] ?? NO_CELL) : NO_CELL,
      penaltyCycles: penaltyCycles,
    };
  }

  /**
   * Returns a test for whether an address is inside the array or table `symbol`. The compiler has proved or checked
   * every index, so no access is out of bounds.
   */
  #createBoundsTest(symbol: string | undefined): (address: number) => boolean {
    const start = this.#flow.assembly.symbols.get(symbol ?? "");
    if (symbol === undefined || start === undefined) return () => true;
    const cell = this.getCell(start);
    if (cell === NO_CELL) {
      const size = this.#flow.getDataSize(symbol);
      return (address) => size === 0 || (address >= start && address < start + size);
    }
    const containingArrays = this.#arrays.filter(({ first, last }) => cell >= first && cell <= last);
    if (containingArrays.length === 0) return () => true;
    // Each of these arrays contains `cell`, so their union is contiguous.
    const [first, last] = [
      Math.min(...containingArrays.map(({ first }) => first)),
      Math.max(...containingArrays.map(({ last }) => last)),
    ];
    return (address) => this.getCell(address) >= first && this.getCell(address) <= last;
  }
}
