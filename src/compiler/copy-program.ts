import { sortCallGraphPostorder } from "./analysis/calls.ts";
import { createValue } from "./ir/build.ts";
import { copyBlocks } from "./ir/copy.ts";
import { listValues, normaliseGraph } from "./ir/graph.ts";
import type { Func, Program, Region } from "./ir/types.ts";

/** Returns a copy of `program` that passes can change without affecting it. Its scripts must have been split. */
export function copyProgram(program: Program): Program {
  const regions = new Map<Region, Region>();
  const copyRegion = (region: Region): Region =>
    region.space === "rom" ? region : regions.getOrInsertComputed(region, () => ({ ...region }));
  const funcs = new Map<Func, Func>();
  const copyFunc = (func: Func): Func =>
    funcs.getOrInsertComputed(func, () => {
      const params = func.params.map((param) => createValue(param, [], param.source, param.range));
      const copy: Func = { ...func, params, blocks: [] };
      copyBlocks(copy, func.blocks, new Map(func.params.map((param, i) => [param, params[i]])));
      normaliseGraph(copy);
      for (const value of listValues(copy)) {
        if (value.op === "load" || value.op === "store") value.region = copyRegion(value.region);
        else if (value.op === "call") value.callee = copyFunc(value.callee);
      }
      return copy;
    });
  // Callees first, which bounds the recursion.
  sortCallGraphPostorder(program.entries).forEach(copyFunc);
  let nameCount = 0;
  return {
    entries: program.entries.map(copyFunc),
    state: program.state.map(copyRegion),
    scripts: [],
    createUniqueName: (hint) => `${hint}.${nameCount++}`,
  };
}
