/** A program under test, and the inputs that it is run on. */

import type { Range } from "../../../src/compiler/ir/types.ts";
import { type Field, getFields } from "../../../src/lang/index.ts";
import * as lang from "../../../src/lang/public.ts";
import { createHashedRandom, pickEdgeCaseValue } from "./random.ts";

/**
 * Source texts by file name. The exported functions of `main.ts` are the entries, and its exported state is compared.
 */
export type SourceFiles = Readonly<Record<string, string>>;
export const MAIN_FILE = "main.ts";

/** Values to store before a call: `x` for a field of the block `m`, and `actors.x` for any other. Flags are 0 and 1. */
export type StepInputs = Readonly<Partial<Record<string, number | readonly number[]>>>;

export type ModuleExports = Readonly<Record<string, unknown>>;

/** Adds the state library's import to each file that lacks it, on the first line so that line numbers are unchanged. */
export function createSourceFiles(program: string | SourceFiles): SourceFiles {
  const importLine = `import { ${Object.keys(lang).join(", ")} } from "toady2600"; `;
  const texts = Object.entries(typeof program === "string" ? { [MAIN_FILE]: program } : program);
  return Object.fromEntries(
    texts.map(([name, text]) => [name, text.includes('"toady2600"') ? text : importLine + text]),
  );
}

export interface VisibleField extends Range {
  /** The field's key in `StepInputs`. */
  readonly key: string;
  readonly field: Field;
}

/** Returns the exported integer and flag fields, in an order that is the same for every load of one program. */
export function listVisibleFields(exports: ModuleExports): VisibleField[] {
  return Object.keys(exports)
    .sort()
    .flatMap((block) =>
      (getFields(Object(exports[block])) ?? []).flatMap((field) => {
        const { type, name } = field;
        if (type.kind === "script") return [];
        const { lo, hi } = type.kind === "flag" ? { lo: 0, hi: 1 } : type;
        return [{ key: block === "m" ? name : `${block}.${name}`, field, lo, hi }];
      }),
    );
}

export const listEntryNames = (exports: ModuleExports): string[] =>
  Object.keys(exports)
    .filter((name) => typeof exports[name] === "function")
    .sort();

/** Generates `stepCount` random steps. A step sets all of `fields`, about a quarter of them, or none. */
export function generateRandomSteps(fields: readonly VisibleField[], stepCount: number, seed = 0): StepInputs[] {
  const random = createHashedRandom(seed);
  return Array.from({ length: stepCount }, (_, step) => {
    const quarters = step === 0 ? 4 : [4, 4, 1, 0][random(4)];
    // Comparison bugs appear on equal and adjacent values, which uniform sampling rarely produces.
    let previousValue = 0;
    const generateValue = ({ lo, hi }: Range): number => {
      const nearbyValue = previousValue + [0, 0, 1, -1][random(4)];
      previousValue =
        random(5) === 0 && nearbyValue >= lo && nearbyValue <= hi ? nearbyValue : pickEdgeCaseValue(random, lo, hi);
      return previousValue;
    };
    const chosen = fields.filter(() => random(4) < quarters);
    return Object.fromEntries(
      chosen.map((visible) => [visible.key, visible.field.cells.map(() => generateValue(visible))]),
    );
  });
}
