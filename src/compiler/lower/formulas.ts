/**
 * Formulas: floating-point functions of run-time integers, such as `Math.sin(angle) * 20`. When a formula is rounded or
 * compared, the compiler evaluates it for every input, and emits a table or integer arithmetic with the same results.
 */
import * as diagnostics from "../diagnostics.ts";
import { createConstant } from "../ir/build.ts";
import type { Range, Value } from "../ir/types.ts";
import { MAX_FORMULA_EVALUATIONS, MAX_TABLE_LENGTH } from "../limits.ts";
import {
  type AbstractValue,
  createScalarValue,
  type FormulaValue,
  HOLE,
  isEnumerable,
  isNullish,
} from "./abstract-values.ts";
import { emitLookup, narrowChoice } from "./choices.ts";
import { convertToNumber, reportTypeMismatch } from "./convert.ts";
import { areProvablyEqual } from "./emitter.ts";
import { convertToNumerator } from "./fractions.ts";
import type { LoweringSite } from "./frame.ts";

export interface FormulaInput {
  readonly value: Value;
  readonly range: Range;
}

/** Returns the value of a formula. `readInput` returns the number that one of its inputs has. */
export type Evaluator = (readInput: (input: FormulaInput) => number) => number;

const countValues = ({ range }: FormulaInput): number => range.hi - range.lo + 1;
const listValues = (input: FormulaInput): number[] =>
  Array.from({ length: countValues(input) }, (_, offset) => input.range.lo + offset);

/** Returns the formula that applies `operation` to `operands`. */
export function createFormula(
  site: LoweringSite,
  operands: readonly AbstractValue[],
  operation: (...numbers: number[]) => number,
): FormulaValue {
  const inputs: FormulaInput[] = [];
  const addInput = (input: FormulaInput): FormulaInput =>
    inputs.find(({ value }) => areProvablyEqual(value, input.value)) ?? inputs[inputs.push(input) - 1];
  const addInteger = (value: Value): Evaluator => {
    if (value.op === "const") return () => value.value;
    const request = { key: site.createUniqueKey("input"), role: "input" } as const;
    const range = site.context.facts.ranges.getRange(request);
    const input = addInput({ value: site.emitInferredCheck(value, request), range });
    return (readInput) => readInput(input);
  };
  const evaluators = operands.map((operand): Evaluator => {
    if (operand.kind === "formula") {
      const sharedInputs = new Map(operand.inputs.map((input) => [input, addInput(input)]));
      return (readInput) => operand.evaluate((input) => readInput(sharedInputs.get(input) as FormulaInput));
    }
    if (operand.kind === "quotient") {
      const [dividend, divisor] = [operand.dividend, operand.divisor].map(addInteger);
      return (readInput) => dividend(readInput) / divisor(readInput);
    }
    if (operand.kind === "fraction" || operand.kind === "optional") {
      const numerator = addInteger(convertToNumerator(site, operand, operand.fractionBits));
      return (readInput) => numerator(readInput) / 2 ** operand.fractionBits;
    }
    if (!isEnumerable(operand)) return addInteger(convertToNumber(site, operand));
    const isNumber = (option: unknown): boolean => typeof option === "number" || typeof option === "boolean";
    if (operand.kind === "constant")
      return isNumber(operand.value) ? () => Number(operand.value) : addInteger(convertToNumber(site, operand));
    if (!operand.options.every((option) => option === HOLE || isNullish(option) || isNumber(option)))
      reportTypeMismatch(site, operand, diagnostics.createExpectedNumberDiagnostic);
    const { options, index } = narrowChoice(site, operand, isNumber, () => `${site.text} is a number`);
    const input = addInput({ value: index, range: { lo: 0, hi: options.length - 1 } });
    // The index never selects a hole, so any option may replace it.
    const numbers = options.map((option) => Number(option === HOLE ? options.find(isNumber) : option));
    return (readInput) => numbers[readInput(input)] ?? numbers[0];
  });
  return {
    kind: "formula",
    inputs,
    evaluate: (readInput) => operation(...evaluators.map((evaluate) => evaluate(readInput))),
    source: site.source,
  };
}

