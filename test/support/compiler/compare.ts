/** Runs one program in Node and in each of several builds, and reports the first difference. */

import type { Fault, Program } from "../../../src/compiler/ir/types.ts";
import { CompileError } from "../../../src/diagnostics/diagnostic.ts";
import { FILL_BYTE } from "../../../src/m6502/assemble.ts";
import type { Assembly } from "../../../src/m6502/assembly.ts";
import { formatHex, formatStatement } from "../../../src/m6502/print.ts";
import {
  type BuildName,
  buildIrProgram,
  compileTestProgram,
  isInterpreted,
  loadTestProgram,
  type TestProgram,
} from "./builds.ts";
import { type ContractViolation, findContractViolation, type Machine } from "./contract.ts";
import { createCpuMachine } from "./cpu-machine.ts";
import { createIrMachine } from "./ir-machine.ts";
import { createReferenceRunner, type ReferenceRun } from "./reference-run.ts";
import { MAIN_FILE, type SourceFiles, type StepInputs, type VisibleField } from "./test-program.ts";

export interface BuildFailure {
  readonly build: BuildName;
  /** Equal for failures that probably have the same cause. */
  readonly kind: string;
  readonly message: string;
  /** Set if the compiler rejected the program with a diagnostic. */
  readonly compileError?: CompileError;
  /** The index of the input step at which the failure occurred. */
  readonly step?: number;
  /** Recompiles, interpreting the IR after each pass, and returns the first stage whose result differs from Node's. */
  findFailingStage(): string;
  formatListing(): string;
}

export interface ComparisonResult {
  readonly failure?: BuildFailure;
  /** The faults at which a build stopped, and that the reference run justifies. */
  readonly faults: ReadonlySet<Fault>;
  readonly reference: ReferenceRun;
}

export type InputSteps = readonly StepInputs[] | ((fields: readonly VisibleField[]) => readonly StepInputs[]);

/** Runs `files` on `steps` in Node and in each of `builds`. Throws if the program is invalid in Node as well. */
export function compareWithNode(files: SourceFiles, steps: InputSteps, builds: readonly BuildName[]): ComparisonResult {
  const referenceRunner = createReferenceRunner(files);
  const reference = referenceRunner.runSteps(typeof steps === "function" ? steps(referenceRunner.fields) : steps);
  const faults = new Set<Fault>();
  /** Optimisation levels often produce identical bytes for a small program, so each image is run only once. */
  const testedImages = new Set<string>();
  let testProgram: TestProgram | undefined;
  const getTestProgram = (): TestProgram => {
    testProgram ??= loadTestProgram(files);
    return testProgram;
  };

  function runOnMachine(
    machine: Machine,
    build: BuildName,
    onFault?: (fault: Fault) => void,
  ): ContractViolation | undefined {
    const checked = build.replace("unchecked", "checked") as BuildName;
    let omittedFaults: readonly Fault[] | undefined;
    const omitsCheck = (kind: Fault["kind"]): boolean => {
      omittedFaults ??= compileTestProgram(getTestProgram(), checked).code.faults;
      return omittedFaults.some((fault) => fault.kind === kind);
    };
    return findContractViolation(reference, machine, {
      fields: getTestProgram().fields,
      get hasHiddenState() {
        return hasHiddenState();
      },
      omitsCheck: checked === build ? undefined : omitsCheck,
      onFault,
    });
  }
  let hiddenStateCache: boolean | undefined;
  const hasHiddenState = (): boolean => {
    hiddenStateCache ??= getTestProgram()
      .lowerProgram()
      .state.some(({ field }) => !getTestProgram().fields.some((visibleField) => visibleField.field === field));
    return hiddenStateCache;
  };

  function checkBuild(build: BuildName): ContractViolation | undefined {
    const recordFault = (fault: Fault): void => void faults.add(fault);
    if (isInterpreted(build))
      return runOnMachine(
        createIrMachine(buildIrProgram(getTestProgram(), build), getTestProgram().fields),
        build,
        recordFault,
      );
    const { board, code, assembly } = compileTestProgram(getTestProgram(), build);
    const image = `${Buffer.from(assembly.bytes).toString("latin1")}${[...assembly.symbols.values()]}${code.faults.map(({ kind }) => kind)}`;
    if (testedImages.has(image)) return undefined;
    testedImages.add(image);
    return runOnMachine(createCpuMachine(board, code, getTestProgram().fields), build, recordFault);
  }

  function findFailingStage(build: BuildName): string {
    let [failingStage, lastStage] = ["", "lowering"];
    const checkStage = (pass: string, program: Program): void => {
      if (failingStage) return;
      const violation = runOnMachine(createIrMachine(program, getTestProgram().fields), build);
      if (violation)
        failingStage =
          violation.kind === "crash"
            ? `${pass} (interpreter error: ${violation.message.split("\n").at(-1)?.trim()})`
            : pass;
      lastStage = pass;
    };
    try {
      checkStage("lowering", getTestProgram().lowerProgram());
      (isInterpreted(build) ? buildIrProgram : compileTestProgram)(getTestProgram(), build, checkStage);
    } catch {
      // This exception is the failure under investigation, and the passes before it have been checked.
    }
    return failingStage || `a stage after ${lastStage}`;
  }

  for (const build of builds) {
    let failure: Pick<BuildFailure, "kind" | "message" | "step" | "compileError"> | undefined;
    try {
      failure = checkBuild(build);
    } catch (error) {
      failure = describeException(error as Error);
    }
    if (!failure) continue;
    const formatListing = (): string =>
      isInterpreted(build) || failure.step === undefined
        ? ""
        : formatAssemblyListing(compileTestProgram(getTestProgram(), build).assembly, files);
    return {
      failure: {
        ...failure,
        build,
        findFailingStage: () => (testProgram ? findFailingStage(build) : "loading"),
        formatListing,
      },
      faults,
      reference,
    };
  }
  return { faults, reference };
}

