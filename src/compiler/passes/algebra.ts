/** Algebraic identities on integers, applied where the operand ranges permit. Constants become the right operand. */
import * as I from "../analysis/interval.ts";
import { createConstant } from "../ir/build.ts";
import { foldBinary } from "../ir/fold.ts";
import type { BinaryOp, CompareOp, Value } from "../ir/types.ts";
import { getConstant, getExactLog2, isCompare, isSameValue, splitBaseAndOffset } from "../ir/values.ts";
import type { RewriteRule, RewriteSite } from "./rewrite.ts";

const COMMUTATIVE_OPS: ReadonlySet<string> = new Set(["add", "mul", "and", "or", "xor", "min", "max", "eq", "ne"]);

export const createAlgebraicRule =
  (hasSingleUse: (value: Value) => boolean): RewriteRule =>
  (value, site) => {
    if (COMMUTATIVE_OPS.has(value.op) && value.args[0].op === "const") value.args.reverse();
    const [a, b] = value.args;
    switch (value.op) {
      case "check":
        return I.isSubrange(site.getRange(a), value.bounds) ? a : undefined;
      case "nonzero":
        return I.containsValue(site.getRange(a), 0) ? undefined : a;
      case "wrap":
        if (I.isSubrange(site.getRange(a), value.bounds)) return a;
        return value.bounds.lo === 0 ? site.emitValue("and", a, value.bounds.hi) : undefined;
      case "abs":
        if (site.getRange(a).lo >= 0) return a;
        return site.getRange(a).hi <= 0 ? site.emitValue("sub", 0, a) : undefined;
      case "min":
      case "max": {
        const [low, high] = site.getRange(a).hi <= site.getRange(b).lo ? [a, b] : [b, a];
        if (site.getRange(low).hi > site.getRange(high).lo) return undefined;
        return value.op === "min" ? low : high;
      }
      case "add":
      case "sub":
      case "mul":
      case "floorDiv":
      case "truncDiv":
      case "rem":
        return (
          (value.op === "mul" && hasSingleUse(a) ? combineWithShift("mul", a, b, site) : undefined) ??
          simplifyArithmetic(value.op, a, b, site)
        );
      case "shl":
      case "shr":
      case "ushr":
      case "and":
      case "or":
      case "xor":
        return (
          (hasSingleUse(a) ? combineWithShift(value.op, a, b, site) : undefined) ??
          simplifyBitwise(value.op, a, b, site)
        );
      default:
        return isCompare(value.op) ? simplifyComparison(value.op, a, b, site, hasSingleUse) : undefined;
    }
  };

function simplifyArithmetic(op: BinaryOp, a: Value, b: Value, { emitValue, getRange }: RewriteSite): Value | undefined {
  const k = getConstant(b);
  const innerConstant = a.op === op ? getConstant(a.args[1]) : undefined;
  const exponent = getExactLog2(k);
  switch (op) {
    case "add":
      if (k === 0) return a;
      return k !== undefined && innerConstant !== undefined
        ? emitValue("add", a.args[0], innerConstant + k)
        : undefined;
    case "sub":
      if (k !== undefined) return emitValue("add", a, -k);
      return splitBaseAndOffset(a).base === splitBaseAndOffset(b).base
        ? createConstant(splitBaseAndOffset(a).offset - splitBaseAndOffset(b).offset)
        : undefined;
    case "mul":
      if (k === 1) return a;

      if (k === -1) return emitValue("sub", 0, a);
      return k !== undefined && innerConstant !== undefined && Number.isSafeInteger(innerConstant * k)
        ? emitValue("mul", a.args[0], innerConstant * k)
        : undefined;
    case "truncDiv":
      return getRange(a).lo >= 0 && getRange(b).lo >= 0 ? emitValue("floorDiv", a, b) : undefined;
    case "floorDiv":
      return exponent !== undefined && exponent < 32 && I.isSubrange(getRange(a), I.INT32_RANGE)
        ? emitValue("shr", a, exponent)
        : undefined;
    default:
      if (getRange(a).lo < 0) return undefined;
      if (getRange(a).hi < getRange(b).lo) return a;
      return exponent !== undefined && exponent < 32 ? emitValue("and", a, 2 ** exponent - 1) : undefined;
  }
}

