/** Reorders the terms of a sum: loop invariants first, to be hoisted, and constants last, to fold into an address. */
import type { EffectsLookup } from "../analysis/calls.ts";
import { getMagnitude } from "../analysis/interval.ts";
import { createInvarianceTest } from "../analysis/invariance.ts";
import { findInnermostLoop, findLoops, type Loop } from "../analysis/loops.ts";
import { type CostModel, getDecisionKey } from "../cost-model.ts";
import { createConstant, createValue } from "../ir/build.ts";
import { findUses, insertValue, normaliseGraph } from "../ir/graph.ts";
import type { Func, Value } from "../ir/types.ts";

interface Term {
  readonly value: Value;
  readonly isNegated: boolean;
}

/** Below this magnitude of its terms, every partial sum is exact. */
const MAX_TERM_MAGNITUDE = 2 ** 31;

const isSum = ({ op }: Value): boolean => op === "add" || op === "sub";

/** Returns whether `func` changed. */
export function reassociateSums(func: Func, costModel: CostModel, getEffects: EffectsLookup): boolean {
  const roots = func.blocks.flatMap(({ code }) => code.filter((value) => isSum(value) && value.args.some(isSum)));
  if (roots.length === 0) return false;
  const [loops, uses] = [findLoops(func), findUses(func)];
  const invarianceTests = new Map<Loop, (value: Value) => boolean>();
  const absorbed = new Set<Value>();
  let changed = false;
  for (const root of roots.reverse()) {
    const { block, source } = root;
    if (!block || absorbed.has(root)) continue;
    const listTerms = (value: Value, isNegated: boolean): Term[] => {
      if (value !== root && !(isSum(value) && value.block === block && uses.get(value)?.length === 1))
        return [{ value, isNegated }];
      absorbed.add(value);
      return [...listTerms(value.args[0], isNegated), ...listTerms(value.args[1], isNegated !== (value.op === "sub"))];
    };
    const terms = listTerms(root, false);
    if (terms.length < 3 || terms.some(({ value }) => getMagnitude(value.range) > MAX_TERM_MAGNITUDE)) continue;
    const loop = findInnermostLoop(loops, block);
    const isInvariant = loop && invarianceTests.getOrInsertComputed(loop, () => createInvarianceTest(loop, getEffects));
    const {
      constants = [],
      invariants = [],
      others = [],
    } = Object.groupBy(terms, ({ value }) =>
      value.op === "const" ? "constants" : isInvariant?.(value) ? "invariants" : "others",
    );
    const constant = constants.reduce((sum, { value, isNegated }) => sum + (isNegated ? -1 : 1) * value.range.lo, 0);
    const isIndex = !!uses
      .get(root)
      ?.every(({ user, index }) => "op" in user && "region" in user && user.region && index === 0);
    const hoistedCount = invariants.length + Number(constants.length > 0 && !isIndex);
    const isHoisting =
      hoistedCount > 1 && others.length > 0 && !root.args.some((arg) => isInvariant?.(arg) && isSum(arg));
    const isFolding = constants.length > 1 || (constants.length === 1 && root.args[1].op !== "const");
    if (!isHoisting && !isFolding) continue;
    if (!costModel.decide(getDecisionKey("reassociate", source), isFolding && (isIndex || constants.length > 1)))
      continue;

    const offset: Term[] = constant === 0 ? [] : [{ value: createConstant(constant), isNegated: false }];
    const addTerms = (list: readonly Term[]): Term[] => {
      const [first, ...rest] = list.toSorted((a, b) => Number(a.isNegated) - Number(b.isNegated));
      const addTerm = (sum: Value, { value, isNegated }: Term): Value =>
        insertValue(
          block,
          block.code.indexOf(root),
          createValue({ op: isNegated === first.isNegated ? "add" : "sub" }, [sum, value], source),
        );
      return first ? [{ value: rest.reduce(addTerm, first.value), isNegated: first.isNegated }] : [];
    };
    const [result] =
      isHoisting && !isIndex
        ? addTerms([...addTerms(others), ...addTerms([...invariants, ...offset])])
        : addTerms([...addTerms([...others, ...addTerms(invariants)]), ...offset]);
    if (!result || result.isNegated || terms.some(({ value }) => value === result.value)) continue;
    result.value.range = result.value.op === "const" ? result.value.range : root.range;
    root.replacement = result.value;
    changed = true;
  }
  normaliseGraph(func);
  return changed;
}
