/** The syntax that the three formats share: a statement is one line, consisting of a keyword, values and clauses. */

import { throwParseError } from "../diagnostics/collector.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import {
  createDuplicateDiagnostic,
  createInvalidNameDiagnostic,
  createInvalidNumberDiagnostic,
  createInvalidStatementDiagnostic,
  createUnknownKeywordDiagnostic,
  createUnterminatedStringDiagnostic,
} from "./diagnostics.ts";

export interface Token {
  /** Converted to lower case, unless `isQuoted`. */
  readonly text: string;
  readonly isQuoted: boolean;
  readonly source: SourceLocation;
}

export interface Line {
  readonly source: SourceLocation;
  /** The line without its comment and surrounding whitespace. */
  readonly text: string;
  /** Never empty. */
  readonly tokens: readonly Token[];
}

export interface StatementSyntax {
  readonly example: string;
  /** The minimum and maximum number of values after the keyword. */
  readonly values: readonly [number, number];
  /** Each clause takes one value, or several when it ends in `+`. One that ends in `!` is required. */
  readonly clauses?: readonly string[];
}

export interface Statement<Keyword extends string = string> {
  readonly keyword: Keyword;
  readonly source: SourceLocation;
  readonly values: readonly Token[];
  readonly clauses: Readonly<Partial<Record<string, readonly Token[]>>>;
}

/** Matches a comment, a string or a bare token. Whitespace may follow a comma. `\s` includes the byte order mark. */
const TOKEN_PATTERN = /\/\/.*|["“](?:\\["\\]|[^"”])*["”]?|(?:,\s*(?=\d)|(?!\/\/)[^\s"“])+/gs;

export function tokeniseLines(file: string, text: string): Line[] {
  const lines: Line[] = [];
  for (const [index, rawLine] of text.split(/\r\n|\r|\n/).entries()) {
    const tokens: Token[] = [];
    let end = 0;
    for (let match = TOKEN_PATTERN.exec(rawLine); match; match = TOKEN_PATTERN.exec(rawLine)) {
      const [tokenText] = match;
      if (tokenText.startsWith("//")) continue;
      const isQuoted = /^["“]/.test(tokenText);
      const source = { file, line: index + 1, column: match.index + 1 };
      tokens.push({
        text: isQuoted ? tokenText : tokenText.toLowerCase().replace(/\s/g, "").normalize(),
        isQuoted,
        source,
      });
      end = TOKEN_PATTERN.lastIndex;
    }
    if (end > 0)
      lines.push({ source: tokens[0].source, text: rawLine.slice(tokens[0].source.column - 1, end), tokens });
  }
  return lines;
}

/** Maps `color`, `colors` and `colour` to `colours`. */
const normaliseKeyword = ({ text }: Token): string => text.replace(/^colors?$|^colour$/, "colours");

export const startsWithKeyword = (line: Line, grammar: Readonly<Record<string, StatementSyntax>>): boolean =>
  Object.hasOwn(grammar, normaliseKeyword(line.tokens[0]));

export function parseStatement<Keyword extends string>(
  line: Line,
  grammar: Readonly<Record<Keyword, StatementSyntax>>,
): Statement<Keyword> {
  const [first, ...rest] = line.tokens;
  if (!startsWithKeyword(line, grammar)) throwParseError(createUnknownKeywordDiagnostic(first, Object.keys(grammar)));
  const keyword = normaliseKeyword(first) as Keyword;
  const syntax = grammar[keyword];
  const throwSyntaxError = (problem: string, source = line.source): never =>
    throwParseError(createInvalidStatementDiagnostic(source, problem, syntax.example));
  const allowedClauses = new Map((syntax.clauses ?? []).map((clause) => [clause.replace(/[+!]/g, ""), clause]));

  const values: Token[] = [];
  const clauses: Record<string, Token[]> = {};
  let current = { tokens: values, maxCount: syntax.values[1] };
  for (const token of rest) {
    const clause = allowedClauses.get(token.text);
    if (clause !== undefined) {
      if (clauses[token.text]) throwSyntaxError(`duplicate \`${token.text}\` clause`, token.source);
      clauses[token.text] = [];
      current = { tokens: clauses[token.text], maxCount: clause.includes("+") ? Infinity : 1 };
    } else if (current.tokens.push(token) > current.maxCount) {
      throwSyntaxError(`unexpected token \`${token.text}\` in the \`${keyword}\` statement`, token.source);
    }
  }
  if (values.length < syntax.values[0]) throwSyntaxError(`expected a value after \`${keyword}\``);
  for (const [name, clause] of allowedClauses) {
    if (clauses[name]?.length === 0) throwSyntaxError(`expected a value after \`${name}\``);
    if (clause.includes("!") && !clauses[name]) throwSyntaxError(`\`${keyword}\` requires the \`${name}\` clause`);
  }
  return { keyword, source: line.source, values, clauses };
}

export const parseName = (token: Token): string =>
  /^[\p{L}\d][\p{L}\d_-]{0,39}$/u.test(token.text) ? token.text : throwParseError(createInvalidNameDiagnostic(token));

export function parseInteger(token: Token, description: string, min: number, max: number, digits = token.text): number {
  const value = /^\d+$/.test(digits) ? Number(digits) : Number.NaN;
  return value >= min && value <= max
    ? value
    : throwParseError(createInvalidNumberDiagnostic(token, description, min, max));
}

/** The escape sequences are `\"`, `\\` and `\n`. Any other backslash is literal. */
export function parseString(token: Token): string {
  if (!/^["“].*["”]$/s.test(token.text.replace(/\\["\\]/g, "")))
    throwParseError(createUnterminatedStringDiagnostic(token));
  return token.text
    .slice(1, -1)
    .replace(/\\(["\\n])/g, (_, character: string) => (character === "n" ? "\n" : character))
    .replace(/[‘’]/g, "'");
}

/** Adds `entry` to `table`, and throws a parse error if `key` is already present. */
export function addUniqueEntry<K, T extends { readonly source: SourceLocation }>(
  table: Map<K, T>,
  key: K,
  entry: T,
  description: string,
): T {
  const previousEntry = table.get(key);
  if (previousEntry) throwParseError(createDuplicateDiagnostic(entry.source, description, previousEntry.source));
  table.set(key, entry);
  return entry;
}

/** A heading and the lines up to the next one. `heading` is undefined for the lines before the first heading. */
export interface Block {
  readonly heading?: Line;
  readonly lines: Line[];
}

export function splitBlocks(lines: readonly Line[], headings: readonly string[]): Block[] {
  const blocks: Block[] = [{ lines: [] }];
  for (const line of lines) {
    if (headings.includes(line.tokens[0].text)) blocks.push({ heading: line, lines: [] });
    else blocks[blocks.length - 1].lines.push(line);
  }
  return blocks.filter((block) => block.heading || block.lines.length > 0);
}