function simplifyBitwise(op: BinaryOp, a: Value, b: Value, { emitValue, getRange }: RewriteSite): Value | undefined {
  const k = getConstant(b);
  const fitsInt32 = I.isSubrange(getRange(a), I.INT32_RANGE);
  const isShift = op === "shl" || op === "shr" || op === "ushr";
  if (op === "ushr" && fitsInt32 && getRange(a).lo >= 0) return emitValue("shr", a, b);
  if (k === undefined) {
    if (isShift || a !== b) return undefined;
    return op === "xor" ? createConstant(0) : fitsInt32 ? a : undefined;
  }
  const normalised = isShift ? k & 31 : k | 0;
  if (normalised !== k) return emitValue(op, a, normalised);
  const innerConstant = a.op === op ? getConstant(a.args[1]) : undefined;
  if (isShift) {
    return k === 0 && fitsInt32 && op !== "ushr" ? a : undefined;
  }
  if (innerConstant !== undefined) return emitValue(op, a.args[0], foldBinary(op, innerConstant, k));
  if (op === "xor" && k === 1 && isCompare(a.op)) return negateComparison(a, emitValue);
  if (!fitsInt32) return undefined;
  if (op !== "and") return k === 0 ? a : undefined;
  const possibleBits = getRange(a).lo >= 0 ? I.getCoveringMask(getRange(a).hi) : -1;
  return (possibleBits & k) === possibleBits ? a : undefined;
}

/** Combines `op` with its operand `a`, if that is a shift. The caller ensures that `a` has a single use. */
function combineWithShift(op: BinaryOp, a: Value, b: Value, { emitValue, getRange }: RewriteSite): Value | undefined {
  if (a.op !== "shr" && a.op !== "shl") return undefined;
  const [x, shiftCount] = a.args;
  const innerCount = getConstant(shiftCount);
  if (innerCount === undefined) {
    const isBitOfByte =
      op === "and" && getConstant(b) === 1 && a.op === "shr" && I.isSubrange(getRange(shiftCount), { lo: 0, hi: 7 });
    return isBitOfByte ? emitValue("ne", emitValue("and", x, emitValue("shl", 1, shiftCount)), 0) : undefined;
  }
  const outerCount = op === "mul" ? getExactLog2(getConstant(b)) : getConstant(b);
  if (outerCount === undefined || innerCount < 0 || outerCount < 0 || innerCount + outerCount > 31) return undefined;
  if (op === a.op) return emitValue(op, x, innerCount + outerCount);
  // Opposite shifts reduce to a mask.
  const cancelsShift = a.op === "shr" && (op === "shl" || op === "mul") && outerCount > 0 && innerCount >= outerCount;
  return cancelsShift ? emitValue("and", emitValue("shr", x, innerCount - outerCount), -1 << outerCount) : undefined;
}

function negateComparison({ op, args: [a, b] }: Value, emitValue: RewriteSite["emitValue"]): Value {
  if (op === "eq" || op === "ne") return emitValue(op === "eq" ? "ne" : "eq", a, b);
  return emitValue(op === "lt" ? "le" : "lt", b, a);
}

