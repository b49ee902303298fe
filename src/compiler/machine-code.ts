/** The compiler's output, which is the linker's input. */

import type { SourceLocation } from "../diagnostics/source-location.ts";
import type { Field } from "../lang/index.ts";
import type { Statement } from "../m6502/statement.ts";
import type { MemoryMap } from "../m6502/target.ts";
import type { ExternalStorage } from "./external-state.ts";
import type { Fault, Range } from "./ir/types.ts";

export type OptimisationLevel = "balanced" | "speed" | "size";

/** The routine that a failed check jumps to, with the fault code in A. The linker emits it in every bank. */
export const FAULT_LABEL = "toady_fault";

export type { MemoryMap };

export interface CodeOptions {
  readonly optimize: OptimisationLevel;
  readonly checked: boolean;
  readonly memory: MemoryMap;
  /** Whether a small program is compiled several times, to find its best code. */
  readonly isIterative?: boolean;
  /** Replaces the decisions about optional transformations, so that tests can reach each of them. */
  readonly decide?: (key: string, isRecommended: boolean) => boolean;
  /** Fields that hand-written assembly requires in a specific RAM space. */
  readonly pinned?: ReadonlyMap<Field, "zeroPage" | "splitPort">;
  /** Exported fields that are not allocated RAM of their own. */
  readonly externalState?: ReadonlyMap<Field, ExternalStorage>;
  /** The maximum size of a routine plus its tables, in bytes. Inlining stays well below it. */
  readonly bankSize?: number;
  /**
   * The cycle weight of each entry function, by name; the default is 1. Code that only low-weight entries reach is
   * optimised for size.
   */
  readonly weights?: ReadonlyMap<string, number>;
  /** If set, the name of a generated entry function that writes the declared initial values to zeroed RAM. */
  readonly initialiser?: string;
  /** Byte sequences that ROM tables must not contain. */
  readonly avoidedSequences?: readonly (readonly number[])[];
}

export interface Table {
  readonly name: string;
  readonly bytes: readonly number[];
  /** The indexing base may be this many bytes before the table's start, so a dummy read can hit that base's page. */
  readonly lead: number;
  readonly source?: SourceLocation;
}

/**
 * Starts with the label `name`; its other labels are local, and its branches are in range. It calls other routines by
 * `jsr` or, as a tail call, by `jmp`. A far call must preserve A, X, Y and the carry in both directions.
 */
export interface Routine {
  readonly name: string;
  readonly source?: SourceLocation;
  readonly statements: readonly Statement[];
  /** Maps each callee's name to the estimated call count per execution of the entry functions. */
  readonly calls: ReadonlyMap<string, number>;
  /** Tables that must be in the same bank as the routine. */
  readonly tables: readonly Table[];
}

/** Byte b of cell i is at `address + b * length + i`. */
export interface PlacedVariable {
  readonly name: string;
  /** The read address. Split-port RAM is written at the symbol `${name}_w`. */
  readonly address: number;
  readonly space: "zeroPage" | "splitPort";
  readonly length: number;
  /** 0 if every cell is always `range.lo`, and so needs no RAM. */
  readonly width: number;
  /** If set, each cell is these bits of its byte, which belongs to another variable. */
  readonly bitField?: { readonly mask: number; readonly shift: number };
  /** If `range.lo` is negative, cells are stored in two's complement. */
  readonly range: Range;
  readonly field?: Field;
  readonly source?: SourceLocation;
}

/** A suspension point of a script, identified by the `value` of its resume byte. */
export interface ResumePoint {
  readonly field: Field;
  /** The generator function that was started. */
  readonly origin: object;
  readonly value: number;
  readonly source?: SourceLocation;
}

export interface MachineCode {
  readonly routines: readonly Routine[];
  /** State, script locals, and one entry named `toady_locals` for the overlaid locals. Unused state is omitted. */
  readonly variables: readonly PlacedVariable[];
  /** Every RAM symbol that the routines use. */
  readonly symbols: ReadonlyMap<string, number>;
  /** The run-time checks that remain in the code. Codes are 1 to 255, and are reused if there are more checks. */
  readonly faults: readonly (Fault & { readonly code: number })[];
  readonly resumePoints: readonly ResumePoint[];
}

/**
 * Allocates RAM, reserving `stackBytes` for the stack, and returns the final code. Stack depth depends on bank
 * assignment, and code size on RAM allocation, so the linker may call it several times. Throws a `CompileError` if RAM
 * overflows.
 */
export type RamAllocator = (stackBytes: number) => MachineCode;
