/** Control flow in assembled code, including bank switches. A `lineIndex` is an index into `Assembly.lines`. */
import type { Assembly, LocatedStatement } from "./assembly.ts";
import { AssemblyError, type Instruction } from "./statement.ts";
import { evaluateExpression } from "./symbols.ts";
import { type CartridgeScheme, getRamPortBytes } from "./target.ts";

export class ControlFlowGraph {
  readonly assembly: Assembly;
  /** Whether the code may run at other addresses, where any branch or indexed read can cross a page. */
  readonly isRelocatable: boolean;
  readonly #scheme?: CartridgeScheme;
  readonly #labelIndexes = new Map<string, number>();
  readonly #indexesByOffset = new Map<number, number>();

  /** The line index of each routine's entry label. */
  readonly routineStarts: ReadonlySet<number>;

  /** `routineNames` lists the compiled routines. If `banks` is undefined, the address space is flat. */
  constructor(assembly: Assembly, routineNames: readonly string[], scheme?: CartridgeScheme, isRelocatable = false) {
    this.isRelocatable = isRelocatable;
    this.assembly = assembly;
    this.#scheme = scheme;
    for (const [lineIndex, { statement, offset }] of assembly.lines.entries()) {
      if (statement.kind === "label") this.#labelIndexes.set(statement.name, lineIndex);
      const isExecutable = statement.kind === "label" || statement.kind === "instruction";
      if (isExecutable && !this.#indexesByOffset.has(offset)) this.#indexesByOffset.set(offset, lineIndex);
    }
    this.routineStarts = new Set(routineNames.map((name) => this.getLabelIndex(name)));
  }

  getLine(lineIndex: number): LocatedStatement {
    return this.assembly.lines[lineIndex];
  }

  getBank(lineIndex: number): number {
    return this.#scheme ? Math.floor(this.getLine(lineIndex).offset / this.#scheme.bankSize) : 0;
  }

  findLabel(name: string): number | undefined {
    return this.#labelIndexes.get(name);
  }

  getLabelIndex(name: string): number {
    const lineIndex = this.findLabel(name);
    if (lineIndex === undefined) throw new AssemblyError(`label "${name}" is not defined`);
    return lineIndex;
  }

  /** Returns the index of the line executed after `lineIndex` when no jump is taken, following any bank switch. */
  getFallThrough(lineIndex: number): number {
    const { statement, offset, size } = this.getLine(lineIndex);
    const bank = statement.kind === "instruction" ? this.#getSelectedBank(statement) : undefined;
    if (bank === undefined && this.getLine(lineIndex + 1)?.offset === offset + size) return lineIndex + 1;
    const bankDisplacement =
      bank === undefined || !this.#scheme ? 0 : (bank - this.getBank(lineIndex)) * this.#scheme.bankSize;
    const nextIndex = this.#indexesByOffset.get(offset + size + bankDisplacement);
    if (nextIndex === undefined)
      throw new AssemblyError(
        `execution falls through the end of the code after label ${this.getPrecedingLabel(lineIndex)}`,
      );
    return nextIndex;
  }

  /** Returns the target line indexes of the branch, jump or call at `lineIndex`. An `rts` without `@to` has none. */
  getTargets(lineIndex: number): number[] {
    const { mnemonic, mode, operand, targets } = this.getLine(lineIndex).statement as Instruction;
    if (mnemonic === "rts" && !targets) return [];
    const names =
      targets ?? (mode !== "indirect" && operand?.offset === 0 && operand.symbol ? [operand.symbol] : undefined);
    if (!names)
      throw new AssemblyError(
        `the jump after label ${this.getPrecedingLabel(lineIndex)} has no known target; expected a label operand or an @to annotation`,
      );
    return names.map((name) => {
      const target = this.getLabelIndex(name);
      if (this.getBank(target) !== this.getBank(lineIndex))
        throw new AssemblyError(
          `jump target ${name} is in bank ${this.getBank(target)}; expected bank ${this.getBank(lineIndex)}, the bank of ${this.getPrecedingLabel(lineIndex)}`,
        );
      return target;
    });
  }

  /** Returns the index of every line of the same subroutine that can execute directly after `lineIndex`. */
  getSuccessors(lineIndex: number): number[] {
    const { statement } = this.getLine(lineIndex);
    if (statement.kind === "data")
      throw new AssemblyError(`execution falls through into the data after label ${this.getPrecedingLabel(lineIndex)}`);
    if (statement.kind !== "instruction") return [this.getFallThrough(lineIndex)];
    if (statement.mode === "relative")
      return [...this.getTargets(lineIndex), ...(statement.targets ? [] : [this.getFallThrough(lineIndex)])];
    return statement.mnemonic === "jmp" || statement.mnemonic === "rts"
      ? this.getTargets(lineIndex)
      : [this.getFallThrough(lineIndex)];
  }

  /**
   * Returns the ROM byte at `address` as read by the code at `lineIndex`, or undefined if `address` is outside that
   * bank, a RAM port or a hotspot.
   */
  readRom(lineIndex: number, address: number): number | undefined {
    const line = this.getLine(lineIndex);
    const offset = line.offset - line.address + address;
    if (!this.#scheme) return this.assembly.bytes[offset];
    const bankOffset = offset - this.getBank(lineIndex) * this.#scheme.bankSize;
    return bankOffset >= getRamPortBytes(this.#scheme) && bankOffset < this.#scheme.reservedOffset
      ? this.assembly.bytes[offset]
      : undefined;
  }

  /**
   * Returns the number of data bytes between the label `name` and the next statement that is neither data nor a label.
   */
  getDataSize(name: string): number {
    let size = 0;
    for (
      let lineIndex = this.#labelIndexes.get(name) ?? -1;
      ["label", "data"].includes(this.getLine(lineIndex)?.statement.kind);
      lineIndex++
    ) {
      size += this.getLine(lineIndex).size;
    }
    return size;
  }

  /** Returns the name of the nearest label at or before `lineIndex`, for error messages. */
  getPrecedingLabel(lineIndex: number): string {
    for (let index = lineIndex; index >= 0; index--) {
      const { statement } = this.getLine(index);
      if (statement.kind === "label") return statement.name;
    }
    return "<start>";
  }

  #getSelectedBank({ mode, operand }: Instruction): number | undefined {
    if (!this.#scheme || mode !== "absolute" || !operand) return undefined;
    return this.#scheme.getSelectedBank(evaluateExpression(operand, this.assembly.symbols));
  }
}
