/** Lists, renames and evaluates the symbols in statements. */
import { AssemblyError, type Expression, type Statement } from "./statement.ts";

export type SymbolTable = ReadonlyMap<string, number>;

export function evaluateExpression({ symbol, offset, part }: Expression, symbols: SymbolTable): number {
  const base = symbol === undefined ? 0 : symbols.get(symbol);
  if (base === undefined) throw new AssemblyError(`symbol "${symbol}" is not defined`);
  const sum = base + offset;
  return part === undefined ? sum : (part === "high" ? sum >> 8 : sum) & 0xff;
}

export const listLabels = (statements: readonly Statement[]): string[] =>
  statements.filter((statement) => statement.kind === "label").map(({ name }) => name);

/** Applies `mapName` to the symbols that `statement` defines or references. Most statements are returned unchanged. */
export function renameSymbols(statement: Statement, mapName: (name: string) => string): Statement {
  switch (statement.kind) {
    case "label":
      return { ...statement, name: mapName(statement.name) };
    case "equate":
      return { ...statement, name: mapName(statement.name), value: renameExpression(statement.value, mapName) };
    case "data":
      return {
        ...statement,
        bytes: statement.bytes.map((byte) => (typeof byte === "number" ? byte : renameExpression(byte, mapName))),
      };
    case "instruction": {
      const operand = statement.operand && renameExpression(statement.operand, mapName);
      if (operand === statement.operand && !statement.targets) return statement;
      return { ...statement, operand, targets: statement.targets?.map(mapName) };
    }
    default:
      return statement;
  }
}

function renameExpression(value: Expression, mapName: (name: string) => string): Expression {
  const symbol = value.symbol === undefined ? undefined : mapName(value.symbol);
  return symbol === value.symbol ? value : { ...value, symbol };
}
