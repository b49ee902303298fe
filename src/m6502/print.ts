/** Formats statements as source text that dasm assembles to the same bytes as `assembleStatements`. */
import { hasMode } from "./opcodes.ts";
import type { AddressingMode, Expression, Instruction, Statement } from "./statement.ts";
import { evaluateExpression, type SymbolTable } from "./symbols.ts";

const INDENT = "        ";
const BYTES_PER_LINE = 16;
const COMMENT_COLUMN = 40;
/** Keeps a line well below the size of dasm's line buffer. */
const MAX_COMMENT_LENGTH = 200;

export const formatHex = (value: number, digitCount: number): string => value.toString(16).padStart(digitCount, "0");

const formatNumber = (value: number): string => (value < 10 ? `${value}` : `$${formatHex(value, value > 255 ? 4 : 2)}`);

export function formatExpression({ symbol, offset, part }: Expression): string {
  if (symbol === undefined) return formatNumber(evaluateExpression({ offset, part }, new Map()));
  const sum = offset === 0 ? symbol : `${symbol}${offset < 0 ? "" : "+"}${offset}`;
  return part === undefined ? sum : `${part === "low" ? "<" : ">"}${offset === 0 ? sum : `[${sum}]`}`;
}

/**
 * For each mode: the operand pattern (`_` is the expression), and the suffix that stops dasm from selecting zero page.
 */
const OPERAND_SYNTAX: Readonly<
  Record<AddressingMode, readonly [pattern: string, suffix?: string, zeroPageMode?: AddressingMode]>
> = {
  implied: [""],
  immediate: ["#_"],
  relative: ["_"],
  zeroPage: ["_"],
  zeroPageX: ["_,x"],
  zeroPageY: ["_,y"],
  absolute: ["_", ".w", "zeroPage"],
  absoluteX: ["_,x", ".wx", "zeroPageX"],
  absoluteY: ["_,y", ".wy", "zeroPageY"],
  indirect: ["(_)"],
  indirectX: ["(_,x)"],
  indirectY: ["(_),y"],
};

/**
 * `symbols` determines which operands are below 256; an undefined symbol is assumed to be a label outside zero page.
 */
export function formatInstruction({ mnemonic, mode, operand }: Instruction, symbols: SymbolTable = new Map()): string {
  if (operand === undefined) return mnemonic;
  const [pattern, suffix, zeroPageMode] = OPERAND_SYNTAX[mode];
  const isDefined = operand.symbol === undefined || symbols.has(operand.symbol);
  const value = isDefined ? evaluateExpression(operand, symbols) : 0x100;
  const needsSuffix = zeroPageMode && hasMode(mnemonic, zeroPageMode) && value < 0x100;
  const wrapsAround =
    (mode === "zeroPageX" || mode === "zeroPageY") && ((isDefined && value > 0xff) || operand.offset < 0);
  const text = formatExpression(
    wrapsAround || (mode === "immediate" && value < 0) ? { ...operand, part: operand.part ?? "low" } : operand,
  );
  return `${mnemonic}${needsSuffix ? suffix : ""} ${pattern.replace("_", () => text)}`;
}

/** Sanitises `text` into a one-line comment of printable ASCII that contains no dasm block-comment delimiter. */
export function formatComment(text: string): string {
  const asciiText = text.replace(/\s/g, " ").replace(/[^ -~]/gu, "?");
  return `; ${asciiText.slice(0, MAX_COMMENT_LENGTH).replace(/\/(?=\*)|\*(?=\/)/g, "$& ")}`.trimEnd();
}

/** Returns the source lines of `statement`: several for an origin or long data, otherwise one. */
export function formatStatement(statement: Statement, symbols?: SymbolTable): string[] {
  switch (statement.kind) {
    case "label":
      return [statement.name];
    case "equate":
      return [`${statement.name} = ${formatExpression(statement.value)}`];
    case "comment":
      return [statement.text === "" ? "" : formatComment(statement.text)];
    case "align":
      return [`${INDENT}align ${statement.boundary}, $ff`];
    case "origin":
      return [
        `${INDENT}org $${formatHex(statement.offset, 4)}, $ff`,
        `${INDENT}rorg $${formatHex(statement.address, 4)}`,
      ];
    case "data": {
      const items = statement.bytes.map((byte) =>
        typeof byte === "number" ? `$${formatHex(byte & 0xff, 2)}` : formatExpression(byte),
      );
      const itemsPerLine = statement.bytes.every((byte) => typeof byte === "number") ? BYTES_PER_LINE : 4;
      const rows = Array.from({ length: Math.ceil(items.length / itemsPerLine) }, (_, row) =>
        items.slice(row * itemsPerLine, (row + 1) * itemsPerLine),
      );
      return rows.map((row) => `${INDENT}.byte ${row.join(",")}`);
    }
    case "instruction": {
      const code = INDENT + formatInstruction(statement, symbols);
      return [statement.comment ? `${code.padEnd(COMMENT_COLUMN - 1)} ${formatComment(statement.comment)}` : code];
    }
  }
}

/** `statements` must have resolved addressing modes, as in `Assembly.lines`. No `processor` directive is emitted. */
export const formatDasmSource = (statements: readonly Statement[], symbols?: SymbolTable): string =>
  `${statements.flatMap((statement) => formatStatement(statement, symbols)).join("\n")}\n`;
