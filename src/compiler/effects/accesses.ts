/** Lists the accesses to declared state that lowered functions can make, whether or not a path reaches them. */
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { Field } from "../../lang/index.ts";
import { listValues } from "../ir/graph.ts";
import type { Func, Program } from "../ir/types.ts";

export interface StateAccess {
  readonly field: Field;
  /** Starting, resuming or stopping a script counts as a write to its field. */
  readonly isWrite: boolean;
  readonly source: SourceLocation;
  /** The function that contains the access. */
  readonly func: Func;
}

/** Returns `roots` and every function that they call, transitively. Starting a script is a call of its body. */
export function listReachableFunctions(roots: readonly Func[]): Set<Func> {
  const funcs = new Set(roots);
  for (const func of funcs) for (const value of listValues(func)) if (value.op === "call") funcs.add(value.callee);
  return funcs;
}

export function listStateAccesses({ scripts }: Program, roots: readonly Func[]): StateAccess[] {
  const scriptFields = new Map(
    scripts.flatMap(({ region, resume, bodies }) =>
      [resume, ...bodies.map(({ func }) => func)].map((func) => [func, region.field] as const),
    ),
  );
  return [...listReachableFunctions(roots)].flatMap((func) =>
    listValues(func).flatMap((value) => {
      const isMemoryAccess = value.op === "load" || value.op === "store";
      const field = isMemoryAccess ? value.region.field : value.op === "call" && scriptFields.get(value.callee);
      return field && value.source ? [{ field, isWrite: value.op !== "load", source: value.source, func }] : [];
    }),
  );
}
