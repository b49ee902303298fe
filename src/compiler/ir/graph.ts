/** Control-flow graph edits that keep predecessor lists and phi arguments consistent. */
import { createBlock, setTerminator, terminateWithJump } from "./build.ts";
import type { Block, Func, Terminator, Value } from "./types.ts";

export function resolveValue(value: Value): Value {
  let current = value;
  while (current.replacement) current = current.replacement;
  return current;
}

export function getPhis(block: Block): Value[] {
  let count = 0;
  while (block.code[count]?.op === "phi") count++;
  return block.code.slice(0, count);
}

export function isDominator(a: Block, b: Block): boolean {
  let block: Block | undefined = b;
  while (block && block.id > a.id) block = block.dominator;
  return block === a;
}

/** Returns the nodes reachable from `entry`, each before its successors except along back edges. */
export function listReversePostorder<Node extends { successors: readonly Node[] }>(entry: Node): Node[] {
  const order: Node[] = [];
  const visited = new Set([entry]);
  const stack = [{ node: entry, remaining: entry.successors.length }];
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    if (top.remaining === 0) {
      order.push(top.node);
      stack.pop();
      continue;
    }
    const node = top.node.successors[--top.remaining];
    if (!visited.has(node)) stack.push({ node, remaining: node.successors.length });
    visited.add(node);
  }
  return order.reverse();
}

/** Removes unreachable blocks and replaced values, sorts the blocks in reverse postorder and computes dominators. */
export function normaliseGraph(func: Func): void {
  const order = listReversePostorder(func.blocks[0]);
  for (const block of func.blocks) block.id = -1;
  order.forEach((block, id) => {
    block.id = id;
    block.dominator = undefined;
  });
  for (const block of func.blocks) if (block.id < 0) replaceTerminator(block, { kind: "stop", args: [] });
  func.blocks = order;
  for (const block of order) {
    let hasReplacedValue = false;
    for (const value of block.code) {
      if (value.replacement) hasReplacedValue = true;
      else resolveArgs(value);
    }
    if (hasReplacedValue) block.code = block.code.filter((value) => !value.replacement);
    resolveArgs(block.terminator);
  }
  computeDominators(order);
}

export function resolveArgs({ args }: { args: Value[] }): void {
  for (let i = 0; i < args.length; i++) if (args[i].replacement) args[i] = resolveValue(args[i]);
}

function computeDominators(order: Block[]): void {
  const findCommonDominator = (first: Block, second: Block): Block => {
    let [a, b] = [first, second];
    while (a !== b) {
      if (a.id > b.id) a = a.dominator as Block;
      else b = b.dominator as Block;
    }
    return a;
  };
  // In an acyclic graph, one iteration reaches the fixed point.
  for (let changed = true, cyclic = false; changed; changed &&= cyclic) {
    changed = false;
    for (const block of order) {
      let dominator: Block | undefined;
      for (const from of block.predecessors) {
        cyclic ||= from.id >= block.id;
        if (from.id === 0 || from.dominator) dominator = dominator ? findCommonDominator(dominator, from) : from;
      }
      changed ||= dominator !== block.dominator;
      block.dominator = dominator;
    }
  }
}

function removePredecessor(block: Block, from: Block): void {
  const index = block.predecessors.indexOf(from);
  block.predecessors.splice(index, 1);
  for (const phi of getPhis(block)) phi.args.splice(index, 1);
}

/** Replaces the terminator of `block`. Retained edges keep their phi arguments; a new successor must have no phis. */
export function replaceTerminator(block: Block, terminator: Terminator, successors: Block[] = []): void {
  for (const oldTarget of block.successors) if (!successors.includes(oldTarget)) removePredecessor(oldTarget, block);
  for (const added of successors) if (!block.successors.includes(added)) added.predecessors.push(block);
  block.terminator = terminator;
  block.successors = successors;
}

