import { listCalls } from "../analysis/calls.ts";
import { findUses } from "../ir/graph.ts";
import type { Func } from "../ir/types.ts";
import { removeDeadCode } from "./dead-code.ts";

/** Removes unused parameters, and return values that no caller uses. `funcs` must list callees first. */
export function removeUnusedParameters(funcs: readonly Func[]): void {
  const funcsWithUsedResult = new Set<Func>();
  for (const func of funcs.toReversed()) {
    if (func.returnsValue && !funcsWithUsedResult.has(func)) {
      func.returnsValue = false;
      for (const { terminator } of func.blocks) if (terminator.kind === "return") terminator.args = [];
      removeDeadCode(func);
    }
    const uses = findUses(func);
    for (const call of listCalls(func)) if (uses.has(call)) funcsWithUsedResult.add(call.callee);
  }
  const usedParameterFlags = new Map<Func, boolean[]>();
  for (const func of funcs) {
    for (const call of listCalls(func))
      call.args = call.args.filter((_, i) => call.callee.external || usedParameterFlags.get(call.callee)?.[i]);
    removeDeadCode(func);
    const uses = findUses(func);
    usedParameterFlags.set(
      func,
      func.params.map((param) => uses.has(param)),
    );
    func.params = func.params.filter((param) => uses.has(param));
  }
}