/** Canonicalises an ordering against a constant to `x < k` or `k <= x`, the two outcomes of one CMP. */
function simplifyComparison(
  op: CompareOp,
  a: Value,
  b: Value,
  site: RewriteSite,
  hasSingleUse: (value: Value) => boolean,
): Value | undefined {
  const { emitValue, getRange } = site;
  if (isSameValue(a, b)) return createConstant(op === "eq" || op === "le" ? 1 : 0);
  const [left, right] = [getConstant(a), getConstant(b)];
  if (left !== undefined && right !== undefined) return createConstant(foldBinary(op, left, right));
  const k = left ?? right;
  if (k === undefined) {
    // If a < b is known to be false, b < a reduces to an equality test, which reuses the flags of the same CMP.
    if (op !== "lt" && op !== "le") return undefined;
    const converseRange = site.evaluateBinary(op === "lt" ? "le" : "lt", a, b);
    return converseRange.lo === converseRange.hi && converseRange.lo === Number(op === "lt")
      ? emitValue(op === "lt" ? "ne" : "eq", a, b)
      : undefined;
  }
  if (op === "le" && right !== undefined) return emitValue("lt", a, k + 1);
  if (op === "lt" && left !== undefined) return emitValue("le", k + 1, b);
  const x = left === undefined ? a : b;
  const emitComparison = (value: Value, threshold: number): Value =>
    op === "le" ? emitValue(op, threshold, value) : emitValue(op, value, threshold);

  if (I.isSubrange(getRange(x), I.BIT_RANGE)) {
    const [ifZero, ifOne] = [0, 1].map((bit) => (op === "le" ? foldBinary(op, k, bit) : foldBinary(op, bit, k)));
    if (ifOne && !ifZero) return x;
    if (ifZero && !ifOne && isCompare(x.op)) return negateComparison(x, emitValue);
  }
  if (x.op === "sub" && k === 0 && (op === "eq" || op === "ne")) return emitValue(op, x.args[0], x.args[1]);
  if (!hasSingleUse(x)) return undefined;
  const [leftOperand, rightOperand] = x.args;
  const amount = getConstant(rightOperand);
  if (x.op === "add" && amount !== undefined) return emitComparison(leftOperand, k - amount);
  const isOrdering = op === "lt" || op === "le";
  if (x.op === "sub" && k === 0)
    return op === "le" ? emitValue(op, rightOperand, leftOperand) : emitValue(op, leftOperand, rightOperand);
  if (x.op === "sub" && k === 1 && isOrdering)
    return op === "le" ? emitValue("lt", rightOperand, leftOperand) : emitValue("le", leftOperand, rightOperand);
  if (
    x.op === "shr" &&
    amount !== undefined &&
    isOrdering &&
    I.isSubrange(getRange(leftOperand), I.INT32_RANGE) &&
    Math.abs(k) < 2 ** 20
  ) {
    return emitComparison(leftOperand, k * 2 ** (amount & 31));
  }
  if (x.op === "abs" && isOrdering && k >= 1) {
    // |d| < k is 0 <= d + k - 1 < 2k - 1: one unsigned comparison, provided no other d wraps into that interval.
    const biasedRange = I.offsetRange(getRange(leftOperand), k - 1);
    const mask =
      256 **
        I.getByteWidth({
          lo: 0,
          hi: I.isBounded(biasedRange) ? Math.max(biasedRange.hi, 2 * k - 2 - biasedRange.lo) : 0,
        }) -
      1;
    if (
      I.isBounded(biasedRange) &&
      mask === 256 ** I.getByteWidth(I.getAbsoluteRange(getRange(leftOperand))) - 1 &&
      mask < 2 ** 31
    ) {
      const [minuend, subtrahend] = leftOperand.args;
      const canBiasMinuend =
        leftOperand.op === "sub" &&
        hasSingleUse(leftOperand) &&
        getRange(minuend).lo >= 0 &&
        getRange(minuend).hi + k <= 255;
      const sum = canBiasMinuend
        ? emitValue("sub", emitValue("add", minuend, k - 1), subtrahend)
        : emitValue("add", leftOperand, k - 1);
      return emitComparison(emitValue("and", sum, mask), 2 * k - 1);
    }
  }
  return undefined;
}
