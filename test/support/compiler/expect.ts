/**
 * Assertions that run a snippet in Node and on the 6502 at every optimisation level, and throw if the contract is
 * violated. TOADY_BUILDS selects other builds (`ir`, `size`, `speed/banked`, `all`), and TOADY_LISTING=1 adds the
 * assembly to a failure.
 */
import type { Fault } from "../../../src/compiler/ir/types.ts";
import { type IntegerType, i8, i16, u8, u16 } from "../../../src/lang/index.ts";
import { type BuildName, selectBuilds } from "./builds.ts";
import { compareWithNode, formatFailure, type InputSteps } from "./compare.ts";
import { listBoundaryValues } from "./random.ts";
import {
  createSourceFiles,
  generateRandomSteps,
  type SourceFiles,
  type StepInputs,
  type VisibleField,
} from "./test-program.ts";

const DEFAULT_BUILDS: readonly BuildName[] = [
  "balanced/checked",
  "speed/checked",
  "size/checked",
  "balanced/unchecked",
  "balanced/banked",
];

/** Covers each optimisation level and each variant once, because there are hundreds of expression tests. */
const EXPRESSION_BUILDS: readonly BuildName[] = ["balanced/checked", "speed/unchecked", "size/banked"];

export interface ComparisonOptions {
  /** Defaults to seeded random inputs. */
  readonly steps?: InputSteps;
  readonly builds?: readonly BuildName[];
}

export interface ObservedFaults {
  /** The faults at which a build stopped, and that the reference run justifies. */
  readonly faults: readonly { kind: Fault["kind"]; line: number }[];
}

/**
 * `program` need not import the state library. Each step calls every exported function and compares all exported state.
 */
export function expectProgramSameAsNode(
  program: string | SourceFiles,
  options: ComparisonOptions = {},
): ObservedFaults {
  const { TOADY_BUILDS, TOADY_LISTING } = process.env;
  const { steps = (fields) => generateRandomSteps(fields, 200), builds = DEFAULT_BUILDS } = options;
  const { failure, faults, reference } = compareWithNode(
    createSourceFiles(program),
    steps,
    TOADY_BUILDS ? selectBuilds(TOADY_BUILDS) : builds,
  );
  if (failure) {
    const source = typeof program === "string" ? program : Object.values(program).join("\n");
    throw new Error([formatFailure(failure), source, TOADY_LISTING ? failure.formatListing() : ""].join("\n\n"));
  }
  if (!reference.calls.some(({ after }) => after))
    throw new Error("every call threw in Node, so no state was compared");
  const faultEntries = [...faults].map(({ kind, source: { line } }) => [`${kind} ${line}`, { kind, line }] as const);
  return { faults: [...new Map(faultEntries).values()] };
}

const TYPE_NAMES = new Map(Object.entries({ u8, i8, u16, i16 }).map(([name, type]) => [type, name]));

/**
 * Compiles each of `expressions`, over the variables in `shape`, for its full value and again for its low byte or as a
 * branch condition. The inputs are all combinations of edge-case values, plus random ones. With `everyInput`, all
 * possible inputs are tested at one optimisation level.
 */
export function expectSameAsNode(
  shape: Readonly<Record<string, IntegerType>>,
  expressions: string | readonly string[],
  { everyInput = false } = {},
): void {
  const names = Object.keys(shape);
  const declarations = Object.entries(shape).map(
    ([name, type]) => `${name}: ${TYPE_NAMES.get(type) ?? `int(${type.lo}, ${type.hi})`}`,
  );
  const reads = names.map((name) => `const ${name} = m.${name};`).join(" ");
  const functions = [expressions].flat().flatMap((expression, n) => {
    const isBoolean = typeof new Function(...names, `return ${expression};`)(...names.map(() => 1)) === "boolean";
    const statements = isBoolean
      ? [`out.truth = ${expression};`, `if (${expression}) out.byte++;`]
      : [`const value = ${expression}; out.low = value; out.high = value >> 16;`, `out.byte = ${expression};`];
    return statements
      .slice(0, everyInput ? 1 : 2)
      .map((statement, u) => `export function case${n}${"ab"[u]}() { ${reads} ${statement} }`);
  });
  const program = [
    `export const m = ram({ ${declarations.join(", ")} }), out = ram({ low: u16, high: u16, byte: u8, truth: flag });`,
    ...functions,
  ];
  const createSteps = (allFields: readonly VisibleField[]): StepInputs[] => {
    const fields = allFields.filter(({ key }) => key in shape);
    const listAllValues = ({ lo, hi }: VisibleField): number[] => Array.from({ length: hi - lo + 1 }, (_, i) => lo + i);
    const combinations = fields.reduce<StepInputs[]>(
      (partialInputs, field) =>
        partialInputs.flatMap((inputs) =>
          (everyInput ? listAllValues(field) : listBoundaryValues(field.lo, field.hi)).map((value) => ({
            ...inputs,
            [field.key]: value,
          })),
        ),
      [{}],
    );
    return everyInput ? combinations : [...combinations, ...generateRandomSteps(fields, 60)];
  };
  expectProgramSameAsNode(program.join("\n"), {
    steps: createSteps,
    builds: everyInput ? DEFAULT_BUILDS.slice(0, 1) : EXPRESSION_BUILDS,
  });
}
