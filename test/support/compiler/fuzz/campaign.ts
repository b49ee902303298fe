/** Compares random programs with Node, and shrinks the first failure of each kind. */
import { BUILD_VARIANTS, type BuildName, OPTIMISATION_LEVELS } from "../builds.ts";
import { type BuildFailure, type ComparisonResult, compareWithNode, formatFailure } from "../compare.ts";
import { generateRandomSteps, MAIN_FILE, type StepInputs } from "../test-program.ts";
import { generateProgram } from "./program.ts";
import { type FuzzCase, shrinkFuzzCase } from "./shrink.ts";
import { printProgram } from "./syntax.ts";

const STEP_COUNT = 24;

/** Diagnostics that are not failures: a possible fault can be provably certain, and a program can exceed the RAM. */
const PERMITTED_DIAGNOSTIC_CODES = [
  "index-out-of-range",
  "store-out-of-range",
  "division-by-zero",
  "ram-full",
  "free-running-counter",
];

/** Returns three builds that cover every optimisation level and variant. `seed` rotates their pairing. */
export const selectBuildsForSeed = (seed: number): BuildName[] =>
  OPTIMISATION_LEVELS.map((level, index): BuildName => `${level}/${BUILD_VARIANTS[(seed + index) % 3]}`);

export interface FuzzResult extends ComparisonResult {
  readonly fuzzCase: FuzzCase;
  readonly isSkipped: boolean;
}

export function runFuzzCase(seed: number, builds: readonly BuildName[] = selectBuildsForSeed(seed)): FuzzResult {
  const program = generateProgram(seed);
  let steps: readonly StepInputs[] = [];
  const result = compareWithNode(
    { [MAIN_FILE]: printProgram(program) },
    (fields) => {
      steps = generateRandomSteps(fields, STEP_COUNT, seed);
      return steps;
    },
    builds,
  );
  const isSkipped =
    result.failure?.compileError?.diagnostics.every(({ code }) => PERMITTED_DIAGNOSTIC_CODES.includes(code)) ?? false;
  return { ...result, failure: isSkipped ? undefined : result.failure, isSkipped, fuzzCase: { program, steps } };
}

/** Shrinks `fuzzCase`, and formats the failure with the program and inputs that reproduce it. */
export function formatShrunkFailure(
  seed: number,
  fuzzCase: FuzzCase,
  original: BuildFailure,
  { listing = false } = {},
): string {
  let failure = original;
  const { program, steps } = shrinkFuzzCase(
    { ...fuzzCase, steps: fuzzCase.steps.slice(0, (failure.step ?? 0) + 1) },
    (candidate) => {
      try {
        const candidateFailure = compareWithNode({ [MAIN_FILE]: printProgram(candidate.program) }, candidate.steps, [
          original.build,
        ]).failure;
        if (candidateFailure?.kind !== original.kind) return false;
        failure = candidateFailure;
        return true;
      } catch {
        // The reduced program is invalid in Node, for example because it uses a name that it no longer declares.
        return false;
      }
    },
  );
  const earlierSteps = steps
    .slice(0, failure.step ?? 0)
    .map((inputs, step) => `step ${step}: ${JSON.stringify(inputs)}`);
  const [heading, ...details] = formatFailure(failure).split("\n");
  return [
    `Seed ${seed}, ${heading}`,
    printProgram(program),
    ...earlierSteps,
    ...details,
    ...(listing ? [failure.formatListing()] : []),
  ].join("\n");
}
