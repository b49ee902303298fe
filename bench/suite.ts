/**
 * The benchmark programs. Each directory has `program.ts`, its inputs in `cases.ts`, and `twin.c`, an equivalent that
 * is optimised for C compilers.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { findContractViolation, type Machine } from "../test/support/compiler/contract.ts";
import type { Board } from "../test/support/compiler/cpu-machine.ts";
import { createReferenceRunner, type ReferenceRun } from "../test/support/compiler/reference-run.ts";
import { MAIN_FILE, type SourceFiles, type VisibleField } from "../test/support/compiler/test-program.ts";
import type { BenchmarkCases } from "./programs/cases.ts";

const PROGRAMS_DIRECTORY = fileURLToPath(new URL("programs", import.meta.url));

/** Every compiler's code starts here, and its variables at $80. */
export const ORIGIN = 0xf100;

export const BENCHMARK_NAMES: readonly string[] = readdirSync(PROGRAMS_DIRECTORY, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name)
  .sort();

/**
 * The programs that the optimiser is not tuned on. To keep their figures a fair estimate for new code, do not read the
 * assembly that is generated for them.
 */
export const HELD_OUT_NAMES: readonly string[] = [
  "bullets",
  "crafting",
  "experience",
  "formation",
  "glyphs",
  "high-scores",
  "jump",
  "lift",
  "lights",
  "line-clear",
  "line-of-sight",
  "loot",
  "starfield",
];

export interface Benchmark {
  readonly name: string;
  readonly directory: string;
  readonly files: SourceFiles;
  readonly fields: readonly VisibleField[];
  /** The results of the cases in Node: the expected values for every compiler. */
  readonly reference: ReferenceRun;
}

export async function loadBenchmark(name: string): Promise<Benchmark> {
  const directory = join(PROGRAMS_DIRECTORY, name);
  const files = { [MAIN_FILE]: readFileSync(join(directory, "program.ts"), "utf8") };
  const { createCases }: { createCases(): BenchmarkCases } = await import(
    pathToFileURL(join(directory, "cases.ts")).href
  );
  const referenceRunner = createReferenceRunner(files);
  const reference = referenceRunner.runSteps(createCases());
  const failedCall = reference.calls.find(({ error }) => error);
  if (failedCall) throw new Error(`${name}: case ${failedCall.step} faults in Node: ${failedCall.error?.message}`);
  return { name, directory, files, fields: referenceRunner.fields, reference };
}

/** Cycles are counted from the first instruction of `run` through its RTS. `bytes` includes code and tables. */
export interface Measurement {
  readonly mean: number;
  readonly worst: number;
  readonly bytes: number;
}

/** Runs every case on `board`, and throws if a result differs from `reference`. */
export function runBenchmark(
  { name, reference, fields }: Benchmark,
  board: Board,
  createMachine: (board: Board) => Machine,
  bytes: number,
): Measurement {
  const cycles: number[] = [];
  const timedBoard: Board = {
    memory: board.memory,
    callEntry(entry) {
      const result = board.callEntry(entry);
      if (result.fault !== undefined) throw new Error("stopped at a range fault");
      if (entry === "run") cycles.push(result.cycles);
      return result;
    },
  };
  const violation = findContractViolation(reference, createMachine(timedBoard), { fields, hasHiddenState: true });
  if (violation) throw new Error(`${name}: ${violation.message}`);
  const total = cycles.reduce((sum, cycleCount) => sum + cycleCount);
  return { mean: Math.round((total / cycles.length) * 10) / 10, worst: Math.max(...cycles), bytes };
}
