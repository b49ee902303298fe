/** Lowers `resetUndeclaredState`. Its body is generated last, when all undeclared state is known. */

import { appendValue, createConstant, createFunc, setTerminator } from "../ir/build.ts";
import type { Region } from "../ir/types.ts";
import { type AbstractValue, UNDEFINED } from "./abstract-values.ts";
import type { LoweringContext } from "./context.ts";
import type { LoweringSite } from "./frame.ts";

export function lowerStateReset(site: LoweringSite): AbstractValue {
  const { context, source } = site;
  if (!context.facts.hasMark(context.loader, UNDECLARED_STATE_MARK)) return UNDEFINED;
  context.resetFunc ??= createFunc(context.symbols.createUniqueName("resetUndeclaredState"), 0, source);
  site.emitOperation({ op: "call", callee: context.resetFunc });
  return UNDEFINED;
}

/** Marks the loader of a program that has undeclared state. */
export const UNDECLARED_STATE_MARK = "undeclared state";

/** `state` is the RAM of the reachable code. */
export function generateStateReset({ resetFunc }: LoweringContext, state: Iterable<Region>): void {
  if (!resetFunc) return;
  const { blocks, source } = resetFunc;
  for (const region of [...state].filter(({ isUndeclared }) => isUndeclared))
    for (const cell of region.values.entries())
      appendValue(blocks[0], { op: "store", region }, cell.map(createConstant), source);
  setTerminator(blocks[0], { kind: "return", args: [], source });
}
