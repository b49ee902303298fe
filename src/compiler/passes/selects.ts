/** Optimisations of selects: the diamond-shaped control flow that `?:` and short `if` statements produce. */

import { getByteWidth, joinRanges } from "../analysis/interval.ts";
import { isCycleHeader } from "../analysis/loops.ts";
import { type CostModel, isProfitable } from "../cost-model.ts";
import { appendBinary, appendValue, createConstant, createValue } from "../ir/build.ts";
import { isBinary } from "../ir/fold.ts";
import { ensureEdgeBlock, findUses, getPhis, insertValue, isDominator, normaliseGraph } from "../ir/graph.ts";
import type { Block, Func, Value } from "../ir/types.ts";
import { getConstant, isCompare, isPure, isSameValue } from "../ir/values.ts";
import { areEquivalentOperations } from "./common-subexpressions.ts";

const ZERO_IDENTITY_OPS: ReadonlySet<string> = new Set(["add", "or", "xor"]);

/** Rewrites `x + (c ? 0 : 2)` to `c ? x : x + 2`, and `(c ? 1 : 3) * 4` to `c ? 4 : 12`. */
export function foldIntoPredecessors(func: Func): boolean {
  const isConstantPhi = ({ op, args }: Value): boolean => op === "phi" && args.every((arg) => arg.op === "const");
  const phis = func.blocks.flatMap((block) => (isCycleHeader(block) ? [] : getPhis(block).filter(isConstantPhi)));
  if (phis.length === 0) return false;
  const uses = findUses(func);
  const plans = phis.flatMap((phi) => {
    const [use, ...extraUses] = uses.get(phi) ?? [];
    const block = phi.block as Block;
    if (!use || extraUses.length > 0 || !("op" in use.user) || use.block !== block) return [];
    const { user, index } = use;
    if (!isBinary(user.op) || isCompare(user.op) || /Div|rem/.test(user.op)) return [];
    const otherOperand = user.args[1 - index];
    const skipsOnePath =
      phi.args.length === 2 &&
      phi.args.some((arg) => getConstant(arg) === 0) &&
      (ZERO_IDENTITY_OPS.has(user.op) || (user.op === "sub" && index === 1));
    const isAvailable = otherOperand.block !== block && (!otherOperand.block || isDominator(otherOperand.block, block));
    return otherOperand.op === "const" || (skipsOnePath && isAvailable) ? [{ phi, user, block }] : [];
  });
  for (const { phi, user, block } of plans) {
    const results = [...block.predecessors].map((from, i) =>
      appendValue(
        ensureEdgeBlock(func, from, block),
        user,
        user.args.map((arg) => (arg === phi ? phi.args[i] : arg)),
        user.source,
      ),
    );
    user.replacement = insertValue(block, 0, createValue({ op: "phi" }, results, user.source, user.range));
  }
  if (plans.length > 0) normaliseGraph(func);
  return plans.length > 0;
}

/** The cycles saved by a constant store index: the load of the index, and the extra cycle of indexed addressing. */
const INDEXING_CYCLES = 3;

/** Rewrites `a[c ? 1 : 2] = x` to `c ? (a[1] = x) : (a[2] = x)`. Returns whether `func` changed. */
export function duplicateIndexedStores(func: Func, costModel: CostModel): boolean {
  let changed = false;
  for (const block of [...func.blocks]) {
    const store =
      block.code[0]?.op === "phi" ? block.code.find((value) => value.op !== "phi" && !isPure(value)) : undefined;
    if (store?.op !== "store" || isCycleHeader(block)) continue;
    const [index, storedValue] = store.args;
    if (index.op !== "phi" || index.block !== block || !index.args.every(({ op }) => op === "const")) continue;
    if (
      (storedValue.block === block && storedValue.op !== "phi") ||
      !isProfitable(costModel, INDEXING_CYCLES, index.args.length)
    )
      continue;
    for (const [i, from] of [...block.predecessors].entries()) {
      const args = store.args.map((arg) => (arg.block === block ? arg.args[i] : arg));
      appendValue(ensureEdgeBlock(func, from, block), store, args, store.source);
    }
    block.code.splice(block.code.indexOf(store), 1);
    normaliseGraph(func);
    changed = true;
  }
  return changed;
}

const SHIFT_OPS: ReadonlySet<string> = new Set(["shl", "shr", "mul"]);

/** Hoists a shift that both arms of a branch compute, so that the branch can test the bit shifted into the carry. */
export function hoistCommonShifts(func: Func): boolean {
  let changed = false;
  for (const block of func.blocks) {
    const [trueBlock, falseBlock] = block.successors;
    if (block.terminator.kind !== "branch" || trueBlock.predecessors.length > 1 || falseBlock.predecessors.length > 1)
      continue;
    for (const value of [...trueBlock.code]) {
      if (!SHIFT_OPS.has(value.op) || value.args.some((arg) => arg.block === trueBlock)) continue;
      const duplicate = falseBlock.code.find(
        (candidate) => !candidate.replacement && areEquivalentOperations(value, candidate),
      );
      if (!duplicate) continue;
      trueBlock.code.splice(trueBlock.code.indexOf(value), 1);
      duplicate.replacement = insertValue(block, block.code.length, value);
      value.range = joinRanges(value.range, duplicate.range);
      changed = true;
    }
  }
  if (changed) normaliseGraph(func);
  return changed;
}

/** Rewrites `c ? k + 1 : k` to `k + c`, if one compare leaves `c` in the carry. Returns whether `func` changed. */
export function convertSelectsToCarry(func: Func): boolean {
  let changed = false;
  for (const block of func.blocks) {
    const [phi, ...extraPhis] = getPhis(block);
    const branchBlock = block.dominator;
    if (!phi || extraPhis.length > 0 || phi.args.length !== 2 || branchBlock?.terminator.kind !== "branch") continue;
    const arms = branchBlock.successors.map((next) =>
      next === block
        ? branchBlock
        : next.code.length === 0 && next.predecessors.length === 1 && next.terminator.kind === "jump"
          ? next
          : undefined,
    );
    const [ifTrue, ifFalse] = arms.map((arm) => arm && getConstant(phi.args[block.predecessors.indexOf(arm)]));
    if (ifTrue === undefined || ifFalse === undefined || Math.abs(ifTrue - ifFalse) !== 1) continue;
    const [test] = branchBlock.terminator.args;
    const [a, b] = isCompare(test.op) ? test.args : [test, createConstant(0)];
    const operandRange = joinRanges(a.range, b.range);
    const isOrdering = test.op === "lt" || test.op === "le";
    if (operandRange.lo < 0 || getByteWidth(operandRange) > 1 || !(isOrdering || isSameValue(b, createConstant(0))))
      continue;
    const setsCarry = test.op !== "lt" && test.op !== "eq";
    const base = Math.min(ifTrue, ifFalse);
    if (setsCarry !== ifTrue > ifFalse) continue;
    const bit = isOrdering
      ? appendBinary(branchBlock, "le", test.op === "le" ? a : b, test.op === "le" ? b : a, test.source)
      : appendBinary(branchBlock, "ne", a, b, test.source);
    phi.replacement = appendBinary(branchBlock, "add", bit, createConstant(base), phi.source ?? test.source);
    changed = true;
  }
  if (changed) normaliseGraph(func);
  return changed;
}
