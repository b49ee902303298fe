/** Lowers `while`, `do`, `for`, `for…of` and `for…in`. */
import type * as t from "@babel/types";
import * as diagnostics from "../diagnostics.ts";
import type { Value } from "../ir/types.ts";
import { type AbstractValue, createConstantValue } from "./abstract-values.ts";
import { allocateArray } from "./aggregates.ts";
import { bindPattern, declarePattern } from "./assignments.ts";
import { lowerCondition, lowerForEffect } from "./conditions.ts";
import { lowerExpression, stripTypeSyntax } from "./expressions.ts";
import type { JumpTarget, LoweringSite } from "./frame.ts";
import { iterateElements } from "./iteration.ts";
import { listKeys } from "./members.ts";
import { lowerDeclaration, lowerStatement } from "./statements.ts";

function lowerLoopBody(site: LoweringSite, node: t.Loop, target: JumpTarget): void {
  lowerStatement(site.frame, node.body);
  site.joinPaths(target.continues.splice(0));
}

export function lowerConditionalLoop(site: LoweringSite, node: t.While | t.ForStatement, target: JumpTarget): void {
  const { frame } = site;
  const { init, update } = node.type === "ForStatement" ? node : { init: undefined, update: undefined };
  const lowerLoopTest = (): void => {
    if (!node.test) return;
    const [truePaths, falsePaths] = lowerCondition(frame, node.test);
    target.breaks.push(...falsePaths);
    site.joinPaths(truePaths);
  };
  if (init?.type === "VariableDeclaration") lowerDeclaration(site, init);
  else if (init) lowerForEffect(frame, init);
  if (node.type === "ForStatement" && lowerUnrolledLoop(site, node, target)) return;
  const header = site.emitter.startLoop(site.source);
  if (node.type !== "DoWhileStatement") lowerLoopTest();
  lowerLoopBody(site, node, target);
  if (node.type === "DoWhileStatement") lowerLoopTest();
  if (update) lowerForEffect(frame, update);
  site.emitter.endLoop(header, site.source);
}

/** Marks a loop whose variable indexes a local array, whose elements are separate values. */
const INDEXES_AGGREGATE_MARK = "indexes aggregate";
/** Marks a loop whose trip count is too large or not a constant. */
const ROLLED_MARK = "rolled";
const MAX_UNROLLED_TRIP_COUNT = 6;

/** Returns whether `index` is the variable of a loop that the next round of lowering will try to unroll. */
export function requestUnrolling({ context, emitter }: LoweringSite, index: Value): boolean {
  const key = index.op === "get" ? emitter.loopVariables.get(index.variable) : undefined;
  if (key !== undefined) context.facts.addMark(key, INDEXES_AGGREGATE_MARK);
  return key !== undefined;
}

/** Unrolls `for (let i = 0; …; i++)` if `requestUnrolling` has marked it. Returns whether it did. */
function lowerUnrolledLoop(site: LoweringSite, node: t.ForStatement, target: JumpTarget): boolean {
  const { frame, emitter } = site;
  const { facts } = site.context;
  const { module } = frame.definition;
  const { init, test, update } = node;
  const declarator = init?.type === "VariableDeclaration" ? init.declarations[0] : undefined;
  if (declarator?.init?.type !== "NumericLiteral" || !test || frame.isIntrinsic) return false;
  if (update?.type !== "UpdateExpression" || update.operator !== "++" || facts.hasMark(site.key, ROLLED_MARK))
    return false;
  const binding = module.bindingsByNode.get(declarator.id);
  const local = binding && frame.locals.get(binding);
  if (!binding || local?.kind !== "mutable") return false;
  if (!facts.hasMark(site.key, INDEXES_AGGREGATE_MARK)) {
    emitter.loopVariables.set(local.variables[0], site.key);
    return false;
  }
  const writes = module.references.filter((use) => use.isWrite && module.bindingsByNode.get(use.node) === binding);
  const isCounted = writes.length === 1 && writes[0].node === update.argument;
  emitter.unrollDepth++;
  for (let tripCount = 0; emitter.isReachable; tripCount++) {
    frame.locals.set(binding, createConstantValue(declarator.init.value + tripCount));
    const [truePaths, falsePaths] = lowerCondition(frame, test);
    target.breaks.push(...falsePaths);
    site.joinPaths(truePaths);
    if (!isCounted || (emitter.isReachable && (falsePaths.length > 0 || tripCount === MAX_UNROLLED_TRIP_COUNT))) {
      facts.addMark(site.key, ROLLED_MARK);
      break;
    }
    lowerLoopBody(site, node, target);
  }
  emitter.unrollDepth--;
  return true;
}

export function lowerForOf(site: LoweringSite, node: t.ForXStatement, target: JumpTarget): void {
  const { frame } = site;
  const { left } = node;
  const iterableSite = site.createChildSite(node.right);
  if (node.type === "ForOfStatement") site.context.streamedNodes.add(stripTypeSyntax(node.right));
  const operand = lowerExpression(frame, node.right);
  const iterable = node.type === "ForOfStatement" ? operand : createKeyArray(iterableSite, operand);
  const lowerIteration = (element: AbstractValue): void => {
    if (left.type !== "VariableDeclaration") bindPattern(frame, left, () => element, "assign");
    else if (left.kind === "var")
      declarePattern(frame, left.declarations[0].id, () =>
        site.throwDiagnostic(diagnostics.createVarDeclarationDiagnostic()),
      );
    else declarePattern(frame, left.declarations[0].id, () => element);
    lowerLoopBody(site, node, target);
  };
  iterateElements(iterableSite, iterable, lowerIteration, site.source);
}

function createKeyArray(site: LoweringSite, object: AbstractValue): AbstractValue {
  const keys = listKeys(site, object);
  const inheritedKeys: string[] = [];
  if (object.kind === "constant") for (const key in Object(object.value)) inheritedKeys.push(key);
  return allocateArray(
    site,
    [...new Set([...keys, ...inheritedKeys])].map((key) => createConstantValue(key)),
    "keys",
  );
}
