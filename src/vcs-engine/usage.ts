/** Finds out which of the engine's state a game uses, by lowering its code with every optional feature off. */
import { listValues } from "../compiler/ir/graph.ts";
import { listReachableFuncs } from "../compiler/ir/print.ts";
import type { ModuleLoader } from "../compiler/load/index.ts";
import { lowerToIr } from "../compiler/lower/index.ts";
import { type Field, getFields } from "../lang/index.ts";
import type * as frameModule from "./runtime/frame.ts";
import type { StateUsage } from "./runtime/settings.ts";

export type Runtime = typeof frameModule;

export interface GameUsage extends StateUsage {
  /** The names of the hardware registers that the code accesses. */
  readonly registers: ReadonlySet<string | undefined>;
}

/** Also completes the options of every `openOneOf` field. Throws a `CompileError`. */
export function analyseUsage(loader: ModuleLoader, runtime: Runtime): GameUsage {
  const { onVerticalBlank, onOverscan, defaultCells } = runtime;
  const program = lowerToIr(loader, { entries: { onVerticalBlank, onOverscan }, allowsExternalCode: true });
  const values = [...listReachableFuncs(program)].flatMap(listValues);
  const accessedFields = new Set(program.state.map(({ field }) => field));
  const storedFields = new Set(values.map((value) => value.op === "store" && value.region.field));
  const isChanged = (field: Field): boolean =>
    field.cells.some((cell, index) => cell !== defaultCells.get(field)?.[index]);
  const listFields = (block: object, key?: string): readonly Field[] =>
    (getFields(block) ?? []).filter(({ name }) => (key ?? name) === name);
  return {
    isUsed: (block, key) => listFields(block, key).some((field) => accessedFields.has(field) || isChanged(field)),
    isStored: (block, key) => listFields(block, key).some((field) => storedFields.has(field)),
    registers: new Set(
      values
        .flatMap((value) => (value.op === "call" ? (value.callee.external?.instructions ?? []) : []))
        .map(({ comment }) => comment),
    ),
  };
}
