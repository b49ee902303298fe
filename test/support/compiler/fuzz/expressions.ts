/** Generates random numeric expressions, conditions, lvalues and calls. */
import type { Range } from "../../../../src/compiler/ir/types.ts";
import { pickEdgeCaseValue, pickElement, pickInteger } from "../random.ts";
import { generateCollectionNumber } from "./collections.ts";
import { generateFractionNumber, generateObjectNumber } from "./objects.ts";
import {
  BYTE,
  computeBitwiseRange,
  computeCornerRange,
  computeHull,
  createRange,
  generateClamp,
  generateConstant,
  getMagnitude,
  isSubrange,
  SIGNED_WORD,
  WORD,
} from "./ranges.ts";
import {
  type Callable,
  COST_LIMIT,
  type Collection,
  getFeatureWeight,
  pickRecent,
  pickWeighted,
  type Scope,
  type Slot,
} from "./scope.ts";
import {
  createBoolean,
  createFixedText,
  createLiteral,
  createNumberTag,
  joinWithCommas,
  type NumericTerm,
  type SyntaxNode,
} from "./syntax.ts";

export interface Lvalue extends SyntaxNode, Range {
  readonly store: Slot["store"];
}

/** A term above this magnitude is masked, so that every intermediate result fits in 32 bits. */
const MAX_MAGNITUDE = 2 ** 24;

export const generateIndex = (scope: Scope, length: number, depth: number): NumericTerm => {
  const range = createRange(0, length - 1);
  const inRangeSlot = pickRecent(
    scope,
    scope.slots.filter((slot) => !slot.lengths.length && isSubrange(slot, range)),
  );
  return pickWeighted(scope.random, [
    [inRangeSlot ? 5 : 0, () => inRangeSlot && createNumberTag(inRangeSlot)`${inRangeSlot.name}`],
    [1, () => createLiteral(scope.random(length))],
    [depth > 0 ? 3 : 0, () => generateClamp(scope, generateNumber(scope, depth - 1), range, true)],
  ]);
};

export function generateElement(scope: Scope, collection: Collection, depth: number): SyntaxNode {
  const elementVariable = pickRecent(scope, collection.elements);
  return pickWeighted(scope.random, [
    [elementVariable ? 12 : 0, () => createFixedText`${elementVariable ?? ""}`],
    [5, () => createFixedText`${collection.name}[${generateIndex(scope, collection.length, depth)}]`],
    [
      depth > 0 ? 1 : 0,
      () =>
        createFixedText`(${generateCondition(scope, 0)} ? ${generateElement(scope, collection, 0)} : ${generateElement(scope, collection, 0)})`,
    ],
  ]);
}

/** Generates a reference to a numeric variable, which is assignable if `writable` is true. */
export function generateLvalue(scope: Scope, depth: number, writable: boolean): Lvalue {
  const pickLvalue = (slots: readonly Slot[], owner?: Collection): Lvalue | undefined => {
    const slot = pickRecent(
      scope,
      slots.filter(({ store }) => !writable || store !== "never"),
    );
    if (!slot) return undefined;
    const prefix = owner ? createFixedText`${generateElement(scope, owner, depth)}.` : "";
    const indexes = slot.lengths.map((length) => createFixedText`[${generateIndex(scope, length, depth)}]`);
    return { ...createFixedText`${prefix}${slot.name}${indexes}`, lo: slot.lo, hi: slot.hi, store: slot.store };
  };
  const { pool, kinds } = scope;
  return pickWeighted(scope.random, [
    [6, () => pickLvalue(scope.slots)],
    [pool?.elements.length ? 5 : 2, () => pool && pickLvalue(pool.slots, pool)],
    [1, () => kinds && pickLvalue(kinds.slots, kinds)],
  ]);
}

export function generateFlagLvalue(scope: Scope, writable: boolean): SyntaxNode | undefined {
  const owner = pickElement(scope.random, [undefined, undefined, scope.pool, scope.kinds]);
  const flag = pickRecent(
    scope,
    (owner ?? scope).flags.filter(({ mutable }) => mutable || !writable),
  );
  return (
    flag && (owner ? createFixedText`${generateElement(scope, owner, 1)}.${flag.name}` : createFixedText`${flag.name}`)
  );
}

function generateFlagRead(scope: Scope): SyntaxNode | undefined {
  const source = generateFlagLvalue(scope, false);
  return source && createBoolean`${source}`;
}

