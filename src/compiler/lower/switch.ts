/**
 * Lowers `switch`: consecutive constant cases become one IR switch, and any other case a comparison, in source order.
 */
import type * as t from "@babel/types";
import type { Value } from "../ir/types.ts";
import { listDeclaredIdentifiers } from "../load/scopes.ts";
import { type AbstractValue, isInteger, isObject } from "./abstract-values.ts";
import { emitBranchOnValue, lowerWithRecovery } from "./conditions.ts";
import type { Path } from "./emitter.ts";
import { lowerEquality } from "./equality.ts";
import { lowerExpression, stripTypeSyntax } from "./expressions.ts";
import type { LoweringSite } from "./frame.ts";
import { findSiteBinding } from "./locals.ts";
import { getPaths } from "./merges.ts";
import { hoistFunctions, lowerStatements } from "./statements.ts";

export function lowerSwitch(site: LoweringSite, node: t.SwitchStatement): void {
  const { frame } = site;
  const discriminant = lowerWithRecovery(frame, () => lowerExpression(frame, node.discriminant));
  hoistFunctions(
    frame,
    node.cases.flatMap(({ consequent }) => consequent),
  );
  const casePaths = lowerCaseDispatch(site, node, discriminant);
  node.cases.forEach(({ consequent }, index) => {
    site.joinPaths(casePaths[index]);
    lowerStatements(frame, consequent);
    // A jump to a later case skips these declarations.
    const declarators = consequent.flatMap((statement) =>
      statement.type === "VariableDeclaration" ? statement.declarations : [],
    );
    for (const name of declarators.flatMap(({ id }) => listDeclaredIdentifiers(id))) {
      const binding = findSiteBinding(site.createChildSite(name));
      if (binding) frame.locals.delete(binding);
    }
  });
}

/** Emits the case tests, and returns the paths that jump directly to each case. */
function lowerCaseDispatch(site: LoweringSite, node: t.SwitchStatement, discriminant: AbstractValue): Path[][] {
  const { frame, emitter } = site;
  const casePaths: Path[][] = node.cases.map(() => []);
  const value: Value | undefined =
    discriminant.kind === "choice"
      ? discriminant.index
      : discriminant.kind === "scalar"
        ? discriminant.value
        : undefined;
  const matchedValues = new Set<number>();
  const pendingCases = new Map<number, number[]>();
  const emitPendingCases = (): void => {
    if (!value || pendingCases.size === 0) return;
    const paths = emitter.emitSwitch(value, [...pendingCases.values()], site.source);
    for (const [position, target] of [...pendingCases.keys()].entries()) casePaths[target].push(...paths[position]);
    site.joinPaths(paths[pendingCases.size]);
    pendingCases.clear();
  };
  node.cases.forEach(({ test }, index) => {
    if (!test || !emitter.isReachable) return;
    if (!isSideEffectFree(site, test)) emitPendingCases();
    const caseValue = lowerWithRecovery(frame, () => lowerExpression(frame, test));
    const numbers = findMatchingValues(discriminant, caseValue)?.filter((number) => !matchedValues.has(number));
    if (numbers) {
      for (const number of numbers) matchedValues.add(number);
      // An empty case shares the entry block of the case that it falls through to.
      let target = index;
      while (node.cases[target].consequent.length === 0 && target + 1 < node.cases.length) target++;
      if (numbers.length > 0) pendingCases.set(target, [...(pendingCases.get(target) ?? []), ...numbers]);
      return;
    }
    emitPendingCases();
    const testSite = site.createChildSite(test);
    const [matchValues, mismatchValues] = emitBranchOnValue(
      testSite,
      lowerWithRecovery(frame, () => lowerEquality(testSite, discriminant, caseValue)),
      "truthy",
    );
    casePaths[index].push(...getPaths(matchValues));
    site.joinPaths(getPaths(mismatchValues));
  });
  emitPendingCases();
  const defaultIndex = node.cases.findIndex(({ test }) => !test);
  (defaultIndex < 0 ? frame.jumpTargets[frame.jumpTargets.length - 1].breaks : casePaths[defaultIndex]).push(
    ...emitter.detachPaths(),
  );
  return casePaths;
}

/** Whether a case expression has no side effects, so that it can be evaluated before the preceding cases are tested. */
function isSideEffectFree(site: LoweringSite, typedNode: t.Node): boolean {
  const node = stripTypeSyntax(typedNode);
  if (node.type === "UnaryExpression") return node.argument.type === "NumericLiteral";
  if (node.type !== "MemberExpression") return ["Identifier", "NumericLiteral", "StringLiteral"].includes(node.type);
  const { object, property, computed } = node;
  if (computed || object.type !== "Identifier" || property.type !== "Identifier") return false;
  const objectValue = lowerWithRecovery(site.frame, () => lowerExpression(site.frame, object));
  return (
    objectValue.kind === "constant" &&
    "value" in (Object.getOwnPropertyDescriptor(Object(objectValue.value), property.name) ?? {})
  );
}

/**
 * Returns the IR values of `discriminant` for which it equals `caseValue`, or undefined if that is not a constant case.
 */
function findMatchingValues(discriminant: AbstractValue, caseValue: AbstractValue): number[] | undefined {
  if (caseValue.kind !== "constant" || isObject(caseValue.value)) return undefined;
  if (discriminant.kind === "choice")
    return discriminant.options.flatMap((option, i) => (option === caseValue.value ? [i] : []));
  return discriminant.kind === "scalar" && discriminant.type === "number" && isInteger(caseValue.value)
    ? [caseValue.value + 0]
    : undefined;
}
