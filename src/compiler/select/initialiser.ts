import { getEnclosingRange } from "../analysis/interval.ts";
import {
  appendBinary,
  appendValue,
  createBlock,
  createConstant,
  createFunc,
  setTerminator,
  terminateWithBranch,
} from "../ir/build.ts";
import { normaliseGraph, terminateWithJumpArgs } from "../ir/graph.ts";
import type { Func, Region } from "../ir/types.ts";

const MAX_UNROLLED_STORES = 6;

/** Returns an IR function, called `name`, that stores the initial values of `regions` in zeroed RAM. */
export function createInitialiser(
  name: string,
  regions: readonly Region[],
  createUniqueName: (hint: string) => string,
): Func {
  const func = createFunc(name, 0);
  let [block] = func.blocks;
  for (const region of regions) {
    const { values, source } = region;
    const cells = [...values.entries()].filter(([, value]) => value !== 0);
    if (cells.length <= MAX_UNROLLED_STORES) {
      for (const cell of cells) appendValue(block, { op: "store", region }, cell.map(createConstant), source);
      continue;
    }
    const table: Region = {
      name: createUniqueName(`${region.name}_first`),
      space: "rom",
      values,
      range: getEnclosingRange(values),
      source,
    };
    const [loop, exitBlock] = [createBlock(func), createBlock(func)];
    const index = appendValue(loop, { op: "phi" }, [], source);
    terminateWithJumpArgs(block, loop, [createConstant(values.length - 1)]);
    appendValue(
      loop,
      { op: "store", region },
      [index, appendValue(loop, { op: "load", region: table }, [index], source)],
      source,
    );
    const next = appendBinary(loop, "add", index, createConstant(-1), source);
    terminateWithBranch(loop, appendBinary(loop, "le", createConstant(0), next, source), loop, exitBlock, source);
    index.args.push(next);
    block = exitBlock;
  }
  setTerminator(block, { kind: "return", args: [] });
  normaliseGraph(func);
  return func;
}
