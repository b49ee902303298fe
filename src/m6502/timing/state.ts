/** The possible values of the registers and RAM at one program point, and the maximum cycle count to reach it. */
import type { BasicBlock } from "./blocks.ts";
import { type ByteSet, type ByteSetTable, MAX_SET_COUNT } from "./byte-sets.ts";

/** The index of a register, a flag, a stack byte or a RAM byte. */
export type Cell = number;

export const [A, X, Y, C, Z, N, V]: Cell[] = [0, 1, 2, 3, 4, 5, 6];
/** The first cell of the bytes pushed by the current subroutine. */
export const FIRST_STACK_CELL: Cell = 7;
/** Cells are stored in copy-on-write rows that are shared between states. The first row is never shared. */
export const CELLS_PER_ROW = 16;
export const FIRST_RAM_CELL: Cell = CELLS_PER_ROW;
export const NO_CELL: Cell = -1;

/** Marks a cell that the subroutine has not written. */
const UNWRITTEN = -1;
/** Added to the set id of a cell that only some paths have written: the cell may also contain its value on entry. */
const MAYBE_WRITTEN = MAX_SET_COUNT;
const UNWRITTEN_ROW: readonly number[] = Array.from({ length: CELLS_PER_ROW }, () => UNWRITTEN);

/** The worst-case path, as a linked list from its last block to its first. */
export interface CriticalPath {
  readonly block: BasicBlock;
  /** The cycles from the subroutine's entry to the end of `block`. */
  readonly cycles: number;
  /** The worst-case path through the subroutine that `block` calls. */
  readonly callee?: CriticalPath;
  readonly previous?: CriticalPath;
}

/** The cost and the effects of a subroutine call, for one class of return paths. */
export interface CallSummary {
  readonly cycles: number;
  readonly criticalPath: CriticalPath | undefined;
  /** Alternating cell indexes and entries, in ascending order of cell index. */
  readonly writes: readonly number[];
}

/** The origin of a flag: it was computed from the value in `register` and `memory`, minus `comparand` if defined. */
export interface FlagOrigin {
  readonly register: Cell;
  readonly memory: Cell;
  readonly comparand?: ByteSet;
}

/** Records only the subroutine's own writes, so that one analysis applies to every call with the same inputs. */
export class AbstractState {
  cycles = 0;
  criticalPath: CriticalPath | undefined = undefined;
  stackDepth = 0;
  /** For each of A, X and Y: a RAM cell known to contain the same value, or `NO_CELL`. */
  readonly registerAliases: Cell[] = [NO_CELL, NO_CELL, NO_CELL];
  zeroOrigin: FlagOrigin | undefined = undefined;
  carryOrigin: FlagOrigin | undefined = undefined;

  readonly #sets: ByteSetTable;
  readonly #readInput: (cell: Cell) => ByteSet;
  readonly #rows: number[][];

  private constructor(sets: ByteSetTable, readInput: (cell: Cell) => ByteSet, rows: number[][]) {
    this.#sets = sets;
    this.#readInput = readInput;
    this.#rows = rows;
    rows[0] = rows[0].slice();
  }

  /** `readInput` returns the value of a cell on entry to the subroutine. */
  static createEntryState(sets: ByteSetTable, cellCount: number, readInput: (cell: Cell) => ByteSet): AbstractState {
    return new AbstractState(sets, readInput, new Array(Math.ceil(cellCount / CELLS_PER_ROW)).fill(UNWRITTEN_ROW));
  }

