/** Constructors for IR values, blocks and functions. */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { BinaryOp, Block, Func, Operation, Range, Terminator, Value } from "./types.ts";

export const UNBOUNDED_RANGE: Range = { lo: -Infinity, hi: Infinity };

export const createConstant = (value: number): Value =>
  createValue({ op: "const", value: value + 0 }, [], undefined, { lo: value + 0, hi: value + 0 });

export function createValue(
  operation: Operation,
  args: Value[],
  source?: SourceLocation,
  range: Range = UNBOUNDED_RANGE,
): Value {
  // Every value has every field, in the same order, which keeps property accesses in the passes monomorphic.
  const { op, value, bounds, fault, region, callee, variable } = operation as Record<string, unknown>;

  return {
    op,
    args,
    range,
    estimate: range,
    source,
    block: undefined,
    replacement: undefined,
    value,
    bounds,
    fault,
    region,
    callee,
    variable,
  } as Value;
}

export function createFunc(name: string, paramCount: number, source?: SourceLocation): Func {
  const params = Array.from({ length: paramCount }, () => createValue({ op: "param" }, [], source));
  const func: Func = { name, source, params, blocks: [], returnsValue: false };
  createBlock(func);
  return func;
}

export function createBlock(func: Func): Block {
  const terminator: Terminator = { kind: "stop", args: [] };
  const block: Block = {
    id: func.blocks.length,
    code: [],
    terminator,
    successors: [],
    predecessors: [],
    dominator: undefined,
    loop: undefined,
  };
  func.blocks.push(block);
  return block;
}

export function appendValue(
  block: Block,
  operation: Operation,
  args: Value[],
  source?: SourceLocation,
  range?: Range,
): Value {
  const value = createValue(operation, args, source, range);
  value.block = block;
  block.code.push(value);
  return value;
}

export const appendBinary = (block: Block, op: BinaryOp, a: Value, b: Value, source?: SourceLocation): Value =>
  appendValue(block, { op }, [a, b], source);

/** Sets the terminator of `block`, which must have no successors yet. `successors` must be distinct. */
export function setTerminator(block: Block, terminator: Terminator, successors: Block[] = []): void {
  block.terminator = terminator;
  block.successors = successors;
  for (const successor of successors) successor.predecessors.push(block);
}

export const terminateWithJump = (from: Block, to: Block, source?: SourceLocation): void =>
  setTerminator(from, { kind: "jump", args: [], source }, [to]);

export function terminateWithBranch(
  from: Block,
  condition: Value,
  whenTrue: Block,
  whenFalse: Block,
  source?: SourceLocation,
): void {
  if (whenTrue === whenFalse) terminateWithJump(from, whenTrue, source);
  else setTerminator(from, { kind: "branch", args: [condition], source }, [whenTrue, whenFalse]);
}
