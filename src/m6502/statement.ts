/** The assembly syntax tree. The compiler and the kernels produce it; the assembler and the formatters consume it. */
import type { SourceLocation } from "../diagnostics/source-location.ts";

export type AddressingMode =
  | "implied" // includes the accumulator mode
  | "immediate"
  | "zeroPage"
  | "zeroPageX"
  | "zeroPageY"
  | "absolute"
  | "absoluteX"
  | "absoluteY"
  | "indirect"
  | "indirectX"
  | "indirectY"
  | "relative";

/** `symbol + offset`, or `offset` alone if `symbol` is undefined. `part` selects one byte of the sum. */
export interface Expression {
  readonly symbol?: string;
  readonly offset: number;
  readonly part?: "low" | "high";
}

/** An inclusive range of cycles within a scanline. */
export interface CycleSpan {
  readonly first: number;
  readonly last: number;
}

export interface Instruction {
  readonly kind: "instruction";
  /** The mnemonic, in lower case. */
  readonly mnemonic: string;
  readonly mode: AddressingMode;
  readonly operand?: Expression;
  readonly source?: SourceLocation;
  readonly comment?: string;
  /** All target labels of a jump through a table, or of a branch that is always taken. */
  readonly targets?: readonly string[];
  /** An unchecked assumption: the byte that the instruction reads is in this inclusive range. */
  readonly readRange?: { readonly lo: number; readonly hi: number };
  /** If true, an absolute mode is replaced by its zero-page form when the operand is a constant below 256. */
  readonly allowsZeroPage?: boolean;
  /** Checked on every path: the scanline cycle on which the instruction ends, which is when a store takes effect. */
  readonly endCycle?: CycleSpan;
  /** Asserts that no page is crossed: by a taken branch, or by an indexed read with any index below this value. */
  readonly samePageLength?: number;
}

export interface Label {
  readonly kind: "label";
  readonly name: string;
  /** On a loop header: the maximum number of times that this label is executed per entry into the loop. */
  readonly maxIterations?: number;
  /** Checked on every path: the cycles of the scanline that have elapsed at this label. */
  readonly expectedCycle?: CycleSpan;
  /** An unchecked assumption: the cycles of the scanline that have elapsed at this label, on every incoming path. */
  readonly assumedCycle?: number;
  readonly source?: SourceLocation;
}

export interface DataDirective {
  readonly kind: "data";
  readonly bytes: readonly (number | Expression)[];
}

export interface Equate {
  readonly kind: "equate";
  readonly name: string;
  readonly value: Expression;
}

/** Pads up to the next address that is a multiple of `boundary`. */
export interface AlignDirective {
  readonly kind: "align";
  readonly boundary: number;
}

/** Assembles the following statements at `offset` in the image, for execution at `address`. */
export interface OriginDirective {
  readonly kind: "origin";
  readonly offset: number;
  readonly address: number;
}

export interface Comment {
  readonly kind: "comment";
  readonly text: string;
}

export type Statement = Instruction | Label | DataDirective | Equate | AlignDirective | OriginDirective | Comment;

/** Invalid assembly. Code that assembles an author's text converts it to a diagnostic; elsewhere it indicates a bug. */
export class AssemblyError extends Error {
  override readonly name = "AssemblyError";
}
