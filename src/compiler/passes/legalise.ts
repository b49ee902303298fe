/** Legalisation: rewrites operations that the 6502 lacks as branches, shifts, additions and unsigned division. */
import { getByteWidth } from "../analysis/interval.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import {
  appendValue,
  createBlock,
  createConstant,
  setTerminator,
  terminateWithBranch,
  terminateWithJump,
} from "../ir/build.ts";
import { findUses, normaliseGraph, resolveValue, splitBlock, terminateWithJumpArgs } from "../ir/graph.ts";
import type { BinaryOp, Block, Func, Range, Value } from "../ir/types.ts";
import { getConstant, getExactLog2, isCompare, splitBaseAndOffset } from "../ir/values.ts";

/** Emits the code that replaces the `original` operation. */
class ExpansionBuilder {
  block: Block;
  private readonly func: Func;
  private readonly original: Value;

  constructor(func: Func, original: Value) {
    this.func = func;
    this.original = original;
    this.block = original.block as Block;
  }

  emitBinary(op: BinaryOp, a: Value | number, b: Value | number): Value {
    const args = [a, b].map((arg) => (typeof arg === "number" ? createConstant(arg) : arg));
    return appendValue(this.block, { op }, args, this.original.source);
  }

  emitSelect(condition: Value, emitTrueValue: () => Value, emitFalseValue: () => Value): Value {
    const [trueBlock, falseBlock, joinBlock] = [createBlock(this.func), createBlock(this.func), createBlock(this.func)];
    terminateWithBranch(this.block, condition, trueBlock, falseBlock, this.original.source);
    const result = appendValue(joinBlock, { op: "phi" }, [], this.original.source);
    for (const [arm, emitArmValue] of [
      [trueBlock, emitTrueValue],
      [falseBlock, emitFalseValue],
    ] as const) {
      this.block = arm;
      const value = emitArmValue();
      terminateWithJumpArgs(this.block, joinBlock, [value]);
    }
    this.block = joinBlock;
    return result;
  }

  emitConditionalNegation(condition: Value, value: Value): Value {
    return this.emitSelect(
      condition,
      () => this.emitBinary("sub", 0, value),
      () => value,
    );
  }

  emitAbsolute(value: Value): Value {
    return this.emitConditionalNegation(this.emitBinary("lt", value, 0), value);
  }

  emitConditionalStop(condition: Value): void {
    const [stopBlock, next] = [createBlock(this.func), createBlock(this.func)];
    const { source } = this.original;
    setTerminator(stopBlock, {
      kind: "stop",
      args: [],
      source,
      fault: "fault" in this.original ? this.original.fault : undefined,
    });
    terminateWithBranch(this.block, condition, stopBlock, next, source);
    this.block = next;
  }
}

type Expansion = (builder: ExpansionBuilder, a: Value, b: Value) => Value;

export function legaliseOperations(func: Func): boolean {
  const ranges = new RangeAnalysis(func);
  const uses = findUses(func);
  const plans = func.blocks.flatMap((block) =>
    block.code.map((value) => ({
      value,
      expansion:
        value.args.some((arg) => arg.op === "abs" && uses.get(arg)?.length !== 1) && isCompare(value.op)
          ? undefined
          : findExpansion(
              value,
              value.args.map((arg) => ranges.getRange(arg, block)),
            ),
    })),
  );
  for (const { value, expansion } of plans) {
    if (!expansion) continue;
    const block = value.block as Block;
    const continuation = splitBlock(func, block, block.code.indexOf(value) + 1);
    block.code.pop();
    const expansionBuilder = new ExpansionBuilder(func, value);
    const [a, b] = value.args.map(resolveValue);
    value.replacement = expansion(expansionBuilder, a, b);
    if (value.replacement !== a) value.replacement.range = value.range;
    terminateWithJump(expansionBuilder.block, continuation);
  }
  normaliseGraph(func);
  return plans.some(({ expansion }) => expansion);
}