export function generateRead(scope: Scope, depth: number): NumericTerm {
  const source = generateLvalue(scope, depth, false);
  return createNumberTag(source)`${source}`;
}

export function generateCall(scope: Scope, callee: Callable, depth: number, self?: SyntaxNode): SyntaxNode {
  const args = callee.params.map((range) => generateClamp(scope, generateNumber(scope, depth), range));
  const first = callee.takesElement && scope.pool ? [self ?? generateElement(scope, scope.pool, 1)] : [];
  const chosen = callee.tableLength ? createFixedText`[${generateIndex(scope, callee.tableLength, 1)}]` : "";
  scope.budget.cost += callee.cost * scope.executionCount;
  return createFixedText`${callee.name}${chosen}(${joinWithCommas([...first, ...args])})`;
}

export const pickCalleeWithinBudget = (scope: Scope, callees: readonly Callable[]): Callable | undefined =>
  pickRecent(
    scope,
    callees.filter(({ cost }) => scope.budget.cost + cost * scope.executionCount < COST_LIMIT),
  );

/** Generates an assignment expression that stores to `target`. */
export function generateAssignment(scope: Scope, target: Lvalue, depth: number): SyntaxNode {
  const { random } = scope;
  const value = generateNumber(scope, depth);
  if (target.store === "ranged") return createFixedText`${target} = ${generateClamp(scope, value, target, true)}`;
  return pickWeighted(random, [
    [6, () => createFixedText`${target} = ${value}`],
    [4, () => createFixedText`${target} ${pickElement(random, ["+=", "-="])} ${value}`],
    [
      2,
      () =>
        random(2)
          ? createFixedText`${target}${pickElement(random, ["++", "--"])}`
          : createFixedText`${pickElement(random, ["++", "--"])}${target}`,
    ],
    [
      getFeatureWeight(scope, "bits", 3),
      () => createFixedText`${target} ${pickElement(random, ["&=", "|=", "^="])} ${value}`,
    ],
    [
      getFeatureWeight(scope, "bits", 2),
      () => createFixedText`${target} ${pickElement(random, ["<<=", ">>="])} ${generateShiftCount(scope, 0, 7)}`,
    ],
    [getFeatureWeight(scope, "multiply", 1), () => createFixedText`${target} *= ${generateClamp(scope, value, BYTE)}`],
    [getFeatureWeight(scope, "divide", 1), () => createFixedText`${target} %= ${generateDivisor(scope, 1)}`],
  ]);
}

const generateShiftCount = (scope: Scope, depth: number, maxCount: number): NumericTerm =>
  scope.random(4)
    ? createLiteral(pickInteger(scope.random, 1, maxCount))
    : generateClamp(scope, generateNumber(scope, depth), createRange(0, maxCount));

function generateDivisor(scope: Scope, depth: number): NumericTerm {
  const { random } = scope;
  if (random(2)) {
    const sign = scope.features.has("signed") && random(5) === 0 ? -1 : 1;
    return createLiteral(
      sign * pickElement(random, [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 60, 100, 128, 255, 256, 1000]),
    );
  }
  const value = narrowToWord(scope, generateNumber(scope, depth));
  if (value.lo > 0 || (scope.features.has("faults") && random(3) === 0)) return value;
  return random(2)
    ? createNumberTag(computeBitwiseRange("|", value, createRange(1, 1)))`(${value} | 1)`
    : createNumberTag(computeHull(value, createRange(3, 3)))`(${value} || 3)`;
}

/** Restricts `value` to 16 bits. */
export const narrowToWord = (scope: Scope, value: NumericTerm): NumericTerm =>
  isSubrange(value, WORD) ? value : generateClamp(scope, value, value.lo < 0 ? SIGNED_WORD : WORD);

