/** The call graph, which is acyclic, and the memory effects of each function. */
import { listValues } from "../ir/graph.ts";
import type { Func, Region, Value } from "../ir/types.ts";
import { mayFault } from "../ir/values.ts";

export type Call = Value & { op: "call" };

export function listCalls(func: Func): Call[] {
  const calls: Call[] = [];
  for (const block of func.blocks) for (const value of block.code) if (value.op === "call") calls.push(value);
  return calls;
}

/** Returns the functions reachable from `roots`, each after its callees. */
export function sortCallGraphPostorder(roots: readonly Func[]): Func[] {
  const order = new Set<Func>();
  const visitFunc = (func: Func): void => {
    if (order.has(func) || func.external) return;
    for (const { callee } of listCalls(func)) visitFunc(callee);
    order.add(func);
  };
  roots.forEach(visitFunc);
  return [...order];
}

export interface Effects {
  readonly reads: Set<Region>;
  readonly writes: Set<Region>;
  mayFault: boolean;
}

export type EffectsLookup = (func: Func) => Effects;

export function collectEffects(values: Iterable<Value>, getEffects: EffectsLookup): Effects {
  const effects: Effects = { reads: new Set(), writes: new Set(), mayFault: false };
  for (const value of values) {
    if (value.op === "load") effects.reads.add(value.region);
    else if (value.op === "store") effects.writes.add(value.region);
    else if (value.op === "call") {
      const callee = getEffects(value.callee);
      for (const region of callee.reads) effects.reads.add(region);
      for (const region of callee.writes) effects.writes.add(region);
      effects.mayFault ||= callee.mayFault;
    } else effects.mayFault ||= mayFault(value);
  }
  return effects;
}

/** Returns a memoised lookup. Its results remain conservative as long as passes only remove effects. */
export function createEffectsLookup(): EffectsLookup {
  const cache = new Map<Func, Effects>();
  return function getEffects(func: Func): Effects {
    let effects = cache.get(func);
    if (!effects) {
      effects = collectEffects(listValues(func), getEffects);
      effects.mayFault ||= func.blocks.some(({ terminator }) => terminator.kind === "stop");
      cache.set(func, effects);
    }
    return effects;
  };
}
