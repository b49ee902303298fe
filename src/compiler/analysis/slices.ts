/** Backward slices: the operations and branches that compute a value from one input, with no access to RAM. */
import { getPhis, isDominator } from "../ir/graph.ts";
import type { Block, Range, Value } from "../ir/types.ts";
import { isPure, mayFault } from "../ir/values.ts";
import { createSingleton, isEmpty } from "./interval.ts";
import { findInnermostLoop, type Loop } from "./loops.ts";
import { listPossibleSuccessors } from "./ranges.ts";
import { applyTransferFunction } from "./transfer.ts";

export interface Slice {
  readonly root: Value;
  readonly input: Value;
  /** Includes `root`, but not `input`. */
  readonly values: ReadonlySet<Value>;
  /** Dominates every phi of `values`, and `root`. */
  readonly start: Block;
  /** The blocks on the paths from `start` to `root`. */
  readonly blocks: ReadonlySet<Block>;
}

const MAX_SLICE_LENGTH = 128;
const MAX_PENDING_COUNT = 12;
const MAX_STEP_COUNT = 256;

/** Returns false if `value` is a load from a patchable table. */
export const isIndependentOfPatching = (value: Value): boolean =>
  value.op !== "load" || value.region.storedRowCount === undefined;

/** Yields the slices of `root`, shortest first. `positions` numbers the function's values in reverse postorder. */
export function* findSlices(
  root: Value,
  loops: readonly Loop[],
  positions: ReadonlyMap<Value, number>,
): Generator<Slice> {
  const end = root.block as Block;
  const rootLoop = findInnermostLoop(loops, end);
  const isEvaluable = (value: Value): boolean =>
    value.op === "phi"
      ? value.block !== rootLoop?.header && (rootLoop?.blocks.has(value.block as Block) ?? true)
      : (isPure(value) && isIndependentOfPatching(value)) || (value.op === "check" && !mayFault(value));
  const [values, blocks] = [new Set<Value>(), new Set([end])];
  const pending = new Set([root]);
  const addPending = (value: Value): unknown => value.op === "const" || values.has(value) || pending.add(value);
  let start = end;
  while (pending.size > 0 && pending.size <= MAX_PENDING_COUNT && values.size < MAX_SLICE_LENGTH) {
    const value = pending.values().reduce((a, b) => ((positions.get(a) ?? -1) > (positions.get(b) ?? -1) ? a : b));
    const isBeforeSlice = !value.block || isDominator(value.block, start);
    if (pending.size === 1 && value !== root && isBeforeSlice)
      yield { root, input: value, values: new Set(values), start, blocks: new Set(blocks) };
    if (!isEvaluable(value)) return;
    pending.delete(value);
    values.add(value);
    value.args.forEach(addPending);
    if (value.op !== "phi") continue;
    const isValidStart = (block: Block): boolean =>
      block !== value.block && isDominator(block, value.block as Block) && findInnermostLoop(loops, block) === rootLoop;
    while (!isValidStart(start)) start = start.dominator as Block;
    for (const block of blocks) if (block !== start) for (const from of block.predecessors) blocks.add(from);
    if (blocks.size > MAX_SLICE_LENGTH) return;
    // The evaluation must reach `root` only once.
    if (end.successors.some((next) => next !== start && blocks.has(next))) return;
    for (const { successors, terminator } of blocks)
      if (successors.filter((next) => next !== start && blocks.has(next)).length > 1) addPending(terminator.args[0]);
  }
}

/**
 * Returns the value of the slice's root for `inputValue`: undefined if that input cannot reach it, and NaN if the
 * evaluation does not end. Calls `visit` with each value that it computes.
 */
export function evaluateSlice(
  { root, input, values, start, blocks }: Slice,
  inputValue: number,
  visit: (value: Value) => void,
): number | undefined {
  const results = new Map<Value, Range>([[input, createSingleton(inputValue)]]);
  const computeResult = (value: Value): Range => {
    const result = applyTransferFunction(value, value.args.map(getResult));
    results.set(value, result);
    visit(value);
    return result;
  };
  const getResult = (value: Value): Range =>
    value.op === "const" ? value.range : (results.get(value) ?? computeResult(value));
  for (let block = start, stepCount = 0; block !== root.block; stepCount++) {
    if (stepCount > MAX_STEP_COUNT) return Number.NaN;
    const candidates = block.successors.filter((next) => next !== start && blocks.has(next));
    const [next] =
      candidates.length === 1 ? candidates : listPossibleSuccessors(block, getResult(block.terminator.args[0]));
    if (!candidates.includes(next)) return undefined;
    const phis = getPhis(next).filter((phi) => values.has(phi));
    const incoming = phis.map(({ args }) => getResult(args[next.predecessors.indexOf(block)]));
    for (const [i, phi] of phis.entries()) results.set(phi, incoming[i]);
    for (const value of next.code) if (value.op !== "phi" && values.has(value)) computeResult(value);
    block = next;
  }
  const result = getResult(root);
  return isEmpty(result) ? undefined : result.lo === result.hi ? result.lo : Number.NaN;
}
