/** `defineKernel` and `asm`. They only record their arguments: the build parses and proves the assembly. */
import { createInvalidOptionError, createUnknownNameError } from "../../diagnostics/definition-error.ts";
import { getFields } from "../../lang/index.ts";
import { MAX_KERNEL_LINES } from "../geometry.ts";
import type { Kernel } from "./screen.ts";

/** An array of numbers becomes a comma-separated list. An array of `asm` results becomes consecutive lines. */
export type AssemblyValue = number | string | AssemblySource | readonly AssemblyValue[];

export interface AssemblySource {
  readonly strings: readonly string[];
  readonly values: readonly AssemblyValue[];
}

export const asm = (strings: TemplateStringsArray, ...values: AssemblyValue[]): AssemblySource => ({
  strings: strings.raw,
  values,
});

export interface KernelDefinition {
  /** The number of scanlines that `code` takes on every path. */
  readonly lines: number;
  /** An `asm` template, or the path of an assembly file. */
  readonly code: AssemblySource | string;
  /** Runs before `code`, with VBLANK on, for exactly `setupLines` scanlines of the vertical blank. */
  readonly setup?: AssemblySource | string;
  readonly setupLines?: number;
  /** The `ram` blocks and pools that the assembly reads. Field `x` of the entry `car` is the symbol `car_x`. */
  readonly reads?: Readonly<Record<string, object>>;
  /** The blocks that it may also write. */
  readonly writes?: Readonly<Record<string, object>>;
  /** The size in bytes of each temporary variable, by symbol. Their contents do not last from frame to frame. */
  readonly scratch?: Readonly<Record<string, number>>;
  /** Whether `score` is drawn below the picture, which can then have 174 lines. */
  readonly showsScore?: boolean;
  /** Whether the kernel reads paddles, whose capacitors must then be discharged between pictures. */
  readonly readsPaddles?: boolean;
  /** Runs at the end of each vertical blank that precedes this kernel. */
  prepare?(): void;
}

export type CustomKernel = Kernel & KernelDefinition;

const MAX_LINES_ABOVE_SCORE = 174;
const MAX_SETUP_LINES = 10;
const OPTION_NAMES = [
  "lines",
  "code",
  "setup",
  "setupLines",
  "reads",
  "writes",
  "scratch",
  "showsScore",
  "readsPaddles",
  "prepare",
];

const isInteger = (value: unknown, min: number, max: number): boolean =>
  Number.isInteger(value) && Number(value) >= min && Number(value) <= max;
const isAssembly = (value: unknown): boolean => typeof value === "string" || Array.isArray(Object(value).strings);
const isSymbolMap = (map: unknown, isValid: (value: unknown) => boolean): boolean =>
  Object.entries(Object(map)).every(([name, value]) => /^[a-z_]\w*$/i.test(name) && isValid(value));

/** Every result of `defineKernel`, so that a test can recognise the kernel that its cartridge shows. */
export const definedKernels: Kernel[] = [];

export function defineKernel(definition: KernelDefinition): Kernel {
  const options: Record<string, unknown> = Object(definition);
  const checkOption = (name: string, isValid: boolean, expected: string): void => {
    if (!isValid) throw createInvalidOptionError("defineKernel", `\`${name}\``, options[name], expected);
  };
  const unknownName = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknownName) throw createUnknownNameError("option of defineKernel", unknownName, OPTION_NAMES);
  const { lines, code, setup, setupLines = 0, scratch, prepare } = options;
  const maxLines = options.showsScore ? MAX_LINES_ABOVE_SCORE : MAX_KERNEL_LINES;
  checkOption("lines", isInteger(lines, 1, maxLines), `an integer from 1 to ${maxLines}`);
  checkOption("code", isAssembly(code), "an asm template or the path of an assembly file");
  checkOption("setup", setup === undefined || isAssembly(setup), "an asm template or the path of an assembly file");
  checkOption(
    "setupLines",
    isInteger(setupLines, 0, setup ? MAX_SETUP_LINES : 0),
    `an integer from 0 to ${MAX_SETUP_LINES}, with \`setup\``,
  );
  for (const name of ["reads", "writes"])
    checkOption(
      name,
      isSymbolMap(options[name], (block) => !!getFields(Object(block))),
      "results of `ram` or `pool` by name, such as { car }",
    );
  checkOption(
    "scratch",
    isSymbolMap(scratch, (size) => isInteger(size, 1, 128)),
    "byte counts by name, such as { pointer: 2 }",
  );
  checkOption("prepare", prepare === undefined || typeof prepare === "function", "a function");
  const kernel = { ...definition, kind: "custom" } as const;
  definedKernels.push(kernel);
  return kernel;
}