export function generateNumber(scope: Scope, depth: number): NumericTerm {
  const { random } = scope;
  if (depth <= 0 || random(8) === 0) return random(4) ? generateRead(scope, depth) : generateConstant(scope);
  const generateOperand = (): NumericTerm => generateNumber(scope, depth - 1 - random(2));
  const bindBinary = (createTerm: (a: NumericTerm, b: NumericTerm) => NumericTerm | undefined) => () =>
    createTerm(generateOperand(), generateOperand());
  const bindUnary = (createTerm: (a: NumericTerm) => NumericTerm | undefined) => () => createTerm(generateOperand());
  const result = pickWeighted<NumericTerm>(random, [
    [3, () => generateRead(scope, depth)],
    [getFeatureWeight(scope, "collections", 6), () => generateCollectionNumber(scope)],
    [getFeatureWeight(scope, "objects", 6), () => generateObjectNumber(scope)],
    [getFeatureWeight(scope, "fractions", 8), () => generateFractionNumber(scope)],
    [6, bindBinary((a, b) => createNumberTag(createRange(a.lo + b.lo, a.hi + b.hi))`(${a} + ${b})`)],
    [6, bindBinary((a, b) => createNumberTag(createRange(a.lo - b.hi, a.hi - b.lo))`(${a} - ${b})`)],
    [1, bindBinary((a, b) => createNumberTag(computeCornerRange(a, b, Math.min))`Math.min(${a}, ${b})`)],
    [1, bindBinary((a, b) => createNumberTag(computeCornerRange(a, b, Math.max))`Math.max(${a}, ${b})`)],
    [1, bindUnary((a) => createNumberTag(createRange(0, getMagnitude(a)))`Math.abs(${a})`)],
    [
      2,
      bindBinary((a, b) => createNumberTag(computeHull(a, b))`(${generateCondition(scope, depth - 1)} ? ${a} : ${b})`),
    ],
    [1, () => createNumberTag(createRange(0, 1))`(${generateCondition(scope, depth - 1)} ? 1 : 0)`],
    [1, bindBinary((a, b) => createNumberTag(computeHull(a, b))`(${a} ${pickElement(random, ["&&", "||"])} ${b})`)],
    [getFeatureWeight(scope, "signed", 1), bindUnary((a) => createNumberTag(createRange(-a.hi, -a.lo))`(-${a})`)],
    [getFeatureWeight(scope, "signed", 1), bindUnary((a) => createNumberTag(createRange(-1, 1))`Math.sign(${a})`)],
    [getFeatureWeight(scope, "bits", 1), bindUnary((a) => createNumberTag(createRange(~a.hi, ~a.lo))`(~${a})`)],
    [
      getFeatureWeight(scope, "bits", 7),
      bindBinary((a, b) => createBitwiseTerm(pickElement(random, ["&", "&", "|", "^"]), a, b)),
    ],
    [
      getFeatureWeight(scope, "bits", 6),
      bindUnary((a) => generateShift(scope, a, generateShiftCount(scope, depth - 1, random(4) ? 7 : 15))),
    ],
    [getFeatureWeight(scope, "multiply", 4), bindBinary(createProduct)],
    [
      getFeatureWeight(scope, "divide", 4),
      bindUnary((a) => generateDivision(scope, a, generateDivisor(scope, depth - 1))),
    ],
    [getFeatureWeight(scope, "effects", 2), () => generateSideEffect(scope, depth - 1)],
    [
      1,
      () =>
        scope.pool &&
        createNumberTag(
          createRange(0, scope.pool.length - 1),
        )`${scope.pool.name}.indexOf(${generateElement(scope, scope.pool, 1)})`,
    ],
    [
      4,
      () => {
        const callee = pickCalleeWithinBudget(scope, scope.functions);
        return typeof callee?.result === "object"
          ? createNumberTag(callee.result)`${generateCall(scope, callee, depth - 1)}`
          : undefined;
      },
    ],
  ]);
  return getMagnitude(result) > MAX_MAGNITUDE ? createNumberTag(WORD)`(${result} & 65535)` : result;
}

const createBitwiseTerm = (operator: string, a: NumericTerm, b: NumericTerm): NumericTerm =>
  createNumberTag(computeBitwiseRange(operator, a, b))`(${a} ${operator} ${b})`;

function createProduct(a: NumericTerm, b: NumericTerm): NumericTerm | undefined {
  const range = computeCornerRange(a, b, (x, y) => x * y);
  return getMagnitude(range) < 2 ** 31 ? createNumberTag(range)`(${a} * ${b})` : undefined;
}

function generateShift({ random }: Scope, a: NumericTerm, count: NumericTerm): NumericTerm | undefined {
  if (random(3) === 0) {
    const range = computeCornerRange(a, count, (x, y) => x * 2 ** y);
    return getMagnitude(range) < 2 ** 31 ? createNumberTag(range)`(${a} << ${count})` : undefined;
  }
  const range = computeCornerRange(a, count, (x, y) => x >> y);
  if (random(5)) return createNumberTag(range)`(${a} >> ${count})`;
  return createNumberTag(a.lo < 0 ? createRange(0, 2 ** 32 - 1) : range)`(${a} >>> ${count})`;
}

