/** Compiles one TypeScript file to routines that an existing dasm or ca65 project can include. */

import { generateMachineCode } from "../compiler/backend.ts";
import type { Program } from "../compiler/ir/types.ts";
import { type Host, loadModules } from "../compiler/load/index.ts";
import { getProgramRoots, lowerToIr } from "../compiler/lower/index.ts";
import type { CodeOptions, MachineCode, OptimisationLevel } from "../compiler/machine-code.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { getLibraryFileName } from "../diagnostics/source-location.ts";
import { getFields, getHostRoutine, getVolatileLocation, isInSuperChip } from "../lang/index.ts";
import { createNothingExportedDiagnostic } from "../linker/diagnostics.ts";
import { listFlatStatements } from "../linker/flat.ts";
import { computeByteSize } from "../m6502/assemble.ts";
import { INITIALISER } from "../m6502/target.ts";
import * as registers from "../vcs/registers.ts";
import { collectConstants } from "./routines/constants.ts";
import { applyConventions, inferConventions, listParameters } from "./routines/convention.ts";
import { type CompiledModule, formatModule, MEMORY_MAP } from "./routines/output.ts";
import { HOST_FAULT, type SyntaxName } from "./routines/syntax.ts";

export interface RoutineOptions extends Pick<CodeOptions, "optimize" | "checked"> {
  readonly syntax?: SyntaxName;
  /** If true, exported state alone never causes an initialiser. */
  readonly hostSetsExports?: boolean;
  /** If false, the program is compiled once, as a cartridge is. */
  readonly isIterative?: boolean;
}

export interface Routines {
  /** Assembly source with no `processor`, `org` or segment directive. It is formatted when it is read. */
  readonly asm: string;
  /** The addresses assume `TOADY_RAM = 0`. */
  readonly code: MachineCode;
  /** The exports that have no form in assembly, such as strings. */
  readonly omittedNames: readonly string[];
}

const countCodeBytes = ({ code }: CompiledModule): number => computeByteSize(listFlatStatements(code));

/** The passes only estimate sizes, so the `balanced` level sometimes produces fewer bytes than `size`. */
function compileSmallest(compileAtLevel: (optimize: OptimisationLevel) => CompiledModule): CompiledModule {
  const sizeResult = compileAtLevel("size");
  try {
    const balancedResult = compileAtLevel("balanced");
    return countCodeBytes(balancedResult) <= countCodeBytes(sizeResult) ? balancedResult : sizeResult;
  } catch (error) {
    if (error instanceof CompileError) return sizeResult;
    throw error;
  }
}

/** The host program already has the symbols of these. */
const isHostDeclaration = (value: unknown): boolean =>
  getHostRoutine(Object(value)) !== undefined || !!getFields(Object(value))?.some(getVolatileLocation);

/** Throws a `CompileError`. */
export function compileRoutines(file: string, host: Host, options: RoutineOptions): Routines {
  const loader = loadModules(file, {
    ...host,
    modules: { ...host.modules, [getLibraryFileName("lang/public.ts")]: registers },
  });
  const exports = Object.entries(loader.exports).filter(([, value]) => !isHostDeclaration(value));
  const roots = getProgramRoots(Object.fromEntries(exports));
  if (Object.keys(roots.entries).length === 0) throw new CompileError([createNothingExportedDiagnostic(file)]);
  const constants = collectConstants(
    exports.filter(([name]) => !Object.hasOwn(roots.entries, name) && !Object.hasOwn(roots.exported, name)),
  );
  const parameters = new Map(
    Object.entries(roots.entries).flatMap(([name, value]) => {
      const list = listParameters(loader, value);
      return list ? [[name, list] as const] : [];
    }),
  );
  const reserved = [
    ...["TOADY_RAM", "TOADY_RAM_END", HOST_FAULT, ...constants.numbers.keys()],
    ...constants.tables.map(({ name }) => name),
    ...[...parameters].flatMap(([name, list]) =>
      list.flatMap((parameter) => (parameter.registers.length > 0 ? [] : `${name}_${parameter.name}`)),
    ),
  ];
  const lowerProgram = (): Program => lowerToIr(loader, { ...roots, reserved, parameters, allowsExternalCode: true });
  const conventions = inferConventions(lowerProgram(), parameters);

  const compileAtLevel = (optimize: OptimisationLevel): CompiledModule => {
    const program = applyConventions(lowerProgram(), conventions);
    const { state } = program;
    const needsInitialiser = state.some(
      ({ exported, values }) => !exported || (!options.hostSetsExports && values.some((value) => value !== 0)),
    );
    const fields = state.flatMap(({ field }) => field ?? []);
    const code = generateMachineCode(program, {
      optimize,
      checked: options.checked,
      isIterative: options.isIterative ?? true,
      initialiser: needsInitialiser ? INITIALISER : undefined,
      memory: fields.some(isInSuperChip) ? MEMORY_MAP : { zeroPage: MEMORY_MAP.zeroPage },
      pinned: new Map(fields.map((field) => [field, isInSuperChip(field) ? "splitPort" : "zeroPage"])),
    })(0);
    const exportedVariables = new Set(state.flatMap(({ exported, name }) => (exported ? name : [])));
    return { loader, code, conventions, exportedVariables, constants };
  };
  const module = options.optimize === "size" ? compileSmallest(compileAtLevel) : compileAtLevel(options.optimize);
  return {
    get asm(): string {
      return formatModule(module, options.syntax ?? "dasm");
    },
    code: module.code,
    omittedNames: constants.omittedNames,
  };
}
