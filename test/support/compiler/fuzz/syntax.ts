/**
 * A random program is a tree of text nodes. The shrinker uses only a node's `kind`: it may delete a statement, or
 * replace a node by a simpler one of the same kind. Code that bounds a loop is therefore emitted as fixed text, which
 * the shrinker never changes.
 */
import type { Range } from "../../../../src/compiler/ir/types.ts";

export type NodeKind = "number" | "boolean" | "statement" | "fixed";

export interface SyntaxNode {
  readonly kind: NodeKind;
  readonly parts: readonly (string | SyntaxNode)[];
}

/** A numeric expression, with bounds that are valid if no fault has occurred. They need not be tight. */
export interface NumericTerm extends SyntaxNode, Range {}

type Substitution = string | number | SyntaxNode | readonly SyntaxNode[];
type Template<Result> = (text: TemplateStringsArray, ...substitutions: Substitution[]) => Result;

const listParts = (substitution: Substitution | undefined): readonly (string | SyntaxNode)[] =>
  substitution === undefined ? [] : typeof substitution === "object" ? [substitution].flat() : [`${substitution}`];

const createTemplateTag =
  (kind: NodeKind): Template<SyntaxNode> =>
  (text, ...substitutions) => ({
    kind,
    parts: text.flatMap((part, index) => [part, ...listParts(substitutions[index])]),
  });

export const createBoolean = createTemplateTag("boolean");
export const createStatement = createTemplateTag("statement");
export const createFixedText = createTemplateTag("fixed");

export const createNumberTag =
  ({ lo, hi }: Range): Template<NumericTerm> =>
  (text, ...substitutions) => ({ ...createTemplateTag("number")(text, ...substitutions), lo, hi });

export const createLiteral = (value: number): NumericTerm =>
  createNumberTag({ lo: value, hi: value })`${value < 0 ? `(${value})` : value}`;

export const joinWithCommas = (nodes: readonly SyntaxNode[]): SyntaxNode[] =>
  nodes.map((node, i) => (i ? createFixedText`, ${node}` : node));

function concatenateText({ kind, parts }: SyntaxNode): string {
  const text = parts.map((part) => (typeof part === "string" ? part : concatenateText(part))).join("");
  return kind === "statement" ? `\n${text}\n` : text;
}

/** Prints one statement per line, indented by brace depth. */
export function printProgram(program: SyntaxNode): string {
  let depth = 0;
  const lines = concatenateText(program)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => {
      const indent = "  ".repeat(Math.max(0, line.startsWith("}") ? depth - 1 : depth));
      depth += line.split("{").length - line.split("}").length;
      return indent + line;
    });
  return `${lines.join("\n")}\n`;
}
