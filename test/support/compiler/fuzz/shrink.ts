/** Minimises a failing program and its inputs while it continues to fail in the same way. */
import type { StepInputs } from "../test-program.ts";
import { createBoolean, createLiteral, printProgram, type SyntaxNode } from "./syntax.ts";

export interface FuzzCase {
  readonly program: SyntaxNode;
  readonly steps: readonly StepInputs[];
}

const EMPTY_NODE: SyntaxNode = { kind: "fixed", parts: [] };

const listChildren = ({ parts }: SyntaxNode): SyntaxNode[] => parts.filter((part) => typeof part !== "string");

/** Returns the nodes in preorder, so that large reductions are tried before small ones. */
const listNodes = (node: SyntaxNode): SyntaxNode[] => [node, ...listChildren(node).flatMap(listNodes)];

/** Returns the outermost descendants of `node` that have the given `kind`. */
const findOutermostNodes = (node: SyntaxNode, kind: SyntaxNode["kind"]): SyntaxNode[] =>
  listChildren(node).flatMap((child) => (child.kind === kind ? [child] : findOutermostNodes(child, kind)));

function listSimplifications(node: SyntaxNode): SyntaxNode[] {
  const inner = findOutermostNodes(node, node.kind);
  switch (node.kind) {
    case "statement":
      return [EMPTY_NODE, { kind: "fixed", parts: inner }];
    case "number":
      return [
        createLiteral(0),
        createLiteral(1),
        ...inner,
        ...inner.flatMap((child) => findOutermostNodes(child, "number")),
      ];
    case "boolean":
      return [createBoolean`true`, createBoolean`false`, ...inner];
    case "fixed":
      return [];
  }
}

const replaceNode = (node: SyntaxNode, from: SyntaxNode, to: SyntaxNode): SyntaxNode =>
  node === from
    ? to
    : { ...node, parts: node.parts.map((part) => (typeof part === "string" ? part : replaceNode(part, from, to))) };

/** Returns the smallest failing case found within `maxAttempts` calls of `isFailing`. */
export function shrinkFuzzCase(
  fuzzCase: FuzzCase,
  isFailing: (candidate: FuzzCase) => boolean,
  maxAttempts = 1500,
): FuzzCase {
  let best = fuzzCase;
  let remainingAttempts = maxAttempts;
  const tryCandidate = (candidate: FuzzCase): boolean => {
    if (remainingAttempts-- <= 0 || !isFailing(candidate)) return false;
    best = candidate;
    return true;
  };
  const triedTexts = new Set<string>();
  const tryProgram = (program: SyntaxNode): boolean => {
    const text = printProgram(program);
    if (text.length >= printProgram(best.program).length || triedTexts.has(text)) return false;
    triedTexts.add(text);
    return tryCandidate({ ...best, program });
  };
  for (let before: FuzzCase | undefined; before !== best && remainingAttempts > 0;) {
    before = best;
    // In reverse order, so that a use is removed before the removal of its declaration is tried.
    for (let index = listNodes(best.program).filter(isStatement).length - 1; index >= 0; index--) {
      const node = listNodes(best.program).filter(isStatement)[index];
      if (node) tryProgram(replaceNode(best.program, node, EMPTY_NODE));
    }
    for (let index = 0; index < listNodes(best.program).length;) {
      const node = listNodes(best.program)[index];
      if (!listSimplifications(node).some((to) => tryProgram(replaceNode(best.program, node, to)))) index++;
    }
  }
  remainingAttempts = Math.max(remainingAttempts, best.steps.length);
  for (let size = best.steps.length >> 1; size > 0; size >>= 1) {
    for (let index = 0; index < best.steps.length;) {
      if (!tryCandidate({ ...best, steps: best.steps.toSpliced(index, size) })) index += size;
    }
  }
  return best;
}

const isStatement = ({ kind }: SyntaxNode): boolean => kind === "statement";