function generateDivision({ random }: Scope, a: NumericTerm, b: NumericTerm): NumericTerm {
  const range = a.lo >= 0 && b.lo >= 0 ? createRange(0, a.hi) : createRange(-getMagnitude(a), getMagnitude(a));
  if (random(2)) return createNumberTag(range)`Math.${pickElement(random, ["floor", "trunc"])}(${a} / ${b})`;
  const maxRemainder = Math.min(getMagnitude(a), Math.max(0, getMagnitude(b) - 1));
  return createNumberTag(createRange(a.lo < 0 ? -maxRemainder : 0, maxRemainder))`(${a} % ${b})`;
}

/** Generates an assignment used as a value. Its result is the computed value, before wrapping. */
function generateSideEffect(scope: Scope, depth: number): NumericTerm {
  const target = generateLvalue(scope, depth, true);
  if (target.store === "ranged") return createNumberTag(target)`(${generateAssignment(scope, target, depth)})`;
  const sign = pickElement(scope.random, ["+", "-"]);
  const step = generateClamp(scope, generateNumber(scope, depth), BYTE);
  const createTerm = createNumberTag(createRange(target.lo - 255, target.hi + 255));
  return pickElement(scope.random, [
    createTerm`(${target}${sign}${sign})`,
    createTerm`(${sign}${sign}${target})`,
    createTerm`(${target} ${sign}= ${step})`,
  ]);
}

export function generateCondition(scope: Scope, depth: number): SyntaxNode {
  const { random } = scope;
  const generateOperand = (): NumericTerm => generateNumber(scope, depth - random(2));
  const pickComparisonOperator = (): string => pickElement(random, ["<", "<=", ">", ">=", "===", "!=="]);
  const generateSubcondition = (): SyntaxNode => generateCondition(scope, depth - 1);
  const nestingWeight = depth > 0 ? 1 : 0;
  const compareWithLiteral = (a: NumericTerm): SyntaxNode => {
    const limit = createLiteral(pickEdgeCaseValue(random, a.lo, a.hi));
    return random(4)
      ? createBoolean`(${a} ${pickComparisonOperator()} ${limit})`
      : createBoolean`(${limit} ${pickComparisonOperator()} ${a})`;
  };
  return pickWeighted<SyntaxNode>(random, [
    [5, () => createBoolean`(${generateOperand()} ${pickComparisonOperator()} ${generateOperand()})`],
    [6, () => compareWithLiteral(generateOperand())],
    [1, () => createBoolean`(${pickElement(random, ["!", "!!"])}${generateOperand()})`],
    [2, () => generateFlagRead(scope)],
    [
      4 * nestingWeight,
      () => createBoolean`(${generateSubcondition()} ${pickElement(random, ["&&", "||"])} ${generateSubcondition()})`,
    ],
    [nestingWeight, () => createBoolean`(!${generateSubcondition()})`],
    [
      nestingWeight,
      () => createBoolean`(${generateSubcondition()} ${pickElement(random, ["===", "!=="])} ${generateSubcondition()})`,
    ],
    [
      getFeatureWeight(scope, "bits", 2),
      () => createBoolean`((${generateOperand()} & ${1 << random(8)}) ${pickElement(random, ["===", "!=="])} 0)`,
    ],
    [
      getFeatureWeight(scope, "idioms", 2),
      () =>
        createBoolean`(Math.abs(${generateRead(scope, 0)} - ${generateRead(scope, 0)}) ${pickComparisonOperator()} ${random(12)})`,
    ],
    [
      getFeatureWeight(scope, "idioms", 1),
      () => createBoolean`((${generateOperand()} & (1 << ${generateIndex(scope, 8, 1)})) !== 0)`,
    ],
    [
      nestingWeight,
      () =>
        scope.pool &&
        createBoolean`(${generateElement(scope, scope.pool, 1)} ${pickElement(random, ["===", "!=="])} ${generateElement(scope, scope.pool, 1)})`,
    ],
    [
      3 * nestingWeight,
      () => {
        const callee = pickCalleeWithinBudget(scope, scope.functions);
        return callee?.result === "boolean" ? createBoolean`${generateCall(scope, callee, depth - 1)}` : undefined;
      },
    ],
  ]);
}
