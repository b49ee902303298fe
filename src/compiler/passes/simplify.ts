/**
 * Applies the results of range analysis: folds constants, removes dead branches and proven checks, and applies
 * algebraic identities.
 */
import { BIT_RANGE, isEmpty, isSubrange } from "../analysis/interval.ts";
import { isCycleHeader } from "../analysis/loops.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { createConstant } from "../ir/build.ts";
import { findUses, normaliseGraph, replaceTerminator, type Use } from "../ir/graph.ts";
import { removeTrivialPhi } from "../ir/ssa.ts";
import type { Block, Func } from "../ir/types.ts";
import { getConstant, hasEffect, isCompare, isPure } from "../ir/values.ts";
import { createAlgebraicRule } from "./algebra.ts";
import { rewriteValues } from "./rewrite.ts";

export function simplifyFunc(func: Func, ranges = new RangeAnalysis(func)): boolean {
  ranges.commitEstimates();
  const uses = findUses(func);
  // Every zero test of a difference is rewritten to compare its operands, so those tests count as a single use.
  const isZeroTest = ({ user }: Use): boolean =>
    "op" in user && isCompare(user.op) && user.args.some((arg) => [0, 1].includes(getConstant(arg) ?? 2));
  const applyIdentities = createAlgebraicRule(
    (value) => uses.get(value)?.length === 1 || (value.op === "sub" && !!uses.get(value)?.every(isZeroTest)),
  );
  const haltingValues = func.blocks.map((block) =>
    block.code.find((value) => value.op !== "phi" && isEmpty(value.estimate)),
  );
  let changed = false;
  for (const [value, valueUses] of uses) {
    // A boolean need not stay live after a branch on it: it is constant on each path.
    if (
      value.estimate.lo !== value.estimate.hi &&
      !(
        isSubrange(value.estimate, BIT_RANGE) &&
        valueUses.length > 1 &&
        value.op !== "add" &&
        (value.op !== "phi" || !isCycleHeader(value.block as Block))
      )
    )
      continue;
    for (const { user, index, block } of valueUses) {
      const { lo, hi } = ranges.getRange(value, block, "op" in user && user.op === "phi" ? user.block : undefined);
      if (lo !== hi) continue;
      user.args[index] = createConstant(lo);
      changed = true;
    }
  }
  const rewritten = rewriteValues(ranges, (value, site) => {
    if (isEmpty(value.estimate)) return undefined;
    if (value.estimate.lo === value.estimate.hi && !hasEffect(value)) return createConstant(value.estimate.lo);
    if (value.op === "phi") return removeTrivialPhi(value) ? value.replacement : undefined;
    // An operand or index that a dominating condition restricts to one value becomes that constant.
    const operandCount = isPure(value) ? value.args.length : value.op === "load" || value.op === "store" ? 1 : 0;
    for (let i = 0; i < operandCount; i++) {
      const { lo, hi } = site.getRange(value.args[i]);
      if (lo === hi && value.args[i].op !== "const") value.args[i] = createConstant(lo);
    }
    return applyIdentities(value, site);
  });
  for (const block of func.blocks) {
    const haltingValue = haltingValues[block.id];
    if (haltingValue && ranges.isReachable(block)) {
      block.code.splice(block.code.indexOf(haltingValue) + Number(haltingValue.op === "call"));
      replaceTerminator(block, {
        kind: "stop",
        args: [],
        fault: "fault" in haltingValue ? haltingValue.fault : undefined,
        source: haltingValue.source,
      });
      changed = true;
    } else changed = filterSuccessors(block, (next) => ranges.isEdgeFeasible(block, next)) || changed;
  }
  normaliseGraph(func);
  return changed || rewritten;
}

/** Removes the outgoing edges of `block` for which `isTaken` is false. Returns whether any was removed. */
export function filterSuccessors(block: Block, isTaken: (next: Block) => boolean): boolean {
  const { terminator, successors } = block;
  const retained = successors.filter(isTaken);
  if (retained.length === successors.length) return false;
  if (retained.length > 1 && terminator.kind === "switch") {
    const cases = retained.slice(0, -1).map((next) => terminator.cases[successors.indexOf(next)]);
    replaceTerminator(block, { ...terminator, cases }, retained);
  } else
    replaceTerminator(
      block,
      { kind: retained.length > 0 ? "jump" : "stop", args: [], source: terminator.source },
      retained,
    );
  return true;
}
