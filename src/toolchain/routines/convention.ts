/** The calling convention of exported routines. It depends on the source alone, and not on the optimisation level. */
import { sortCallGraphPostorder } from "../../compiler/analysis/calls.ts";
import { getByteWidth, isEmpty } from "../../compiler/analysis/interval.ts";
import { appendBinary, appendValue, createConstant, createFunc, setTerminator } from "../../compiler/ir/build.ts";
import { createExternalFunc, createSlotInstruction } from "../../compiler/ir/external.ts";
import { listValues } from "../../compiler/ir/graph.ts";
import { promoteToSsa } from "../../compiler/ir/ssa.ts";
import type { BinaryOp, ExternalCode, Func, Program, Range, Region, Value } from "../../compiler/ir/types.ts";
import type { ModuleLoader } from "../../compiler/load/index.ts";
import { listValueParameters } from "../../compiler/load/scopes.ts";
import { createRoutineResultDiagnostic } from "../../compiler/lower/external-diagnostics.ts";
import { boundLocals } from "../../compiler/passes/bound-locals.ts";
import { removeDeadCode } from "../../compiler/passes/dead-code.ts";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { countTypeBytes, flag, getParameterTypes, type ScalarType, u8 } from "../../lang/index.ts";

export interface Parameter {
  readonly name: string;
  readonly type: ScalarType;
  /** Low byte first. A parameter without registers is in the variable `ROUTINE_NAME`. */
  readonly registers: readonly string[];
}

export interface Convention {
  readonly parameters: readonly Parameter[];
  readonly result?: Range;
}

export const REGISTER_NAMES = ["a", "x", "y"] as const;

export const getTypeRange = (type: ScalarType): Range => (type.kind === "flag" ? { lo: 0, hi: 1 } : type);

/** Returns undefined if `value` is not a loaded function whose parameters are all numbers or booleans. */
export function listParameters(loader: ModuleLoader, value: unknown): Parameter[] | undefined {
  const node = loader.findDefinition(value)?.syntax.node;
  if (!node) return undefined;
  const parameters: Parameter[] = [];
  const freeRegisters: string[] = [...REGISTER_NAMES];
  for (const [index, parameter] of listValueParameters(node).entries()) {
    if (parameter.type !== "Identifier") return undefined;
    const { name, typeAnnotation } = parameter;
    const keyword = typeAnnotation?.type === "TSTypeAnnotation" ? typeAnnotation.typeAnnotation.type : undefined;
    const type = getParameterTypes(value as object)?.[index] ?? (keyword === "TSBooleanKeyword" ? flag : u8);
    const byteCount = countTypeBytes(type);
    parameters.push({
      name,
      type,
      registers: byteCount <= freeRegisters.length ? freeRegisters.splice(0, byteCount) : [],
    });
  }
  return parameters;
}

/** Returns a function that takes no arguments, and calls `callee` according to `convention`. */
function createAdapter(program: Program, callee: Func, { parameters, result }: Convention): Func {
  const { name, source } = callee;
  const adapter = createFunc(name, 0, source);
  Object.assign(callee, { name: program.createUniqueName(`${name}_body`) });
  const [block] = adapter.blocks;
  const emit = (op: BinaryOp, a: Value, b: number): Value => appendBinary(block, op, a, createConstant(b), source);
  const emitCall = (code: ExternalCode, args: Value[]): Value =>
    appendValue(block, { op: "call", callee: createExternalFunc("toady_registers", code) }, args, source);

  // The first call of the routine collects the registers, as the bytes of one result.
  const resultBytes = parameters.flatMap(({ registers }) => registers).length;
  const instructions = REGISTER_NAMES.slice(1, Math.max(1, resultBytes)).map((register, slot) =>
    createSlotInstruction(`st${register}`, slot),
  );
  const bits = resultBytes > 0 ? emitCall({ instructions, parameters: [], resultBytes, clobbers: "a" }, []) : undefined;
  const args = parameters.map(({ name: parameterName, type, registers }) => {
    const range = getTypeRange(type);
    if (!bits || registers.length === 0) {
      const values = [Math.min(Math.max(0, range.lo), range.hi)];
      const region: Region = { name: `${name}_${parameterName}`, space: "ram", exported: true, range, values, source };
      program.state.push(region);
      return appendValue(block, { op: "load", region }, [createConstant(0)], source);
    }
    const size = 256 ** registers.length;
    const shifted = emit("shr", bits, 8 * REGISTER_NAMES.join("").indexOf(registers[0]));
    const bounds = range.lo < 0 ? { lo: -size / 2, hi: size / 2 - 1 } : { lo: 0, hi: size - 1 };
    const value = appendValue(block, { op: "wrap", bounds }, [shifted], source);
    return type.kind === "flag"
      ? emit("ne", value, 0)
      : appendValue(block, { op: "check", bounds: range }, [value], source);
  });

  const value = appendValue(block, { op: "call", callee }, args, source);
  if (result) {
    const registers = REGISTER_NAMES.slice(0, getByteWidth(result));
    const setCarry = { kind: "instruction", mnemonic: "cmp", mode: "immediate", operand: { offset: 1 } } as const;
    const instructions = isBooleanRange(result) ? [setCarry] : [];
    emitCall({ instructions, parameters: [registers], resultBytes: 0, clobbers: "" }, [
      emit("and", value, 256 ** registers.length - 1),
    ]);
  }
  setTerminator(block, { kind: "return", args: [], source });
  return adapter;
}

export const isBooleanRange = ({ lo, hi }: Range): boolean => lo >= 0 && hi <= 1;

/** Replaces each entry of `program` that has parameters or a result by its adapter. */
export function applyConventions(program: Program, conventions: ReadonlyMap<string, Convention>): Program {
  for (const [index, entry] of program.entries.entries()) {
    if (entry.params.length > 0 || entry.returnsValue)
      program.entries[index] = createAdapter(program, entry, conventions.get(entry.name) as Convention);
  }
  return program;
}

/** Adds the range of each result to the conventions. The analysis makes `program` unusable. Throws a `CompileError`. */
export function inferConventions(
  program: Program,
  parametersByName: ReadonlyMap<string, readonly Parameter[]>,
): Map<string, Convention> {
  const conventions = new Map<string, Convention>(
    [...parametersByName].map(([name, parameters]) => [name, { parameters }]),
  );
  const entriesWithResult = program.entries.filter(({ returnsValue }) => returnsValue);
  if (entriesWithResult.length === 0) return conventions;
  const { entries } = applyConventions(program, conventions);
  for (const func of sortCallGraphPostorder(entries)) {
    promoteToSsa(func);
    removeDeadCode(func);
  }
  boundLocals(entries);
  for (const adapter of entries) {
    const call = listValues(adapter).findLast(({ op }) => op === "call");
    if (call?.op !== "call" || !entriesWithResult.includes(call.callee) || isEmpty(call.estimate)) continue;
    const { name, source } = adapter;
    if (getByteWidth(call.estimate) > REGISTER_NAMES.length)
      throw new CompileError([{ ...createRoutineResultDiagnostic(name), source: source as SourceLocation }]);
    conventions.set(name, { parameters: parametersByName.get(name) ?? [], result: call.estimate });
  }
  return conventions;
}
