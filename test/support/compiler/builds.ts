/** The configurations in which a test program is compiled and run. */

import { crc32 } from "node:zlib";
import { generateMachineCode } from "../../../src/compiler/backend.ts";
import { COST_MODELS } from "../../../src/compiler/cost-model.ts";
import type { Program } from "../../../src/compiler/ir/types.ts";
import { loadModules } from "../../../src/compiler/load/index.ts";
import { getProgramRoots, lowerToIr } from "../../../src/compiler/lower/index.ts";
import type { CodeOptions, MachineCode, OptimisationLevel } from "../../../src/compiler/machine-code.ts";
import { optimiseProgram, type PassObserver, prepareProgram } from "../../../src/compiler/optimise.ts";
import { CompileError } from "../../../src/diagnostics/diagnostic.ts";
import { createFlatProgram } from "../../../src/linker/flat.ts";
import { linkProgram } from "../../../src/linker/link.ts";
import { assembleStatements, computeByteSize } from "../../../src/m6502/assemble.ts";
import type { Assembly } from "../../../src/m6502/assembly.ts";
import { INITIALISER } from "../../../src/m6502/target.ts";
import { createBankedBoard, createBankedMemoryMap, createBankedTarget } from "./banked-board.ts";
import { type Board, listVariableAddresses } from "./cpu-machine.ts";
import { createFlatBoard } from "./flat-board.ts";
import { listEntryNames, listVisibleFields, MAIN_FILE, type SourceFiles, type VisibleField } from "./test-program.ts";

export const OPTIMISATION_LEVELS: readonly OptimisationLevel[] = ["balanced", "speed", "size"];

/** `banked` also has range checks, and is linked with far calls and SuperChip RAM. */
export const BUILD_VARIANTS = ["checked", "unchecked", "banked"] as const;

/** Two run in the IR interpreter: `ir` directly after lowering, and `passes` directly before instruction selection. */
export type BuildName = "ir" | `${OptimisationLevel}/${(typeof BUILD_VARIANTS)[number] | "passes"}`;

export const isInterpreted = (build: BuildName): boolean => build === "ir" || build.endsWith("/passes");

export const ALL_BUILDS: readonly BuildName[] = [
  "ir",
  ...OPTIMISATION_LEVELS.flatMap((level) =>
    (["passes", ...BUILD_VARIANTS] as const).map((variant): BuildName => `${level}/${variant}`),
  ),
];

/** Returns the builds whose names contain one of the comma-separated `filters`, such as `speed,banked`. */
export const selectBuilds = (filters: string): BuildName[] =>
  ALL_BUILDS.filter((build) =>
    filters.split(",").some((filter) => filter === "all" || `/${build}/`.includes(`/${filter}/`)),
  );

export interface TestProgram {
  readonly fields: readonly VisibleField[];
  readonly entries: readonly string[];
  /** Returns a new copy on each call, because the back end mutates it. */
  lowerProgram(): Program;
}

export function loadTestProgram(files: SourceFiles): TestProgram {
  const loaded = loadModules(MAIN_FILE, { readProjectFile: (path) => files[path] });
  const { exports } = loaded;
  return {
    fields: listVisibleFields(exports),
    entries: listEntryNames(exports),
    lowerProgram: () => lowerToIr(loaded, getProgramRoots(exports)),
  };
}

export interface CompiledProgram {
  readonly code: MachineCode;
  readonly assembly: Assembly;
  readonly board: Board;
}

/** Returns the IR program of an interpreted `build`. */
export function buildIrProgram(testProgram: TestProgram, build: BuildName, trace?: PassObserver): Program {
  const program = testProgram.lowerProgram();
  if (build === "ir") return program;
  prepareProgram(program, trace);
  optimiseProgram(program, {
    costModel: COST_MODELS[build.split("/")[0] as OptimisationLevel],
    checked: true,
    maxFunctionBytes: 3000,
    trace,
  });
  return program;
}

const ORIGIN = 0x2000;
const FLAT_MEMORY = { zeroPage: { start: 0x40, size: 0xc0 } };

/**
 * The `compile` command can reverse any decision, whereas a cartridge's build takes the recommended ones. So the unbanked
 * builds reverse a third of them, chosen by a hash of `seed` and the decision's key.
 */
const createRandomDecider =
  (seed: string): CodeOptions["decide"] =>
  (key, isRecommended) =>
    isRecommended !== (crc32(`${seed} ${key}`) % 3 === 0);

export function compileTestProgram(
  testProgram: TestProgram,
  build: BuildName,
  trace?: PassObserver,
  decide = createRandomDecider(`${build} ${testProgram.fields.length}`),
): CompiledProgram {
  const [optimize, variant] = build.split("/");
  const options = {
    optimize: optimize as OptimisationLevel,
    checked: variant !== "unchecked",
    initialiser: INITIALISER,
  };
  if (variant === "banked")
    return retryWithLargerSizes([32, 128], (zeroPage) =>
      compileBanked(testProgram, { ...options, memory: createBankedMemoryMap(zeroPage) }, trace),
    );
  const code = generateMachineCode(testProgram.lowerProgram(), { ...options, memory: FLAT_MEMORY, decide }, trace)(0);
  const assembly = assembleStatements(createFlatProgram(code), { address: ORIGIN });
  return { code, assembly, board: createFlatBoard(assembly, ORIGIN, listVariableAddresses(code)) };
}

function compileBanked(testProgram: TestProgram, options: CodeOptions, trace?: PassObserver): CompiledProgram {
  // A small program would fit even a small zero page, so most of its fields are pinned to SuperChip RAM.
  const pinned = new Map(
    testProgram.fields.filter((_, index) => index % 3 !== 2).map(({ field }) => [field, "splitPort" as const]),
  );
  const layout = generateMachineCode(testProgram.lowerProgram(), { ...options, pinned, bankSize: 200 }, trace);
  const sizes = layout(0).routines.map(({ statements, tables }) =>
    tables.reduce((sum, { bytes }) => sum + bytes.length, computeByteSize(statements)),
  );
  const minBankBytes =
    64 + Math.max(...sizes, testProgram.entries.length * 24, Math.ceil(sizes.reduce((sum, size) => sum + size) / 5));
  const linked = retryWithLargerSizes([minBankBytes, minBankBytes + 256, 4096], (usableBytes) =>
    linkProgram(layout, createBankedTarget(options.memory, testProgram.entries, usableBytes)),
  );
  return { ...linked, board: createBankedBoard(linked) };
}

function retryWithLargerSizes<T>([size, ...largerSizes]: readonly number[], buildWithSize: (size: number) => T): T {
  try {
    return buildWithSize(size);
  } catch (error) {
    if (error instanceof CompileError && largerSizes.length > 0)
      return retryWithLargerSizes(largerSizes, buildWithSize);
    throw error;
  }
}
