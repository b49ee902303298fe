/** Gives a linear function of a loop's counter, such as `start + 3 * i`, a variable that each iteration steps. */
import type { EffectsLookup } from "../analysis/calls.ts";
import { getMagnitude, isEmpty } from "../analysis/interval.ts";
import { createInvarianceTest } from "../analysis/invariance.ts";
import { findLoops, type Loop, listEnteringBlocks } from "../analysis/loops.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { applyTransferFunction } from "../analysis/transfer.ts";
import { type CostModel, getDecisionKey } from "../cost-model.ts";
import { appendValue, createConstant, createValue } from "../ir/build.ts";
import { ensureEdgeBlock, findUses, getPhis, insertValue, normaliseGraph } from "../ir/graph.ts";
import type { Block, Func, Range, Value } from "../ir/types.ts";
import { getConstant, isCompare, splitBaseAndOffset } from "../ir/values.ts";

/** Below this magnitude, a left shift is a multiplication. */
const MAX_MAGNITUDE = 2 ** 16;

/** Returns the coefficient of `counter` in each value of `loop` that is a linear function of it. */
function findCoefficients(loop: Loop, counter: Value, isInvariant: (value: Value) => boolean): Map<Value, number> {
  const coefficients = new Map([[counter, 1]]);
  for (const value of [...loop.blocks].flatMap(({ code }) => code)) {
    const [a, b] = value.args.map((arg) => coefficients.get(arg) ?? (isInvariant(arg) ? 0 : Number.NaN));
    const factor = getConstant(value.args[1]) ?? Number.NaN;
    const results: Partial<Record<Value["op"], number>> = {
      add: a + b,
      sub: a - b,
      mul: a * factor,
      shl: factor >= 0 && factor < 8 ? a * 2 ** factor : 0,
    };
    const coefficient = results[value.op];
    if (coefficient) coefficients.set(value, coefficient);
  }
  return coefficients;
}

/** Returns whether it reduced a value. */
export function reduceStrength(func: Func, costModel: CostModel, getEffects: EffectsLookup): boolean {
  for (const loop of findLoops(func)) {
    const { header } = loop;
    const [from, ...otherEntries] = listEnteringBlocks(loop);
    if (otherEntries.length > 0) continue;
    const entryIndex = header.predecessors.indexOf(from);
    for (const counter of getPhis(header)) {
      const [next, ...otherUpdates] = new Set(counter.args.toSpliced(entryIndex, 1));
      const { base, offset: step } = splitBaseAndOffset(next);
      if (otherUpdates.length > 0 || base !== counter || step === 0) continue;
      const coefficients = findCoefficients(loop, counter, createInvarianceTest(loop, getEffects));
      const isOffset = (value: Value): boolean => value === counter || splitBaseAndOffset(value).base !== value;
      if (coefficients.keys().every(isOffset)) continue;
      const uses = findUses(func);
      const isFinal = (value: Value): boolean =>
        !!uses
          .get(value)
          ?.some(
            ({ user }) =>
              "op" in user && (coefficients.has(user) ? isOffset(user) && isFinal(user) : !isCompare(user.op)),
          );
      const candidates = [...coefficients].filter(([value]) => !isOffset(value) && isFinal(value));
      if (candidates.length === 0 || !costModel.decide(getDecisionKey("reduce strength", header.loop), false)) continue;

      const ranges = new RangeAnalysis(func);
      /** The range in every iteration, including those that do not compute `value`. */
      const computeRange = (value: Value): Range =>
        value === counter || !value.block || !loop.blocks.has(value.block)
          ? ranges.getRange(value, header)
          : applyTransferFunction(value, value.args.map(computeRange));
      const isSmall = (value: Value): boolean =>
        !isEmpty(computeRange(value)) &&
        getMagnitude(computeRange(value)) < MAX_MAGNITUDE &&
        (value === counter || !coefficients.has(value) || value.args.every(isSmall));
      const plans = candidates
        .filter(([value]) => isSmall(value))
        .map(([value, coefficient]) => ({ value, range: computeRange(value), delta: coefficient * step }));
      if (plans.length === 0) continue;
      const preheader = ensureEdgeBlock(func, from, header);
      const emitInitialValue = (value: Value): Value => {
        if (value === counter) return counter.args[entryIndex];
        if (!value.block || !loop.blocks.has(value.block)) return value;
        return appendValue(preheader, value, value.args.map(emitInitialValue), value.source);
      };
      for (const { value, range, delta } of plans) {
        const phi = insertValue(header, 0, createValue({ op: "phi" }, [], value.source, range));
        const block = next.block as Block;
        const update = createValue({ op: "add" }, [phi, createConstant(delta)], next.source);
        insertValue(block, block.code.indexOf(next), update);
        phi.args = counter.args.map((_, i) => (i === entryIndex ? emitInitialValue(value) : update));
        value.replacement = phi;
      }
      normaliseGraph(func);
      return true;
    }
  }
  return false;
}
