/** The texts that go with an image: dasm source, a listing and a symbol table. */

import type { MachineCode } from "../compiler/machine-code.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import type { Assembly, Located } from "../m6502/assemble.ts";
import { cyclesOf, paysForCrossing, takenCycles } from "../m6502/opcodes.ts";
import { formatComment, formatStatement, hex, printDasm } from "../m6502/print.ts";
import type { Instruction, Statement } from "../m6502/statement.ts";
import { evaluate } from "../m6502/symbols.ts";

/** Gives `file:line  the text there`. */
export type Quote = (source: SourceLocation) => string;

export function quoter(texts: ReadonlyMap<string, string>): Quote {
  const lines = new Map([...texts].map(([file, text]) => [file, text.split("\n")]));
  return ({ file, line }) => `${file}:${line}  ${lines.get(file)?.[line - 1]?.trim() ?? ""}`;
}

export const comment = (text: string): Statement => ({ kind: "comment", text });

/** For each statement, the source line whose instructions it begins, if it does. */
function quotesFor(statements: readonly Statement[], quote: Quote): (string | undefined)[] {
  let current: SourceLocation | undefined;
  return statements.map((statement) => {
    if (statement.kind === "comment") current = undefined;
    const source = statement.kind === "instruction" ? statement.source : undefined;
    if (!source || (source.file === current?.file && source.line === current.line)) return undefined;
    current = source;
    return quote(source);
  });
}

export function withSourceLines(statements: readonly Statement[], quote: Quote): Statement[] {
  const quotes = quotesFor(statements, quote);
  return statements.flatMap((statement, index) => (quotes[index] ? [comment(quotes[index]), statement] : [statement]));
}

export const faultTable = ({ faults }: MachineCode, quote: Quote): string[] =>
  faults.length === 0
    ? ["No range check is left in the code."]
    : [
        "Range checks, by the code that a failure gives:",
        ...faults.flatMap(({ code, claim, source }) => {
          const places: string[] = [];
          for (let at: SourceLocation | undefined = source; at; at = at.caller)
            places.push(`      ${at === source ? "at" : "from"} ${quote(at)}`);
          return [`  ${code} ($${hex(code, 2)})  ${claim}`, ...places];
        }),
      ];

export function dasmSource({ lines, symbols }: Assembly, quote: Quote): string {
  const statements = withSourceLines(
    lines.map(({ statement }) => statement),
    quote,
  );
  return `; Made by toady2600. "dasm game.asm -f3 -ogame.bin" gives the same ROM.\n        processor 6502\n\n${printDasm(statements, symbols)}`;
}

const TEXT_COLUMN = 32;
const QUOTE_COLUMN = 72;
const BYTES_SHOWN = 3;

/**
 * Stella reads only the equates of a listing: a line number, an address outside ROM, then from column 20 the value's
 * two bytes, the name and `=`. It skips lines that start with anything but a number.
 */
export function listing(assembly: Assembly, code: MachineCode, quote: Quote): string {
  const { lines, symbols, bytes } = assembly;
  const quotes = quotesFor(
    lines.map(({ statement }) => statement),
    quote,
  );
  const rows = [...faultTable(code, quote), "", " line  addr  bytes      cycles"].map(formatComment);
  const add = (address: number, columns: string, text: string, beside = ""): void => {
    const start = `${`${rows.length + 1}`.padStart(7)}  ${hex(address, 4)}  ${columns}`.padEnd(TEXT_COLUMN) + text;
    rows.push(beside ? `${start.padEnd(QUOTE_COLUMN - 1)} ${formatComment(beside)}` : start);
  };
  for (const [index, line] of lines.entries()) {
    const { statement, address, offset, size } = line;
    const texts = formatStatement(statement, symbols).map((text) => text.replace(/^ +/, "  "));
    if (statement.kind === "comment") {
      rows.push(...texts);
    } else if (statement.kind === "equate") {
      const value = evaluate(statement.value, symbols);
      add(0, `      ${hex((value >> 8) & 255, 2)} ${hex(value & 255, 2)}`, texts[0]);
    } else if (statement.kind === "instruction") {
      const encoded = Array.from(bytes.subarray(offset, offset + size), (byte) => hex(byte, 2)).join(" ");
      add(
        address,
        `${encoded.padEnd(3 * BYTES_SHOWN + 2)}${cyclesText(line, statement, assembly)}`,
        texts[0],
        quotes[index],
      );
    } else if (statement.kind !== "origin") {
      let at = address;
      for (const text of texts) {
        add(at, "", text);
        at += text.split(",").length;
      }
    }
  }
  return `${rows.join("\n")}\n`;
}

/** "2/3" is a branch not taken and taken; "4+" takes one more when it crosses a page. */
function cyclesText({ address }: Located, instruction: Instruction, { symbols }: Assembly): string {
  const { mode, operand } = instruction;
  if (mode === "relative" && operand) return `2/${takenCycles(address, evaluate(operand, symbols))}`;
  return `${cyclesOf(instruction)}${paysForCrossing(instruction) ? "+" : ""}`;
}

/** As dasm writes it. */
export function symbolTable({ symbols }: Assembly): string {
  const rows = [...symbols]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => `${name.padEnd(24)} ${hex(value & 0xffff, 4)}`);
  return ["--- Symbol List (sorted by symbol)", ...rows, "--- End of Symbol List.", ""].join("\n");
}