function findExpansion(value: Value, [left, right]: Range[]): Expansion | undefined {
  const k = getConstant(value.args[1]);
  switch (value.op) {
    case "sub": {
      // A difference of two comparisons, as Math.sign produces, evaluates the second only if the first is false.
      const [first, second] = value.args;
      if (!isCompare(first.op) || !isCompare(second.op)) return undefined;
      const emitSelectedBit = (builder: ExpansionBuilder, comparison: Value, subtrahend: number): Value =>
        builder.emitSelect(
          builder.emitBinary(
            comparison.op as BinaryOp,
            resolveValue(comparison.args[0]),
            resolveValue(comparison.args[1]),
          ),
          () => createConstant(1 - subtrahend),
          () => createConstant(-subtrahend),
        );
      return (builder, a, b) =>
        builder.emitSelect(
          b,
          () => emitSelectedBit(builder, a, 1),
          () => emitSelectedBit(builder, a, 0),
        );
    }
    case "lt":
    case "le": {
      const { op } = value;
      const [magnitude, limit] = op === "lt" ? value.args : value.args.toReversed();
      if (magnitude.op !== "abs" || limit.op !== "const") return undefined;
      // A separate comparison for each sign avoids the negation.
      const emitComparison = (builder: ExpansionBuilder, a: Value | number, b: Value | number): Value =>
        op === "lt" ? builder.emitBinary(op, a, b) : builder.emitBinary(op, b, a);
      return (builder) => {
        const x = resolveValue(magnitude.args[0]);
        return builder.emitSelect(
          builder.emitBinary("lt", x, 0),
          () => emitComparison(builder, -limit.value, x),
          () => emitComparison(builder, x, limit.value),
        );
      };
    }
    case "abs":
      return (builder, a) => builder.emitAbsolute(a);
    case "min":
    case "max":
      return (builder, a, b) => {
        // If the sum would need a ninth bit, compare with the limit before adding.
        const { base = a, offset } =
          k !== undefined && getByteWidth(left) > 1 && left.hi - left.lo < 256 ? splitBaseAndOffset(a) : { offset: 0 };
        const limit = offset === 0 ? b : builder.emitBinary("sub", b, offset);
        const exceedsLimit =
          value.op === "min" ? builder.emitBinary("le", limit, base) : builder.emitBinary("lt", base, limit);
        return builder.emitSelect(
          exceedsLimit,
          () => b,
          () => (offset === 0 ? a : builder.emitBinary("add", base, offset)),
        );
      };
    case "check":
      if (!value.fault) return undefined;
      return (builder, a) => {
        if (left.lo < value.bounds.lo) builder.emitConditionalStop(builder.emitBinary("lt", a, value.bounds.lo));
        if (left.hi > value.bounds.hi) builder.emitConditionalStop(builder.emitBinary("lt", value.bounds.hi, a));
        return a;
      };
    case "nonzero":
      return (builder, a) => {
        builder.emitConditionalStop(builder.emitBinary("eq", a, 0));
        return a;
      };
    case "mul":
      return k === undefined || getExactLog2(k) !== undefined
        ? undefined
        : (builder, a) => emitMultiplication(builder, a, k);
    case "rem":
      if (left.lo >= 0 && right.lo > 0 && left.hi < 2 * right.lo) {
        return (builder, a, b) =>
          builder.emitSelect(
            builder.emitBinary("le", b, a),
            () => builder.emitBinary("sub", a, b),
            () => a,
          );
      }
      if (left.lo >= 0 && right.lo >= 0) return undefined;
      return (builder, a, b) =>
        builder.emitConditionalNegation(
          builder.emitBinary("lt", a, 0),
          builder.emitBinary("rem", builder.emitAbsolute(a), builder.emitAbsolute(b)),
        );
    case "truncDiv":
      return (builder, a, b) => {
        const quotient = builder.emitBinary("floorDiv", builder.emitAbsolute(a), builder.emitAbsolute(b));
        return builder.emitConditionalNegation(
          builder.emitBinary("lt", b, 0),
          builder.emitConditionalNegation(builder.emitBinary("lt", a, 0), quotient),
        );
      };
    case "floorDiv":
      if (left.lo >= 0 && right.lo >= 0) return undefined;
      // For a < 0 and b > 0, floor(a / b) is -1 - floor((-1 - a) / b).
      return (builder, a, b) => {
        const dividend = builder.emitConditionalNegation(builder.emitBinary("lt", b, 0), a);
        const isNegative = builder.emitBinary("lt", dividend, 0);
        const quotient = builder.emitBinary(
          "floorDiv",
          builder.emitSelect(
            isNegative,
            () => builder.emitBinary("sub", -1, dividend),
            () => dividend,
          ),
          builder.emitAbsolute(b),
        );
        return builder.emitSelect(
          isNegative,
          () => builder.emitBinary("sub", -1, quotient),
          () => quotient,
        );
      };
    default:
      return undefined;
  }
}

/** Emits `a * k` by Horner's rule over signed binary digits, so that a run of 1 bits costs one subtraction. */
function emitMultiplication(builder: ExpansionBuilder, a: Value, k: number): Value {
  if (k === 0) return createConstant(0);
  if (k === 1) return a;
  if (k < 0) return builder.emitBinary("sub", 0, emitMultiplication(builder, a, -k));
  let power = 1;
  while (k % (2 * power) === 0) power *= 2;
  if (power > 1) return builder.emitBinary("mul", emitMultiplication(builder, a, k / power), power);
  return k % 8 === 7
    ? builder.emitBinary("sub", emitMultiplication(builder, a, k + 1), a)
    : builder.emitBinary("add", emitMultiplication(builder, a, k - 1), a);
}
