/** Locates a value of a definition in the author's code, for an error that was detected after that code had run. */
import type * as t from "@babel/types";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { ModuleSyntax } from "./module.ts";
import { getNodeLocation } from "./parse.ts";
import { listChildNodes } from "./scopes.ts";

export interface SearchArea {
  readonly module: ModuleSyntax;
  readonly root: t.Node;
}

function getKeyName(node: t.Node): string | undefined {
  if (node.type !== "ObjectProperty" && node.type !== "ObjectMethod") return undefined;
  const { key } = node;
  return key.type === "Identifier" ? key.name : key.type === "StringLiteral" ? key.value : undefined;
}

/**
 * Returns the best match for `text`. In descending order: an equal string in a property that `message` names, any equal
 * string, a property with that key, and the longest string that is a part of `text` and contains `requiredText`.
 */
export function findTextLocation(
  areas: readonly SearchArea[],
  { text, requiredText = text, message }: { text: string; requiredText?: string; message: string },
): SourceLocation | undefined {
  const lowerText = text.toLowerCase();
  const messageWords = new Set(message.split(/\W+/));
  let best: { score: number; source?: SourceLocation } = { score: 0 };
  const visitNode = (file: string, node: t.Node, outerKey?: string): void => {
    const key = getKeyName(node);
    const literal =
      node.type === "StringLiteral" ? node.value : node.type === "TemplateElement" ? node.value.cooked : undefined;
    let score = key?.toLowerCase() === lowerText ? 1 : 0;
    if (literal?.toLowerCase() === lowerText) score = outerKey && messageWords.has(outerKey) ? 3 : 2;
    else if (literal?.includes(requiredText) && text.includes(literal)) score = literal.length / text.length;
    if (score > best.score) best = { score, source: getNodeLocation(file, node) };
    for (const child of listChildNodes(node)) visitNode(file, child, key ?? outerKey);
  };
  for (const { module, root } of areas) visitNode(module.file, root);
  return best.source;
}

/** Returns the outermost call that starts on `line`. */
export function findCallOnLine(node: t.Node, line: number): t.Node | undefined {
  if (node.type === "CallExpression" && node.loc?.start.line === line) return node;
  return listChildNodes(node)
    .values()
    .map((child) => findCallOnLine(child, line))
    .find((call) => call !== undefined);
}
