/** Node calls a `buildTime` function during play, and the compiler calls it once. Both must get the same result. */
import { isLibraryFile } from "../../diagnostics/source-location.ts";
import { getFields } from "../../lang/index.ts";
import * as diagnostics from "../diagnostics.ts";
import { isAssignableBinding } from "../load/scopes.ts";
import type { LoweringSite } from "./frame.ts";
import { findVariable } from "./inferred-state.ts";
import { RESIZED_MARK } from "./lists.ts";

const isReference = (value: unknown): boolean => Object(value) === value;

/** Returns the values that code can obtain from `object`, without running any accessor of the author's. */
function listMembers(object: object): unknown[] {
  if (ArrayBuffer.isView(object) || getFields(object)) return [];
  if (Array.isArray(object) || object instanceof Map || object instanceof Set)
    return [...object.values()].filter(isReference);
  const prototype = Object.getPrototypeOf(object);
  const descriptors = Object.values(Object.getOwnPropertyDescriptors(object));
  // The accessors of a module's namespace only read its exports.
  if (prototype === null && descriptors.every(({ get, set }) => get && !set)) return Object.values(object);
  const isBuiltIn = [Object.prototype, Array.prototype, Function.prototype].includes(prototype);
  return [...descriptors.flatMap(({ value, get }) => [value, get]), isBuiltIn ? undefined : prototype];
}

/**
 * Throws a diagnostic if `callee` can reach state that compiled code assigns. Returns the name of a variable that it can
 * reach and that build-time code assigns, if there is one.
 */
function checkReachableState(site: LoweringSite, callee: object, args: readonly unknown[]): string | undefined {
  const { loader, facts } = site.context;
  const reject = (name: string): never => site.throwDiagnostic(diagnostics.createBuildTimeVariableDiagnostic(name));
  const namesByValue = new Map<unknown, string>([callee, ...args].map((value) => [value, "an argument"]));
  let assignedName: string | undefined;
  for (const [value, name] of namesByValue) {
    if (!isReference(value)) continue;
    if (facts.hasAssignedProperties(value) || facts.hasMark(value, RESIZED_MARK)) reject(name);
    const definition = loader.findDefinition(value);
    if (definition && isLibraryFile(definition.module.file)) continue;
    for (const member of listMembers(value as object)) namesByValue.getOrInsert(member, name);
    if (!definition) continue;
    const { start, end } = definition.syntax.node;
    for (const { node } of definition.module.references) {
      const isInside = (node.start ?? 0) >= (start ?? 0) && (node.end ?? 0) <= (end ?? 0);
      const binding = isInside ? definition.module.bindingsByNode.get(node) : undefined;
      const getter = binding && loader.findGetter(value as object, binding);
      if (!binding || !getter) continue;
      if (findVariable(site, getter)) reject(binding.name);
      if (isAssignableBinding(binding)) assignedName ??= binding.name;
      namesByValue.getOrInsert(getter(), binding.name);
    }
  }
  return assignedName;
}

/** Functions are compared by position only, because each call may create its own. */
const serialiseResult = (result: unknown): string | undefined =>
  JSON.stringify(result, (_, value: unknown) => (typeof value === "bigint" ? `${value}` : value));

/** Returns `callFunction`, which calls `callee` with `args`, wrapped in a check that its result is reproducible. */
export function requirePureCall(
  site: LoweringSite,
  callee: object,
  args: readonly unknown[],
  callFunction: () => unknown,
): () => unknown {
  const assignedName = checkReachableState(site, callee, args);
  if (assignedName === undefined) return callFunction;
  return () => {
    const result = callFunction();
    const repeatedResult = callFunction();
    // A variable that only caches the result is harmless.
    if (!Object.is(result, repeatedResult) && serialiseResult(result) !== serialiseResult(repeatedResult))
      site.throwDiagnostic(diagnostics.createImpureBuildTimeDiagnostic(assignedName));
    return result;
  };
}
