/**
 * The compiler's IR: a control-flow graph of operations on exact integers, with JavaScript semantics. Values have no
 * width; range analysis derives it. Booleans are 0 and 1. Lowering uses `get` and `set` for locals, and `promoteToSsa`
 * converts those to SSA form.
 */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Field } from "../../lang/index.ts";
import type { Instruction } from "../../m6502/statement.ts";

/** An integer interval; `lo` and `hi` are inclusive. */
export interface Range {
  readonly lo: number;
  readonly hi: number;
}

/** An array of cells; a scalar has length 1. */
export interface Region {
  /** A valid assembly symbol, unique in the program. */
  readonly name: string;
  /** An invariant: the value of every cell is in this range. */
  readonly range: Range;
  /** The contents of a ROM table, or the initial values of RAM. `values.length` is the region's cell count. */
  readonly values: readonly number[];
  readonly space: "ram" | "rom";
  /** The number of rows stored in ROM. Set only on a patchable table, whose contents no pass may depend on. */
  readonly storedRowCount?: number;
  /** The declared state field of a RAM region. A script's region holds its resume point, or 0 after it has ended. */
  readonly field?: Field;
  /** Whether the region holds a top-level variable or a property of a plain object, and not a local array. */
  readonly isUndeclared?: boolean;
  /** Whether external assembly reads or writes the region between calls of the entry functions. */
  readonly exported?: boolean;
  /** Whether the region has a zero-page address that the RAM allocator does not choose. */
  readonly isFixed?: boolean;
  /** Whether the cells are hardware registers, which must not be read back after a store. */
  readonly isWriteOnly?: boolean;
  readonly source?: SourceLocation;
}

export interface Variable {
  readonly name: string;
  readonly source?: SourceLocation;
  /** Set if the variable holds a fixed-point number. */
  fractionBits?: number;
  /** A range that is valid at every read of the variable. */
  range?: Range;
}

/** A run-time check whose failure halts the ROM. */
export interface Fault {
  readonly kind: "store" | "index" | "division" | "overflow" | "throw";
  /** The checked invariant, as shown in messages: `hero.x stays within 0..159`. */
  readonly claim: string;
  readonly source: SourceLocation;
}

export type BinaryOp =
  | "add"
  | "sub"
  | "mul"
  | "floorDiv"
  | "truncDiv"
  | "rem"
  | "shl"
  | "shr"
  | "ushr"
  | "and"
  | "or"
  | "xor"
  | "min"
  | "max"
  | CompareOp;

export type CompareOp = "eq" | "ne" | "lt" | "le";

/** An opcode and its attributes. The comment on each variant lists its `args`. */
export type Operation =
  /** Belongs to no block. */
  | { op: "const"; value: number }
  /** Belongs to no block; see `Func.params`. */
  | { op: "param" }
  /** [a, b]. The divisor of `floorDiv`, `truncDiv` and `rem` has passed a `nonzero` check. */
  | { op: BinaryOp }
  /** [a] */
  | { op: "abs" }
  /** [a]: wrapped into `bounds`, which span a power of two, as a typed array would. */
  | { op: "wrap"; bounds: Range }
  /** [a]: returns a, or halts if it is outside `bounds`. Without `fault` it is an assumption, and emits no code. */
  | { op: "check"; bounds: Range; fault?: Fault }
  /** [a]: returns a, or halts if it is 0. */
  | { op: "nonzero"; fault: Fault }
  /** [index], known to be in bounds. The timing analysis assumes that the loaded byte is in `bounds`. */
  | { op: "load"; region: Region; bounds?: Range }
  /** [index, value]. The index is known to be in bounds, and the value in `region.range`. */
  | { op: "store"; region: Region }
  /** One argument for each parameter. */
  | { op: "call"; callee: Func }
  | { op: "get"; variable: Variable }
  /** [value] */
  | { op: "set"; variable: Variable }
  /** One argument for each of the block's predecessors. Phis come first in their block. */
  | { op: "phi"; variable?: Variable }
  /** Suspends the script until it is resumed. Any RAM may change during the suspension. */
  | { op: "yield" };

export type Value = Operation & {
  args: Value[];
  /** The proven range of the result. */
  range: Range;
  /** The current approximation of the result's range during range analysis. */
  estimate: Range;
  source?: SourceLocation;
  block?: Block;
  /** Set by a pass that has replaced this value; `normaliseGraph` rewrites its uses. */
  replacement?: Value;
};

/** The control transfer that ends a block. The comment on each variant lists `args`, then the block's `successors`. */
export type Terminator = { args: Value[]; source?: SourceLocation } /** [] → [target] */ & (
  | { kind: "jump" }
  /** [condition] → [when not 0, when 0]. `probability`, of the first, overrides the static estimate. */
  | { kind: "branch"; probability?: number }
  /** [value] → distinct blocks, the default last; `cases[i]` lists the case values of successor i. */
  | { kind: "switch"; cases: number[][] }
  /** [] or [result] → [] */
  | { kind: "return" }
  /** [] → []. Without `fault`, the terminator is unreachable. */
  | { kind: "stop"; fault?: Fault }
);

export interface Block {
  /** The index in `Func.blocks`; valid after `normaliseGraph`. */
  id: number;
  code: Value[];
  terminator: Terminator;
  successors: Block[];
  predecessors: Block[];
  /** The immediate dominator; valid after `normaliseGraph`. */
  dominator?: Block;
  /** Set on the header block of a source-level loop: the source location of that loop. */
  loop?: SourceLocation;
}

/** Fixed instructions that are emitted at each call. */
export interface ExternalCode {
  readonly instructions: readonly Instruction[];
  /** For each byte of each parameter, low byte first: its register, or its slot among the overlaid locals. */
  readonly parameters: readonly (readonly ("a" | "x" | "y" | number)[])[];
  /** The result is unsigned. Its low byte is in A, and the others are in the first slots. */
  readonly resultBytes: number;
  /** The letters of the registers that it changes. */
  readonly clobbers: string;
}

export interface Func {
  /** Set on a function that no pass may change or inline: see `external.ts`. */
  readonly external?: ExternalCode;
  /** A valid assembly symbol, unique in the program. */
  readonly name: string;
  readonly source?: SourceLocation;
  /** The JavaScript function from which it was lowered. */
  origin?: object;
  params: Value[];
  /** The entry block is first, and has no predecessors. */
  blocks: Block[];
  /** Whether every `return` terminator has a result argument. */
  returnsValue: boolean;
}

/** One generator function, as started in one script field. */
export interface ScriptBody {
  /**
   * Its first parameter is the slot index, and its first operation is a `yield`; every `yield*` is inlined. Calling it
   * starts the script in that slot.
   */
  readonly func: Func;
  /** The JavaScript generator function from which `func` was lowered. */
  readonly origin: object;
}

/** A field of type `script`. */
export interface ScriptField {
  readonly region: Region;
  /** Takes a slot index and runs that slot's script up to the next `yield`. Lowering leaves its body empty. */
  readonly resume: Func;
  readonly bodies: ScriptBody[];
}

export interface Program {
  /** Functions that external code calls, with no arguments. */
  readonly entries: Func[];
  /** Every RAM region that the code references, and every exported one. */
  readonly state: Region[];
  readonly scripts: ScriptField[];
  /** Returns a symbol derived from `hint` that is unique in the program. */
  readonly createUniqueName: (hint: string) => string;
}
