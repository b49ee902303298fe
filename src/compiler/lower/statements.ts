/** Lowers statements other than loops and `switch`. */
import type * as t from "@babel/types";
import * as diagnostics from "../diagnostics.ts";
import { type AbstractValue, ERROR_VALUE, UNDEFINED } from "./abstract-values.ts";
import { declarePattern } from "./assignments.ts";
import { lowerCondition, lowerForEffect, lowerToIncomingValues, lowerWithRecovery } from "./conditions.ts";
import { lowerExpression } from "./expressions.ts";
import { type Frame, type JumpTarget, LoweringSite, runWithRecovery } from "./frame.ts";
import { createClosureValue } from "./literals.ts";
import { declareLocal, findSiteBinding } from "./locals.ts";
import { lowerConditionalLoop, lowerForOf } from "./loops.ts";
import { createIncomingValues } from "./merges.ts";
import { lowerGeneratorUse } from "./scripts.ts";
import { lowerSwitch } from "./switch.ts";

export function hoistFunctions(frame: Frame, body: readonly t.Statement[]): void {
  for (const node of body) {
    const binding = node.type === "FunctionDeclaration" && node.id && findSiteBinding(new LoweringSite(frame, node.id));
    if (binding) frame.locals.set(binding, createClosureValue(frame, node));
  }
}

export function lowerStatements(frame: Frame, body: readonly t.Statement[]): void {
  hoistFunctions(frame, body);
  for (const node of body) lowerStatement(frame, node);
}

/** Unreachable statements are neither lowered nor checked. */
export function lowerStatement(frame: Frame, node: t.Statement, labels: readonly string[] = []): void {
  if (!frame.emitter.isReachable) return;
  frame.statementTime = frame.emitter.time;
  runWithRecovery(
    frame,
    () => dispatchStatement(new LoweringSite(frame, node), node, labels),
    () => undefined,
  );
}

function dispatchStatement(site: LoweringSite, node: t.Statement, labels: readonly string[]): void {
  const { frame } = site;
  switch (node.type) {
    case "ExpressionStatement":
      lowerForEffect(frame, node.expression);
      break;
    case "VariableDeclaration":
      lowerDeclaration(site, node);
      break;
    case "BlockStatement":
      lowerStatements(frame, node.body);
      break;
    case "IfStatement": {
      const [truePaths, falsePaths] = lowerCondition(frame, node.test);
      site.joinPaths(truePaths);
      lowerStatement(frame, node.consequent);
      const consequentPaths = site.emitter.detachPaths();
      site.joinPaths(falsePaths);
      if (node.alternate) lowerStatement(frame, node.alternate);
      site.joinPaths(consequentPaths);
      break;
    }
    case "WhileStatement":
    case "DoWhileStatement":
    case "ForStatement":
      lowerWithJumpTarget(site, "loop", labels, (target) => lowerConditionalLoop(site, node, target));
      break;
    case "ForOfStatement":
    case "ForInStatement":
      lowerWithJumpTarget(site, "loop", labels, (target) => lowerForOf(site, node, target));
      break;
    case "SwitchStatement":
      lowerWithJumpTarget(site, "switch", labels, () => lowerSwitch(site, node));
      break;
    case "LabeledStatement": {
      const names = [...labels, node.label.name];
      lowerWithJumpTarget(site, "block", names, () => lowerStatement(frame, node.body, names));
      break;
    }
    case "BreakStatement":
    case "ContinueStatement": {
      const { label } = node;
      const isBreak = node.type === "BreakStatement";
      const target = frame.jumpTargets.findLast(({ kind, labels }) =>
        label ? labels.includes(label.name) : kind === "loop" || (isBreak && kind === "switch"),
      );
      target?.[isBreak ? "breaks" : "continues"].push(...site.emitter.detachPaths());
      break;
    }
    case "ReturnStatement":
      lowerReturn(site, node.argument);
      break;
    case "ThrowStatement":
      site.emitFault("throw", `${site.text} is not reached`);
      break;
    case "EmptyStatement":
    case "DebuggerStatement":
    case "FunctionDeclaration":
    case "TSDeclareFunction":
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
      break;
    default:
      rejectStatement(site, node);
  }
}

function rejectStatement(site: LoweringSite, node: t.Statement): void {
  if (node.type === "TryStatement") {
    site.throwDiagnostic(
      diagnostics.createUnsupportedSyntaxDiagnostic(
        "`try`",
        "`throw` halts the program, so nothing can be caught: return an error value instead.",
      ),
    );
  } else {
    if ("id" in node && node.id) declarePattern(site.frame, node.id, () => ERROR_VALUE);
    site.throwDiagnostic(
      diagnostics.createUnsupportedSyntaxDiagnostic(
        "this local declaration",
        "Move it to the top level, which runs at build time.",
      ),
    );
  }
}

function recordReturn(site: LoweringSite, lowerResult: () => AbstractValue): void {
  site.frame.returns.push(...createIncomingValues(site, lowerWithRecovery(site.frame, lowerResult)));
}

/** Without `argument`, this also lowers the implicit return at the end of the body. */
export function lowerReturn(site: LoweringSite, argument: t.Node | null | undefined): void {
  const { frame } = site;
  const use = frame.generatorUse;
  if (use) recordReturn(site, () => lowerGeneratorUse(frame, argument, use));
  else
    frame.returns.push(...(argument ? lowerToIncomingValues(frame, argument) : createIncomingValues(site, UNDEFINED)));
}

export function lowerDeclaration(site: LoweringSite, node: t.VariableDeclaration): void {
  const { frame } = site;
  for (const { id, init } of node.declarations) {
    frame.statementTime = frame.emitter.time;
    const binding = findSiteBinding(site.createChildSite(id));
    if (node.kind === "var")
      declarePattern(frame, id, () => site.throwDiagnostic(diagnostics.createVarDeclarationDiagnostic()));
    else if (init) declarePattern(frame, id, () => lowerExpression(frame, init));
    else if (binding) declareLocal(site.createChildSite(id), binding, undefined);
  }
}

function lowerWithJumpTarget(
  site: LoweringSite,
  kind: JumpTarget["kind"],
  labels: readonly string[],
  lowerBody: (target: JumpTarget) => void,
): void {
  const target: JumpTarget = { kind, labels, breaks: [], continues: [] };
  site.frame.jumpTargets.push(target);
  lowerBody(target);
  site.frame.jumpTargets.pop();
  site.joinPaths(target.breaks);
}
