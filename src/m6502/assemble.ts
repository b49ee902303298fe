/** The assembler: encodes statements as bytes. */

import type { Assembly, LocatedStatement } from "./assembly.ts";
import { getInstructionSize, getOpcode, hasMode, isSamePage } from "./opcodes.ts";
import { formatInstruction } from "./print.ts";
import { checkCycleAnnotations, type ScanlineTiming } from "./scanline-check.ts";
import { type AddressingMode, AssemblyError, type Instruction, type Statement } from "./statement.ts";
import { evaluateExpression, type SymbolTable } from "./symbols.ts";

/** The value of alignment padding and of the gaps between origins. */
export const FILL_BYTE = 0xff;

export interface AssemblyOptions {
  /** The address of the first byte, unless an origin statement overrides it. */
  readonly address?: number;
  readonly symbols?: SymbolTable;
  /** If present, the cycle annotations are checked against this timing. */
  readonly scanlineTiming?: ScanlineTiming;
}

export function assembleStatements(statements: readonly Statement[], options: AssemblyOptions = {}): Assembly {
  const symbols = collectConstants(statements, options.symbols);
  const lines = assignAddresses(resolveAddressingModes(statements, symbols), options.address ?? 0);
  for (const { statement, address } of lines) {
    if (statement.kind === "label") defineSymbol(symbols, statement.name, address);
  }
  for (const statement of statements) {
    if (statement.kind === "equate" && !symbols.has(statement.name)) {
      defineSymbol(symbols, statement.name, evaluateExpression(statement.value, symbols));
    }
  }
  const bytes = new Uint8Array(lines.reduce((end, { offset, size }) => Math.max(end, offset + size), 0)).fill(
    FILL_BYTE,
  );
  for (const line of lines) bytes.set(encodeStatement(line, symbols), Math.min(line.offset, bytes.length));
  const assembly = { bytes, symbols, lines };
  if (options.scanlineTiming) checkCycleAnnotations(assembly, options.scanlineTiming);
  return assembly;
}

/** Returns `predefinedSymbols` plus the equates of `statements` that depend on no label. */
export function collectConstants(
  statements: readonly Statement[],
  predefinedSymbols: SymbolTable = new Map(),
): Map<string, number> {
  const symbols = new Map(predefinedSymbols);
  for (const statement of statements) {
    if (statement.kind !== "equate") continue;
    const { name, value } = statement;
    if (value.symbol === undefined || symbols.has(value.symbol))
      defineSymbol(symbols, name, evaluateExpression(value, symbols));
  }
  return symbols;
}

function defineSymbol(symbols: Map<string, number>, name: string, value: number): void {
  if (symbols.has(name)) throw new AssemblyError(`symbol "${name}" is already defined`);
  symbols.set(name, value);
}

const ZERO_PAGE_MODES: Partial<Record<AddressingMode, AddressingMode>> = {
  absolute: "zeroPage",
  absoluteX: "zeroPageX",
  absoluteY: "zeroPageY",
};

/** Selects a zero-page mode for each instruction with `allowsZeroPage` whose operand is a constant below 256. */
export function resolveAddressingModes(statements: readonly Statement[], constants: SymbolTable): Statement[] {
  return statements.map((statement) => {
    if (statement.kind !== "instruction" || !statement.allowsZeroPage) return statement;
    const { mnemonic, operand } = statement;
    const mode = ZERO_PAGE_MODES[statement.mode];
    const isConstant = operand && (operand.symbol === undefined || constants.has(operand.symbol));
    return mode && isConstant && hasMode(mnemonic, mode) && evaluateExpression(operand, constants) < 256
      ? { ...statement, mode }
      : statement;
  });
}

function getStatementSize(statement: Statement, address: number): number {
  if (statement.kind === "instruction") return getInstructionSize(statement);
  if (statement.kind === "data") return statement.bytes.length;
  return statement.kind === "align" ? (statement.boundary - (address % statement.boundary)) % statement.boundary : 0;
}

/** Returns the size in bytes of `statements` when assembled at `address`. Their addressing modes must be resolved. */
export const computeByteSize = (statements: readonly Statement[], address = 0): number =>
  statements.reduce((size, statement) => size + getStatementSize(statement, address + size), 0);

export function assignAddresses(statements: readonly Statement[], startAddress: number): LocatedStatement[] {
  let [address, offset] = [startAddress, 0];
  return statements.map((statement) => {
    if (statement.kind === "origin") {
      if (statement.offset < offset)
        throw new AssemblyError(`origin offset ${statement.offset} overlaps earlier code; expected at least ${offset}`);
      ({ address, offset } = statement);
    }
    const line = { statement, address, offset, size: getStatementSize(statement, address) };
    address += line.size;
    offset += line.size;
    return line;
  });
}

export function encodeStatement({ statement, address }: LocatedStatement, symbols: SymbolTable): number[] {
  if (statement.kind === "instruction") return [getOpcode(statement), ...encodeOperand(statement, address, symbols)];
  if (statement.kind !== "data") return [];
  return statement.bytes.map((byte) => {
    const value = typeof byte === "number" ? byte : evaluateExpression(byte, symbols);
    if (value < -128 || value > 255) throw new AssemblyError(`data byte is ${value}; expected -128 to 255`);
    return value;
  });
}

function encodeOperand(instruction: Instruction, address: number, symbols: SymbolTable): number[] {
  const { mode, operand, samePageLength } = instruction;
  const assertValid = (condition: boolean, message: string): void => {
    if (!condition)
      throw new AssemblyError(`"${formatInstruction(instruction)}" at $${address.toString(16)} ${message}`);
  };
  assertValid(
    (mode === "implied") === (operand === undefined),
    `has mode ${mode}; expected ${operand ? "no" : "an"} operand`,
  );
  if (operand === undefined) return [];
  const value = evaluateExpression(operand, symbols);
  if (mode === "relative") {
    const distance = value - address - 2;
    assertValid(distance >= -128 && distance <= 127, `is ${distance} bytes from its target; expected -128 to 127`);
    assertValid(
      samePageLength === undefined || isSamePage(address + 2, value),
      "crosses a page boundary, which violates @page",
    );
    return [distance];
  }
  if (getInstructionSize(instruction) === 3) {
    assertValid(value >= 0 && value <= 0xffff, `has address ${value}; expected 0 to 65535`);
    assertValid(
      samePageLength === undefined || isSamePage(value, value + samePageLength - 1),
      "crosses a page boundary, which violates @page",
    );
    assertValid(mode !== "indirect" || isSamePage(value, value + 1), "has a vector that crosses a page boundary");
    return [value, value >> 8];
  }
  // An indexed zero-page address wraps modulo 256, so its base may be outside zero page.
  const wrapsAround = mode === "zeroPageX" || mode === "zeroPageY";
  assertValid(
    wrapsAround || (value >= (mode === "immediate" ? -128 : 0) && value <= 255),
    `has operand ${value}; expected an 8-bit value`,
  );
  return [value];
}
