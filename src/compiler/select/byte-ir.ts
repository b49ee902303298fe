/** The byte-level IR for instruction selection. Each operation is one ALU operation; the carry flag chains them. */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Expression, Instruction } from "../../m6502/statement.ts";
import type { Fault, Range, Region } from "../ir/types.ts";

export type MemorySpace = "zeroPage" | "splitPort" | "rom";

/** The same byte of every element of a region, or any other contiguous byte array that has a symbol. */
export interface BytePlane {
  readonly symbol: string;
  readonly start: number;
  readonly space: MemorySpace;
  readonly region?: Region;
}

/** The overlaid locals. Operations address these bytes directly only to pass arguments, results and pointers. */
export const LOCALS_PLANE: BytePlane = { symbol: "toady_locals", start: 0, space: "zeroPage" };

/** A byte operand: a constant (`number`), a local that may be allocated to a register, or a memory cell. */
export interface Operand {
  /** Unique within the function. Equal operands are interned as one object. */
  readonly id: number;
  readonly kind: "number" | "local" | "cell";
  /** The value of a constant, or the offset of a cell in its plane. */
  readonly value: number;
  /** The value of a constant that is resolved at assembly time. */
  readonly expression?: Expression;
  readonly plane?: BytePlane;
  /** The index of an indexed cell: a local, or a cell that is not itself indexed. */
  readonly index?: Operand;
  /** The range of the cell's value at every read through this operand. */
  readonly bounds?: Range;
}

export class OperandPool {
  readonly all: Operand[] = [];
  private readonly constants = new Map<number, Operand>();
  private readonly cells = new Map<BytePlane, Map<number, Operand>>();
  /** The destination of results that are never read. */
  readonly scratch = this.createLocal();

  createLocal(): Operand {
    return this.createOperand("local", 0);
  }

  getConstant(value: number): Operand {
    const operand = this.constants.get(value & 255) ?? this.createOperand("number", value & 255);
    this.constants.set(value & 255, operand);
    return operand;
  }

  createSymbolicConstant(expression: Expression): Operand {
    return this.createOperand("number", Number.NaN, undefined, undefined, expression);
  }

  getCell(plane: BytePlane, offset: number, index?: Operand): Operand {
    if (index?.kind === "number") return this.getCell(plane, offset + index.value);
    const cells = this.cells.get(plane) ?? new Map<number, Operand>();
    const key = offset + (index ? (index.id + 1) * 2 ** 17 : 0);
    const operand = cells.get(key) ?? this.createOperand("cell", offset, plane, index);
    this.cells.set(plane, cells.set(key, operand));
    return operand;
  }

  /** Returns a distinct operand for `cell` that carries `bounds`, or `cell` itself if `bounds` is undefined. */
  attachBounds(cell: Operand, bounds: Range | undefined): Operand {
    return bounds ? Object.assign(this.createOperand("cell", cell.value, cell.plane, cell.index), { bounds }) : cell;
  }

  private createOperand(
    kind: Operand["kind"],
    value: number,
    plane?: BytePlane,
    index?: Operand,
    expression?: Expression,
  ): Operand {
    const operand = { id: this.all.length, kind, value, expression, plane, index, bounds: undefined };
    this.all.push(operand);
    return operand;
  }
}

export const getConstantValue = (operand: Operand | undefined): number | undefined =>
  operand?.kind === "number" && !operand.expression ? operand.value : undefined;

/** Whether a write to `written` can change the value of `operand`. */
export function dependsOnOperand(operand: Operand, written: Operand): boolean {
  if (operand === written) return true;
  if (operand.kind !== "cell") return false;
  if (operand.plane === written.plane && (operand.index !== written.index || operand.value === written.value))
    return true;
  return operand.index !== undefined && dependsOnOperand(operand.index, written);
}

export const readsAnyPlane = (operand: Operand, planes: ReadonlySet<BytePlane>): boolean =>
  operand.plane !== undefined &&
  (planes.has(operand.plane) || (operand.index !== undefined && readsAnyPlane(operand.index, planes)));

export type Register = 0 | 1 | 2;
export const [A, X, Y] = [0, 1, 2] as const;
export const REGISTERS: readonly Register[] = [A, X, Y];
export type OperandsByRegister = readonly (Operand | undefined)[];