/** Emits `formula`, whose results are integers or not finite. A result that is not finite is a range fault. */
export function emitFormula(site: LoweringSite, { inputs, evaluate }: FormulaValue): AbstractValue {
  const reportUnsupported = (): never => site.throwDiagnostic(diagnostics.createInexactFormulaDiagnostic(site.text));
  if (inputs.length > 2 || inputs.reduce((count, input) => count * countValues(input), 1) > MAX_FORMULA_EVALUATIONS)
    reportUnsupported();
  const constantInput = { value: createConstant(0), range: { lo: 0, hi: 0 } };
  const [first = constantInput, second = constantInput] = inputs;
  const evaluateRows = (rowInput: FormulaInput, columnInput: FormulaInput): number[][] =>
    listValues(rowInput).map((row) =>
      listValues(columnInput).map((column) => evaluate((input) => (input === rowInput ? row : column))),
    );
  const emitOffset = ({ value, range }: FormulaInput): Value =>
    site.emitBinary("add", site.emitRangeAssumption(value, range.lo, range.hi), createConstant(0 - range.lo));
  const results = evaluateRows(second, first).flat();
  const emitTable = (): Value => {
    const rowOffset = site.emitBinary("mul", emitOffset(second), createConstant(countValues(first)));
    const index = site.emitBinary("add", emitOffset(first), rowOffset);
    if (!results.some(Number.isFinite)) {
      site.emitFault("index", `${site.text} is a finite number`);
      return createConstant(0);
    }
    const options = results.map((result) => (Number.isFinite(result) ? result : undefined));
    return convertToNumber(site, { kind: "choice", options, index, name: "formula" });
  };
  const emitLinearRows = (rowInput: FormulaInput, columnInput: FormulaInput): Value | undefined => {
    const fit = countValues(rowInput) <= 256 && fitLines(evaluateRows(rowInput, columnInput));
    if (!fit) return undefined;
    const row = emitOffset(rowInput);
    const [slope, intercept] = (["slope", "intercept"] as const).map((name) =>
      emitLookup(
        site,
        fit.lines.map((line) => line[name]),
        row,
        `formula_${name}`,
      ),
    );
    const sum = site.emitBinary("add", site.emitBinary("mul", emitOffset(columnInput), slope), intercept);
    return site.emitBinary("floorDiv", sum, createConstant(fit.divisor));
  };
  const value =
    (inputs.length === 1 ? emitRatio(site, first, results) : undefined) ??
    (results.length <= 256 ? emitTable() : undefined) ??
    emitLinearRows(second, first) ??
    emitLinearRows(first, second) ??
    (results.length <= MAX_TABLE_LENGTH ? emitTable() : reportUnsupported());
  return createScalarValue("number", value);
}

const MAX_RATIO_DIVISOR = 100;

/** Emits `Math.floor(input * multiplier / divisor)`, if small constants make that equal to all of `results`. */
function emitRatio(site: LoweringSite, { value, range }: FormulaInput, results: readonly number[]): Value | undefined {
  for (let divisor = 1; divisor <= MAX_RATIO_DIVISOR && range.hi > 0 && results.length > 16; divisor++) {
    const multiplier = Math.round(((results[results.length - 1] + 0.5) * divisor) / range.hi);
    if (results.every((result, offset) => result === Math.floor(((range.lo + offset) * multiplier) / divisor)))
      return site.emitBinary(
        "floorDiv",
        site.emitBinary("mul", value, createConstant(multiplier)),
        createConstant(divisor),
      );
  }
  return undefined;
}

interface Line {
  readonly slope: number;
  readonly intercept: number;
}

/** Finds a line for each of `rows`, such that `row[i] === Math.floor((slope * i + intercept) / divisor)`. */
function fitLines(rows: readonly number[][]): { lines: Line[]; divisor: number } | undefined {
  if (!rows.every((row) => row.every(Number.isFinite))) return undefined;
  for (const divisor of [1, 2 ** 8, 2 ** 16, 2 ** 20]) {
    const lines = rows.map((row) => fitLine(row, divisor));
    if (lines.every((line) => line !== undefined)) return { lines, divisor };
  }
  return undefined;
}

/** Bisects the slopes. Two points that admit no common intercept determine the direction. */
function fitLine(row: readonly number[], divisor: number): Line | undefined {
  const [rise, run] = [row[row.length - 1] - row[0], Math.max(1, row.length - 1)];
  let [minSlope, maxSlope] = [Math.floor(((rise - 1) * divisor) / run), Math.ceil(((rise + 1) * divisor) / run)];
  while (minSlope <= maxSlope) {
    const slope = Math.floor((minSlope + maxSlope) / 2);
    const getResidual = (index: number): number => row[index] * divisor - slope * index;
    let [minIndex, maxIndex] = [0, 0];
    for (const index of row.keys()) {
      if (getResidual(index) < getResidual(minIndex)) minIndex = index;
      if (getResidual(index) > getResidual(maxIndex)) maxIndex = index;
    }
    const intercept = getResidual(maxIndex);
    if (intercept - getResidual(minIndex) < divisor)
      return Math.max(Math.abs(slope), Math.abs(intercept)) < 2 ** 31 ? { slope, intercept } : undefined;
    if (maxIndex > minIndex) minSlope = slope + 1;
    else maxSlope = slope - 1;
  }
  return undefined;
}
