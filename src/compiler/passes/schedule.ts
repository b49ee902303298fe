/**
 * Schedules each pure operation as late as possible, so that its result stays in a register and only paths that use it
 * compute it.
 */

import { collectEffects, type EffectsLookup } from "../analysis/calls.ts";
import { getByteWidth } from "../analysis/interval.ts";
import { findInnermostLoop, findLoops, isCycleHeader } from "../analysis/loops.ts";
import { createValue, UNBOUNDED_RANGE } from "../ir/build.ts";
import { findUses, insertValue, isDominator, listValues, type Use } from "../ir/graph.ts";
import type { Block, Func, Region, Terminator, Value } from "../ir/types.ts";
import { getConstant, hasEffect, isCompare, isPure, splitBaseAndOffset } from "../ir/values.ts";
import { removeDeadCode } from "./dead-code.ts";
import { duplicateReturns } from "./returns.ts";

export function scheduleOperations(func: Func, getEffects: EffectsLookup): void {
  duplicateReturns(func);
  rematerialiseOperands(func, collectEffects(listValues(func), getEffects).writes);
  const loops = findLoops(func);
  const uses = findUses(func);
  const getUseBlock = ({ user, block }: Use): Block =>
    "op" in user && user.op !== "phi" ? (user.block as Block) : block;
  for (const definingBlock of func.blocks.toReversed()) {
    for (const value of definingBlock.code.toReversed()) {
      const users = uses.get(value);
      if (!users || (!isPure(value) && value.op !== "load")) continue;
      let target = getUseBlock(users[0]);
      while (!users.every((use) => isDominator(target, getUseBlock(use)))) target = target.dominator as Block;
      while (target !== definingBlock && findInnermostLoop(loops, target) !== findInnermostLoop(loops, definingBlock))
        target = target.dominator as Block;
      // Moving it past a store would require a copy of its RAM operands. That costs nothing for one narrow operand.
      const inputs = value.args.filter(({ op }) => op !== "const");
      const isRam = value.op === "load" && value.region.space === "ram";
      const isUnary =
        inputs.length === 1 && getByteWidth(inputs[0].range) <= getByteWidth(value.range) && value.op !== "load";
      const hasOnlyLiveInInputs = inputs.every(({ op }) => op === "phi" || op === "param");
      const stopsAtEffects = isRam || !(hasOnlyLiveInInputs || isUnary);
      const path: Block[] = [];
      for (let block = target; block !== definingBlock; block = block.dominator as Block) path.unshift(block);
      const isUser = (candidate: Value): boolean => candidate.op !== "phi" && candidate.args.includes(value);
      const isBarrier = (candidate: Value): boolean =>
        isUser(candidate) || (hasEffect(candidate) && (stopsAtEffects || candidate.op === "call"));

      const originalIndex = definingBlock.code.indexOf(value);
      definingBlock.code.splice(originalIndex, 1);
      let [block, index] = [
        definingBlock,
        definingBlock.code.findIndex((candidate, i) => i >= originalIndex && isBarrier(candidate)),
      ];
      for (const next of path) {
        if (index >= 0 || ((isRam || !hasOnlyLiveInInputs) && next.predecessors.length > 1)) break;
        [block, index] = [next, next.code.findIndex(isBarrier)];
      }
      const crossesEffect = definingBlock.code.slice(originalIndex, index < 0 ? undefined : index).some(hasEffect);
      if (block === definingBlock && !inputs.every(({ op }) => op === "phi") && !crossesEffect) index = originalIndex;
      insertValue(block, index < 0 ? block.code.length : index, value);
    }
  }
  for (const block of func.blocks) scheduleFlagProducers(block, uses);
}

function moveValue(value: Value, to: Block, before: Value | undefined): void {
  const { code } = value.block as Block;
  code.splice(code.indexOf(value), 1);
  insertValue(to, before ? to.code.indexOf(before) : to.code.length, value);
}

/** Moves operations that set processor flags next to the operations that read those flags. */
function scheduleFlagProducers(block: Block, uses: ReadonlyMap<Value, readonly Use[]>): void {
  const [test] = block.terminator.args;
  const counter =
    block.terminator.kind === "branch" && isCompare(test.op)
      ? test.args.find((arg) => arg.block === block && splitBaseAndOffset(arg).base?.op === "phi" && arg.op === "add")
      : undefined;
  if (counter && block.code.every((value) => value === test || value.op === "phi" || !value.args.includes(counter)))
    moveValue(counter, block, test);

  // A right shift by 1 leaves the result of `& 1` in the carry.
  for (const lowBit of block.code.filter(({ op, args }) => op === "and" && getConstant(args[1]) === 1)) {
    const isShiftRightByOne = (user: Value | Terminator): user is Value =>
      "op" in user && user.op === "shr" && getConstant(user.args[1]) === 1;
    const shift = uses
      .get(lowBit.args[0])
      ?.map(({ user }) => user)
      .find(isShiftRightByOne);
    const definingBlock = shift?.block;
    if (!shift || !definingBlock || lowBit.args[0].op === "const") continue;
    const isLater =
      definingBlock === block
        ? block.code.indexOf(shift) > block.code.indexOf(lowBit)
        : definingBlock.dominator === block && definingBlock.predecessors.length > 1 && !isCycleHeader(definingBlock);
    if (!isLater) continue;
    if (definingBlock !== block) shift.range = UNBOUNDED_RANGE;
    moveValue(shift, block, lowBit);
  }
}

/**
 * Copies comparisons and constant index offsets to their uses. They fuse with the branch or the address, so sharing
 * them would only extend a live range.
 */
function rematerialiseOperands(func: Func, writtenRegions: ReadonlySet<Region>): void {
  const cloneValue = (value: Value): Value => createValue(value, [...value.args], value.source, value.range);
  for (const block of func.blocks) {
    for (const access of block.code.filter(({ op }) => op === "load" || op === "store")) {
      const [index] = access.args;
      if (index.op === "add" && splitBaseAndOffset(index).base !== index)
        access.args[0] = insertValue(block, block.code.indexOf(access), cloneValue(index));
    }
    const [test] = block.terminator.args;
    if (block.terminator.kind !== "branch") continue;
    // Masking the cell again takes the same cycles as loading the masked copy.
    const isMask = ({ op, args: [cell, mask] }: Value): boolean =>
      op === "and" &&
      mask.op === "const" &&
      cell.op === "load" &&
      cell.args[0].op === "const" &&
      !writtenRegions.has(cell.region);
    const rematerialiseMask = (value: Value): Value =>
      isMask(value) ? insertValue(block, block.code.length, cloneValue(value)) : value;
    const localTest = isCompare(test.op)
      ? createValue(test, test.args.map(rematerialiseMask), test.source, test.range)
      : undefined;
    block.terminator.args = [localTest ? insertValue(block, block.code.length, localTest) : rematerialiseMask(test)];
  }
  removeDeadCode(func);
}
