/**
 * Rewrites the accesses to inferred storage as local variables, which range analysis follows along each path. The result
 * admits every value that the real program computes, and is only analysed.
 */
import { createEffectsLookup } from "../analysis/calls.ts";
import { intersectRanges } from "../analysis/interval.ts";
import { appendBinary, appendValue, createConstant, UNBOUNDED_RANGE } from "../ir/build.ts";
import type { Block, Fault, Func, Program, Range, Region, Value, Variable } from "../ir/types.ts";
import { isSameValue } from "../ir/values.ts";
import { stripChecks } from "./emitter.ts";

type Access = Extract<Value, { op: "load" | "store" }>;

/** The range of a region's cells at every function entry, call and `yield`. In between, a cell may be outside it. */
export interface RestingRange {
  readonly bounds: Range;
  /** Identifies the checks whose operands the range must include. */
  readonly fault: Fault;
}

const listAccesses = (func: Func, region: Region): Access[] =>
  func.blocks.flatMap(({ code }) =>
    code.filter((value): value is Access => (value.op === "load" || value.op === "store") && value.region === region),
  );

/** Rebuilds each block of `func`. `rewriteValue` must append the value that it receives, unless that is to be removed. */
function rewriteBlocks(func: Func, rewriteValue: (block: Block, value: Value) => void): void {
  for (const block of func.blocks) for (const value of block.code.splice(0)) rewriteValue(block, value);
}

/** Emits a value about which only `range` is known. */
const appendUnknownValue = (block: Block, range: Range): Value =>
  appendValue(block, { op: "load", region: { name: "unknown", range, values: [0], space: "ram" } }, [
    createConstant(0),
  ]);

const replaceByRead = (load: Value, variable: Variable): Value =>
  Object.assign(load, { op: "get", variable, args: [] });

/** In `++timer >= 60`, the comparison constrains the operand of the check that precedes the store. */
const getUncheckedValue = (value: Value): Value => (value.op === "check" && value.fault ? value.args[0] : value);

/** Follows one cell of `region` through each function, so that `if (++timer >= 60) timer = 0` has a bound. */
export function modelPersistentRegion(
  { scripts }: Program,
  funcs: readonly Func[],
  region: Region,
  { bounds, fault }: RestingRange,
): void {
  const getEffects = createEffectsLookup();
  const accessingFuncs = new Set([
    ...scripts.map(({ resume }) => resume),
    ...funcs.filter((func) => getEffects(func).reads.has(region) || getEffects(func).writes.has(region)),
  ]);
  for (const func of funcs)
    if (func.blocks.some(({ code }) => code.some((value) => value.op === "call" && accessingFuncs.has(value.callee))))
      accessingFuncs.add(func);
  const restingRange = intersectRanges(bounds, region.range);
  for (const func of funcs) {
    const accesses = listAccesses(func, region);
    if (accesses.length === 0) continue;
    const index = stripChecks(accesses[0].args[0]);
    const isSingleCell = accesses.every(({ args }) => isSameValue(stripChecks(args[0]), index));
    const [current, stored]: Variable[] = [{ name: region.name }, { name: region.name }];
    const appendReload = (block: Block): void => {
      appendValue(block, { op: "set", variable: current }, [appendUnknownValue(block, restingRange)]);
      appendValue(block, { op: "set", variable: stored }, [createConstant(region.values[0])]);
    };
    const appendObservation = (block: Block): void => {
      const value = appendValue(block, { op: "get", variable: stored }, []);
      appendValue(block, { op: "check", bounds: UNBOUNDED_RANGE, fault }, [value]);
    };
    const entryCode = func.blocks[0].code.splice(0);
    appendReload(func.blocks[0]);
    func.blocks[0].code.push(...entryCode);
    rewriteBlocks(func, (block, value) => {
      const isAccess = accesses.includes(value as Access);
      if (isAccess && value.op === "store")
        for (const variable of [current, stored])
          appendValue(block, { op: "set", variable }, [getUncheckedValue(value.args[1])]);
      else block.code.push(isAccess ? replaceByRead(value, current) : value);
      const isSharedWithCallee = value.op === "yield" || (value.op === "call" && accessingFuncs.has(value.callee));
      if (!isSharedWithCallee && value !== index && (isSingleCell || !isAccess)) return;
      appendObservation(block);
      appendReload(block);
    });
    for (const block of func.blocks) if (block.terminator.kind === "return") appendObservation(block);
  }
}

/** Follows the minimum and maximum of a local array, so that the trip count of a loop bounds `counts[i]++`. */
export function modelLocalRegion(func: Func, region: Region): void {
  const accesses = new Set<Value>(listAccesses(func, region));
  if (accesses.size === 0) return;
  const limits = (["min", "max"] as const).map((op) => ({ op, variable: { name: region.name } }));
  const element: Variable = { name: region.name };
  rewriteBlocks(func, (block, value) => {
    const readLimit = (variable: Variable): Value => appendValue(block, { op: "get", variable }, []);
    if (!accesses.has(value)) block.code.push(value);
    else if (value.op !== "store") {
      const [minimum, maximum] = limits.map(({ variable }) => readLimit(variable));
      const upperBounded = appendBinary(block, "min", maximum, appendUnknownValue(block, region.range));
      appendValue(block, { op: "set", variable: element }, [appendBinary(block, "max", minimum, upperBounded)]);
      block.code.push(replaceByRead(value, element));
    } else {
      const sum = stripChecks(value.args[1]);
      const isIncrement = sum.op === "add" && accesses.has(sum.args[0]);
      for (const { op, variable } of limits) {
        const limit = isIncrement
          ? appendBinary(block, "add", readLimit(variable), appendBinary(block, op, sum.args[1], createConstant(0)))
          : appendBinary(block, op, readLimit(variable), value.args[1]);
        appendValue(block, { op: "set", variable }, [limit]);
      }
    }
  });
}

/** Lists the constants with which `region`'s value, or that value plus a constant, is compared for equality. */
export function listComparedConstants(funcs: readonly Func[], region: Region): number[] {
  const isDerived = (operand: Value): boolean => {
    const value = stripChecks(operand);
    return value.op === "add" || value.op === "sub"
      ? isDerived(value.args[0])
      : value.op === "load" && value.region === region;
  };
  return funcs
    .flatMap(({ blocks }) => blocks.flatMap(({ code }) => code))
    .flatMap(({ op, args: [a, b] }) =>
      (op === "eq" || op === "ne") && b.op === "const" && isDerived(a) ? b.value : [],
    );
}
