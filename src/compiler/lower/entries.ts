/** Entry functions that take parameters from assembly, or return a result to it. */
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { appendValue, createConstant, createFunc, setTerminator } from "../ir/build.ts";
import type { Func } from "../ir/types.ts";
import type { LoweringContext } from "./context.ts";
import { createRoutineResultDiagnostic } from "./external-diagnostics.ts";
import type { Instance } from "./instances.ts";

/** Returns the result of `instance` if it is a build-time constant, and otherwise its shape. */
function getResult({ result }: Instance): { constant?: unknown; shape?: unknown } {
  if (!result) return {};
  if ("shape" in result) return { shape: result.shape };
  const { abstractValue } = result;
  return abstractValue.kind === "constant" ? { constant: abstractValue.value } : { shape: abstractValue.kind };
}

export function checkEntryResult(name: string, instance: Instance): Diagnostic[] {
  const { constant, shape } = getResult(instance);
  const isValid = shape
    ? ["number", "boolean", "numberOrBoolean", "error"].includes(shape as string)
    : constant === undefined || typeof constant === "boolean" || Number.isInteger(constant);
  return isValid ? [] : [{ ...createRoutineResultDiagnostic(name), source: instance.func.source as SourceLocation }];
}

/** Returns a function called `name` that runs `instance`. It returns the result only if `keepsResult`. */
export function createEntry(context: LoweringContext, name: string, instance: Instance, keepsResult: boolean): Func {
  const { func: callee } = instance;
  const { source } = callee;
  const { constant } = getResult(instance);
  const returnsValue = keepsResult && (callee.returnsValue || constant !== undefined);
  if (callee.name === name) {
    if (!returnsValue) return callee;
    Object.assign(callee, { name: context.symbols.createUniqueName(name) });
  }
  const func = createFunc(name, callee.params.length, source);
  const call = appendValue(func.blocks[0], { op: "call", callee }, [...func.params], source);
  const result = callee.returnsValue ? call : createConstant(Number(constant));
  setTerminator(func.blocks[0], { kind: "return", args: returnsValue ? [result] : [], source });
  return Object.assign(func, { returnsValue });
}