function describeException(error: Error): Pick<BuildFailure, "kind" | "message" | "compileError"> {
  if (error instanceof CompileError) {
    const lines = error.diagnostics.map(
      ({ source, cause }) => `${source?.file}:${source?.line}:${source?.column}: ${cause}`,
    );
    return { kind: `rejected: ${error.diagnostics[0].code}`, message: lines.join("\n"), compileError: error };
  }
  const stack = (error.stack ?? "").split("\n");
  const throwLocation = stack.find((line) => /^\s+at .*src[\\/]/.test(line))?.match(/[\w.-]+:\d+/)?.[0];
  return { kind: `threw at ${throwLocation}`, message: stack.slice(0, 8).join("\n") };
}

/** Formats the assembly, with each source line above its instructions. */
export function formatAssemblyListing({ lines, symbols }: Assembly, files: SourceFiles): string {
  let lastSourceLine = "";
  const rows = lines.flatMap(({ statement, address }) => {
    const isPadding =
      statement.kind === "data" && statement.bytes.length >= 128 && statement.bytes.every((byte) => byte === FILL_BYTE);
    if (isPadding || statement.kind === "origin" || statement.kind === "comment") return [];
    const text = formatStatement(statement, symbols);
    if (statement.kind !== "instruction") return text;
    const { file = MAIN_FILE, line = 0 } = statement.source ?? {};
    const source =
      files[file]
        ?.split("\n")
        [line - 1]?.replace(/^import .*?"toady2600"; /, "")
        .trim() ?? lastSourceLine;
    const heading = source === lastSourceLine ? [] : [`        ; ${line}: ${source.slice(0, 110)}`];
    lastSourceLine = source;
    return [...heading, `${formatHex(address, 4)}${text[0].slice(4)}`];
  });
  return rows.join("\n");
}

export const formatFailure = (failure: BuildFailure): string =>
  `${failure.build}: ${failure.kind}, in ${failure.findFailingStage()}\n${failure.message}`;
