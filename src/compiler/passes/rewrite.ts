/** The driver for passes that replace individual operations. */
import { intersectRanges } from "../analysis/interval.ts";
import type { RangeAnalysis } from "../analysis/ranges.ts";
import { createConstant, createValue } from "../ir/build.ts";
import { resolveArgs } from "../ir/graph.ts";
import type { BinaryOp, Block, Operation, Range, Value } from "../ir/types.ts";

/** The context of the operation that a rule is applied to. */
export interface RewriteSite {
  readonly block: Block;
  getRange(value: Value): Range;
  /** Returns the range that `op` on `a` and `b` would have in `block`. */
  evaluateBinary(op: BinaryOp, a: Value, b: Value): Range;
  /** Inserts an operation before the current one. */
  emitValue(operation: BinaryOp | Operation, ...args: (Value | number)[]): Value;
}

/** Returns a value equivalent to `value`, or undefined if the rule does not apply. */
export type RewriteRule = (value: Value, site: RewriteSite) => Value | undefined;

/**
 * Calls `applyRule` on every reachable operation. Returns whether any was replaced; the caller must then call
 * `normaliseGraph`.
 */
export function rewriteValues(ranges: RangeAnalysis, applyRule: RewriteRule): boolean {
  let changed = false;
  for (const block of ranges.func.blocks) {
    if (!ranges.isReachable(block)) continue;
    const code: Value[] = [];
    let current: Value;
    const site: RewriteSite = {
      block,
      getRange: (value) => ranges.getRange(value, block),
      evaluateBinary: (op, a, b) => ranges.evaluateOperation(createValue({ op }, [a, b]), block),
      emitValue(operation, ...args): Value {
        const values = args.map((arg) => (typeof arg === "number" ? createConstant(arg) : arg));
        const value = createValue(
          typeof operation === "string" ? { op: operation } : operation,
          values,
          current.source,
        );
        value.block = block;
        value.range = value.estimate = ranges.evaluateOperation(value, block);
        code.push(value);
        return value;
      },
    };
    for (current of block.code) {
      resolveArgs(current);
      const firstEmittedIndex = code.length;
      const result = applyRule(current, site);
      if (!result) {
        code.push(current);
        continue;
      }
      if (code.includes(result, firstEmittedIndex))
        result.range = result.estimate = intersectRanges(result.estimate, current.estimate);
      current.replacement = result;
      changed = true;
    }
    block.code = code;
  }
  return changed;
}
