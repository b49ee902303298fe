/**
 * Conversion between variables and SSA form. A pass that copies or splits blocks demotes the affected values to
 * variables, edits the graph, and calls `promoteToSsa`, so no pass repairs phis itself.
 */
import { appendValue, createConstant, createValue, UNBOUNDED_RANGE } from "./build.ts";
import { ensureEdgeBlock, getPhis, insertValue, normaliseGraph, resolveValue, type Use } from "./graph.ts";
import type { Block, Func, Value, Variable } from "./types.ts";
import { isSameValue } from "./values.ts";

/** Replaces every `get` and `set` by direct uses and phis. */
export function promoteToSsa(func: Func): void {
  normaliseGraph(func);
  const exitValues = func.blocks.map(() => new Map<Variable, Value>());
  const entryPhis = func.blocks.map(() => new Map<Variable, Value>());
  const phis: { phi: Value; variable: Variable; block: Block }[] = [];

  const getEntryValue = (variable: Variable, start: Block): Value => {
    let block = start;
    while (block.predecessors.length === 1) {
      block = block.predecessors[0];
      const value = exitValues[block.id].get(variable);
      if (value) return value;
    }
    // Lowering rejects a read before the first write, so this value is never used on the paths that reach here.
    if (block.predecessors.length === 0) return createConstant(variable.range?.lo ?? 0);
    let phi = entryPhis[block.id].get(variable);
    if (!phi) {
      phi = createValue({ op: "phi", variable }, [], variable.source, variable.range ?? UNBOUNDED_RANGE);
      entryPhis[block.id].set(variable, phi);
      phis.push({ phi, variable, block });
    }
    return phi;
  };

  const unresolvedReads: [Value, Variable, Block][] = [];
  for (const block of func.blocks) {
    for (const value of block.code) {
      if (value.op === "set") exitValues[block.id].set(value.variable, value.args[0]);
      if (value.op !== "get") continue;
      value.replacement = exitValues[block.id].get(value.variable);
      if (!value.replacement) unresolvedReads.push([value, value.variable, block]);
    }
    block.code = block.code.filter(({ op }) => op !== "set");
  }
  for (const [read, variable, block] of unresolvedReads) read.replacement = getEntryValue(variable, block);
  for (const { phi, variable, block } of phis) {
    phi.args = block.predecessors.map((from) => exitValues[from.id].get(variable) ?? getEntryValue(variable, from));
    insertValue(block, 0, phi);
  }
  removeTrivialPhis(func);
}

export function removeTrivialPhis(func: Func): void {
  const allPhis = func.blocks.flatMap(getPhis);
  while (allPhis.filter(removeTrivialPhi).length > 0);
  normaliseGraph(func);
}

/** Replaces `phi` if its arguments, other than itself, are all the same value. Returns whether it was replaced. */
export function removeTrivialPhi(phi: Value): boolean {
  if (phi.replacement) return false;
  let uniqueArg: Value | undefined;
  for (const unresolvedArg of phi.args) {
    const arg = resolveValue(unresolvedArg);
    if (arg === phi) continue;
    if (uniqueArg && !isSameValue(uniqueArg, arg)) return false;
    uniqueArg = arg;
  }
  phi.replacement = uniqueArg;
  return uniqueArg !== undefined;
}

const createVariable = (value: Value): Variable => ({
  name: (value.op === "phi" && value.variable?.name) || "value",
  source: value.source,
  range: value.range,
});

/** Converts the phis of `block` to variables that are set on the incoming edges. */
export function demotePhis(func: Func, block: Block): void {
  const phis = getPhis(block);
  if (phis.length === 0) return;
  const edges = [...block.predecessors].map((from) => ensureEdgeBlock(func, from, block));
  for (const phi of phis) {
    const variable = createVariable(phi);
    edges.forEach((edge, i) => {
      appendValue(edge, { op: "set", variable }, [phi.args[i]]);
    });
    Object.assign(phi, { op: "get", variable, args: [] });
  }
}

/** Rewrites `uses` of `value` to read a new variable, which is set at the definition of `value`. */
export function demoteValue(func: Func, value: Value, uses: readonly Use[]): Variable {
  const variable = createVariable(value);
  const definingBlock = value.block ?? func.blocks[0];
  const setIndex = Math.max(definingBlock.code.indexOf(value) + 1, getPhis(definingBlock).length);
  insertValue(definingBlock, setIndex, createValue({ op: "set", variable }, [value]));
  for (const { user, index, block } of uses) {
    const getIndex = "op" in user && user.op !== "phi" ? block.code.indexOf(user) : block.code.length;
    user.args[index] = insertValue(block, getIndex, createValue({ op: "get", variable }, []));
  }
  return variable;
}
