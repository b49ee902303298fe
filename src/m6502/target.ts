/** The linker's description of the hardware: a bank-switched 6502 system and its hand-written assembly. */
import type { MemoryConsumer } from "../diagnostics/memory-consumers.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import type { ScanlineTiming } from "./scanline-check.ts";
import type { Statement } from "./statement.ts";
import type { SymbolTable } from "./symbols.ts";

export interface MemoryMap {
  /**
   * The zero-page range for variables, locals and the stack. Variables are allocated from `start`; the stack grows down
   * from the end.
   */
  readonly zeroPage: { readonly start: number; readonly size: number };
  /**
   * The number of bytes at the end of zero page that the sections overwrite between entry calls. Only locals and the
   * stack may use them.
   */
  readonly scratch?: number;
  /** The cartridge's RAM, if any: `scheme.ram`. */
  readonly splitPort?: SplitPortRam;
}

/** RAM with separate `write` and `read` base addresses, each port within one page. It allows no read-modify-write. */
export interface SplitPortRam {
  readonly write: number;
  readonly read: number;
  readonly size: number;
}

/** A bank-switching scheme: every bank is mapped to the same address window, and an access to a hotspot selects one. */
export interface CartridgeScheme {
  /** The standard name, such as "F4SC". */
  readonly name: string;
  readonly bankCount: number;
  readonly bankSize: number;
  /** Its two ports occupy the start of every bank. */
  readonly ram?: SplitPortRam;
  /** From this offset to its end, every bank holds only the hotspots, the `signature` and the vectors. */
  readonly reservedOffset: number;
  /** Bytes by which emulators detect the scheme. The linker writes them to every bank; `offset >= reservedOffset`. */
  readonly signature?: { readonly offset: number; readonly bytes: readonly number[] };
  /** Returns the base address of the labels in `bank`: a mirror of the window, which several banks may share. */
  getOrigin(bank: number): number;
  /** Returns the address that selects `bank`. */
  getHotspot(bank: number): number;
  /** Returns the bank that an access to `address`, in any mirror, selects, or undefined if `address` is not a hotspot. */
  getSelectedBank(address: number): number | undefined;
}

/** Returns the number of bytes at the start of each bank that the RAM's two ports hide. */
export const getRamPortBytes = ({ ram }: CartridgeScheme): number => 2 * (ram?.size ?? 0);

/** Returns the bank indexes in ascending order. */
export const listBanks = ({ bankCount }: CartridgeScheme): number[] =>
  Array.from({ length: bankCount }, (_, bank) => bank);

/**
 * Hand-written code or data that is linked contiguously. It may reference the target's symbols, compiled state
 * (`block_field`, or `block_field_w` to write split-port RAM), compiled entries and any section's labels. A `jsr` to
 * another bank costs 20 extra cycles and a `jmp` 7; both preserve A, X, Y and the carry. Code may read only the data of
 * its own section, or of a section with the same `bank`. An indirect jump needs a `@to` annotation.
 */
export interface Section {
  /** The name in the report and the listing. */
  readonly name: string;
  readonly statements: readonly Statement[];
  /** If omitted, the linker selects the bank. */
  readonly bank?: number;
  /** The offset from the start of the bank. If omitted, the linker selects it. */
  readonly offset?: number;
  /** The start offset is a multiple of this value. Use 256 for code whose timing depends on page boundaries. */
  readonly align?: number;
  /** If defined, the section lies within one page, together with this many addresses before it. */
  readonly lead?: number;
  /** The author's definition, for reports and diagnostics. */
  readonly source?: SourceLocation;
}

/** An interval of each frame in which the sections call compiled code. */
export interface TimingWindow {
  /** The name in reports and diagnostics, such as "overscan". */
  readonly name: string;
  /** The symbol of the compiled entry that is called in this window. */
  readonly entry: string;
  /** The cycle budget, from the start of the `jsr` to the end of the last `rts`, including any trampoline. */
  readonly cycles: number;
}

export interface Target {
  readonly memory: MemoryMap;
  readonly scheme: CartridgeScheme;
  /** Hardware registers and other constants. */
  readonly symbols: SymbolTable;
  readonly sections: readonly Section[];
  /** The location of a linker diagnostic that concerns no routine, table or variable of the author's. */
  readonly source: SourceLocation;
  /**
   * The label to which every bank's reset stub jumps at power-on. Its code must clear decimal mode, set the stack
   * pointer to the end of zero page, zero all RAM and `jsr toady_initialise`.
   */
  readonly reset: string;
  /**
   * The label to which a failed range check jumps, with the fault code in A. It never returns. Its section is omitted
   * if it is unreferenced.
   */
  readonly fault: string;
  readonly windows: readonly TimingWindow[];
  readonly beam?: ScanlineTiming;
  /** Returns the author's assets that are stored in the engine's tables and sections, for an overflow's diagnostic. */
  readonly listAssets?: () => readonly MemoryConsumer[];
  /** The linker moves fragments until the image matches none of these, and warns of any match that remains. */
  readonly conflictingSignatures?: readonly Signature[];
}

/** Returns the weight of a window's cycles. A window over three times as long as the shortest is optimised for size. */
export const getWindowWeight = ({ cycles }: TimingWindow, { windows }: Target): number =>
  windows.some((other) => cycles > 3 * other.cycles) ? 0.01 : 1;

/** A pattern in a ROM image from which an emulator or a flash cartridge detects another bank-switching scheme. */
export interface Signature {
  readonly bytes: readonly number[];
  /** The number of occurrences of `bytes` that makes a match. */
  readonly minCount: number;
  /** If defined, the image must also contain these bytes to match. */
  readonly companionBytes?: readonly number[];
}

/** The compiled entry that writes the declared initial values to zeroed RAM. */
export const INITIALISER = "toady_initialise";
