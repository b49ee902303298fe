/** The output of the assembler. */
import type { Statement } from "./statement.ts";
import type { SymbolTable } from "./symbols.ts";

export interface LocatedStatement<S extends Statement = Statement> {
  /** The statement, with its addressing mode resolved. */
  readonly statement: S;
  readonly address: number;
  /** The byte offset in the ROM image. */
  readonly offset: number;
  readonly size: number;
}

export interface Assembly {
  /** The image, from the first origin to the last byte. */
  readonly bytes: Uint8Array;
  /** The labels, the equates and the predefined symbols. */
  readonly symbols: SymbolTable;
  readonly lines: readonly LocatedStatement[];
}
