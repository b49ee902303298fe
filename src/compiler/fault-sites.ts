/** The run-time checks in the author's code that range analysis cannot remove. */
import { isLibraryFile } from "../diagnostics/source-location.ts";
import { sortCallGraphPostorder } from "./analysis/calls.ts";
import { isEmpty, isSubrange } from "./analysis/interval.ts";
import { listValues } from "./ir/graph.ts";
import { promoteToSsa } from "./ir/ssa.ts";
import type { Block, Fault, Program, Range } from "./ir/types.ts";
import { boundLocals, narrowAcrossCalls } from "./passes/bound-locals.ts";
import { removeDeadCode } from "./passes/dead-code.ts";
import { mergeBlocks } from "./passes/merge-blocks.ts";

export interface FaultSite extends Fault {
  readonly bounds?: Range;
}

/** The analysis changes `program`, which must not have been optimised. Throws a `CompileError`. */
export function listFaultSites({ entries }: Program): FaultSite[] {
  const funcs = sortCallGraphPostorder(entries);
  for (const func of funcs) {
    promoteToSsa(func);
    removeDeadCode(func);
    mergeBlocks(func);
  }
  boundLocals(entries);
  return narrowAcrossCalls(funcs.toReversed()).flatMap((ranges) =>
    listValues(ranges.func).flatMap((value): FaultSite[] => {
      if ((value.op !== "check" && value.op !== "nonzero") || !value.fault || isLibraryFile(value.fault.source.file))
        return [];
      const range = ranges.getRange(value.args[0], value.block as Block);
      const isProved = value.op === "check" ? isSubrange(range, value.bounds) : range.lo > 0 || range.hi < 0;
      return isProved || isEmpty(range)
        ? []
        : [{ ...value.fault, bounds: "bounds" in value ? value.bounds : undefined }];
    }),
  );
}