/** The calling convention and the side effects of a compiled function. */
export interface Signature {
  readonly name: string;
  /** The code of an external function, which replaces each call. */
  readonly inlineInstructions?: readonly Instruction[];
  /** For each byte of each parameter: its register or local slot, or undefined if it is never read. */
  readonly params: readonly (readonly ({ register: Register } | { slot: number } | undefined)[])[];
  /**
   * A result within 0..1 is returned in the carry. Otherwise the low byte is in A, and the rest in the first local
   * slots.
   */
  readonly result?: Range;
  /** A bit mask of the registers that the function clobbers. */
  readonly clobberMask: number;
  /** The local slots that the function or its callees use. */
  readonly slots: ReadonlySet<number>;
  readonly writtenPlanes: ReadonlySet<BytePlane>;
}

/** The carry that an operation requires: a constant, the carry out of an earlier operation ("flag"), or any value. */
export type CarryInput = 0 | 1 | "flag" | "any";

export interface ByteOperation {
  /**
   * `loadIndirect` reads at offset `a` from the pointer in the first two local slots. `cmp` sets the carry if a >= b.
   */
  op: "move" | "and" | "ora" | "eor" | "adc" | "sbc" | "rol" | "ror" | "cmp" | "loadIndirect" | "call";
  destination?: Operand;
  a?: Operand;
  b?: Operand;
  carry: CarryInput;
  /** The carry after the operation, if range analysis determines it. */
  carryOut?: 0 | 1;
  /** Set on a subtraction that clears the carry exactly when it sets bit 7 of its result. */
  borrowsIfNegative?: boolean;
  call?: { readonly signature: Signature; args: OperandsByRegister };
  source?: SourceLocation;
}

export const setsCarry = ({ op }: ByteOperation): boolean =>
  op === "adc" || op === "sbc" || op === "rol" || op === "ror" || op === "cmp" || op === "call";

export interface ByteTerminator {
  /**
   * The five conditional kinds branch to the first successor if true; with two operands, `negative` tests `a - b`.
   * `table` jumps through the pointer in the first two local slots.
   */
  kind: "jump" | "zero" | "negative" | "carry" | "equal" | "atLeast" | "table" | "return" | "stop";
  a?: Operand;
  b?: Operand;
  carry: CarryInput;
  fault?: Fault;
  /** The symbols of the jump table's low and high bytes, and the successor index of each entry. */
  table?: { readonly low: string; readonly high: string; readonly entries: readonly number[] };
  source?: SourceLocation;
}

export interface ByteBlock {
  id: number;
  operations: ByteOperation[];
  terminator: ByteTerminator;
  successors: ByteBlock[];
  predecessors: ByteBlock[];
  /** The estimated execution count per call of the function. */
  frequency: number;
  /** Defined if the block is a loop header. */
  loop?: { readonly maxIterations?: number; readonly source?: SourceLocation };
}

export interface ByteFunction {
  readonly operands: OperandPool;
  /** In reverse postorder. */
  blocks: ByteBlock[];
  /** The bytes of each parameter. */
  params: Operand[][];
  readonly result?: Range;
}

/** Calls `visit` with every operand that `operation` reads, including indexes. */
export function forEachRead(operation: ByteOperation | ByteTerminator, visit: (operand: Operand) => void): void {
  const visitWithIndexes = (operand: Operand | undefined): void => {
    for (let part = operand; part; part = part.index) visit(part);
  };
  visitWithIndexes(operation.a);
  visitWithIndexes(operation.b);
  if (!("op" in operation)) return;
  visitWithIndexes(operation.destination?.index);
  operation.call?.args.forEach(visitWithIndexes);
}

/** Replaces each local in `code` with the operand that `getReplacement` returns for it, if any. */
export function substituteLocals(code: ByteFunction, getReplacement: (local: Operand) => Operand | undefined): void {
  const mapOperand = <T extends Operand | undefined>(operand: T): Operand | T => {
    if (operand?.kind === "local") return getReplacement(operand) ?? operand;
    if (!operand?.index || mapOperand(operand.index) === operand.index) return operand;
    const cell = code.operands.getCell(operand.plane as BytePlane, operand.value, mapOperand(operand.index));
    return code.operands.attachBounds(cell, operand.bounds);
  };
  for (const block of code.blocks) {
    for (const operation of block.operations) {
      [operation.destination, operation.a, operation.b] = [
        mapOperand(operation.destination),
        mapOperand(operation.a),
        mapOperand(operation.b),
      ];
      if (operation.call) operation.call.args = operation.call.args.map(mapOperand);
    }
    block.operations = block.operations.filter(({ op, destination, a }) => op !== "move" || destination !== a);
    [block.terminator.a, block.terminator.b] = [mapOperand(block.terminator.a), mapOperand(block.terminator.b)];
  }
  code.params = code.params.map((bytes) => bytes.map(mapOperand));
}
