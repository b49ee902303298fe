/** The reference run in Node. esbuild erases the types, so the compiler's loader is not involved. */
import { transformSync } from "esbuild";
import type { Fault } from "../../../src/compiler/ir/types.ts";
import * as lang from "../../../src/lang/public.ts";
import { createHazardMonitor, instrumentScript, MONITOR_NAME } from "./hazards.ts";
import {
  listEntryNames,
  listVisibleFields,
  MAIN_FILE,
  type ModuleExports,
  type SourceFiles,
  type StepInputs,
  type VisibleField,
} from "./test-program.ts";

/** One call of an entry. `before` and `after` list every visible cell. */
export interface ReferenceCall {
  /** The index of the call's inputs in `steps`. */
  readonly step: number;
  readonly entry: string;
  /** True if the program was reloaded before this call: for the first call, and after each fault. */
  readonly isAfterReset: boolean;
  readonly before: readonly number[];
  /** Undefined if the call threw. */
  readonly after?: readonly number[];
  readonly error?: Error;
}

export interface ReferenceRun {
  readonly calls: readonly ReferenceCall[];
  /** Returns the hazards of call `callIndex` that permit the ROM to fault although Node continued. */
  getHazards(callIndex: number): ReadonlySet<Fault["kind"]>;
}

export interface ReferenceRunner {
  readonly fields: readonly VisibleField[];
  /** For each of `steps`, calls every entry with that step's inputs. */
  runSteps(steps: readonly StepInputs[]): ReferenceRun;
}

/** Returns a function that re-evaluates the top-level code and returns its exports. */
function createModuleLoader(scripts: SourceFiles, monitor?: object): () => ModuleExports {
  const bodies = new Map(
    Object.entries(scripts).map(([name, code]) => [
      `./${name}`,
      new Function("module", "require", MONITOR_NAME, `"use strict";${code}`),
    ]),
  );
  return () => {
    const modules = new Map<string, { exports: ModuleExports }>([["toady2600", { exports: lang }]]);
    const require = (name: string): ModuleExports => {
      const cachedModule = modules.get(name);
      if (cachedModule) return cachedModule.exports;
      const module = { exports: {} };
      modules.set(name, module);
      (bodies.get(name) as (...args: unknown[]) => void)(module, require, monitor);
      return module.exports;
    };
    return require(`./${MAIN_FILE}`);
  };
}

const mapFileTexts = (files: SourceFiles, transformText: (text: string) => string): SourceFiles =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, transformText(text)]));

function captureState(fields: readonly VisibleField[]): number[] {
  const values: number[] = [];
  for (const { field } of fields) for (const cell of field.cells) values.push(Number(cell));
  return values;
}

function writeInputs(fields: readonly VisibleField[], inputs: StepInputs): void {
  for (const { key, field, lo, hi } of fields) {
    const input = inputs[key];
    if (input === undefined) continue;
    for (let index = 0; index < (typeof input === "number" ? 1 : input.length); index++) {
      const value = typeof input === "number" ? input : input[index];
      if (!(value >= lo && value <= hi && index < field.cells.length))
        throw new Error(`${key} cannot be given ${input}`);
      field.cells[index] = field.type.kind === "flag" ? value === 1 : value;
    }
  }
}

function runSteps(
  loadModule: () => ModuleExports,
  steps: readonly StepInputs[],
  beforeCall?: () => void,
): ReferenceCall[] {
  const calls: ReferenceCall[] = [];
  let exports = loadModule();
  let fields = listVisibleFields(exports);
  const entries = listEntryNames(exports);
  for (const [step, inputs] of steps.entries()) {
    for (const entry of entries) {
      const isAfterReset = !calls.at(-1)?.after;
      if (isAfterReset && calls.length > 0) {
        exports = loadModule();
        fields = listVisibleFields(exports);
      }
      writeInputs(fields, inputs);
      const before = captureState(fields);
      beforeCall?.();
      try {
        (exports[entry] as () => void)();
        calls.push({ step, entry, isAfterReset, before, after: captureState(fields) });
      } catch (error) {
        calls.push({ step, entry, isAfterReset, before, error: error as Error });
      }
    }
  }
  return calls;
}

export function createReferenceRunner(files: SourceFiles): ReferenceRunner {
  const scripts = mapFileTexts(files, (text) => transformSync(text, { loader: "ts", format: "cjs" }).code);
  const loadModule = createModuleLoader(scripts);
  const findHazards = (steps: readonly StepInputs[]): Set<Fault["kind"]>[] => {
    const hazards: Set<Fault["kind"]>[] = [];
    const monitor = createHazardMonitor((kind) => hazards.at(-1)?.add(kind));
    runSteps(createModuleLoader(mapFileTexts(scripts, instrumentScript), monitor), steps, () =>
      hazards.push(new Set()),
    );
    return hazards;
  };
  return {
    fields: listVisibleFields(loadModule()),
    runSteps(steps) {
      const calls = runSteps(loadModule, steps);
      let hazards: Set<Fault["kind"]>[] | undefined;
      const getHazards = (callIndex: number): Set<Fault["kind"]> => {
        hazards ??= findHazards(steps);
        return hazards[callIndex];
      };
      // A script can retain an `undefined` from an earlier call.
      const hasIndexHazardUpTo = (lastCallIndex: number): boolean =>
        calls.some((_, callIndex) => callIndex <= lastCallIndex && getHazards(callIndex).has("index"));
      // Using the `undefined` of an out-of-bounds read is also a fault, and test programs throw `RangeError`.
      // Any other exception is an error in the test.
      for (const [index, { error }] of calls.entries()) {
        const isFault = error instanceof lang.RangeFault || error instanceof RangeError;
        if (error && !isFault && !(error instanceof TypeError && hasIndexHazardUpTo(index))) throw error;
      }
      return { calls, getHazards };
    },
  };
}
