/** The memory that a kernel's proof models: its ROM, its variables, the stack and the TIA. */
import type { Assembly } from "../../m6502/assembly.ts";
import { hasPageCrossPenalty } from "../../m6502/opcodes.ts";
import type { Instruction } from "../../m6502/statement.ts";
import { evaluateExpression } from "../../m6502/symbols.ts";
import { TIA_WRITE_REGISTERS } from "../../vcs/hardware.ts";
import { ANY_BYTE, type Bytes, createSingleton, type SetAlu } from "./alu.ts";

/** The final addresses are not yet known, so each variable's bytes are identified by its symbol and an offset. */
export interface Variable {
  /** The name in diagnostics. */
  readonly name: string;
  /** The key of its first byte in `Cells`. */
  readonly firstCell: number;
  /** The values that each byte can hold. */
  readonly ranges: readonly Bytes[];
  readonly isWritable: boolean;
}

/** The contents of the registers and of the variables that the kernel has written. It is copied on every write. */
export type Cells = ReadonlyMap<number | string, Bytes>;

/** The keys of the stack's bytes are their addresses. */
export const FIRST_STACK_CELL = 0x1e0;
export const FIRST_VARIABLE_CELL = 0x200;

/** One byte that an instruction can access. Without `variable`, `offset` is an address. */
export interface Access {
  readonly variable?: Variable;
  readonly offset: number;
  readonly crossesPage: boolean;
}

const FORBIDDEN_REGISTERS = ["VSYNC", "RSYNC"];

/** Above this count of pointer and index combinations, a read can return any byte, and may cross a page. */
const MAX_ADDRESS_COUNT = 70_000;

export class KernelMemory {
  private readonly assembly: Assembly;
  private readonly origin: number;
  private readonly variables: ReadonlyMap<string, Variable>;
  private readonly alu: SetAlu;
  /** The offsets in `assembly` of bytes whose value depends on where the linker puts the kernel or its variables. */
  private readonly relocatedOffsets: ReadonlySet<number>;

  constructor(assembly: Assembly, origin: number, variables: ReadonlyMap<string, Variable>, alu: SetAlu) {
    this.assembly = assembly;
    this.origin = origin;
    this.variables = variables;
    this.alu = alu;
    this.relocatedOffsets = new Set(
      assembly.lines.flatMap(({ statement, offset }) =>
        statement.kind === "data"
          ? statement.bytes.flatMap((byte, index) => (variables.has(Object(byte).symbol) ? offset + index : []))
          : [],
      ),
    );
  }

  readImmediate({ operand = { offset: 0 } }: Instruction): Bytes {
    return this.variables.has(operand.symbol ?? "")
      ? ANY_BYTE
      : createSingleton(evaluateExpression(operand, this.assembly.symbols));
  }

  /** Returns the byte `displacement` after the operand's base address. */
  getBaseAccess({ operand = { offset: 0 } }: Instruction, displacement = 0): Access {
    const variable = this.variables.get(operand.symbol ?? "");
    return {
      variable,
      offset: displacement + (variable ? operand.offset : evaluateExpression(operand, this.assembly.symbols)),
      crossesPage: false,
    };
  }

  /** Returns undefined if the address is unknown. */
  listAccesses(instruction: Instruction, cells: Cells): Access[] | undefined {
    const { mode } = instruction;
    const base = this.getBaseAccess(instruction);
    if (mode === "indirectX") return undefined;
    const indexes = /[XY]$/.test(mode)
      ? this.alu.listMembers(cells.get(mode.at(-1)?.toLowerCase() ?? "") ?? ANY_BYTE)
      : [0];
    const hasPenalty = hasPageCrossPenalty(instruction);
    const addIndex = (address: number, index: number): Access => ({
      offset: mode.startsWith("zeroPage") ? (address + index) & 255 : address + index,
      crossesPage: hasPenalty && (address & 255) + index > 255,
    });
    if (mode === "indirectY") {
      const pointers = this.listWords(instruction, cells);
      return pointers.length * indexes.length > MAX_ADDRESS_COUNT || pointers.length > 4096
        ? undefined
        : pointers.flatMap((pointer) => indexes.map((index) => addIndex(pointer, index)));
    }
    const { variable, offset } = base;
    if (!variable) return indexes.map((index) => addIndex(offset, index));
    // A variable lies within one page, so only an access outside it can cross one.
    return indexes.flatMap((index) => {
      const mayCross = hasPenalty && (offset < 0 || offset + index >= variable.ranges.length);
      return (mayCross ? [false, true] : [false]).map((crossesPage) => ({
        variable,
        offset: offset + index,
        crossesPage,
      }));
    });
  }

  /** Returns the values of the pointer at the operand's address. */
  listWords(instruction: Instruction, cells: Cells): number[] {
    const [low, high] = [0, 1].map((byte) =>
      this.alu.listMembers(this.readByte(this.getBaseAccess(instruction, byte), cells)),
    );
    return high.flatMap((highByte) => low.map((lowByte) => 256 * highByte + lowByte));
  }

  readByte({ variable, offset }: Access, cells: Cells): Bytes {
    if (variable)
      return variable.ranges[offset] === undefined
        ? ANY_BYTE
        : (cells.get(variable.firstCell + offset) ?? variable.ranges[offset]);
    const byte = this.relocatedOffsets.has(offset - this.origin)
      ? undefined
      : this.assembly.bytes[offset - this.origin];
    return byte === undefined ? ANY_BYTE : createSingleton(byte);
  }

  /** Returns a description of the violation, if a store of `value` is not allowed. */
  checkWrite({ variable, offset }: Access, value: Bytes): string | undefined {
    if (!variable) {
      const register = TIA_WRITE_REGISTERS[offset];
      if (register === undefined)
        return `address $${offset.toString(16)}, which is neither a TIA register nor one of the kernel's variables`;
      return FORBIDDEN_REGISTERS.includes(register) ? `${register}, which belongs to the frame loop` : undefined;
    }
    const { name, ranges, isWritable } = variable;
    if (!isWritable) return `${name}, which is read-only`;
    if (ranges[offset] === undefined)
      return `${name}${offset < 0 ? "" : "+"}${offset}, but ${name} has ${ranges.length} bytes`;
    const [invalidValue] = this.alu.listMembers(value & ~ranges[offset]);
    return invalidValue === undefined ? undefined : `${invalidValue} to ${name}, which is outside its declared range`;
  }
}