  clone(): AbstractState {
    const copy = new AbstractState(this.#sets, this.#readInput, this.#rows.slice());
    copy.cycles = this.cycles;
    copy.criticalPath = this.criticalPath;
    copy.stackDepth = this.stackDepth;
    for (let register = A; register <= Y; register++) copy.registerAliases[register] = this.registerAliases[register];
    copy.zeroOrigin = this.zeroOrigin;
    copy.carryOrigin = this.carryOrigin;
    return copy;
  }

  readCell(cell: Cell): ByteSet {
    const entry = this.#rows[cell >> 4][cell & 15];
    if (entry === UNWRITTEN) return this.#readInput(cell);
    return entry < MAYBE_WRITTEN ? entry : this.#sets.computeUnion(entry - MAYBE_WRITTEN, this.#readInput(cell));
  }

  /** Returns the value of `flag` if the subroutine has set it to a known value, otherwise 2. */
  getKnownFlag(flag: Cell): number {
    const entry = this.#rows[0][flag];
    return entry === 0 || entry === 1 ? entry : 2;
  }

  writeCell(cell: Cell, value: ByteSet): void {
    this.#setEntry(cell, value);
    this.#invalidateAliases(cell);
  }

  setFlag(flag: Cell, value: ByteSet): void {
    this.#rows[0][flag] = value;
  }

  /** A weak update: `cell` either receives `value` or is unchanged. */
  writeCellWeakly(cell: Cell, value: ByteSet): void {
    this.writeCell(cell, this.#joinEntries(this.#rows[cell >> 4][cell & 15], value));
  }

  /** Refines `cell` to the more precise set `value`. This is not a write, so aliases remain valid. */
  narrowCell(cell: Cell, value: ByteSet): void {
    if (value !== this.readCell(cell)) this.#setEntry(cell, value);
  }

  /** The summary of this return state for callers. It retains no other reference to the analysis state. */
  get summary(): CallSummary {
    const writes: number[] = [];
    for (let row = 0; row < this.#rows.length; row++) {
      const entry = this.#rows[row];
      if (entry === UNWRITTEN_ROW) continue;
      for (let i = 0; i < (row === 0 ? FIRST_STACK_CELL : CELLS_PER_ROW); i++)
        if (entry[i] !== UNWRITTEN) writes.push(row * CELLS_PER_ROW + i, entry[i]);
    }
    return { cycles: this.cycles, criticalPath: this.criticalPath, writes };
  }

  applyCallSummary(callee: CallSummary): void {
    const { writes } = callee;
    let lastCopiedRow = 0;
    for (let index = 0; index < writes.length; index += 2) {
      const row = writes[index] >> 4;
      const i = writes[index] & 15;
      const previousEntry = this.#rows[row][i];
      const entry =
        writes[index + 1] < MAYBE_WRITTEN
          ? writes[index + 1]
          : this.#joinEntries(previousEntry, writes[index + 1] - MAYBE_WRITTEN);
      if (entry === previousEntry) continue;
      if (row > lastCopiedRow) this.#rows[row] = this.#rows[row].slice();
      lastCopiedRow = row;
      this.#rows[row][i] = entry;
    }
    this.registerAliases[A] = this.registerAliases[X] = this.registerAliases[Y] = NO_CELL;
    this.zeroOrigin = this.carryOrigin = undefined;
    this.cycles += callee.cycles;
  }

  /** Replaces this state with the least upper bound of itself and `otherState`. */
  joinState(otherState: AbstractState): void {
    for (let row = 0; row < this.#rows.length; row++) {
      const ownRow = this.#rows[row];
      const otherRow = otherState.#rows[row];
      if (ownRow === otherRow) continue;
      let mergedRow = ownRow;
      for (let i = 0; i < CELLS_PER_ROW; i++) {
        const entry = ownRow[i] === otherRow[i] ? ownRow[i] : this.#joinEntries(ownRow[i], otherRow[i]);
        if (entry === ownRow[i]) continue;
        if (mergedRow === ownRow && row > 0) mergedRow = ownRow.slice();
        mergedRow[i] = entry;
      }
      this.#rows[row] = mergedRow;
    }
    for (let register = A; register <= Y; register++) {
      if (this.registerAliases[register] !== otherState.registerAliases[register])
        this.registerAliases[register] = NO_CELL;
    }
    if (!isSameOrigin(this.zeroOrigin, otherState.zeroOrigin)) this.zeroOrigin = undefined;
    if (!isSameOrigin(this.carryOrigin, otherState.carryOrigin)) this.carryOrigin = undefined;
    if (otherState.cycles > this.cycles) {
      this.cycles = otherState.cycles;
      this.criticalPath = otherState.criticalPath;
    }
  }

  hasSameCells(otherState: AbstractState): boolean {
    return this.#rows.every((row, index) => row.every((entry, i) => entry === otherState.#rows[index][i]));
  }

  #joinEntries(a: number, b: number): number {
    if (a === UNWRITTEN || b === UNWRITTEN) return Math.max(a, b) | MAYBE_WRITTEN;
    return this.#sets.computeUnion(a & ~MAYBE_WRITTEN, b & ~MAYBE_WRITTEN) | ((a | b) & MAYBE_WRITTEN);
  }

  #setEntry(cell: Cell, entry: number): void {
    const row = cell >> 4;
    if (this.#rows[row][cell & 15] === entry) return;
    if (row > 0) this.#rows[row] = this.#rows[row].slice();
    this.#rows[row][cell & 15] = entry;
  }

  #invalidateAliases(cell: Cell): void {
    if (cell <= Y) this.registerAliases[cell] = NO_CELL;
    else if (cell < FIRST_RAM_CELL) return;
    for (let register = A; register <= Y; register++)
      if (this.registerAliases[register] === cell) this.registerAliases[register] = NO_CELL;
    this.zeroOrigin = removeCellFromOrigin(this.zeroOrigin, cell);
    this.carryOrigin = removeCellFromOrigin(this.carryOrigin, cell);
  }
}

function removeCellFromOrigin(origin: FlagOrigin | undefined, cell: Cell): FlagOrigin | undefined {
  if (origin === undefined || (origin.register !== cell && origin.memory !== cell)) return origin;
  const { register, memory, comparand } = origin;
  if (register === NO_CELL || memory === NO_CELL) return undefined;
  return register === cell ? { register: NO_CELL, memory, comparand } : { register, memory: NO_CELL, comparand };
}

const isSameOrigin = (a: FlagOrigin | undefined, b: FlagOrigin | undefined): boolean =>
  a === b || (a?.register === b?.register && a?.memory === b?.memory && a?.comparand === b?.comparand);