/**
 * Retargets the edge `from → oldTarget` to `to`, which must not be a successor yet, and appends `phiArgs` to the phis
 * of `to`.
 */
export function redirectEdge(from: Block, oldTarget: Block, to: Block, phiArgs: readonly Value[] = []): void {
  removePredecessor(oldTarget, from);
  from.successors[from.successors.indexOf(oldTarget)] = to;
  to.predecessors.push(from);
  getPhis(to).forEach((phi, i) => {
    phi.args.push(phiArgs[i]);
  });
}

/** Returns the phi arguments of `to` for the edge from `from`. */
export function getEdgeArgs(from: Block, to: Block): Value[] {
  const index = to.predecessors.indexOf(from);
  return getPhis(to).map((phi) => phi.args[index]);
}

/**
 * Returns a block whose end executes exactly when the edge `from → to` is taken: `from` if it ends in a jump, otherwise
 * a new block that splits the edge.
 */
export function ensureEdgeBlock(func: Func, from: Block, to: Block): Block {
  if (from.terminator.kind === "jump") return from;
  const edgeBlock = createBlock(func);
  edgeBlock.terminator = { kind: "jump", args: [], source: from.terminator.source };
  edgeBlock.predecessors = [from];
  edgeBlock.successors = [to];
  from.successors[from.successors.indexOf(to)] = edgeBlock;
  to.predecessors[to.predecessors.indexOf(from)] = edgeBlock;
  return edgeBlock;
}

/** Moves the terminator of `from`, and its code starting at `index`, to the end of `to`. */
export function moveTail(from: Block, index: number, to: Block): void {
  for (const value of from.code.splice(index)) {
    value.block = to;
    to.code.push(value);
  }
  [to.terminator, to.successors] = [from.terminator, from.successors];
  for (const next of to.successors) next.predecessors[next.predecessors.indexOf(from)] = to;
  setTerminator(from, { kind: "stop", args: [] });
}

/** Splits `block` before `index` and returns the second part. The first part is left unterminated. */
export function splitBlock(func: Func, block: Block, index: number): Block {
  const tailBlock = createBlock(func);
  moveTail(block, index, tailBlock);
  return tailBlock;
}

export function removeValue(value: Value): void {
  const { code } = value.block as Block;
  code.splice(code.indexOf(value), 1);
}

export function insertValue(block: Block, index: number, value: Value): Value {
  value.block = block;
  block.code.splice(index, 0, value);
  return value;
}

/** Terminates `from` with a jump to `to`, and appends `phiArgs` to the phis of `to`. */
export function terminateWithJumpArgs(from: Block, to: Block, phiArgs: readonly Value[]): void {
  terminateWithJump(from, to);
  getPhis(to).forEach((phi, i) => {
    phi.args.push(phiArgs[i]);
  });
}

export function listValues(func: Func): Value[] {
  const values: Value[] = [];
  for (const block of func.blocks) for (const value of block.code) values.push(value);
  return values;
}

/** One use of a value, as `user.args[index]`. For a phi, `block` is the predecessor, at whose end the use occurs. */
export interface Use {
  readonly user: Value | Terminator;
  readonly index: number;
  readonly block: Block;
}

export function findUses(func: Func): Map<Value, Use[]> {
  const uses = new Map<Value, Use[]>();
  const recordUses = (user: Value | Terminator, userBlock: Block, isPhi: boolean): void => {
    for (let index = 0; index < user.args.length; index++) {
      const arg = user.args[index];
      if (arg.op === "const") continue;
      const use = { user, index, block: isPhi ? userBlock.predecessors[index] : userBlock };
      const argUses = uses.get(arg);
      if (argUses) argUses.push(use);
      else uses.set(arg, [use]);
    }
  };
  for (const block of func.blocks) {
    for (const value of block.code) recordUses(value, block, value.op === "phi");
    recordUses(block.terminator, block, false);
  }
  return uses;
}
